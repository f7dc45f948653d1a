// One search over tasks, commands, options, Dags and files.

import { FileCode, SlidersHorizontal, TextSearch, Workflow } from "lucide-react";
import type { DagGraph } from "../../core/graph/graph.ts";
import { snakeCase } from "../../core/python/names.ts";
import { kindOf } from "../../core/scene/kind.ts";
import { DAG_OPTIONS, TASK_OPTIONS } from "../../sdk/options.ts";
import { focusCanvas } from "../canvas/focus.ts";
import { KIND_ICONS } from "../canvas/kind-icons.ts";
import { allCommands, execute } from "../commands/commands.ts";
import { soleTask } from "../commands/context.ts";
import { keyLabel } from "../commands/keys.ts";
import { SEARCH_WORDS } from "../commands/search-words.ts";
import { FIND_TAB, openFind } from "../editor/find/query.ts";
import { wantOption } from "../inspector/wanted-option.ts";
import { openDag, openFile } from "../state/code-links.ts";
import { leaveOverview } from "../state/overview.ts";
import { setCodeOpen, showDockTab, showSidebarTab } from "../state/panels.ts";
import { askPick, type PickItem } from "../state/questions.ts";
import { goTo } from "../state/scene.ts";
import { select, useSelection } from "../state/selection.ts";
import { presentFiles, showDag, useGraph } from "../state/workspace.ts";
import { sidebarTabs } from "./tabs.ts";

type Entry = Omit<PickItem, "value"> & { go(): unknown };

/** While nothing is selected, these commands have other titles, and ask for a task. */
const ASKING = new Map([
  ["task.rename", "Rename a task…"],
  ["task.remove", "Remove a task…"],
  ["task.duplicate", "Duplicate a task…"],
  ["edge.from-before", "Run a task before another…"],
  ["edge.from-result", "Pass a task's result to another…"],
  ["what-if.failOnce", "Make a task fail once…"],
  ["what-if.failAlways", "Make a task fail always…"],
  ["run.breakpoint", "Toggle a task's breakpoint…"],
]);

const FIND_PREFIX = "find:";

function show(dag: DagGraph, id: string): void {
  leaveOverview();
  showDag(dag.id);
  goTo(id);
  focusCanvas();
}

/** The selected task, or else the one that the user picks, which is then selected. */
async function chosenTask(dag: DagGraph): Promise<string | undefined> {
  const items = dag.tasks.map(({ id }) => ({ value: id, label: id }));
  const id = soleTask()?.id ?? (await askPick({ title: "Which task?", items }));
  if (id !== undefined) goTo(id);
  return id;
}

function nodeEntries(dag: DagGraph, where = ""): Entry[] {
  const entry = (id: string, what: string, icon: Entry["icon"]): Entry => ({
    label: id,
    icon,
    hint: what + where,
    go: () => show(dag, id),
  });
  return [
    ...dag.tasks.map((task) => entry(task.id, "Task", KIND_ICONS[kindOf(task)])),
    ...dag.groups.map(({ id }) => entry(id, "Group", KIND_ICONS.group)),
  ];
}

function commandEntries(dag: DagGraph | undefined): Entry[] {
  const mayAsk = dag && dag.tasks.length > 0 && useSelection.getState().nodes.length === 0;
  return allCommands().flatMap((command): Entry[] => {
    const { id, title, icon, section } = command;
    const shared = { icon, words: SEARCH_WORDS[id], hint: section };
    if (mayAsk && ASKING.has(id)) {
      const go = async (): Promise<unknown> => (await chosenTask(dag)) !== undefined && execute(command);
      return [{ ...shared, label: ASKING.get(id)!, go }];
    }
    if (id === "app.search" || command.applies?.() === false) return [];
    const keys = command.keys?.[0] && keyLabel(command.keys[0]);
    return [{ ...shared, label: title, keys, disabled: command.whyDisabled?.(), go: () => execute(command) }];
  });
}

function optionEntries(dag: DagGraph): Entry[] {
  const isPython = dag.language === "python";
  const entry = (name: string, hint: string, go: Entry["go"]): Entry => ({
    label: `Set ${isPython ? snakeCase(name) : name}…`,
    // Either language's spelling finds it.
    words: [snakeCase(name).replaceAll("_", " "), snakeCase(name), name.toLowerCase()]
      .concat(SEARCH_WORDS[`option.${name}`] ?? [])
      .join(", "),
    icon: SlidersHorizontal,
    hint,
    go,
  });
  function open(name: string, task?: string): void {
    if (task === undefined) select({});
    showDockTab("inspector");
    wantOption({ task, name });
  }
  return [
    ...Object.keys(DAG_OPTIONS)
      .filter((name) => !isPython || name !== "queue")
      .map((name) => entry(name, "Dag option", () => open(name))),
    ...Object.keys(dag.tasks.length > 0 ? TASK_OPTIONS : {}).map((name) =>
      entry(name, "Task option", async () => {
        const task = await chosenTask(dag);
        if (task !== undefined) open(name, task);
      }),
    ),
  ];
}

function sidebarEntries(): Entry[] {
  return sidebarTabs
    .filter(({ id }) => id !== FIND_TAB)
    .map(({ id, title, icon }) => ({
      icon,
      label: `Show ${title} in the sidebar`,
      words: SEARCH_WORDS[`sidebar.${id}`],
      hint: "Sidebar",
      go: () => showSidebarTab(id),
    }));
}

function fileEntry(path: string): Entry {
  function go(): void {
    openFile(path);
    setCodeOpen(true);
  }
  return { label: path, icon: FileCode, hint: "File", go };
}

export async function openPalette(): Promise<void> {
  const { dag, dags } = useGraph.getState();
  const entries: Entry[] = [
    ...(dag ? nodeEntries(dag) : []),
    ...commandEntries(dag),
    ...sidebarEntries(),
    ...(dag ? optionEntries(dag) : []),
    ...dags.map(({ id }) => ({ label: id, icon: Workflow, hint: "Dag", go: () => openDag(id) })),
    ...[...presentFiles().keys()].map(fileEntry),
    ...dags.flatMap((each) => (each.id === dag?.id ? [] : nodeEntries(each, ` in ${each.id}`))),
  ];
  const picked = await askPick({
    title: "Search tasks and commands",
    items: entries.map((entry, index) => ({ ...entry, value: String(index) })),
    lastResort: (query) => ({
      value: FIND_PREFIX + query,
      label: `Find “${query}” in files`,
      icon: TextSearch,
      hint: "Code",
    }),
  });
  if (picked?.startsWith(FIND_PREFIX)) openFind(picked.slice(FIND_PREFIX.length));
  else if (picked !== undefined) await entries[Number(picked)]!.go();
}
