// Which intents a Dag takes. Menus and the planner both ask here, so it imports neither a writer nor a parser.

import type { BranchSide, DagGraph, TaskKind } from "../graph/graph.ts";
import { LANGUAGE_NAMES } from "../graph/language.ts";
import type { SingleIntent } from "./intent.ts";
import type { StepType } from "./step.ts";

export type DagLanguage = DagGraph["language"];

/** The compiler holds the Python writer's table to exactly these, and the TypeScript writer's to all but chains'. */
export const PYTHON_STEPS = [
  "add-order-edge",
  "remove-order-edge",
  "move-order-edge",
  "add-data-edge",
  "remove-data-edge",
  "add-task",
  "add-code",
  "splice-task",
  "bypass-task",
  "rename-task",
  "remove-label",
  "set-literal",
  "add-input",
  "rename-input",
  "remove-input",
  "return-input",
  "redirect-picks",
  "copy-task",
  "rename-group",
  "remove-nodes",
  "add-group",
  "move-nodes",
  "set-option",
  "new-dag",
  "rename-dag",
  "single-out",
  "tidy-imports",
] as const satisfies StepType[];

const SPELLS: Record<DagLanguage, (type: StepType) => boolean> = {
  typescript: () => true,
  python: (type) => PYTHON_STEPS.some((each) => each === type),
};

const ADD_EDGES: StepType[] = ["add-order-edge", "add-data-edge"];
const REMOVE_EDGES: StepType[] = ["remove-order-edge", "remove-data-edge"];
const EDGES = [...ADD_EDGES, ...REMOVE_EDGES];

/** The steps that each intent cannot do without. */
const NEEDS: Record<SingleIntent["op"], StepType[]> = {
  connect: ADD_EDGES,
  disconnect: REMOVE_EDGES,
  "move-edge": EDGES,
  "to-data-edge": EDGES,
  "to-order-edge": EDGES,
  "set-label": ["add-order-edge", "remove-label"],
  "add-task": ["add-task"],
  "insert-task": ["add-task", "return-input", ...EDGES],
  "add-recipe": ["add-code", "add-order-edge"],
  "add-call": ["add-code", "add-order-edge"],
  "duplicate-task": ["copy-task", "add-order-edge"],
  "rename-task": ["rename-task"],
  "remove-task": ["remove-nodes", ...EDGES],
  "add-input": ["add-input", "set-literal"],
  "rename-input": ["rename-input"],
  "remove-input": ["remove-input"],
  "set-literal": ["set-literal"],
  group: ["add-group", "move-nodes"],
  ungroup: ["move-nodes", "remove-nodes", ...EDGES],
  "rename-group": ["rename-group"],
  "move-to-group": ["move-nodes"],
  "set-option": ["set-option"],
  // It is written in the language of its own file, whichever Dag is open.
  "new-dag": [],
  "rename-dag": ["rename-dag"],
};

export function stepThatAdds(kind: TaskKind): "add-task" | "add-decider" | "add-operator" {
  if (kind === "handler") return "add-task";
  return kind === "if" || kind === "switch" ? "add-decider" : "add-operator";
}

/** An intent, or as much of one as a menu knows before the user has picked anything. */
export interface IntentOutline {
  op: SingleIntent["op"];
  kind?: TaskKind;
  side?: BranchSide;
}

/** Why the writer of a Dag's language takes no such intent. One that it takes may still be refused for its code. */
export function whyUnsupported(
  { id, language }: Pick<DagGraph, "id" | "language">,
  { op, kind, side }: IntentOutline,
): string | undefined {
  const needs = NEEDS[op].concat(kind ? stepThatAdds(kind) : [], side ? "add-branch-edge" : []);
  if (needs.every(SPELLS[language])) return undefined;
  return `Dag "${id}" is written in ${LANGUAGE_NAMES[language]}, where the graph cannot make this change. Make it in the code.`;
}
