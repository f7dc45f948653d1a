import type { DagGraph } from "../../graph/graph.ts";
import type { TaskState } from "../../runs/states.ts";
import { outcomeOf } from "../../simulator/analysis/outcome.ts";
import { type DagPlan, planDag } from "../../simulator/components/dag-processor.ts";
import type { TaskResult } from "./possible-runs.ts";

export interface PlayedRun {
  succeeded: boolean;
  stateOf(id: string): TaskState;
  ran(id: string): boolean;
}

/** Undefined once the work is spent. */
export type Confirmer = (
  results: () => TaskResult[],
  fails: string[],
  shows: (run: PlayedRun) => boolean,
) => boolean | undefined;

/** Visits to tasks and edges that one check may spend on a keystroke. */
const WORK = 20_000;

/**
 * Sets of possible runs can be too large, so a suspicion is put to the simulator: does the run with these results and
 * failures show it?
 */
export function confirmerOf(dag: DagGraph): Confirmer {
  let plan: DagPlan | undefined;
  let work = WORK;
  return (results, fails, shows) => {
    work -= dag.tasks.length + dag.edges.length;
    if (work < 0) return undefined;
    plan ??= planDag(dag, {});
    const { byId } = plan;
    const taken = results();
    const choices = taken.flatMap(({ task, choice }) => {
      const returns = byId.get(task)!.choices[choice ?? -1];
      return returns === undefined ? [] : [{ task, returns }];
    });
    const failing = taken.filter(({ choice }) => choice === null).map(({ task }) => task);
    const { state, states, ran } = outcomeOf(plan, { choices, fails: [...failing, ...fails] });
    return shows({
      succeeded: state === "success",
      stateOf: (id) => states[byId.get(id)!.index]!,
      ran: (id) => ran[byId.get(id)!.index] === 1,
    });
  };
}
