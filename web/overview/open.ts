import { openDag } from "../state/code-links.ts";
import { showDockTab } from "../state/panels.ts";
import { clearProblemFilter, filterProblems } from "../state/problem-filter.ts";
import { uncover } from "./commands.tsx";

export function pickDag(id: string): void {
  uncover();
  void openDag(id, { focus: true });
}

/** Of one Dag, or else of the project. */
export function showProblems(dagId?: string): void {
  if (dagId === undefined) uncover();
  else pickDag(dagId);
  clearProblemFilter();
  if (dagId !== undefined) filterProblems({ scope: "dag" });
  showDockTab("problems");
}
