import { Copy, FolderInput, Group, PencilLine, Trash2, Ungroup } from "lucide-react";
import { removalOf, together, unjoined } from "../../../core/edits/gestures.ts";
import { parentOf } from "../../../core/graph/graph.ts";
import type { Command } from "../../commands/command.ts";
import {
  needsWriter,
  selectedNodes,
  shownDag,
  soleGroup,
  soleNode,
  soleTask,
} from "../../commands/context.ts";
import { perform, tellWhyNot } from "../../state/gestures.ts";
import { notify, useNotice } from "../../state/notices.ts";
import { askPick } from "../../state/questions.ts";
import { workspace } from "../../state/workspace.ts";
import { make, startRenaming } from "../creating.ts";

const section = "Tasks and groups";
const hasNodes = (): boolean => selectedNodes().length > 0;

async function removeSelected(): Promise<void> {
  const dag = shownDag();
  const task = soleTask();
  const removed = await perform(
    removalOf(
      dag,
      selectedNodes().map(({ id }) => id),
    ),
  );
  if (!removed || !task || unjoined(dag, task.id).length === 0) return;
  const takeBack = workspace.undoOfLastChange();
  const join = (): unknown => perform({ op: "remove-task", id: task.id, join: true }, dag.id);
  const action = { label: "Join its neighbours", perform: () => takeBack().then(join, tellWhyNot) };
  notify({ ...useNotice.getState().notice!, action });
}

export const taskCommands: Command[] = [
  {
    id: "task.rename",
    title: "Rename",
    section,
    icon: PencilLine,
    keys: ["F2"],
    menus: ["task", "group"],
    applies: () => soleNode() !== undefined,
    whyDisabled: () => needsWriter({ op: soleGroup() ? "rename-group" : "rename-task" })(),
    perform: () => startRenaming(soleNode()!),
  },
  {
    id: "task.duplicate",
    title: "Duplicate",
    section,
    icon: Copy,
    keys: ["$mod+d"],
    menus: ["task"],
    applies: () => soleTask() !== undefined,
    whyDisabled: needsWriter({ op: "duplicate-task" }),
    perform() {
      const { id, name } = soleTask()!;
      return make(`${name}_copy`, (to) => ({ op: "duplicate-task", id, to }));
    },
  },
  {
    id: "task.group",
    title: "Group",
    section,
    icon: Group,
    keys: ["$mod+g"],
    menus: ["task", "group"],
    applies: hasNodes,
    whyDisabled: needsWriter({ op: "group" }),
    perform() {
      const members = selectedNodes().map((node) => node.id);
      return make("new_group", (id) => ({ op: "group", id, members }));
    },
  },
  {
    id: "group.ungroup",
    title: "Ungroup",
    section,
    icon: Ungroup,
    keys: ["$mod+Shift+g"],
    menus: ["group"],
    applies: () => soleGroup() !== undefined,
    whyDisabled: needsWriter({ op: "ungroup" }),
    perform: () => perform({ op: "ungroup", id: soleGroup()!.id }),
  },
  {
    id: "task.move",
    title: "Move to a group…",
    section,
    icon: FolderInput,
    keys: ["M"],
    menus: ["task", "group"],
    applies: () => hasNodes() && shownDag().groups.length > 0,
    whyDisabled: needsWriter({ op: "move-to-group" }),
    async perform() {
      const nodes = selectedNodes();
      const groups = shownDag().groups.filter((group) => !nodes.includes(group));
      const items = [{ value: "", label: "No group" }, ...groups.map(({ id }) => ({ value: id, label: id }))];
      const picked = await askPick({ title: "Move to a group", items });
      if (picked === undefined) return;
      const group = picked || null;
      const moves = nodes
        .filter((node) => parentOf(node) !== group)
        .map(({ id }) => ({ op: "move-to-group" as const, id, group }));
      if (moves.length > 0) await perform(together(moves));
    },
  },
  {
    id: "task.remove",
    title: "Remove",
    section,
    icon: Trash2,
    keys: ["Delete", "Backspace"],
    scope: "canvas",
    menus: ["task", "group"],
    applies: hasNodes,
    whyDisabled: needsWriter({ op: "remove-task" }),
    perform: removeSelected,
  },
  {
    id: "task.remove-joining",
    title: "Remove and join its neighbours",
    section,
    keys: ["Shift+Delete"],
    scope: "canvas",
    menus: ["task"],
    applies: () => soleTask() !== undefined && unjoined(shownDag(), soleTask()!.id).length > 0,
    whyDisabled: needsWriter({ op: "remove-task" }),
    perform: () => perform({ op: "remove-task", id: soleTask()!.id, join: true }),
  },
];
