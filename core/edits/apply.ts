import type { Input, Task } from "../graph/graph.ts";
import { idIn } from "../graph/id-in.ts";
import {
  type DagShape,
  withEdge,
  withInput,
  withOption,
  withoutEdges,
  withoutInput,
  withPlacements,
  withTask,
} from "./proof/shape.ts";
import { declaredEdge, type EdgeId, elseBeside, inputOf } from "./queries.ts";
import { isCodeStep, type Step } from "./step.ts";

const taskIn = (dag: DagShape, id: string): Task | undefined => dag.tasks.find((task) => task.id === id);
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function withoutEdge(dag: DagShape, edge: EdgeId): DagShape {
  const known = declaredEdge(dag, edge);
  return known ? withoutEdges(dag, (each) => each === known) : dag;
}

function withValue(dag: DagShape, id: string, input: Input): DagShape {
  return isSame(inputOf(taskIn(dag, id)!, input.name), input) ? dag : withInput(dag, id, input);
}

function withOrderEdge(dag: DagShape, { from, to, label }: Step<"add-order-edge">): DagShape {
  const known = declaredEdge(dag, { from, to, kind: "order" });
  // An order edge over a branch edge adds nothing, unless it carries a label.
  const holds =
    label === undefined ? (known ?? declaredEdge(dag, { from, to, kind: "branch" })) : known?.label === label;
  return holds ? dag : withEdge(dag, { from, to, kind: "order", label });
}

function withBranchEdge(dag: DagShape, { from, to, side, oldCase }: Step<"add-branch-edge">): DagShape {
  if (declaredEdge(dag, { from, to, kind: "branch" })?.side === side) return dag;
  const rest = withoutEdges(
    dag,
    (edge) => edge.from === from && edge.side === side && (side !== "case" || edge.to === oldCase),
  );
  return withEdge(rest, { from, to, kind: "branch", side });
}

function withCopy(dag: DagShape, { task: original, name, edges }: Step<"copy-task">): DagShape {
  const task = taskIn(dag, original)!;
  const id = idIn(dag, name, task.group);
  const copyOf = (end: string): string => (end === original ? id : end);
  let next: DagShape = { ...dag, tasks: [...dag.tasks, { ...task, id, name, inputs: [] }] };
  for (const input of task.inputs) next = withInput(next, id, input);
  for (const edge of edges) next = withEdge(next, { ...edge, from: copyOf(edge.from), to: copyOf(edge.to) });
  return next;
}

function withOptionSet(dag: DagShape, { task, field, name, value }: Step<"set-option">): DagShape {
  const owner = task === undefined ? undefined : taskIn(dag, task)!;
  const operator = field === "operator" ? owner!.operator : undefined;
  const old = operator?.arguments ?? (owner ?? dag).options;
  // A Dag has one schedule, of whichever sort.
  const { every, cadence, assets, timetable, ...untimed } = dag;
  const losesTiming =
    !owner && name === "schedule" && (every ?? cadence ?? assets ?? timetable) !== undefined;
  if (isSame(old[name] ?? null, value) && !losesTiming) return dag;
  const options = withOption(old, name, value);
  if (!owner) return { ...(losesTiming ? untimed : dag), options };
  return withTask(dag, owner.id, () =>
    operator ? { operator: { ...operator, arguments: options } } : { options },
  );
}

/**
 * What a step means, in any language: the Dag as it must be afterwards. It reads no text and changes
 * nothing. If the step holds already, or concerns code alone, the result is `dag` itself.
 */
export function apply(dag: DagShape, step: Step): DagShape {
  if (isCodeStep(step)) return dag;
  switch (step.type) {
    case "add-order-edge":
      return withOrderEdge(dag, step);
    case "remove-order-edge":
      return withoutEdge(dag, { from: step.from, to: step.to, kind: "order" });
    case "move-order-edge": {
      const edge = declaredEdge(dag, { from: step.from, to: step.to, kind: "order" })!;
      return withEdge(withoutEdge(dag, edge), { ...edge, [step.end]: step.id });
    }
    case "remove-label": {
      const edge = { from: step.from, to: step.to, kind: "order" } as const;
      return declaredEdge(dag, edge)?.label === undefined ? dag : withEdge(dag, edge);
    }
    case "add-branch-edge":
      return withBranchEdge(dag, step);
    case "remove-branch-edge": {
      const rest = withoutEdge(dag, { from: step.from, to: step.to, kind: "branch" });
      const other = elseBeside(dag, step.from, step.to);
      return other ? withEdge(rest, { ...other, side: "then" }) : rest;
    }
    case "add-data-edge":
      return withValue(dag, step.to, { name: step.input, kind: "task", from: step.from });
    case "remove-data-edge":
      return declaredEdge(dag, { ...step, kind: "data" }) ? withoutInput(dag, step.to, step.input) : dag;
    case "set-literal":
      return withValue(dag, step.task, { name: step.input, kind: "literal", value: step.value });
    case "add-input":
      return withInput(dag, step.task, { name: step.input, kind: "unwired", optional: false });
    case "rename-input": {
      const { task, input, name } = step;
      const renamed = { ...inputOf(taskIn(dag, task)!, input)!, name };
      return name === input ? dag : withInput(withoutInput(dag, task, input), task, renamed);
    }
    case "remove-input":
      return withoutInput(dag, step.task, step.input);
    case "add-task":
    case "add-decider":
    case "add-operator":
    case "add-code":
      return { ...dag, tasks: [...dag.tasks, step.task] };
    case "splice-task": {
      const { task, from, to } = step;
      const edge = declaredEdge(dag, { from, to, kind: "order" })!;
      const rest = withoutEdge({ ...dag, tasks: [...dag.tasks, task] }, edge);
      return withEdge(withEdge(rest, { ...edge, to: task.id }), { from: task.id, to, kind: "order" });
    }
    case "bypass-task": {
      const { id, from, to } = step;
      return withEdge(apply(dag, { type: "remove-nodes", ids: [id] }), { from, to, kind: "order" });
    }
    case "call-task":
      return taskIn(dag, step.task)?.called === null ? withTask(dag, step.task, () => ({ called: [] })) : dag;
    case "copy-task":
      return withCopy(dag, step);
    case "rename-task":
    case "rename-group": {
      const { id, name } = step;
      const holds = [...dag.tasks, ...dag.groups].some((node) => node.id === id && node.name === name);
      return holds ? dag : withPlacements(dag, new Map([[id, { name }]]));
    }
    case "remove-nodes": {
      const gone = new Set(step.ids);
      return {
        ...withoutEdges(dag, ({ from, to }) => gone.has(from) || gone.has(to)),
        tasks: dag.tasks.filter(({ id }) => !gone.has(id)),
        groups: dag.groups.filter(({ id }) => !gone.has(id)),
      };
    }
    case "add-group": {
      const { name, parent } = step;
      const group = {
        id: idIn(dag, name, parent),
        name,
        parent,
        prefixGroupId: true,
        tasks: [],
        declared: [],
      };
      return { ...dag, groups: [...dag.groups, group] };
    }
    case "move-nodes": {
      const placements = new Map(step.ids.map((id) => [id, { parent: step.group }]));
      return placements.size === 0 ? dag : withPlacements(dag, placements);
    }
    case "set-option":
      return withOptionSet(dag, step);
    case "new-dag":
      return { id: step.id, options: step.options, tasks: [], groups: [], declaredEdges: [] };
    case "rename-dag":
      return step.id === dag.id ? dag : { ...dag, id: step.id };
  }
}
