// Questions about a Dag that intents and writers both ask.

import { type DeclaredEdge, type Input, isSameEdge, type Task, type Trace } from "../graph/graph.ts";
import type { Draft } from "./draft.ts";
import type { DagShape } from "./proof/shape.ts";

export type EdgeId = Omit<DeclaredEdge, "drawn">;

export function declaredEdge(dag: DagShape, edge: EdgeId): DeclaredEdge | undefined {
  return dag.declaredEdges.find((each) => isSameEdge(each, edge));
}

export function sidesOf(dag: DagShape, decider: string): DeclaredEdge[] {
  return dag.declaredEdges.filter(({ from, kind }) => from === decider && kind === "branch");
}

/** The `else` side that would be left alone if this edge, a `then`, went. */
export function elseBeside(dag: DagShape, from: string, to: string): DeclaredEdge | undefined {
  const isThen = declaredEdge(dag, { from, to, kind: "branch" })?.side === "then";
  return isThen ? sidesOf(dag, from).find(({ side }) => side === "else") : undefined;
}

export function inputOf(task: Task, name: string): Input | undefined {
  return task.inputs.find((input) => input.name === name);
}

export function parentOf(draft: Draft, id: string): string | null {
  const task = draft.task(id);
  return task ? task.group : draft.group(id)!.parent;
}

export function declaredAt(draft: Draft, id: string): Trace {
  return draft.node(id).declared;
}

/** The calls of a trace from the first that ran once, which is the most specific, down to the innermost. */
export function specificCalls(draft: Draft, trace: Trace): Trace {
  const once = trace.findIndex((site) => draft.runs(site) === 1);
  return trace.slice(0, once < 0 ? trace.length : once + 1).reverse();
}
