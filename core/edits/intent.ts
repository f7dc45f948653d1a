import * as v from "valibot";
import { jsonValue } from "../graph/json-schema.ts";

const id = v.pipe(v.string(), v.nonEmpty("must not be empty"));

/** Ends are full ids of tasks or groups. With `input` it is a data edge, else an order or branch edge. */
const edge = { from: id, to: id, input: v.optional(id) };

/** Makes the edge one side of the decider that it starts at. */
const side = v.optional(v.picklist(["then", "else", "case"]));

/** The type for a new input, as the type checker prints it. Without it, one is derived from the source. */
const inputType = v.optional(v.string());

/** A new id is given without its group's prefix. */
const newTask = {
  id,
  group: v.optional(id),
  kind: v.optional(v.picklist(["handler", "if", "switch", "trigger", "approval", "hitl"])),
  /** For an operator: what to give `triggerDagRun`, `approval` or `hitl`. */
  spec: v.optional(v.record(v.string(), jsonValue)),
};

/** Where ready-made code goes. Its first tasks wait for those in `after`. */
const placed = {
  id,
  group: v.optional(id),
  after: v.optional(v.array(id)),
  values: v.optional(v.record(v.string(), jsonValue)),
};

function op<Name extends string, Fields extends v.ObjectEntries>(name: Name, fields: Fields) {
  // `all` accepts the other changes that follow from editing code that runs several times.
  return v.strictObject({ op: v.literal(name), all: v.optional(v.boolean()), ...fields });
}

const SINGLE_INTENTS = [
  op("connect", { ...edge, side, inputType }),
  op("disconnect", edge),
  op("move-edge", {
    ...edge,
    newFrom: v.optional(id),
    newTo: v.optional(id),
    newInput: v.optional(id),
    inputType,
  }),
  op("to-data-edge", { from: id, to: id, input: id, inputType }),
  op("to-order-edge", { from: id, to: id, input: id }),
  op("set-label", { from: id, to: id, label: v.nullable(v.string()) }),
  op("add-task", newTask),
  /** Without `group`, in the group that holds both ends. */
  op("insert-task", { ...newTask, ...edge, group: v.optional(v.nullable(id)), inputType }),
  op("add-recipe", { ...placed, recipe: id }),
  /** Calls a handler, a task factory or an operator. `inputs` gives some of its fields a task's result. */
  op("add-call", { ...placed, name: id, from: v.optional(id), inputs: v.optional(v.record(v.string(), id)) }),
  op("duplicate-task", { id, to: id }),
  op("rename-task", { id, to: id }),
  /** `join` passes its input on in place of its result, and orders its other neighbours. */
  op("remove-task", { id, join: v.optional(v.boolean()) }),
  op("add-input", { task: id, name: id, value: v.optional(jsonValue), inputType }),
  op("rename-input", { task: id, name: id, to: id }),
  op("remove-input", { task: id, name: id }),
  op("set-literal", { task: id, name: id, value: jsonValue }),
  /** Wraps `members` (tasks or groups with one parent) in a new group; without any, it is empty. */
  op("group", { id, members: v.array(id), parent: v.optional(id) }),
  op("ungroup", { id }),
  op("rename-group", { id, to: id }),
  op("move-to-group", { id, group: v.nullable(id) }),
  /** Without `task`, an option of the Dag. `null` removes it. A date is given as ISO text. */
  op("set-option", { task: v.optional(id), name: id, value: jsonValue }),
  op("new-dag", { id, file: v.optional(id) }),
  op("rename-dag", { to: id }),
] as const;

const singleIntent = v.variant("op", SINGLE_INTENTS);

/** A batch is planned step by step, and applied whole or not at all. */
export const intentSchema = v.variant("op", [
  ...SINGLE_INTENTS,
  op("batch", { intents: v.array(singleIntent) }),
]);

export type SingleIntent = v.InferOutput<typeof singleIntent>;
export type Intent = v.InferOutput<typeof intentSchema>;
export type IntentOf<Op extends Intent["op"]> = Extract<Intent, { op: Op }>;
