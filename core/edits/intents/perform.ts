import { isPython } from "../../project/paths.ts";
import { isScript } from "../../project/resolve.ts";
import type { Draft } from "../draft.ts";
import type { SingleIntent } from "../intent.ts";
import { type Refusal, refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { parentOf } from "../queries.ts";
import { languageWriterOf } from "../writer.ts";
import { connect, disconnect, labelEdge, toDataEdge, toOrderEdge } from "./edges.ts";
import { group, moveInto, ungroup } from "./groups.ts";
import {
  missingGroup,
  missingInput,
  missingNode,
  missingTask,
  takenDagId,
  unusableInputName,
  unusableName,
} from "./look-up.ts";
import { moveEdge } from "./move-edge.ts";
import { changeOption } from "./options.ts";
import { addCall, addRecipe } from "./snippets.ts";
import { notingSwept, wasSwept } from "./swept.ts";
import { add, duplicate, insert, remove } from "./tasks.ts";

function unusablePath(path: string): Refusal | undefined {
  const isInside = !/^\/|^[a-z]:|\\|(?:^|\/)\.{0,2}\/|\p{Cc}/iu.test(path);
  return isInside && (isScript(path) || isPython(path))
    ? undefined
    : refuse(
        "not-allowed",
        `A Dag goes in a .ts or .py file inside the project, which ${JSON.stringify(path)} is not.`,
      );
}

/** A new Dag is in the language of the one that is open. In Python it gets a file of its own, unless one file alone is run. */
function fileForNewDag({ dag, files, runner }: Draft, id: string, entries: string[]): string {
  const entry =
    dag?.entry ?? entries[0] ?? (runner.writers.byLanguage.python && [...files.keys()].find(isPython));
  if (entry === undefined || !isPython(entry)) return entries.find(isScript) ?? "main.ts";
  const own = entry.replace(/[^/]*$/, () => `${id.replace(/[^\p{L}\d_]/gu, "_")}.py`);
  return entries.includes(entry) || files.get(own) !== undefined || !files.get(entry)?.trim() ? entry : own;
}

/** Takes the steps that an intent stands for. */
export async function perform(plan: Plan, intent: SingleIntent): MaybeRefused {
  const { draft } = plan;
  switch (intent.op) {
    case "connect":
      return connect(plan, intent);
    case "disconnect":
      return wasSwept(plan, intent.from, intent.to) ? undefined : disconnect(plan, intent);
    case "move-edge":
      return moveEdge(plan, intent);
    case "to-data-edge":
      return toDataEdge(plan, intent);
    case "to-order-edge":
      return toOrderEdge(plan, intent);
    case "set-label":
      return labelEdge(plan, intent);
    case "add-task":
      return add(plan, intent);
    case "add-recipe":
      return addRecipe(plan, intent);
    case "add-call":
      return addCall(plan, intent);
    case "insert-task":
      return insert(plan, intent);
    case "duplicate-task":
      return duplicate(plan, intent);
    case "remove-task":
      return wasSwept(plan, intent.id) ? undefined : notingSwept(plan, intent.id, () => remove(plan, intent));
    case "rename-task":
    case "rename-group": {
      const { id, to } = intent;
      const missing = intent.op === "rename-task" ? missingTask(draft, id) : missingGroup(draft, id);
      return (
        missing ??
        unusableName(draft, to, parentOf(draft, id), id) ??
        plan.take({ type: intent.op, id, name: to })
      );
    }
    case "add-input":
    case "set-literal": {
      const { task, name: input, value } = intent;
      const inputType = intent.op === "add-input" ? intent.inputType : undefined;
      const refusal =
        missingTask(draft, task) ??
        (intent.op === "add-input" ? unusableInputName(draft.task(task)!, input) : undefined);
      if (refusal) return refusal;
      if (value === undefined) return plan.take({ type: "add-input", task, input, inputType });
      return plan.take({ type: "call-task", task }, { type: "set-literal", task, input, value, inputType });
    }
    case "rename-input": {
      const { task, name: input, to } = intent;
      return (
        missingInput(draft, task, input) ??
        (to === input ? undefined : unusableInputName(draft.task(task)!, to, input)) ??
        plan.take({ type: "rename-input", task, input, name: to })
      );
    }
    case "remove-input": {
      const { task, name: input } = intent;
      return missingInput(draft, task, input) ?? plan.take({ type: "remove-input", task, input });
    }
    case "group":
      return group(plan, intent);
    case "ungroup":
      return wasSwept(plan, intent.id) ? undefined : ungroup(plan, intent);
    case "move-to-group":
      return (
        missingNode(draft, intent.id) ??
        missingGroup(draft, intent.group) ??
        moveInto(plan, [intent.id], intent.group)
      );
    case "set-option":
      return changeOption(plan, intent);
    case "new-dag": {
      const entries = draft.runner.entries(draft.files);
      const { id, file = fileForNewDag(draft, intent.id, entries) } = intent;
      const refusal = takenDagId(draft, id) ?? unusablePath(file);
      if (refusal) return refusal;
      const language = isPython(file) ? "python" : "typescript";
      if (!draft.runner.writers.byLanguage[language])
        return refuse(
          "not-allowed",
          `This project runs no Python yet. Create ${file} with a Dag in it, and it will.`,
        );
      const options = languageWriterOf(draft, language).newDagOptions ?? {};
      return plan.take({ type: "new-dag", id, language, options, file, entries });
    }
    case "rename-dag":
      return intent.to === draft.dagId
        ? undefined
        : (takenDagId(draft, intent.to) ?? plan.take({ type: "rename-dag", id: intent.to }));
  }
}
