import { edgeKey, type Task } from "../graph/graph.ts";
import { groupsAroundIn } from "../graph/groups-around.ts";
import type { Mark, Marks } from "../scene/marks.ts";
import type { Drawable } from "../scene/scene.ts";
import type { Comparable, Comparison } from "./compare.ts";

/** Both versions as one graph, to draw with `buildScene`. It has a cycle where an edge was turned round. */
export interface MergedGraph extends Drawable {
  marks: Marks;
}

function marksOf({
  added,
  removed,
  changed = [],
}: {
  added: string[];
  removed: string[];
  changed?: string[];
}): Map<string, Mark> {
  const marks = new Map<string, Mark>(changed.map((key) => [key, "changed"]));
  for (const key of removed) marks.set(key, "removed");
  for (const key of added) marks.set(key, marks.has(key) ? "changed" : "added");
  return marks;
}

export function mergeDags(before: Comparable, after: Comparable, comparison: Comparison): MergedGraph {
  const { added, removed } = comparison.edges;
  const marks: Marks = {
    tasks: marksOf(comparison.tasks),
    groups: marksOf(comparison.groups),
    edges: marksOf({ added: added.map(edgeKey), removed: removed.map(edgeKey) }),
  };
  const gone = removed.filter((edge) => marks.edges.get(edgeKey(edge)) === "removed");
  const tasks = new Map<string, Task>(
    [...after.tasks, ...before.tasks.filter(({ id }) => marks.tasks.get(id) === "removed")].map((task) => [
      task.id,
      task,
    ]),
  );
  // A removed data edge still needs the port that it ended at.
  for (const { from, to, input: name } of gone) {
    const task = tasks.get(to)!;
    if (name === undefined || task.inputs.some((input) => input.name === name)) continue;
    tasks.set(to, { ...task, inputs: [...task.inputs, { name, kind: "task", from }] });
  }
  const merged = {
    tasks: [...tasks.values()],
    groups: [...after.groups, ...before.groups.filter(({ id }) => marks.groups.get(id) === "removed")],
    edges: [...after.edges, ...gone],
    taskDefaults: after.taskDefaults,
    marks,
  };
  const touched = [...marks.tasks.keys(), ...[...added, ...removed].flatMap(({ from, to }) => [from, to])];
  for (const id of merged.groups.length > 0 ? touched.flatMap(groupsAroundIn(merged)) : [])
    if (!marks.groups.has(id)) marks.groups.set(id, "changed");
  return merged;
}

/** The changed tasks and the ends of changed edges, then their neighbours: at most `most` tasks. */
export function aroundChanges(graph: MergedGraph, most: number): MergedGraph {
  const { marks } = graph;
  const changed = new Set(marks.tasks.keys());
  for (const edge of graph.edges) if (marks.edges.has(edgeKey(edge))) changed.add(edge.from).add(edge.to);
  const near = graph.edges.flatMap(({ from, to }) =>
    changed.has(from) || changed.has(to) ? [from, to] : [],
  );
  const shown = new Set([...new Set([...changed, ...near])].slice(0, most));
  const tasks = graph.tasks.filter(({ id }) => shown.has(id));
  const used = new Set(tasks.map(({ group }) => group));
  for (const { id, parent } of graph.groups.toReversed()) if (used.has(id)) used.add(parent);
  return {
    tasks,
    groups: graph.groups.filter(({ id }) => used.has(id)),
    edges: graph.edges.filter(({ from, to }) => shown.has(from) && shown.has(to)),
    marks,
  };
}
