import pLimit from "p-limit";
import type { DagGraph } from "../graph/graph.ts";
import { BOUNDS, SECOND } from "./config.ts";
import { findRaces, type Played, type Races, type Replay } from "./races/races.ts";
import type { TaskProcesses } from "./runtime.ts";
import { withTime } from "./scenario/default-time.ts";
import { withAction } from "./scenario/edit.ts";
import { checkScenario } from "./scenario/parse.ts";
import type { Action, Scenario } from "./scenario/schema.ts";
import type { ActionList } from "./scenario/settings.ts";
import { withoutActions } from "./scenario/without-actions.ts";
import type { SimEvent } from "./state/events.ts";
import { World } from "./state/world.ts";
import { type Exchange, type Input, nextBreak, nextInput, step } from "./step.ts";
import { ProcessLink } from "./timeline/process-link.ts";
import { type Breakpoint, endsStep, hitsBreakpoint, type StepUnit } from "./timeline/stops.ts";
import { View } from "./view.ts";

export interface SessionOptions {
  /** All the project's Dags, since a task may trigger any of them. */
  dags: readonly DagGraph[];
  /** The ids of the Dags that get a run; by default, all that load. */
  start?: readonly string[];
  scenario?: Scenario;
  /** Not needed when every task is scripted. */
  processes?: TaskProcesses;
}

export interface PlayOptions {
  /** Stops before the first event after this virtual time. */
  untilTime?: number;
  /** Stops after this many events, so that a page can paint. */
  maxEvents?: number;
  /** Asked of each event in turn. The play stops before the first for which it is true. */
  stopsBefore?(event: SimEvent): boolean;
}

interface TakenStep {
  input: Input;
  /** The journal's position before it. */
  position: number;
  /** The moment after it. */
  end: number;
  isBrokenOff: boolean;
}

/** `rest`: nothing more happens by itself. `limit`: the simulation has more events than are allowed. */
export type Stop = "rest" | "breakpoint" | "paused" | "limit";

/**
 * A simulation and a place in it. A moment is a number of events: at moment `m`, `view` shows the state
 * after `events[m - 1]`. Moving through moments that are already known runs no user code.
 * The async methods take turns in the order of their calls.
 */
export class Session {
  readonly view: View;
  breakpoints: readonly Breakpoint[] = [];

  readonly #dags: readonly DagGraph[];
  /** With the actions that have been taken, and without those that they replaced. */
  #scenario: Scenario & { now: string };
  readonly #world: World;
  readonly #processes: TaskProcesses | undefined;
  readonly #link: ProcessLink;
  /** The first step, and all that had events. */
  readonly #steps: TakenStep[] = [];
  /** The moment that the empty deployment shows. */
  readonly #origin: number;
  /** The journal's position after the first step, which may have had no event. */
  readonly #started: number;
  #moment = 0;
  #head: number;
  #ended = false;
  readonly #inTurn = pLimit(1);

  /** Throws a `ScenarioError` if the scenario does not fit the Dags. */
  constructor({ dags, start, scenario = {}, processes }: SessionOptions) {
    this.#dags = dags;
    checkScenario(scenario, dags);
    const loaded = dags.filter((dag) => dag.loads && (!start || start.includes(dag.id)));
    this.#scenario = withTime(scenario, loaded);
    this.#world = new World(
      dags,
      loaded.map((dag) => dag.id),
      this.#scenario,
    );
    this.#processes = processes;
    this.#link = new ProcessLink(processes);
    this.view = new View(this.#world, () => this.#moment);
    this.#origin = this.#head = this.#world.journal.position;
    this.#step({ type: "start" });
    this.#started = this.#head;
    this.seek(this.events.length);
  }

  /** Every event that is known so far, those after the current moment included. */
  get events(): readonly SimEvent[] {
    return this.#world.events;
  }

  get moment(): number {
    return this.#moment;
  }

  /** True at the last moment, once it is known that nothing more happens by itself. */
  get atRest(): boolean {
    return this.#ended && this.#moment === this.events.length;
  }

  seek(moment: number): void {
    this.#moment = Math.max(0, Math.min(Math.trunc(moment), this.events.length));
    this.#world.journal.seek(this.#world.positions[this.#moment - 1] ?? this.#origin);
  }

  /** With `instance`, only that task instance's events count. */
  stepBack(unit: StepUnit = "state", instance?: number): void {
    let moment = this.#moment - 1;
    while (moment > 0 && !endsStep(this.events[moment - 1]!, unit, instance)) moment--;
    this.seek(moment);
  }

  step(unit: StepUnit = "state", instance?: number): Promise<Stop> {
    return this.#advance((event) => (endsStep(event, unit, instance) ? "paused" : null));
  }

  play({
    untilTime = Number.POSITIVE_INFINITY,
    maxEvents = Number.POSITIVE_INFINITY,
    stopsBefore,
  }: PlayOptions = {}): Promise<Stop> {
    let left = maxEvents;
    const stopsAt = (event: SimEvent): Stop | null => {
      if (hitsBreakpoint(this.#world, event, this.breakpoints)) return "breakpoint";
      return --left <= 0 ? "paused" : null;
    };
    return this.#advance(stopsAt, (event) => event.at > untilTime || stopsBefore?.(event) === true);
  }

  /**
   * Takes an action at the current moment, and forgets what had been worked out or done after it.
   * `run` is the id of the Dag Run that it concerns. With a later virtual `time`, the clock runs on to
   * there first. Rejects with a `ScenarioError` if it names no task.
   */
  apply(action: Action, run = 0, time = 0): Promise<void> {
    return this.#inTurn(async () => {
      const world = this.#world;
      const moment = this.#moment;
      const index = this.#steps.findIndex(({ end }) => end >= moment);
      this.seek(this.#steps[index]!.end);
      const target = world.runs.get(run);
      const dagId = target?.dagId ?? world.settings.start[0]!;
      checkScenario(withAction({ ...this.#scenario, dags: {} }, dagId, action), this.#dags);

      const event = this.#endStep(index, time > world.now ? undefined : moment);
      await this.#passTime(Math.floor(time));
      const { now, steps } = world.clock.value;
      const isDefaultRun =
        !target || (world.settings.start.includes(dagId) && world.runsOf(dagId)[0] === target);
      const placed = { ...action, at: (now - world.settings.startsAt) / SECOND, step: steps };
      if (event !== undefined) placed.event = event;
      if (!isDefaultRun) placed.run = target.runId;
      this.#scenario = withAction(this.#scenario, dagId, placed);
      this.#step({ type: "action", dagId, action: placed });
      this.seek(this.events.length);
    });
  }

  /** The scenario that plays out exactly as this session has, with every action that was taken in it. */
  exportScenario(): Scenario {
    return this.#scenario;
  }

  /**
   * The races of the runs that have ended at this moment, by run id; a run with no entry has none. Other
   * orders are played with the same handlers, so for live ones none is.
   */
  findRaces(): Promise<Map<number, Races>> {
    const mayPlay = !this.#processes || this.#processes.isSandboxed;
    const replay: Replay = async (scenario, start, maxEvents) => {
      const other = new Session({ dags: this.#dags, start, scenario, processes: this.#processes });
      const stop = await other.play({ maxEvents });
      await other.dispose();
      return stop === "rest" ? other.#played : undefined;
    };
    return this.#inTurn(() => findRaces(this.#played, this.#scenario, mayPlay ? replay : undefined));
  }

  get #played(): Played {
    return { world: this.#world, cost: this.events.length + this.#link.size * BOUNDS.eventsPerProcess };
  }

  /** Ends the task processes that are still under way. The host itself stays usable. */
  dispose(): Promise<void> {
    return this.#inTurn(() => this.#link.close());
  }

  #advance(
    stopsAt: (event: SimEvent) => Stop | null,
    stopsBefore?: PlayOptions["stopsBefore"],
  ): Promise<Stop> {
    return this.#inTurn(async () => {
      const world = this.#world;
      let stop: Stop | null = null;
      while (!stop) {
        const event = this.events[this.#moment];
        if (event) {
          if (stopsBefore?.(event)) stop = "paused";
          else stop = stopsAt(this.events[this.#moment++]!);
          continue;
        }
        world.journal.seek(this.#head);
        const next = nextInput(world);
        this.#ended = next === null;
        if (next === null) stop = "rest";
        else if (this.events.length >= BOUNDS.events) stop = "limit";
        else this.#step(next.type === "exchange" ? await this.#exchange(next) : next);
      }
      this.seek(this.#moment);
      return stop;
    });
  }

  /** Plays up to a virtual time, and stops the clock there. */
  async #passTime(time: number): Promise<void> {
    const world = this.#world;
    while (world.now < time) {
      const next = nextInput(world);
      if (next?.type === "exchange") this.#step(await this.#exchange(next));
      else
        this.#step(!next || (next.type === "clock" && next.now > time) ? { type: "clock", now: time } : next);
    }
  }

  async #exchange({ commands }: Exchange): Promise<Input> {
    return { type: "reports", reports: await this.#link.exchange(commands, this.#head) };
  }

  /** The page may have moved in time while the processes were at work, so it starts from the head. */
  #step(input: Input, breaksAfter?: number): void {
    const [world, position, start] = [this.#world, this.#head, this.events.length];
    world.journal.seek(position);
    breaksAfter ??= nextBreak(world);
    step(world, input, breaksAfter);
    this.#head = world.journal.position;
    const end = this.events.length;
    if (end > start || input.type === "start")
      this.#steps.push({ input, position, end, isBrokenOff: breaksAfter !== undefined });
  }

  /**
   * Makes a step the last. To end it at a `moment` within it, it is taken again with the same input, so no
   * process is asked anything twice. Gives the number of events after which it then breaks off.
   */
  #endStep(index: number, moment?: number): number | undefined {
    const { input, position, end, isBrokenOff } = this.#steps[index]!;
    const canBreak = input.type !== "start" && input.type !== "action";
    if (!canBreak || (!isBrokenOff && (moment ?? end) === end)) {
      this.#forgetAfter(index + 1, this.#world.positions[end - 1] ?? this.#started);
      this.#link.rewind(this.#head);
      return undefined;
    }
    this.#forgetAfter(index, position);
    this.#link.rewind(position + 1);
    const breaksAfter = moment === undefined ? undefined : moment - this.events.length;
    this.#step(input, breaksAfter);
    return breaksAfter;
  }

  /** Keeps this many steps, and the journal up to `head`. */
  #forgetAfter(steps: number, head: number): void {
    const world = this.#world;
    this.#steps.length = steps;
    const moment = this.#steps.at(-1)!.end;
    const undone = world.events
      .slice(moment)
      .flatMap((event) => (event.type === "action" ? event.action : []));
    this.view.forgetAfter(moment);
    this.#head = head;
    world.journal.truncate(this.#head);
    world.events.length = world.positions.length = moment;
    this.#dropActions(new Set(undone));
    this.#ended = false;
  }

  /** The scenario's own later actions go too, once they have been played or if a session saved them. */
  #dropActions(undone: Set<Action>): void {
    const { settings, actionsTaken } = this.#world;
    const lists = Object.keys(settings.actions) as ActionList[];
    const later = lists.flatMap((list) => settings.actions[list].slice(actionsTaken.of(list)));
    if (later.some(({ action }) => action.step !== undefined || undone.has(action))) {
      for (const list of lists) settings.actions[list].length = actionsTaken.of(list);
      for (const { action } of later) undone.add(action);
    }
    this.#scenario = withoutActions(this.#scenario, (action) => undone.has(action));
  }
}

/** Plays a simulation until it comes to rest. */
export async function simulate(options: SessionOptions): Promise<Session> {
  const session = new Session(options);
  await session.play();
  await session.dispose();
  return session;
}
