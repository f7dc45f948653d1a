import { flushSync } from "react-dom";
import { showGraph, usePanels } from "../state/panels.ts";

export function focusCanvas(): void {
  if (!usePanels.getState().graphOpen) flushSync(showGraph);
  document.querySelector<HTMLElement>(".canvas")?.focus({ preventScroll: true });
}
