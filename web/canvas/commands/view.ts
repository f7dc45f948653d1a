import {
  ChevronsDownUp,
  ChevronsUpDown,
  Crosshair,
  Map as MapIcon,
  Maximize,
  Rotate3d,
  Rows3,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { Command } from "../../commands/command.ts";
import { soleGroup, soleTask } from "../../commands/context.ts";
import { chooseDirection, togglePreference, usePreferences } from "../../state/preferences.ts";
import { type Focus, setCollapsed, setFocus, toggleCollapsed, useScene } from "../../state/scene.ts";
import { presentDag } from "../../state/workspace.ts";
import { fit, zoomBy } from "../camera.ts";

const section = "View";

function groupIds(): string[] {
  return presentDag()?.groups.map(({ id }) => id) ?? [];
}

function focuser(title: string, directions: Focus["directions"], extra: Partial<Command>): Command {
  return {
    id: `view.focus-${directions.join("-")}`,
    title,
    section,
    icon: Crosshair,
    applies: () => soleTask() !== undefined,
    perform: () => setFocus({ task: soleTask()!.id, directions }),
    ...extra,
  };
}

export const viewCommands: Command[] = [
  {
    id: "view.fit",
    title: "Fit the graph",
    section,
    icon: Maximize,
    keys: ["F"],
    menus: ["canvas"],
    perform: () => fit(true),
  },
  {
    id: "view.zoom-in",
    title: "Zoom in",
    section,
    icon: ZoomIn,
    keys: ["Equal", "+"],
    perform: () => zoomBy(1.4),
  },
  {
    id: "view.zoom-out",
    title: "Zoom out",
    section,
    icon: ZoomOut,
    keys: ["Minus", "-"],
    perform: () => zoomBy(1 / 1.4),
  },
  {
    id: "view.direction",
    title: "Turn: left to right, or top down",
    section,
    icon: Rotate3d,
    perform: () => chooseDirection(useScene.getState().scene?.direction === "TB" ? "LR" : "TB"),
  },
  {
    id: "view.free-direction",
    title: "Turn each Dag to suit its shape",
    section,
    icon: Rotate3d,
    menus: ["canvas"],
    applies: () => usePreferences.getState().direction !== null,
    perform: () => chooseDirection(null),
  },
  {
    id: "view.compact-cards",
    title: "Allow or forbid compact cards",
    section,
    icon: Rows3,
    menus: ["canvas"],
    applies: () => useScene.getState().scene?.form !== "full" || !usePreferences.getState().compactCards,
    perform: () => togglePreference("compactCards"),
  },
  {
    id: "view.minimap",
    title: "Show or hide the minimap",
    section,
    icon: MapIcon,
    menus: ["canvas"],
    perform: () => togglePreference("minimap"),
  },
  {
    id: "view.toggle-group",
    title: "Collapse or expand",
    section,
    icon: ChevronsDownUp,
    keys: ["Enter"],
    scope: "canvas",
    menus: ["group"],
    applies: () => soleGroup() !== undefined,
    perform: () => toggleCollapsed(soleGroup()!.id),
  },
  {
    id: "view.collapse-all",
    title: "Collapse all groups",
    section,
    icon: ChevronsDownUp,
    menus: ["canvas"],
    applies: () => groupIds().length > 0,
    perform() {
      setCollapsed(groupIds(), true);
      fit();
    },
  },
  {
    id: "view.expand-all",
    title: "Expand all groups",
    section,
    icon: ChevronsUpDown,
    menus: ["canvas"],
    applies: () => useScene.getState().collapsed.size > 0,
    perform() {
      setCollapsed([...useScene.getState().collapsed], false);
      fit();
    },
  },
  focuser("Show only its upstream", ["upstream"], {
    keys: ["Shift+ArrowLeft"],
    scope: "canvas",
    menus: ["task"],
  }),
  focuser("Show only its downstream", ["downstream"], {
    keys: ["Shift+ArrowRight"],
    scope: "canvas",
    menus: ["task"],
  }),
  focuser("Show only its upstream and downstream", ["upstream", "downstream"], {}),
  {
    id: "view.unfocus",
    title: "Show all tasks",
    section,
    icon: X,
    menus: ["canvas"],
    applies: () => useScene.getState().focus !== undefined,
    perform: () => setFocus(undefined),
  },
];
