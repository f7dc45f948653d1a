import { useDeferredValue, useMemo } from "react";
import { limitsOfVerdict, unseenParts } from "../../core/checks/report/unseen.ts";
import { useMarks } from "../state/marks.ts";
import { useGraph } from "../state/workspace.ts";

/** What the project's problems do not cover, as sentences. Empty if all was seen. */
export function useLimitsOfVerdict(): string {
  const evaluation = useDeferredValue(useGraph((graph) => graph.evaluation));
  const silenced = useMarks((marks) => marks.silenced);
  const unseen = useMemo(() => unseenParts(evaluation, evaluation.dags, evaluation.problems), [evaluation]);
  return limitsOfVerdict(unseen, silenced).join(" ");
}
