import type { BranchSide, JsonValue, Options, Task, Trace } from "../graph/graph.ts";
import type { Target } from "./draft.ts";
import type { EdgeId } from "./queries.ts";
import type { Snippet } from "./snippet.ts";
import type { DagLanguage } from "./support.ts";

interface NewTask {
  task: Task;
  /** A function that makes this task, or this Dag (null), should make the new task too. */
  beside?: Target;
}

/** The fields of each type of step. `inputType` is a new input's type, as the type checker prints it. */
interface StepFields {
  /** Without a label, an edge that is there already keeps its own. */
  "add-order-edge": { from: string; to: string; label?: string };
  "remove-order-edge": { from: string; to: string };
  /** Gives the edge `id` for one of its ends. It keeps its label. */
  "move-order-edge": { from: string; to: string; end: "from" | "to"; id: string };
  "remove-label": { from: string; to: string };
  /** A `then` or an `else` takes the place of the one that is there, and a case that of `oldCase`. */
  "add-branch-edge": { from: string; to: string; side: BranchSide; oldCase?: string };
  /** An `else` that loses its `then` becomes the `then`. */
  "remove-branch-edge": { from: string; to: string };
  /** In place of whatever the input had. */
  "add-data-edge": { from: string; to: string; input: string; inputType?: string };
  /** The input goes too if nothing reads it, and is else left without a value. */
  "remove-data-edge": { from: string; to: string; input: string };
  "set-literal": { task: string; input: string; value: JsonValue; inputType?: string };
  /** Nothing is wired to it yet. */
  "add-input": { task: string; input: string; inputType?: string };
  "rename-input": { task: string; input: string; name: string };
  "remove-input": { task: string; input: string };
  "add-task": NewTask;
  "add-decider": NewTask;
  "add-operator": NewTask;
  /** The code decides which tasks it makes and what they are like: `task` gives only an id and a place. Any one snippet will do. */
  "add-code": NewTask & { snippets: Snippet[] };
  /** Adds a task in the middle of an order edge, whose label stays ahead of it. */
  "splice-task": { task: Task; from: string; to: string };
  /** Removes a task, and orders its one upstream before its one downstream. */
  "bypass-task": { id: string; from: string; to: string };
  /** Calls a task that is only declared, which gives it a reference that edges can use. */
  "call-task": { task: string };
  /** With its code, options and inputs. `edges` are those that its own call draws, which the copy draws too. */
  "copy-task": { task: string; name: string; edges: EdgeId[] };
  "rename-task": { id: string; name: string };
  "rename-group": { id: string; name: string };
  /** Tasks and empty groups, with their edges. No task that stays may take their results. */
  "remove-nodes": { ids: string[] };
  /** It is empty, and is declared above the first of the `members` that it is meant for. */
  "add-group": { name: string; parent: string | null; members: string[] };
  /** With null, out of every group. */
  "move-nodes": { ids: string[]; group: string | null };
  /** Without `task`, of the Dag. Null removes it, and a date is ISO text. */
  "set-option": {
    task?: string;
    field: "options" | "operator";
    name: string;
    value: JsonValue;
    isDate: boolean;
  };
  /** `file` need not exist. `entries` are the files that the project runs. */
  "new-dag": { id: string; language: DagLanguage; options: Options; file: string; entries: string[] };
  "rename-dag": { id: string };
}

/** These change code and leave the graph as it is. One that no writer offers to spell has nothing to do. */
interface CodeStepFields {
  /** Makes a new task return its one input, so that the value still arrives. */
  "return-input": { task: string; input: string };
  /** Sets the fixed text of an operator's argument that is a function of the task's inputs. */
  "reword-function": { task: string; name: string; value: JsonValue };
  /** Makes a switch, or a Python branch, pick `heir` wherever it picked `lost`. */
  "redirect-picks": { task: string; lost: string; heir: string };
  /** Keeps a switch that has no logic yet returning one of its cases. `lost` is no longer one. */
  "pick-a-case": { task: string; lost?: string };
  /** Replaces one call of a helper by the helper's body, so that it can change alone. */
  "write-out-call": { trace: Trace };
  /** Gives a task of a loop a declaration of its own, for the turn with its id, so that it can change alone. */
  "single-out": { task: string };
  /** Removes the imports whose last use the plan took away. */
  "tidy-imports": unknown;
}

type Fields = StepFields & CodeStepFields;

export type StepType = keyof Fields;

/** Each does the work of several steps in a neater edit, where a language writes its edges as chains. */
export type ChainStepType = "splice-task" | "bypass-task";

/**
 * The smallest change that is proved by a run of its own. It is plain data that says what changes and
 * never how: `apply` gives its meaning, and a `Writer` its text. Existing tasks and groups are named by
 * full id, and a new `name` has no prefix. The intent that takes a step has checked that those ids exist.
 */
export type Step<Type extends StepType = StepType> = { [T in Type]: { type: T } & Fields[T] }[Type];

const CODE_STEPS: Record<keyof CodeStepFields, true> = {
  "return-input": true,
  "reword-function": true,
  "redirect-picks": true,
  "pick-a-case": true,
  "write-out-call": true,
  "single-out": true,
  "tidy-imports": true,
};

export function isCodeStep(step: Step): step is Step<keyof CodeStepFields> {
  return step.type in CODE_STEPS;
}
