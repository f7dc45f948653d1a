import { DAG_OPTIONS, TASK_OPTIONS } from "../../sdk/options.ts";
import { cycleProblem } from "../graph/build-dag.ts";
import {
  type DagGraph,
  type DeclaredEdge,
  type Edge,
  edgeKey,
  type Group,
  type Options,
  type Site,
  type Task,
} from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { findCycle } from "../graph/topology.ts";
import { dagOptions, taskOptions } from "./options.ts";
import { otherOptionsOf } from "./other-options.ts";
import type { PythonDagRecord, PythonTaskRecord } from "./records.ts";

function buildTask(
  {
    id,
    name,
    group,
    options,
    operator,
    inputs,
    trace: declared,
    function: body,
    ...notions
  }: PythonTaskRecord,
  dag: Options,
): Task {
  // An object that begins with a spread and then gains members is many times slower to make.
  return {
    id,
    name,
    group,
    options: taskOptions(options, dag),
    operator,
    inputs,
    ...notions,
    kind: "handler",
    language: "python",
    ...otherOptionsOf(options, TASK_OPTIONS),
    declared,
    called: declared,
    handlers: body === null ? [] : [body],
    selfSkip: "exception",
    rendersInputs: !notions.stub,
  };
}

function buildEdges({ drawings }: PythonDagRecord, tasks: Task[]): Pick<DagGraph, "declaredEdges" | "edges"> {
  const declaredEdges: DeclaredEdge[] = [];
  const edges: Edge[] = [];
  for (const { id, inputs, declared } of tasks) {
    for (const input of inputs) {
      if (input.kind !== "task") continue;
      const { from, name } = input;
      edges.push({ from, to: id, kind: "data", input: name, sources: [declaredEdges.length] });
      declaredEdges.push({ from, to: id, kind: "data", input: name, drawn: [declared] });
    }
  }
  const indexes = new Map<string, number>();
  const joined = new Map<string, Edge>();
  for (const { from, to, label, pairs, trace } of drawings) {
    const declared: DeclaredEdge = { from, to, kind: "order", drawn: [] };
    const source = indexes.get(edgeKey(declared)) ?? declaredEdges.push(declared) - 1;
    indexes.set(edgeKey(declared), source);
    declaredEdges[source]!.drawn.push(trace);
    if (label !== null) declaredEdges[source]!.label = label;
    for (const [from, to] of pairs) {
      const fresh: Edge = { from, to, kind: "order", sources: [] };
      const key = edgeKey(fresh);
      const edge = joined.get(key) ?? fresh;
      joined.set(key, edge);
      if (!edge.sources.includes(source)) edge.sources.push(source);
      if (label !== null) edge.label = label;
    }
  }
  return { declaredEdges, edges: edges.concat([...joined.values()]) };
}

/** The only problem that it reports is a cycle. */
export function buildPythonDag(
  record: PythonDagRecord,
  entry: string,
  sites: Site[],
): { dag: DagGraph; problems: Problem[] } {
  const { cron, timeZone, ...timing } = record.timing;
  const options = dagOptions({ ...record.options, schedule: cron ?? null });
  const tasks = record.tasks.map((task) => buildTask(task, options));
  const groups = new Map<string | null, Group>();
  for (const { trace, ...group } of record.groups)
    groups.set(group.id, { ...group, tasks: [], declared: trace });
  for (const { id, group } of tasks) groups.get(group)?.tasks.push(id);
  const { declaredEdges, edges } = buildEdges(record, tasks);
  const cycle = findCycle({ tasks, edges });
  const dag: DagGraph = {
    id: record.id,
    entry,
    language: "python",
    options,
    tasks,
    groups: [...groups.values()],
    declaredEdges,
    edges,
    declared: record.trace,
    served: true,
    loads: !cycle,
    cyclic: cycle !== undefined,
    ...timing,
    timeZone: timeZone === "UTC" ? undefined : timeZone,
    ...otherOptionsOf(record.options, DAG_OPTIONS),
    params: record.params,
    paramRules: record.paramRules ?? undefined,
    taskDefaults: taskOptions(record.defaults, options),
  };
  return { dag, problems: cycle ? [cycleProblem(dag, cycle, sites)] : [] };
}
