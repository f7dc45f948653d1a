// What the text evaluates to. A Dag that breaks keeps its last good graph.

import { concerning } from "../graph/concerns.ts";
import type { DagGraph, Evaluation } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { placeOfTrace } from "../graph/trace.ts";

export interface GraphState {
  evaluation: Evaluation;
  /** The text that `evaluation` comes from. Its offsets hold only while this is the documents' `files`. */
  evaluated: Map<string, string> | undefined;
  /** The evaluation's Dags, with the last good graph in place of each that is broken. */
  dags: DagGraph[];
  /** The one of `dags` on the canvas, or what a glance gave while the other entries still run. */
  dag: DagGraph | undefined;
  /** Why `dag` is an earlier graph, or why there is none. */
  fault: Problem | undefined;
}

export const NO_GRAPH: GraphState = {
  evaluation: { dags: [], handlers: [], sites: [], problems: [], failedEntries: [] },
  evaluated: undefined,
  dags: [],
  dag: undefined,
  fault: undefined,
};

export function faultOf(evaluation: Evaluation, dag: DagGraph | undefined): Problem | undefined {
  if (dag && evaluation.dags.includes(dag)) return undefined;
  const errors = evaluation.problems.filter((problem) => problem.severity === "error");
  const cycle = errors.find((problem) => problem.code === "cycle" && problem.dag === dag?.id);
  const own = dag ? errors.filter(concerning(dag, evaluation)) : errors;
  return cycle ?? own.find((problem) => problem.dag === undefined) ?? own[0] ?? errors[0];
}

/** Puts the shown Dag's next version on the canvas, or a first Dag. All else waits for the whole evaluation. */
export function graphAfterGlance(before: GraphState, dags: DagGraph[]): GraphState {
  if (!before.evaluated && !before.dag) return dags[0] ? { ...before, dag: dags[0] } : before;
  const dag = dags.find(({ id, cyclic }) => id === before.dag?.id && !cyclic);
  return dag && (dag !== before.dag || before.fault) ? { ...before, dag, fault: undefined } : before;
}

/** The shown Dag stays shown. Failing that, it is one of the `active` file. */
export function graphAfter(
  before: GraphState,
  evaluation: Evaluation,
  active: string | undefined,
): Omit<GraphState, "evaluated"> {
  const earlier = new Map(before.dags.map((dag) => [dag.id, dag]));
  if (before.dag) earlier.set(before.dag.id, before.dag);
  const dags = evaluation.dags.map((dag) => {
    const good = earlier.get(dag.id);
    return dag.cyclic && good && !good.cyclic ? good : dag;
  });
  const ids = new Set(dags.map((dag) => dag.id));
  const foundNothing = dags.length + evaluation.handlers.length === 0;
  for (const dag of earlier.values()) {
    if (!ids.has(dag.id) && (foundNothing || evaluation.failedEntries.includes(dag.entry))) dags.push(dag);
  }
  const dag =
    dags.find(({ id }) => id === before.dag?.id) ??
    // While its id is being retyped, a Dag is the one that was not there before.
    (before.dag && dags.find(({ id }) => !earlier.has(id))) ??
    dags.find(({ entry }) => entry === active) ??
    evaluation.dags.find(
      (each) => placeOfTrace(evaluation.sites, each.declared, each.entry).file === active,
    ) ??
    dags[0];
  const unchanged = dags.length === before.dags.length && dags.every((each, at) => each === before.dags[at]);
  return { evaluation, dags: unchanged ? before.dags : dags, dag, fault: faultOf(evaluation, dag) };
}
