// The ways into and out of the overview. The page itself loads when it is first opened.

import { LayoutList } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { focusCanvas } from "../canvas/focus.ts";
import type { Command } from "../commands/command.ts";
import { titleWithKeys } from "../commands/keys.ts";
import { leaveOverview, showOverview, useOverview } from "../state/overview.ts";
import { usePanels } from "../state/panels.ts";
import { clearProblemFilter } from "../state/problem-filter.ts";
import { useRunOverlay } from "../state/run-overlay.ts";
import { useSelection } from "../state/selection.ts";
import { onProjectOpened, useDocuments } from "../state/workspace.ts";
import { clearDagFilter } from "./store.ts";

/** At once, since what lies beneath takes no focus until the overview is gone. */
export function uncover(): void {
  flushSync(leaveOverview);
}

export function backToDag(): void {
  uncover();
  focusCanvas();
}

const toggleOverview: Command = {
  id: "overview.toggle",
  title: "All Dags",
  section: "Everywhere",
  icon: LayoutList,
  keys: ["Control+Digit4"],
  scope: "everywhere",
  perform: () => (useOverview.getState().isOpen ? backToDag() : showOverview()),
};

export const overviewCommands: Command[] = [toggleOverview];

export function OverviewButton(): ReactNode {
  const isOpen = useOverview((overview) => overview.isOpen);
  return (
    <button
      type="button"
      className="button quiet overview-button"
      aria-label={toggleOverview.title}
      aria-pressed={isOpen}
      title={titleWithKeys(toggleOverview)}
      onClick={toggleOverview.perform}
    >
      <LayoutList />
      <span>{toggleOverview.title}</span>
    </button>
  );
}

export function startOverview(): void {
  onProjectOpened(clearDagFilter);
  onProjectOpened(clearProblemFilter);
  // It gives way to whatever is asked for beneath it: a file, a panel, a task or a run.
  useDocuments.subscribe((now, before) => now.active !== before.active && leaveOverview());
  usePanels.subscribe((now, before) => {
    const asksForCode = now.shownCode !== before.shownCode && now.shownCode?.focus;
    const asksForDock = now.dockIsUsers && (now.dock !== before.dock || now.dockOpen !== before.dockOpen);
    if (asksForCode) uncover();
    else if (asksForDock || now.sidebar !== before.sidebar) leaveOverview();
  });
  useSelection.subscribe(({ nodes, madeIn }) => nodes.length > 0 && madeIn !== "canvas" && leaveOverview());
  useRunOverlay.subscribe((now, before) => now.tasks && !before.tasks && leaveOverview());
}
