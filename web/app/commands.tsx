import { CircleHelp, PanelBottom, Redo2, Search, SunMoon, Undo2 } from "lucide-react";
import type { Command } from "../commands/command.ts";
import { HelpSheet } from "../commands/help-sheet.tsx";
import { redo, undo } from "../state/gestures.ts";
import { toggleDock } from "../state/panels.ts";
import { togglePreference, toggleTheme } from "../state/preferences.ts";
import { showDialog } from "../state/questions.ts";
import { useHistory } from "../state/workspace.ts";
import { openPalette } from "./palette.ts";

const section = "Everywhere";

export const appCommands: Command[] = [
  {
    id: "app.search",
    title: "Search",
    section,
    icon: Search,
    keys: ["$mod+k", "$mod+Shift+p"],
    scope: "everywhere",
    perform: openPalette,
  },
  {
    id: "history.undo",
    title: "Undo",
    section,
    icon: Undo2,
    keys: ["$mod+z"],
    scope: "everywhere",
    whyDisabled: () => (useHistory.getState().past.length > 0 ? undefined : "There is nothing to undo."),
    perform: undo,
  },
  {
    id: "history.redo",
    title: "Redo",
    section,
    icon: Redo2,
    keys: ["$mod+Shift+z", "$mod+y"],
    scope: "everywhere",
    whyDisabled: () => (useHistory.getState().future.length > 0 ? undefined : "There is nothing to redo."),
    perform: redo,
  },
  {
    id: "app.dock",
    title: "Show or hide the lower panel",
    section,
    icon: PanelBottom,
    keys: ["$mod+j"],
    scope: "everywhere",
    perform: toggleDock,
  },
  {
    id: "app.wrap",
    title: "Wrap long lines, or not",
    section,
    keys: ["Alt+KeyZ"],
    scope: "everywhere",
    perform: () => togglePreference("wrap"),
  },
  {
    id: "app.theme",
    title: "Light or dark",
    section,
    icon: SunMoon,
    perform: toggleTheme,
  },
  {
    id: "app.help",
    title: "Help",
    section,
    icon: CircleHelp,
    keys: ["?"],
    perform: () => showDialog((close) => <HelpSheet onClose={close} />),
  },
];
