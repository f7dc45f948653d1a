import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem, Severity } from "../../core/graph/problem.ts";
import { plural } from "../../core/words.ts";

/** Worst first. */
export const SEVERITIES: Severity[] = ["error", "warning", "info"];
export const SEVERITY_ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };
const SEVERITY_NOUNS = { error: "error", warning: "warning", info: "note" };

export const countOf = (severity: Severity, problems: Problem[]): number =>
  problems.filter((problem) => problem.severity === severity).length;

export function SeverityCount({ severity, count }: { severity: Severity; count: number }): ReactNode {
  const Icon = SEVERITY_ICONS[severity];
  const label = plural(count, SEVERITY_NOUNS[severity]);
  return (
    <span className="severity-count" role="img" aria-label={label} title={label}>
      <Icon className={`tone-${severity}`} />
      {count}
    </span>
  );
}

export function SeverityCounts({ problems }: { problems: Problem[] }): ReactNode {
  return SEVERITIES.map((severity) => {
    const count = countOf(severity, problems);
    return count > 0 && <SeverityCount key={severity} severity={severity} count={count} />;
  });
}
