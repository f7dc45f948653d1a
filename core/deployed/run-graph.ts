// The deployed Dag, with what the API leaves out filled in as far as one run of it shows.

import { RETURN_KEY, SKIP_KEY } from "../../sdk/runtime/messages.ts";
import { isPlainObject } from "../../sdk/values.ts";
import type { DagGraph, JsonValue, Task } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { groupBy } from "../lists-by-key.ts";
import { isFailed, type TaskState } from "../runs/states.ts";
import { bareTask } from "./rest/dag.ts";
import { hasTry, type SeenInstance, type SeenRun } from "./seen-run.ts";

/** The tasks that a decider has had skipped. A branch names those that it follows, and the others name these. */
export function skippedBy({ row, values }: SeenInstance, dag: DagGraph): string[] | undefined {
  const choice = values.get(SKIP_KEY);
  if (!isPlainObject(choice)) return undefined;
  const { tasks, outgoing } = topologyOf(dag);
  if (Array.isArray(choice.skipped)) return choice.skipped.map(String).filter((id) => tasks.has(id));
  const followed = new Set(Array.isArray(choice.followed) ? choice.followed : []);
  return (outgoing.get(row.taskId) ?? []).map(({ to }) => to).filter((id) => !followed.has(id));
}

const lengthOf = (value: JsonValue | undefined): number | undefined =>
  typeof value === "object" && value !== null ? Object.keys(value).length : undefined;

export function graphOfRun(seen: SeenRun): DagGraph {
  const { graph } = seen.dag;
  const { tasks: told, incoming, order } = topologyOf(graph);
  const byTask = groupBy(seen.instances, ({ row }) => row.taskId);
  const upstreamOf = (id: string): string[] => (incoming.get(id) ?? []).map(({ from }) => from);
  const firstOf = (id: string): SeenInstance | undefined => byTask.get(id)?.[0];
  /** Whether a task ended in the way that would pass `state` on. */
  function isAlike(id: string, state: TaskState | undefined): boolean {
    const own = firstOf(id)?.row.state ?? "none";
    return state === "skipped" ? own === state : state === "upstream_failed" && isFailed(own);
  }

  function branchingOf({ id, operator }: Task): Task["branching"] {
    if (/short_?circuit/i.test(operator?.type ?? "")) return { by: "short-circuit", skips: "children" };
    return byTask.get(id)?.some(({ values }) => values.get(SKIP_KEY)) ? { by: "task-ids" } : undefined;
  }

  function mappingOf({ id, mapped }: Task): Task["mapped"] {
    const indexed = (byTask.get(id) ?? []).filter(({ row }) => row.mapIndex >= 0);
    const count = indexed.filter(({ row }) => row.state !== "removed").length;
    const source = upstreamOf(id).find((from) => lengthOf(firstOf(from)?.values.get(RETURN_KEY)) === count);
    const state = firstOf(id)?.row.state;
    if (mapped) {
      // One that never expanded was stopped by its source, or was ready before that had given its list.
      const suspects = indexed.length === 0 ? upstreamOf(id) : [];
      const task =
        source ??
        suspects.find((from) => isAlike(from, state)) ??
        suspects.find(
          (from) =>
            state === "upstream_failed" &&
            !told.get(from)?.mapped &&
            !branchingOf(told.get(from)!) &&
            Array.isArray(firstOf(from)?.values.get(RETURN_KEY)),
        );
      return { length: task === undefined ? count : { task } };
    }
    // The API does not call a task in a mapped group mapped.
    const [group] = id.includes(".") ? id.split(".") : ["group"];
    if (indexed.length > 0) return { length: count, group };
    return source !== undefined && state === "skipped" && id.includes(".")
      ? { length: { task: source }, group }
      : undefined;
  }

  // A teardown ends without a try only if no setup of its own succeeded, and a setup is the first of what it follows.
  const places = new Map(order.map(({ id }, place) => [id, place]));
  const setups = new Set(
    graph.tasks.flatMap(({ id, teardown }) => {
      const row = firstOf(id)?.row;
      if (!teardown || !row || hasTry(row) || (row.state !== "skipped" && row.state !== "upstream_failed"))
        return [];
      const suspects = upstreamOf(id).filter((from) => isAlike(from, row.state));
      return suspects.sort((a, b) => places.get(a)! - places.get(b)!).slice(0, 1);
    }),
  );
  const failsRun =
    seen.run.state === "failed" &&
    seen.instances.every(({ row }) => row.state !== "failed" || told.get(row.taskId)?.teardown);

  const gone = [...byTask.keys()].filter((id) => !told.has(id)).map(bareTask);
  return {
    ...graph,
    options: {
      ...graph.options,
      ...(seen.events.some(({ op }) => op === "fail-fast") && { failFast: true }),
    },
    // Upstream first. A topology is cached by its edges, so other tasks need another list of them.
    edges: [...graph.edges],
    tasks: [...order, ...gone].map((task) => ({
      ...task,
      mapped: mappingOf(task),
      ...(setups.has(task.id) && { setup: true }),
      ...(task.teardown && { teardown: { failsRun } }),
      branching: branchingOf(task),
    })),
  };
}
