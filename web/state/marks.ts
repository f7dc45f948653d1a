// What is said about the shown Dag besides its shape: problems, types, and changes against another version.

import { useShallow } from "zustand/shallow";
import { createStore } from "zustand/vanilla";
import { unsilenced } from "../../core/checks/report/silencing.ts";
import { type Edge, edgeKey } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import type { Mark } from "../../core/scene/marks.ts";
import type { TaskTypes } from "../../core/types/edge-types.ts";
import { readOnly } from "./store.ts";
import { presentDag, useGraph, workspace } from "./workspace.ts";

interface Marks {
  /** Of the whole project, worst first. */
  problems: Problem[];
  /** How many more there are, which the project has silenced. */
  silenced: number;
  /** The worst error or warning of each task. */
  ofTask: Map<string, Problem>;
  /** The same for edges, by `edgeKey`. */
  ofEdge: Map<string, Problem>;
  types: Map<string, TaskTypes>;
  /** By task id or `edgeKey`, while two versions are compared. */
  changes: ReadonlyMap<string, Mark>;
}

const store = createStore<Marks>(() => ({
  problems: [],
  silenced: 0,
  ofTask: new Map(),
  ofEdge: new Map(),
  types: new Map(),
  changes: new Map(),
}));
export const useMarks = readOnly(store);

const RANK = { error: 0, warning: 1, info: 2 };

/** Without those that the project silences. */
export function toShow(problems: Problem[]): Problem[] {
  const { evaluation, evaluated = new Map() } = useGraph.getState();
  return unsilenced(problems, evaluation, evaluated);
}

function gatherProblems(): void {
  const { evaluation, dag } = useGraph.getState();
  const all = [...evaluation.problems, ...workspace.typeReport.getState().problems];
  if (all.length + store.getState().problems.length + store.getState().silenced === 0) return;
  const problems = toShow(all).sort((a, b) => RANK[a.severity] - RANK[b.severity]);
  const ofTask = new Map<string, Problem>();
  const ofEdge = new Map<string, Problem>();
  for (const problem of problems.toReversed()) {
    if (!(problem.dags ?? [problem.dag]).some((id) => id === dag?.id) || problem.severity === "info")
      continue;
    if (problem.task !== undefined) ofTask.set(problem.task, problem);
    if (problem.edge) ofEdge.set(edgeKey({ ...problem.edge, kind: "data" }), problem);
  }
  store.setState({ problems, silenced: all.length - problems.length, ofTask, ofEdge });
}

/** The keys of `ofEdge`. That map is new at each evaluation, and this only when they change. */
export function useWarnedEdges(): Set<string> {
  return useMarks(useShallow(({ ofEdge }) => new Set(ofEdge.keys())));
}

/** Of one line, which may stand for several edges. */
export function isWarnedOf(warned: Set<string>, edges: Edge[]): boolean {
  return warned.size > 0 && edges.some((edge) => warned.has(edgeKey(edge)));
}

function gatherTypes(): void {
  const shown = workspace.typeReport.getState().tasks.filter(({ dag }) => dag === presentDag()?.id);
  store.setState({ types: new Map(shown.map((types) => [types.task, types])) });
}

export function markChanges(changes: Marks["changes"]): void {
  store.setState({ changes });
}

export function startMarks(): void {
  useGraph.subscribe(({ dag, evaluation }, before) => {
    if (evaluation !== before.evaluation || dag?.id !== before.dag?.id) gatherProblems();
    if (dag?.id !== before.dag?.id) gatherTypes();
  });
  workspace.typeReport.subscribe(() => {
    gatherProblems();
    gatherTypes();
  });
}
