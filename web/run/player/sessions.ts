// Starts and ends a player's sessions, one at a time.

import { concerning } from "../../../core/graph/concerns.ts";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { ScenarioError } from "../../../core/simulator/public/scenario-reading.ts";
import { Session } from "../../../core/simulator/public/session.ts";
import type { DisposableProcesses } from "../../../worker-sandbox/python/by-language.ts";
import type { PlayerOptions, PlayerState } from "./contract.ts";
import { type Staleness, stalenessOf } from "./inputs.ts";
import type { Order } from "./orders.ts";

export class Sessions {
  state: PlayerState = { session: undefined, inputs: undefined, playing: false, touring: false };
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

  /** The session, if it is of the shown Dag and of the present code and scenario. */
  upToDate(): Session | undefined {
    const { workspace, shownRun } = this.#options;
    const { session, inputs } = this.state;
    const isShown = shownRun() !== undefined || inputs?.dag.id === workspace.graph.getState().dag?.id;
    return isShown && !this.staleness() ? session : undefined;
  }

  end(): void {
    this.#processes?.dispose();
    this.#processes = undefined;
    this.update({ session: undefined, inputs: undefined });
  }

  /** A new session of `dagId`, or else of what is shown. Undefined if there can be none, which is reported. */
  async start(order: Order, dagId?: string): Promise<Session | undefined> {
    const { isDropped } = order;
    const { inputs } = this.state;
    if (inputs?.isLoneHandler && dagId === undefined) return this.startOn(inputs.dag, true);
    const dag = await this.#runnableDag(dagId);
    if (!dag) return undefined;
    const { workspace, playable } = this.#options;
    const { evaluation } = workspace.graph.getState();
    const dags = (await playable?.(evaluation.dags)) ?? evaluation.dags;
    if (isDropped()) return undefined;
    // The text may have changed meanwhile.
    const isPresent = workspace.graph.getState().evaluation === evaluation;
    return isPresent ? this.startOn(dag, false, dags) : this.start(order, dagId);
  }

  startOn(dag: DagGraph, isLoneHandler: boolean, dags = [dag]): Session | undefined {
    const { workspace, startProcesses, report } = this.#options;
    const { files } = workspace.documents.getState();
    const scenario = this.#options.scenario();
    this.end();
    this.#processes = startProcesses();
    try {
      const session = new Session({
        dags,
        start: [dag.id],
        scenario: isLoneHandler ? { ...scenario, dags: {} } : scenario,
        processes: this.#processes,
      });
      this.update({ session, inputs: { dag, isLoneHandler, files, scenario } });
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
