import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown, CircleCheck } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { belongingTo } from "../../core/graph/concerns.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { plural } from "../../core/words.ts";
import { useLimitsOfVerdict } from "../inspector/limits-of-verdict.ts";
import { ProblemRow } from "../inspector/problem-row.tsx";
import { useMarks } from "../state/marks.ts";
import {
  clearProblemFilter,
  filterProblems,
  type ProblemFilter,
  useProblemFilter,
} from "../state/problem-filter.ts";
import { useDocuments, useGraph } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LongName } from "../ui/long-name.tsx";
import { countOf, SEVERITIES, SeverityCount, SeverityCounts } from "../ui/severity.tsx";
import { toggled } from "../ui/toggled.ts";
import { VirtualList } from "../ui/virtual-list.tsx";
import { groupProblems, holdingText, type ProblemGroup } from "./problem-groups.ts";
import "./problems.css";

export function ProblemCount(): ReactNode {
  const count = useMarks(({ problems }) => problems.length);
  const worst = useMarks(({ problems }) => problems[0]?.severity);
  return count > 0 && <span className={`count tone-${worst}`}>{count}</span>;
}

function useInScope(problems: Problem[], scope: ProblemFilter["scope"]): Problem[] {
  const active = useDocuments((documents) => documents.active);
  const dag = useGraph((graph) => graph.dag);
  const evaluation = useGraph((graph) => graph.evaluation);
  return useMemo(() => {
    if (scope === "file") return problems.filter(({ file }) => file === active);
    return scope === "dag" && dag ? problems.filter(belongingTo(dag, evaluation)) : problems;
  }, [problems, scope, active, dag, evaluation]);
}

/** `problems` are those that pass all of the filter but its severity. */
function FilterBar({ problems, children }: { problems: Problem[]; children: ReactNode }): ReactNode {
  const { text, severity: chosen, scope, groupBy } = useProblemFilter();
  return (
    <search className="problem-filter">
      <input
        className="field"
        type="search"
        placeholder="Filter"
        aria-label="Filter problems"
        value={text}
        onChange={(event) => filterProblems({ text: event.target.value })}
      />
      {SEVERITIES.map((severity) => (
        <button
          key={severity}
          type="button"
          className="button quiet"
          aria-pressed={severity === chosen}
          onClick={() => filterProblems({ severity: severity === chosen ? undefined : severity })}
        >
          <SeverityCount severity={severity} count={countOf(severity, problems)} />
        </button>
      ))}
      <select
        className="field"
        aria-label="Problems of"
        value={scope}
        onChange={(event) => filterProblems({ scope: event.target.value as ProblemFilter["scope"] })}
      >
        <option value="project">Whole project</option>
        <option value="dag">This Dag</option>
        <option value="file">This file</option>
      </select>
      <select
        className="field"
        aria-label="Group problems"
        value={groupBy}
        onChange={(event) => filterProblems({ groupBy: event.target.value as ProblemFilter["groupBy"] })}
      >
        <option value="file">By file</option>
        <option value="code">By kind</option>
      </select>
      {children}
    </search>
  );
}

function GroupRow({
  group,
  isOpen,
  toggle,
}: {
  group: ProblemGroup;
  isOpen: boolean;
  toggle(): void;
}): ReactNode {
  return (
    <button type="button" className="item problem-group" aria-expanded={isOpen} onClick={toggle}>
      {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
      <LongName>{group.name}</LongName>
      <SeverityCounts problems={group.problems} />
    </button>
  );
}

export function Problems(): ReactNode {
  const all = useMarks((marks) => marks.problems);
  const limits = useLimitsOfVerdict();
  const { text, severity, scope, groupBy } = useProblemFilter();
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const matching = holdingText(useInScope(all, scope), text);
  const isEvaluated = useGraph(({ evaluated }) => evaluated !== undefined);
  if (!isEvaluated) return <div className="empty">The code has yet to be checked.</div>;
  if (all.length === 0) {
    return (
      <div className="empty">
        <CircleCheck className="tone-done" />
        No problems. {limits}
      </div>
    );
  }
  const shown = matching.filter((problem) => problem.severity === (severity ?? problem.severity));
  const groups = groupProblems(shown, groupBy);
  const rows = groups.flatMap((group) => [group, ...(closed.has(group.name) ? [] : group.problems)]);
  const isAnyOpen = rows.length > groups.length;
  const hidden = all.length - shown.length;
  const footer = (hidden > 0 || limits) && (
    <div className="problem muted">
      <p>
        {hidden > 0 && (
          <button type="button" className="link" onClick={clearProblemFilter}>
            Show the {plural(hidden, "problem")} that the filter hides.
          </button>
        )}{" "}
        {limits}
      </p>
    </div>
  );
  return (
    <>
      <FilterBar problems={matching}>
        <IconButton
          icon={isAnyOpen ? ChevronsDownUp : ChevronsUpDown}
          label={isAnyOpen ? "Close all groups" : "Open all groups"}
          onClick={() => setClosed(new Set(isAnyOpen ? groups.map(({ name }) => name) : []))}
        />
      </FilterBar>
      <VirtualList label="Problems" count={rows.length + (footer ? 1 : 0)} rowHeight={34}>
        {(index) => {
          const row = rows[index];
          if (!row) return footer;
          if ("code" in row) return <ProblemRow problem={row} under={groupBy} />;
          const toggle = (): void => setClosed(toggled(closed, row.name));
          return <GroupRow group={row} isOpen={!closed.has(row.name)} toggle={toggle} />;
        }}
      </VirtualList>
    </>
  );
}
