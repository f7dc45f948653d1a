// An entry's run numbers its sites from 0. In an evaluation they follow those of other entries.

import type { DagGraph, HandlerInfo, Trace } from "./graph.ts";

const shifted = (trace: Trace, by: number): Trace => trace.map((site) => site + by);

export function withShiftedSites(dag: DagGraph, by: number): DagGraph {
  return {
    ...dag,
    declared: shifted(dag.declared, by),
    tasks: dag.tasks.map((task) => ({
      ...task,
      declared: shifted(task.declared, by),
      called: task.called && shifted(task.called, by),
      handlers: shifted(task.handlers, by),
    })),
    groups: dag.groups.map((group) => ({ ...group, declared: shifted(group.declared, by) })),
    declaredEdges: dag.declaredEdges.map((edge) => ({
      ...edge,
      drawn: edge.drawn.map((trace) => shifted(trace, by)),
    })),
    // `topologyOf` knows a Dag by its edges, and would give the tasks as they were.
    edges: [...dag.edges],
  };
}

export function handlerWithShiftedSites(handler: HandlerInfo, by: number): HandlerInfo {
  return { ...handler, declared: shifted(handler.declared, by), handlers: shifted(handler.handlers, by) };
}
