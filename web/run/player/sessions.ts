// Starts and ends a player's sessions, one at a time.

import { concerning } from "../../../core/graph/concerns.ts";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { lookUp, type Scenario } from "../../../core/simulator/public/scenario.ts";
import { ScenarioError } from "../../../core/simulator/public/scenario-reading.ts";
import { hasTimetable } from "../../../core/simulator/public/schedule.ts";
import { Session } from "../../../core/simulator/public/session.ts";
import type { DisposableProcesses } from "../../../worker-sandbox/python/by-language.ts";
import { withoutEntries } from "../scenario/entries.ts";
import { NO_PLAYER, type PlayerOptions, type PlayerState, type RealHost } from "./contract.ts";
import { type Staleness, stalenessOf } from "./inputs.ts";
import type { Order } from "./orders.ts";

/** A session holds its whole history, so only the latest are kept, up to either limit. */
const MOST_EARLIER = { sessions: 15, events: 100_000 };

function withEarlier(earlier: readonly Session[], session: Session): readonly Session[] {
  session.seek(session.events.length);
  const runs = session.view.runs();
  if (runs.length === 0 || runs.some(({ endDate }) => endDate === null)) return earlier;
  let events = session.events.length;
  const fits = (each: Session): boolean => {
    events += each.events.length;
    return events <= MOST_EARLIER.events;
  };
  return [...earlier.toReversed().filter(fits).reverse(), session].slice(-MOST_EARLIER.sessions);
}

/** With no schedule there are no runs of it to play, and the Dag gets an ordinary one. */
function fitTo(dag: DagGraph, scenario: Scenario): Scenario {
  const hasNone = !hasTimetable(dag) && lookUp(scenario.dags, dag.id)?.scheduledRuns !== undefined;
  return hasNone ? withoutEntries(scenario, [["dags", dag.id, "scheduledRuns"]]) : scenario;
}

export class Sessions {
  state = NO_PLAYER;
  readonly #options: PlayerOptions;
  #processes: DisposableProcesses | undefined;

  constructor(options: PlayerOptions) {
    this.#options = options;
  }

  /** With no change, it tells that the session has moved. */
  update(change?: Partial<PlayerState>): void {
    this.state = { ...this.state, ...change };
    this.#options.onChange(this.state);
  }

  staleness(): Staleness {
    const { workspace, scenario } = this.#options;
    return stalenessOf(this.state.inputs, workspace.documents.getState().files, scenario());
  }

  /** Makes the session stale, as it has missed a change to the scenario. */
  fallBehind(): void {
    const { inputs } = this.state;
    if (inputs) this.update({ inputs: { ...inputs, scenario: { ...inputs.scenario } } });
  }

  /** The session, if it is of the shown Dag and of the present code and scenario. */
  upToDate(): Session | undefined {
    const { workspace, shownRun } = this.#options;
    const { session, inputs } = this.state;
    const isShown = shownRun() !== undefined || inputs?.dag.id === workspace.graph.getState().dag?.id;
    return isShown && !this.staleness() ? session : undefined;
  }

  /** Unless it is `forgotten`, a session whose runs have ended joins the earlier ones. */
  end({ forgotten = this.state.inputs?.isLoneHandler } = {}): void {
    const { session, earlier } = this.state;
    this.#processes?.dispose();
    this.#processes = undefined;
    this.update({
      session: undefined,
      inputs: undefined,
      earlier: session && !forgotten ? withEarlier(earlier, session) : earlier,
    });
  }

  /** A new session of `dagId`, or else of what is shown. Undefined if there can be none, which is reported. */
  async start(order: Order, dagId?: string, real?: RealHost): Promise<Session | undefined> {
    const { isDropped } = order;
    const { inputs } = this.state;
    if (inputs?.isLoneHandler && dagId === undefined) return this.startOn(inputs.dag, true);
    const dag = await this.#runnableDag(dagId);
    if (!dag) return undefined;
    const { workspace, playable } = { ...this.#options, ...real };
    const { evaluation } = workspace.graph.getState();
    const dags = (await playable?.(evaluation.dags)) ?? evaluation.dags;
    if (isDropped()) return undefined;
    // The text may have changed meanwhile.
    const isPresent = workspace.graph.getState().evaluation === evaluation;
    return isPresent ? this.startOn(dag, false, dags, real) : this.start(order, dagId, real);
  }

  startOn(dag: DagGraph, isLoneHandler: boolean, dags = [dag], real?: RealHost): Session | undefined {
    const { workspace, startProcesses, report } = { ...this.#options, ...real };
    const { files } = workspace.documents.getState();
    const scenario = this.#options.scenario();
    this.end();
    this.#processes = startProcesses();
    try {
      const session = new Session({
        dags,
        start: [dag.id],
        scenario: isLoneHandler ? { ...scenario, dags: {} } : fitTo(dag, scenario),
        processes: this.#processes,
      });
      this.update({ session, inputs: { dag, isLoneHandler, isReal: real !== undefined, files, scenario } });
      report({ kind: "started", dag });
      return session;
    } catch (error) {
      this.end();
      if (!(error instanceof ScenarioError)) throw error;
      report({ kind: "scenario-misfit", issues: error.issues });
      return undefined;
    }
  }

  /** Waits until the graph has caught up with the text. */
  async #runnableDag(dagId?: string): Promise<DagGraph | undefined> {
    const { workspace, report } = this.#options;
    if (workspace.status.getState().paused) return void report({ kind: "code-paused" });
    await workspace.caughtUp();
    if (dagId !== undefined) workspace.showDag(dagId);
    const { dag, fault, evaluation } = workspace.graph.getState();
    if (dag?.loads && !fault) return dag;
    if (!dag && !fault && evaluation.handlers.length > 0) return void report({ kind: "only-handlers" });
    const errors = evaluation.problems.filter(({ severity }) => severity === "error");
    const cause = fault ?? (dag && errors.find(concerning(dag, evaluation))) ?? errors[0];
    const message = dag ? `The Dag "${dag.id}" does not load.` : "There is no Dag to run.";
    report({ kind: "error", message: `${message} ${cause?.message ?? ""}`, at: cause });
    return undefined;
  }
}
