import type { ReactNode } from "react";
import type { Problem } from "../../core/graph/problem.ts";
import { PlaceLink } from "../editor/place-link.tsx";
import { applyFix } from "../state/gestures.ts";
import { useApplies } from "../state/pauses.ts";
import { SEVERITY_ICONS } from "../ui/severity.tsx";

/** `under` is what the heading above it says, which the row leaves out. */
export function ProblemRow({ problem, under }: { problem: Problem; under?: "file" | "code" }): ReactNode {
  const { severity, message, code, fix } = problem;
  const applies = useApplies(fix && "intent" in fix ? fix.intent : undefined, problem.dag);
  const Icon = SEVERITY_ICONS[severity];
  return (
    <div className={`problem ${under ? "grouped" : ""}`}>
      <Icon className={`tone-${severity}`} aria-label={severity} />
      <p className="spacer">
        {message} <PlaceLink place={problem} lineOnly={under === "file"} />{" "}
        {under !== "code" && <span className="tag muted">{code}</span>}
      </p>
      {fix && applies && (
        <button type="button" className="button" onClick={() => applyFix(problem)}>
          {fix.title}
        </button>
      )}
    </div>
  );
}
