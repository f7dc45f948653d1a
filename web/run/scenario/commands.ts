import {
  Compass,
  FastForward,
  FolderOpen,
  GitBranch,
  Hourglass,
  Pencil,
  Pin,
  Play,
  Plus,
  Repeat1,
  Save,
  Skull,
  Timer,
  Trash2,
  Undo2,
  X,
  Zap,
} from "lucide-react";
import type { Command } from "../../commands/command.ts";
import { needsDag, shownDag, soleTask } from "../../commands/context.ts";
import { useRunOverlay } from "../../state/run-overlay.ts";
import { useScenario } from "../../state/scenario.ts";
import { selectedTasks, useSelection } from "../../state/selection.ts";
import { useGraph } from "../../state/workspace.ts";
import { replaceScenario, runWithoutHandlers } from "./change.ts";
import { countEntries } from "./words.ts";

type WhatIfs = typeof import("./what-if.ts");

const hasTasks = (): boolean => selectedTasks().length > 0;
const isDecider = (): boolean => ["if", "switch"].includes(soleTask()?.kind ?? "");

function whatIf(name: keyof WhatIfs, title: string, icon: Command["icon"], applies = hasTasks): Command {
  return {
    id: `what-if.${name}`,
    title,
    section: "What if",
    icon,
    menus: ["what-if"],
    applies,
    whyDisabled: () => (applies() ? undefined : "Select a task that this applies to."),
    perform: async () => (await import("./what-if.ts"))[name](),
  };
}

const section = "Scenario";

export const scenarioCommands: Command[] = [
  whatIf("failOnce", "Fail once", Repeat1),
  whatIf("failAlways", "Fail always", X),
  whatIf("hang", "Hang", Hourglass),
  whatIf("killWorker", "Kill its worker", Skull),
  whatIf("sigterm", "Send SIGTERM", Zap),
  whatIf("pickBranch", "Pick its branch…", GitBranch, isDecider),
  whatIf("pinResult", "Pin its result…", Pin, () => soleTask() !== undefined && !isDecider()),
  whatIf("setDuration", "Set its duration…", Timer),
  whatIf("forget", "Remove its what-ifs", Undo2, () =>
    selectedTasks().some(({ id }) => useRunOverlay.getState().whatIfs.has(id)),
  ),
  {
    ...whatIf("runSelection", "Run only the selection", Play, () => useSelection.getState().nodes.length > 0),
    section,
    menus: ["what-if", "group"],
  },
  {
    id: "scenario.variable",
    title: "Add a Variable…",
    section,
    icon: Plus,
    perform: async () => (await import("./dialogs.tsx")).editVariable(),
  },
  {
    id: "scenario.connection",
    title: "Add a Connection…",
    section,
    icon: Plus,
    perform: async () => (await import("./dialogs.tsx")).editConnection(),
  },
  {
    id: "scenario.answer",
    title: "Add an HTTP answer…",
    section,
    icon: Plus,
    perform: async () => (await import("./answer-dialog.tsx")).editAnswer(),
  },
  {
    id: "scenario.explore",
    title: "Explore outcomes…",
    section,
    icon: Compass,
    menus: ["run"],
    whyDisabled: () => needsDag() ?? (useGraph.getState().dag!.loads ? undefined : "The Dag does not load."),
    perform: async () => (await import("./explorer.tsx")).showExplorer(),
  },
  {
    id: "scenario.skip-handlers",
    title: "Run without handlers",
    section,
    icon: FastForward,
    menus: ["run"],
    whyDisabled: needsDag,
    perform: () => runWithoutHandlers(shownDag().id),
  },
  {
    id: "scenario.save",
    title: "Save scenario…",
    section,
    icon: Save,
    whyDisabled: needsDag,
    perform: async () => (await import("./files.tsx")).askToSave(),
  },
  {
    id: "scenario.load",
    title: "Load scenario…",
    section,
    icon: FolderOpen,
    perform: async () => (await import("./files.tsx")).askToLoad(),
  },
  {
    id: "scenario.edit",
    title: "Edit scenario as JSON…",
    section,
    icon: Pencil,
    perform: async () => (await import("./dialogs.tsx")).editAsJson(),
  },
  {
    id: "scenario.empty",
    title: "Empty the scenario",
    section,
    icon: Trash2,
    whyDisabled: () =>
      countEntries(useScenario.getState().scenario) > 0 ? undefined : "The scenario is empty.",
    perform: () => replaceScenario({}, "Emptied the scenario."),
  },
];
