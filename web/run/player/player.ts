// Plays a workspace's Dags in the simulator, with no UI. Importing it loads the simulator.

import type { HandlerInfo, JsonValue } from "../../../core/graph/graph.ts";
import { formatCount } from "../../../core/limits.ts";
import { awaitingInput, type Instance } from "../../../core/runs/source.ts";
import type { Action, Scenario } from "../../../core/simulator/public/scenario.ts";
import {
  BOUNDS,
  handlerDag,
  type Session,
  type StepUnit,
  type Stop,
} from "../../../core/simulator/public/session.ts";
import { assuming, findAllStopped, stoppedIn } from "./assuming.ts";
import type { PlayerOptions, RealHost } from "./contract.ts";
import { type Deed, isInTime, take } from "./following.ts";
import { lastMessageAt, linger, playMessage, playMessages } from "./messages.ts";
import { type Order, Orders } from "./orders.ts";
import { missesAnswer, type Pace, playAtPace, rushTo } from "./pace.ts";
import { Sessions } from "./sessions.ts";

/**
 * Each verb stops any play, and resolves when its own work stops. None rejects: what goes wrong is reported.
 * Those that move forward start a new session if there is none, or the code or the scenario has changed.
 */
export interface Player {
  /** Goes on with the run. One that is over starts afresh. */
  play(): Promise<void>;
  pause(): Promise<void>;
  /** Ends the session at once, even while a handler is stuck in a loop. */
  reset(): void;
  /** Plays a new run of the shown Dag from its start, whatever there was. */
  restart(): Promise<void>;
  /** Plays a new run of this Dag on that host. Any later run is in the sandbox again. */
  playForReal(dagId: string, host: RealHost): Promise<void>;
  /** Plays a new run for so many seconds of virtual time, at once. */
  playFirst(seconds: number): Promise<void>;
  /** Starts a new run of this Dag, and goes straight to a moment of it. Answers false if another verb cut in. */
  open(dagId: string, moment: number): Promise<boolean>;
  /** With `instance`, to that instance's next event alone, and in a stale session too. */
  step(unit?: StepUnit, instance?: number): Promise<void>;
  stepBack(unit?: StepUnit, instance?: number): Promise<void>;
  seek(moment: number): Promise<void>;
  nextMessage(): Promise<void>;
  previousMessage(): Promise<void>;
  /** Plays slowly, a message at a time. A run that is over is shown again from its start. */
  tour(): Promise<void>;
  /** Pauses at the first step of the task's first process. */
  walkThrough(taskId: string): Promise<void>;
  /** The same for a handler by itself, in a session that lasts until another Dag is shown. */
  walkThroughHandler(handler: HandlerInfo, args: Record<string, JsonValue>): Promise<void>;
  /** Has the scenario assume each task that a limit of the sandbox stops, or would stop next, and plays a new run. */
  assumeStopped(): Promise<void>;
  /**
   * Acts on a run, by default the shown one, at this moment. It then goes on, unless the user had paused it or was stepping.
   * A Clear of a stale run plays a new one.
   */
  apply(action: Action, run?: number): Promise<void>;
  /**
   * Changes the scenario for runs to come, which makes the present one stale. But a run that `action` still
   * reaches in time is given that, which makes the same change from this moment on.
   */
  changeScenario(change: (scenario: Scenario) => Scenario, action?: Action): Promise<void>;
  dispose(): void;
}

type Work = (order: Order & Pace) => unknown;

/** Whether the run has stopped by itself, and not because the user paused it. */
function isHeldUp(session: Session): boolean {
  return session.atRest || missesAnswer(session.events[session.moment]);
}

export function createPlayer(options: PlayerOptions): Player {
  const { workspace, playback, shownRun, report } = options;
  const sessions = new Sessions(options);
  const orders = new Orders();
  /** The run was last moved a step at a time, so an action that frees it does not play it on. */
  let isStepping = false;

  function give(work: Work, { playing = false, touring = false } = {}): Promise<void> {
    if (playing !== sessions.state.playing || touring !== sessions.state.touring)
      sessions.update({ playing, touring });
    return orders.give(async (order) => {
      try {
        await work({ ...order, playback, draw: () => sessions.update() });
      } catch (error) {
        if (!order.isDropped()) report({ kind: "error", message: (error as Error).message });
      }
      sessions.update(order.isWanted() ? { playing: false, touring: false } : {});
    });
  }

  function givePlay(work: Work): Promise<void> {
    isStepping = false;
    return give(work, { playing: true });
  }

  function giveSteps(work: Work, { touring = false } = {}): Promise<void> {
    isStepping = true;
    return give(work, { playing: touring, touring });
  }

  function reportStop(stop: Stop, session: Session): void {
    if (session !== sessions.state.session) return;
    const event = session.events[session.moment - 1];
    if (stop === "limit") {
      const message = `The run was stopped at the limit of ${formatCount(BOUNDS.events)} events.`;
      report({ kind: "error", message });
    } else if (stop === "breakpoint" && event?.type === "task-state") {
      report({ kind: "breakpoint", instance: event.row });
    } else if (isHeldUp(session)) {
      const [instance] = awaitingInput(session.view);
      if (instance) report({ kind: "awaits-answer", instance });
    }
  }

  async function playOn(session: Session, pace: Pace, letPass?: number): Promise<void> {
    const tasks = sessions.state.inputs?.dag.tasks.length ?? 0;
    reportStop(await playAtPace(session, pace, tasks, letPass), session);
  }

  function reset(): void {
    isStepping = false;
    orders.dropAll();
    sessions.end();
    sessions.update({ playing: false, touring: false });
  }

  const play = (): Promise<void> =>
    givePlay(async (order) => {
      const present = sessions.upToDate();
      const canGoOn = present && (!present.atRest || awaitingInput(present.view).length > 0);
      const session = canGoOn ? present : await sessions.start(order);
      if (session) await playOn(session, order, session.moment);
    });

  /** A session that has to be started is moved from the moment before its first event. */
  const moveBy =
    (move: (session: Session, pace: Pace) => Promise<Stop>): Work =>
    async (order) => {
      const present = sessions.upToDate();
      const session = present ?? (await sessions.start(order));
      if (!present) session?.seek(0);
      if (session) reportStop(await move(session, order), session);
    };

  function tour({ lingersFirst }: { lingersFirst: boolean }): Promise<void> {
    const work = moveBy(async (session, pace) => {
      if (session.atRest) session.seek(0);
      if (lingersFirst) await linger(pace);
      return playMessages(session, pace);
    });
    return giveSteps(work, { touring: true });
  }

  async function goToProcessStart(session: Session, pace: Pace, taskId: string): Promise<void> {
    const run = shownRun();
    const dagId = sessions.state.inputs!.dag.id;
    const justStarted = () => {
      const event = session.events[session.moment - 1];
      if (event?.type !== "task-state" || event.row.taskId !== taskId || event.row.state !== "running")
        return;
      const isOfRun = run ? event.row.run === run.id : session.view.run(event.row.run)?.dagId === dagId;
      return isOfRun ? event.row : undefined;
    };
    session.seek(0);
    const stop = await rushTo(session, pace, () => justStarted() !== undefined);
    if (!pace.isWanted()) return;
    const instance = justStarted();
    if (instance) await session.step("lifecycle", instance.id);
    report(instance ? { kind: "process-start", instance } : { kind: "never-starts", taskId });
    if (!instance) reportStop(stop, session);
  }

  async function perform(deed: Deed): Promise<void> {
    const { session, playing } = sessions.state;
    if (!session) return;
    const goesOn = playing || (isHeldUp(session) && !isStepping);
    const work: Work = async (order) => {
      if (session !== sessions.state.session) return;
      // What really happened cannot be replaced, and replaying up to it would do the work again.
      if (sessions.state.inputs!.isReal) session.seek(session.events.length);
      const keepsUp = await take(session, deed);
      if (!keepsUp) sessions.fallBehind();
      else if (goesOn) await playOn(session, order);
    };
    await give(work, { playing: goesOn });
  }

  function apply(action: Action, run = shownRun()?.id): Promise<void> {
    const changed = sessions.staleness();
    if (action.op !== "clear" || !changed) return perform({ action, run });
    // In Airflow a cleared task runs as things now stand, which a stale session cannot do.
    report({ kind: "cleared-afresh", changed });
    return restart();
  }

  function restart(): Promise<void> {
    reset();
    return play();
  }

  function assumeStopped(): Promise<void> {
    const { session, inputs } = sessions.state;
    if (!session) return Promise.resolve();
    const assume = ({ view }: Session, rows: Instance[]): void =>
      options.setScenario(assuming(options.scenario(), view, rows));
    assume(session, stoppedIn(session.view));
    reset();
    return givePlay(async (order) => {
      const trial = await sessions.start(order, inputs!.dag.id);
      const rows = trial && (await findAllStopped(trial, { ...order, draw() {} }));
      if (!rows || order.isDropped()) return;
      assume(trial, rows);
      sessions.end({ forgotten: true });
      const next = await sessions.start(order, inputs!.dag.id);
      if (next) await playOn(next, order);
    });
  }

  const pause = (): Promise<void> => give(() => {});

  const subscriptions = [
    workspace.documents.subscribe((now, before) => {
      if (now.opened === before.opened) return;
      reset();
      sessions.update({ earlier: [] });
    }),
    workspace.graph.subscribe((now, before) => {
      if (now.dag?.id !== before.dag?.id && sessions.state.inputs?.isLoneHandler) sessions.end();
    }),
  ];

  return {
    play,
    pause,
    reset,
    apply,
    restart,
    assumeStopped,
    playForReal(dagId, host) {
      reset();
      return givePlay(async (order) => {
        const session = await sessions.start(order, dagId, host);
        if (session) await playOn(session, order);
      });
    },
    playFirst(seconds) {
      reset();
      return give(moveBy((session) => session.play({ untilTime: session.events[0]!.at + seconds * 1000 })));
    },
    async open(dagId, moment) {
      reset();
      let wasLeftAlone = false;
      await givePlay(async (order) => {
        const session = await sessions.start(order, dagId);
        if (session && moment <= session.moment) session.seek(moment);
        else if (session) reportStop(await rushTo(session, order, () => session.moment >= moment), session);
        wasLeftAlone = order.isWanted();
      });
      return wasLeftAlone;
    },
    step: (unit = playback().unit, instance) =>
      giveSteps(async (order) => {
        const session =
          instance === undefined
            ? (sessions.upToDate() ?? (await sessions.start(order)))
            : sessions.state.session;
        if (session) reportStop(await session.step(unit, instance), session);
      }),
    stepBack: (unit = playback().unit, instance) =>
      give(() => sessions.state.session?.stepBack(unit, instance)),
    seek: (moment) => give(() => sessions.state.session?.seek(moment)),
    nextMessage: () => giveSteps(moveBy(playMessage)),
    previousMessage: () =>
      give(() => {
        const { session } = sessions.state;
        session?.seek(lastMessageAt(session.events, lastMessageAt(session.events, session.moment) - 1));
      }),
    tour: () => tour({ lingersFirst: false }),
    walkThrough: (taskId) =>
      givePlay(async (order) => {
        const session = sessions.upToDate() ?? (await sessions.start(order));
        if (session) await goToProcessStart(session, order, taskId);
      }),
    walkThroughHandler(handler, args) {
      reset();
      return givePlay(async (order) => {
        const session = sessions.startOn(handlerDag(handler, args), true);
        if (session) await goToProcessStart(session, order, handler.taskId);
      });
    },
    async changeScenario(change, action) {
      // Whoever stops or starts a part during a tour wants to watch what comes of it.
      const keepsTouring = sessions.state.touring && action && "component" in action;
      if (keepsTouring) await pause();
      const scenario = change(options.scenario());
      const { session, inputs } = sessions.state;
      const run = shownRun()?.id;
      const follows = action && session && !sessions.staleness() && isInTime(action, session, run);
      if (follows) sessions.update({ inputs: { ...inputs!, scenario } });
      options.setScenario(scenario);
      if (follows) await perform({ action, run, follows });
      if (keepsTouring) await tour({ lingersFirst: true });
    },
    dispose() {
      for (const stop of subscriptions) stop();
      reset();
    },
  };
}
