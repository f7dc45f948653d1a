// A lesson takes room from the other panes, which take turns where they do not all fit.

import { arrange, setCodeOpen, showDockTab, usePanels } from "../state/panels.ts";
import { enlargement } from "../state/view-mode.ts";
import { isNarrow } from "../state/window-width.ts";

/** Below this, the lower panel beside a lesson and the code is too narrow for the diagram. */
const ROOM_FOR_ALL = 1_600;

/** Hides the code for as long as the lesson and the Architecture tab are both on show. */
function makeRoomForArchitecture(): void {
  if (innerWidth / enlargement() >= ROOM_FOR_ALL || !usePanels.getState().codeOpen) return;
  setCodeOpen(false);
  const stop = usePanels.subscribe(({ sidebar, dock, dockOpen, codeOpen }) => {
    if (sidebar === "learn" && dock === "architecture" && dockOpen && !codeOpen) return;
    stop();
    setCodeOpen(true);
  });
}

/** Opens a tab of the lower panel, with room to read it. */
export function showEvidence(tab: string): void {
  if (isNarrow()) arrange("graph");
  showDockTab(tab);
  if (tab === "architecture") makeRoomForArchitecture();
}
