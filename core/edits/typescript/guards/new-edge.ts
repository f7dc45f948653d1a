import type { Refusal } from "../../outcome.ts";
import type { Step } from "../../step.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { whyTypeIsCircular } from "./circular-type.ts";
import { whyEndMayBeAbsent } from "./optional-ends.ts";

/** The harm that a trial cannot see in an edge that a step draws. `next` has the edge. */
export function whyEdgeIsUnsafe(next: ScriptDraft, step: Step): Refusal | undefined {
  if (step.type !== "add-order-edge" && step.type !== "add-data-edge" && step.type !== "add-branch-edge")
    return undefined;
  const drawings = next.dag.declaredEdges
    .filter(({ from, to, kind }) => from === step.from && to === step.to && step.type === `add-${kind}-edge`)
    .flatMap(({ drawn }) => drawn.map((trace) => next.calls(trace)));
  return (
    whyEndMayBeAbsent(next, [step.from, step.to], drawings) ??
    drawings.map(([call]) => call && whyTypeIsCircular(next, call)).find(Boolean)
  );
}
