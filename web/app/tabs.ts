import {
  Activity,
  Files,
  FlaskConical,
  GitCompareArrows,
  ListTree,
  type LucideIcon,
  SlidersHorizontal,
  TriangleAlert,
} from "lucide-react";
import type { ComponentType } from "react";
import { architectureTab } from "../architecture/tab.tsx";
import { findTab } from "../editor/find/tab.tsx";
import { Inspector } from "../inspector/inspector.tsx";
import { learnTab } from "../learn/tab.tsx";
import { Changes } from "../projects/compare/changes.tsx";
import { FileTree } from "../projects/file-tree.tsx";
import { AwaitingMark, runTabs, ScenarioCount, whatIfTabs } from "../run/tabs.tsx";
import { ProblemCount, Problems } from "./problems.tsx";
import { TaskList } from "./task-list.tsx";

export interface Tab {
  id: string;
  title: string;
  /** Mounted only while its tab is open. It fills a column flex box. */
  view: ComponentType;
}

/** A tab of the lower panel. Code and lessons name the views in it by their ids. */
export interface DockGroup {
  title: string;
  icon: LucideIcon;
  badge?: ComponentType;
  tabs: Tab[];
}

export const dockGroups: DockGroup[] = [
  {
    title: "Inspector",
    icon: SlidersHorizontal,
    tabs: [{ id: "inspector", title: "Inspector", view: Inspector }],
  },
  {
    title: "Problems",
    icon: TriangleAlert,
    badge: ProblemCount,
    tabs: [{ id: "problems", title: "Problems", view: Problems }],
  },
  { title: "Runs", icon: Activity, badge: AwaitingMark, tabs: [...runTabs, architectureTab] },
  { title: "What if", icon: FlaskConical, badge: ScenarioCount, tabs: whatIfTabs },
];

export const sidebarTabs: (Tab & { icon: LucideIcon })[] = [
  { id: "files", title: "Files", icon: Files, view: FileTree },
  findTab,
  { id: "tasks", title: "Tasks", icon: ListTree, view: TaskList },
  { id: "changes", title: "Changes", icon: GitCompareArrows, view: Changes },
  learnTab,
];
