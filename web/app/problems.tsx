import { CircleCheck } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import { limitsOfVerdict, unseenParts } from "../../core/checks/report/unseen.ts";
import { ProblemRow } from "../inspector/problem-row.tsx";
import { useMarks } from "../state/marks.ts";
import { useGraph } from "../state/workspace.ts";
import { VirtualList } from "../ui/virtual-list.tsx";

export function ProblemCount(): ReactNode {
  const count = useMarks(({ problems }) => problems.length);
  const worst = useMarks(({ problems }) => problems[0]?.severity);
  return count > 0 && <span className={`count tone-${worst}`}>{count}</span>;
}

function useLimitsOfVerdict(): string {
  const evaluation = useDeferredValue(useGraph((graph) => graph.evaluation));
  const silenced = useMarks((marks) => marks.silenced);
  const unseen = useMemo(() => unseenParts(evaluation, evaluation.dags, evaluation.problems), [evaluation]);
  return limitsOfVerdict(unseen, silenced).join(" ");
}

export function Problems(): ReactNode {
  const problems = useMarks((marks) => marks.problems);
  const limits = useLimitsOfVerdict();
  if (problems.length === 0) {
    return (
      <div className="empty">
        <CircleCheck className="tone-done" />
        No problems. {limits}
      </div>
    );
  }
  return (
    <VirtualList label="Problems" count={problems.length + (limits ? 1 : 0)} rowHeight={34}>
      {(index) =>
        problems[index] ? <ProblemRow problem={problems[index]} /> : <p className="problem muted">{limits}</p>
      }
    </VirtualList>
  );
}
