// Tells a rename from a removal and an addition. Airflow cannot, and starts the new id with no history.

import { canonical } from "../graph/canonical.ts";
import type { DagGraph, JsonValue, Task } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { addUnder } from "../lists-by-key.ts";
import { type Comparison, detailedEdgeKey } from "./compare.ts";

export interface Rename {
  from: string;
  to: string;
}

/** Pairs the items that alone have their key on each side. An item with no key has no pair. */
function pairsBy<T>(olds: T[], news: T[], keyOf: (item: T, isNew: boolean) => string | undefined): [T, T][] {
  const [old, now] = [olds, news].map((items, at) => {
    const byKey = new Map<string | undefined, T[]>();
    for (const item of items) addUnder(byKey, keyOf(item, at === 1), item);
    return byKey;
  });
  return [...old!].flatMap(([key, [one, ...others]]): [T, T][] =>
    key !== undefined && others.length === 0 && now!.get(key)?.length === 1
      ? [[one!, now!.get(key)![0]!]]
      : [],
  );
}

/** `bodyOf` fingerprints a task's code. It is empty where there is none, or it was not read. */
export function renamedTasks(
  before: DagGraph,
  after: DagGraph,
  { added, removed }: Comparison["tasks"],
  bodyOf: (side: "before" | "after", task: string) => string,
): Rename[] {
  if (added.length === 0 || removed.length === 0) return [];
  const renames = new Map<string, string>();
  const open = new Set([...added, ...removed]);
  const work = (task: Task, isNew: boolean): string | undefined => {
    const { python_callable: _, ...given } = task.operator?.arguments ?? {};
    const literals = task.inputs.flatMap((input) => (input.kind === "literal" ? [input.value] : []));
    const body = bodyOf(isNew ? "after" : "before", task.id);
    return body || Object.keys(given).length + literals.length > 0
      ? canonical([body, given, literals])
      : undefined;
  };
  const place = ({ id }: Task, isNew: boolean): string | undefined => {
    const { incoming, outgoing } = topologyOf(isNew ? after : before);
    const known = (ids: string[]): string[] =>
      [...new Set(ids.map((each) => (open.has(each) ? "" : (renames.get(each) ?? each))))].sort();
    const ends = [
      known(incoming.get(id)!.map(({ from }) => from)),
      known(outgoing.get(id)!.map(({ to }) => to)),
    ];
    return ends.flat().length > 0 ? canonical(ends) : undefined;
  };
  const likenesses: ((task: Task, isNew: boolean) => (JsonValue | undefined)[])[] = [
    (task, isNew) => [work(task, isNew) ?? null, place(task, isNew)],
    (task, isNew) => [work(task, isNew), task.options],
    // It went into another group.
    (task) => [task.name],
  ];
  for (const likeness of likenesses) {
    const [olds, news] = [before, after].map(({ tasks }) => tasks.filter(({ id }) => open.has(id)));
    const pairs = pairsBy(olds!, news!, (task, isNew) => {
      const marks = likeness(task, isNew);
      return marks.includes(undefined) ? undefined : JSON.stringify([task.kind, task.operator?.type, marks]);
    });
    for (const [old, now] of pairs) {
      renames.set(old.id, now.id);
      open.delete(old.id);
      open.delete(now.id);
    }
  }
  return Array.from(renames, ([from, to]) => ({ from, to }));
}

/** Dags that have the same tasks and edges. */
export function renamedDags(gone: DagGraph[], come: DagGraph[]): Rename[] {
  const shapeOf = ({ tasks, edges }: DagGraph): string =>
    canonical([tasks.map(({ id }) => id).sort(), edges.map(detailedEdgeKey).sort()]);
  return pairsBy(gone, come, shapeOf).map(([old, now]) => ({ from: old.id, to: now.id }));
}

/** The old Dag with its tasks under their new ids, so that what else changed shows. */
export function withNewIds(dag: DagGraph, renames: Rename[], after: DagGraph): DagGraph {
  if (renames.length === 0) return dag;
  const ids = new Map(renames.map(({ from, to }) => [from, to]));
  const idOf = (id: string): string => ids.get(id) ?? id;
  const moved = <T extends Rename>(edge: T): T => ({ ...edge, from: idOf(edge.from), to: idOf(edge.to) });
  const tasks = dag.tasks.map((task): Task => {
    const { branching } = task;
    return {
      ...task,
      id: idOf(task.id),
      group: ids.has(task.id) ? topologyOf(after).tasks.get(idOf(task.id))!.group : task.group,
      inputs: task.inputs.map((input) =>
        input.kind === "task" ? { ...input, from: idOf(input.from) } : input,
      ),
      branching:
        branching?.by === "task-ids"
          ? { ...branching, choices: branching.choices?.map((some) => some.map(idOf)) }
          : branching,
    };
  });
  return { ...dag, tasks, edges: dag.edges.map(moved), declaredEdges: dag.declaredEdges.map(moved) };
}
