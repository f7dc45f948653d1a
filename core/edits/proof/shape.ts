import { fullId } from "../../../sdk/full-id.ts";
import { cached } from "../../cached.ts";
import {
  type DagGraph,
  type DeclaredEdge,
  type Input,
  isSameEdge,
  type JsonValue,
  type Options,
  type Task,
} from "../../graph/graph.ts";

/** What a Dag declares. These functions say what each step should do to it, without touching text. */
export type DagShape = Pick<
  DagGraph,
  "id" | "options" | "tasks" | "groups" | "declaredEdges" | "every" | "cadence" | "assets" | "timetable"
>;

export function withOption(options: Options, name: string, value: JsonValue): Options {
  const { [name]: _, ...others } = options;
  return value === null ? others : { ...others, [name]: value };
}

export function withTask(dag: DagShape, id: string, change: (task: Task) => Partial<Task>): DagShape {
  return { ...dag, tasks: dag.tasks.map((task) => (task.id === id ? { ...task, ...change(task) } : task)) };
}

export function withEdge(dag: DagShape, edge: Omit<DeclaredEdge, "drawn">): DagShape {
  const { declaredEdges } = withoutEdges(dag, (each) => isSameEdge(each, edge));
  return { ...dag, declaredEdges: [...declaredEdges, { ...edge, drawn: [] }] };
}

export function withoutEdges(dag: DagShape, isGone: (edge: DeclaredEdge) => boolean): DagShape {
  return { ...dag, declaredEdges: dag.declaredEdges.filter((edge) => !isGone(edge)) };
}

export function withoutInput(dag: DagShape, id: string, name: string): DagShape {
  const rest = withoutEdges(dag, (edge) => edge.to === id && edge.input === name);
  return withTask(rest, id, ({ inputs }) => ({ inputs: inputs.filter((input) => input.name !== name) }));
}

export function withInput(dag: DagShape, id: string, input: Input): DagShape {
  const next = withTask(withoutInput(dag, id, input.name), id, ({ inputs }) => ({
    inputs: [...inputs, input],
  }));
  return input.kind === "task"
    ? withEdge(next, { from: input.from, to: id, kind: "data", input: input.name })
    : next;
}

/** A new name or a new parent for a task or group. */
export type Placement = { name?: string; parent?: string | null };

/** The id that each task and group has once some are renamed or moved. */
export function idsAfter(dag: DagShape, placements: Map<string, Placement>): Map<string, string> {
  const groups = new Map(dag.groups.map((group) => [group.id, group]));
  const ids = new Map<string, string>();
  function idOf(id: string, oldName: string, oldParent: string | null): string {
    return cached(ids, id, () => {
      const { name = oldName, parent = oldParent } = placements.get(id) ?? {};
      const group = parent === null ? undefined : groups.get(parent)!;
      return fullId(group && { ...group, id: idOf(group.id, group.name, group.parent) }, name);
    });
  }
  for (const { id, name, parent } of dag.groups) idOf(id, name, parent);
  for (const { id, name, group } of dag.tasks) idOf(id, name, group);
  return ids;
}

export function withPlacements(dag: DagShape, placements: Map<string, Placement>): DagShape {
  const ids = idsAfter(dag, placements);
  const parentOf = (id: string, old: string | null): string | null => {
    const { parent = old } = placements.get(id) ?? {};
    return parent === null ? null : ids.get(parent)!;
  };
  return {
    ...dag,
    tasks: dag.tasks.map((task) => ({
      ...task,
      id: ids.get(task.id)!,
      group: parentOf(task.id, task.group),
      inputs: task.inputs.map((input) =>
        input.kind === "task" ? { ...input, from: ids.get(input.from)! } : input,
      ),
    })),
    groups: dag.groups.map((group) => ({
      ...group,
      id: ids.get(group.id)!,
      parent: parentOf(group.id, group.parent),
    })),
    declaredEdges: dag.declaredEdges.map((edge) => ({
      ...edge,
      from: ids.get(edge.from)!,
      to: ids.get(edge.to)!,
    })),
  };
}
