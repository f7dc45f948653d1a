// What loads after the first graph, as one chunk.

import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import type { ReactNode } from "react";
import { architectureCommands } from "../architecture/commands.ts";
import { startArchitecture } from "../architecture/store.ts";
import { addCommands } from "../canvas/commands/add.ts";
import { edgeCommands } from "../canvas/commands/edges.ts";
import { navigateCommands } from "../canvas/commands/navigate.ts";
import { taskCommands } from "../canvas/commands/tasks.ts";
import { viewCommands } from "../canvas/commands/view.ts";
import { CanvasOverlay } from "../canvas/overlay.tsx";
import { commandById, execute, registerCommands } from "../commands/commands.ts";
import { listenForKeys } from "../commands/keyboard.ts";
import { pythonCommands } from "../commands/python.ts";
import { editorCommands } from "../editor/commands.ts";
import { learnCommands } from "../learn/commands.ts";
import { overviewCommands, startOverview } from "../overview/commands.tsx";
import { projectCommands } from "../projects/commands.ts";
import { ComparisonNote } from "../projects/compare/changes.tsx";
import { recipeCommands } from "../recipes/commands.tsx";
import { runCommands } from "../run/commands.ts";
import { deployedCommands } from "../run/deployed/commands.ts";
import { SourceSwitch } from "../run/deployed/later.tsx";
import { RunOnCanvas } from "../run/on-canvas.tsx";
import { startRuns } from "../run/start.ts";
import { startCodeLinks } from "../state/code-links.ts";
import { arrangementCommands } from "./arrangement.tsx";
import { appCommands } from "./commands.tsx";
import { dockCommands } from "./dock.tsx";
import { startDockRoom } from "./dock-room.ts";
import { releaseSearchKey } from "./early-search.ts";

export { Inspector } from "../inspector/inspector.tsx";
export { FileTabs } from "../projects/file-tabs.tsx";
export { RunWarning } from "../run/on-canvas.tsx";
export { Dialogs } from "./dialogs.tsx";
export { Dock } from "./dock.tsx";
export { Rail, SidePane } from "./sidebar.tsx";
export { Toast } from "./toast.tsx";
export { TopBar } from "./top-bar.tsx";

export function OverCanvas(): ReactNode {
  return (
    <CanvasOverlay
      note={
        <>
          <SourceSwitch />
          <ComparisonNote />
        </>
      }
    >
      <RunOnCanvas />
    </CanvasOverlay>
  );
}

/** Called once, before any of the parts is rendered. A project may be open by then. */
export function startParts(): void {
  registerCommands([
    ...addCommands,
    ...recipeCommands,
    ...taskCommands,
    ...edgeCommands,
    ...viewCommands,
    ...navigateCommands,
    ...pythonCommands,
    ...runCommands,
    ...deployedCommands,
    ...architectureCommands,
    ...editorCommands,
    ...projectCommands,
    ...learnCommands,
    ...arrangementCommands,
    ...dockCommands,
    ...overviewCommands,
    ...appCommands,
  ]);
  listenForKeys();
  startCodeLinks();
  startOverview();
  startRuns();
  startArchitecture();
  startDockRoom();
  if (releaseSearchKey()) void execute(commandById("app.search"));
}
