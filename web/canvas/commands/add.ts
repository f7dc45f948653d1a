import { FilePlus2, PencilLine } from "lucide-react";
import type { JsonValue, TaskKind } from "../../../core/graph/graph.ts";
import type { Command } from "../../commands/command.ts";
import { needsWriter, shownDag, soleGroup } from "../../commands/context.ts";
import { performWithText } from "../../state/gestures.ts";
import { askText } from "../../state/questions.ts";
import { showDag, useDocuments, useGraph } from "../../state/workspace.ts";
import { freshName } from "../connection.ts";
import { make } from "../creating.ts";
import { KIND_ICONS } from "../kind-icons.ts";

function addTask(kind: TaskKind, base: string, spec?: Record<string, JsonValue>): Promise<void> {
  // The SDK has no deciders in groups.
  const group = kind === "if" || kind === "switch" ? undefined : soleGroup()?.id;
  return make(base, (id) => ({ op: "add-task", id, kind, group, spec }));
}

async function addTrigger(): Promise<void> {
  const other = useGraph.getState().dags.find((dag) => dag !== shownDag());
  const dagId = await askText({
    title: "Trigger another Dag",
    label: "The other Dag's id",
    initial: other?.id,
    accept: "Add",
  });
  if (dagId) await addTask("trigger", `trigger_${dagId.replace(/\W/g, "_")}`, { dagId });
}

const EXPLANATIONS: Record<TaskKind, string> = {
  handler: "An empty function, for you to write.",
  if: "Runs one of two sides, and skips the other.",
  switch: "Runs one of several cases, and skips the rest.",
  approval: "Waits until a person approves or rejects.",
  hitl: "Waits until a person picks among options.",
  trigger: "Starts a run of another Dag.",
};

function adder(kind: TaskKind, title: string, perform: () => unknown, keys?: string[]): Command {
  const menus: Command["menus"] = kind === "handler" ? ["add", "canvas", "group"] : ["add", "canvas"];
  return {
    id: `add.${kind}`,
    title,
    section: "Add",
    icon: KIND_ICONS[kind],
    explanation: EXPLANATIONS[kind],
    keys,
    menus,
    whyDisabled: needsWriter({ op: "add-task", kind }),
    perform,
  };
}

export const addCommands: Command[] = [
  adder("handler", "Add a task", () => addTask("handler", "new_task"), ["N"]),
  adder("if", "Add an if", () => addTask("if", "decide")),
  adder("switch", "Add a switch", () => addTask("switch", "choose")),
  adder("approval", "Add an approval", () => addTask("approval", "approve")),
  adder("hitl", "Add a choice for a person", () => addTask("hitl", "ask")),
  adder("trigger", "Add a trigger of another Dag…", addTrigger),
  {
    id: "add.group",
    title: "Add a group",
    section: "Add",
    icon: KIND_ICONS.group,
    explanation: "Holds tasks that belong together, and can be collapsed.",
    menus: ["add", "canvas"],
    whyDisabled: needsWriter({ op: "group" }),
    perform() {
      const parent = soleGroup()?.id;
      return make("new_group", (id) => ({ op: "group", id, members: [], parent }));
    },
  },
  {
    id: "dag.new",
    title: "New Dag…",
    section: "Dag",
    icon: FilePlus2,
    menus: ["add"],
    async perform() {
      const initial = freshName(
        "my_dag",
        useGraph.getState().evaluation.dags.map(({ id }) => id),
      );
      const { active } = useDocuments.getState();
      const file =
        useGraph.getState().evaluation.dags.length === 0 && /\.(?:ts|py)$/.test(active ?? "")
          ? active
          : undefined;
      const question = { title: "New Dag", label: "Dag id", initial, accept: "Create" };
      const made = await performWithText(question, (id) => (id ? { op: "new-dag", id, file } : undefined));
      if (made) showDag(made);
    },
  },
  {
    id: "dag.rename",
    title: "Rename the Dag…",
    section: "Dag",
    icon: PencilLine,
    menus: ["canvas"],
    whyDisabled: needsWriter({ op: "rename-dag" }),
    perform() {
      const { id } = shownDag();
      const question = { title: "Rename the Dag", label: "Dag id", initial: id, accept: "Rename" };
      return performWithText(question, (to) => (to && to !== id ? { op: "rename-dag", to } : undefined));
    },
  },
];
