import { listOf, plural } from "../../words.ts";
import type { Intent, SingleIntent } from "../intent.ts";

function edgeText({ from, to, input }: { from: string; to: string; input?: string }): string {
  return `${from} → ${to}${input === undefined ? "" : ` (${input})`}`;
}

function summaryOfBatch(intents: SingleIntent[]): string {
  const idsOf = (op: "remove-task" | "ungroup"): string[] =>
    intents.flatMap((each) => (each.op === op ? each.id : [])).sort();
  const [tasks, groups] = [idsOf("remove-task"), idsOf("ungroup")];
  const isRemoval = intents.every(
    ({ op }) => op === "remove-task" || op === "ungroup" || op === "disconnect",
  );
  if (isRemoval && tasks.length > 0 && groups.length > 0)
    return `Removed ${groups.length > 1 ? "groups" : "group"} ${listOf(groups)}, and ${plural(tasks.length, "task")}: ${listOf(tasks)}.`;
  if (tasks.length > 1 && tasks.length === intents.length) return `Removed tasks ${listOf(tasks)}.`;
  return intents.length > 3 ? `Made ${intents.length} changes.` : intents.map(summaryOf).join(" ");
}

/** What an intent does, in a sentence. */
export function summaryOf(intent: Intent): string {
  switch (intent.op) {
    case "connect":
      return `Connected ${edgeText(intent)}.`;
    case "disconnect":
      return `Removed the edge ${edgeText(intent)}.`;
    case "move-edge": {
      const { newFrom: from = intent.from, newTo: to = intent.to, newInput: input = intent.input } = intent;
      return `Moved the edge ${edgeText(intent)} to ${edgeText({ from, to, input })}.`;
    }
    case "to-data-edge":
      return `Made ${edgeText(intent)} a data edge.`;
    case "to-order-edge":
      return `Made ${intent.from} → ${intent.to} an order edge.`;
    case "set-label":
      return `${intent.label === null ? "Removed the label of" : "Labelled"} ${edgeText(intent)}.`;
    case "add-task":
      return `Added task ${intent.id}.`;
    case "add-recipe":
      return `Added ${intent.id} from the recipe ${intent.recipe}.`;
    case "add-call":
      return `Added a call of ${intent.name}.`;
    case "insert-task":
      return `Inserted ${intent.id} between ${intent.from} and ${intent.to}.`;
    case "duplicate-task":
      return `Copied ${intent.id} as ${intent.to}.`;
    case "rename-task":
    case "rename-group":
      return `Renamed ${intent.id} to ${intent.to}.`;
    case "remove-task":
      return `Removed task ${intent.id}${intent.join ? ", and joined its neighbours" : ""}.`;
    case "add-input":
      return `Added input ${intent.name} to ${intent.task}.`;
    case "rename-input":
      return `Renamed input ${intent.name} of ${intent.task} to ${intent.to}.`;
    case "remove-input":
      return `Removed input ${intent.name} of ${intent.task}.`;
    case "set-literal":
      return `Set input ${intent.name} of ${intent.task}.`;
    case "group":
      return `Added group ${intent.id}.`;
    case "ungroup":
      return `Removed group ${intent.id}. No task went with it.`;
    case "move-to-group":
      return `Moved ${intent.id} ${intent.group === null ? "out of its group" : `into ${intent.group}`}.`;
    case "set-option":
      return `${intent.value === null ? "Removed" : "Set"} ${intent.name} of ${intent.task ?? "the Dag"}.`;
    case "new-dag":
      return `Added Dag ${intent.id}.`;
    case "rename-dag":
      return `Renamed the Dag to ${intent.to}.`;
    case "batch":
      return summaryOfBatch(intent.intents);
  }
}
