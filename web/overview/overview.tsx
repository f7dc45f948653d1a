// The page of all Dags. It is mounted only while it is open.

import { ArrowRight, LoaderCircle, Table2, Workflow } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useMemo, useState } from "react";
import { plural } from "../../core/words.ts";
import { useMarks } from "../state/marks.ts";
import { showOverview, useOverview } from "../state/overview.ts";
import { readingText, useEvaluator, useGraph, workspace } from "../state/workspace.ts";
import { SeverityCounts } from "../ui/severity.tsx";
import { backToDag } from "./commands.tsx";
import { DagMap } from "./dag-map.tsx";
import { DagTable } from "./dag-table.tsx";
import { Filters } from "./filters.tsx";
import { pickDag, showProblems } from "./open.ts";
import { type DagRow, describeDag, filterRows, sortRows, unusedColumns, withProblems } from "./rows.ts";
import { clearDagFilter, useListing } from "./store.ts";
import { FailedFiles, Limits } from "./unseen.tsx";
import "./overview.css";

const MINUTE_MS = 60_000;
const TABS = [
  { id: "table", title: "Table", Icon: Table2 },
  { id: "map", title: "Map", Icon: Workflow },
] as const;

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

function useRows(now: number): DagRow[] {
  const dags = useGraph((graph) => graph.dags);
  const evaluation = useGraph((graph) => graph.evaluation);
  const problems = useMarks((marks) => marks.problems);
  const described = useMemo(() => dags.map((dag) => describeDag(dag, now)), [dags, now]);
  return useMemo(() => withProblems(described, evaluation, problems), [described, evaluation, problems]);
}

function Heading({ rows }: { rows: DagRow[] }): ReactNode {
  const tab = useOverview((overview) => overview.tab);
  const problems = useMarks((marks) => marks.problems);
  const tasks = rows.reduce((sum, { dag }) => sum + dag.tasks.length, 0);
  return (
    <header>
      <h2>All Dags</h2>
      {rows.length > 0 && (
        <span className="muted">
          {plural(rows.length, "Dag")} · {plural(tasks, "task")}
        </span>
      )}
      {problems.length > 0 && (
        <button type="button" className="button quiet" onClick={() => showProblems()}>
          <SeverityCounts problems={problems} />
        </button>
      )}
      <span className="spacer" />
      <fieldset className="switch" aria-label="Show the Dags as">
        {TABS.map(({ id, title, Icon }) => (
          <button
            key={id}
            type="button"
            className="button"
            aria-pressed={id === tab}
            onClick={() => showOverview(id)}
          >
            <Icon /> {title}
          </button>
        ))}
      </fieldset>
      <button type="button" className="button" title="Escape" onClick={backToDag}>
        To the editor <ArrowRight />
      </button>
    </header>
  );
}

/** Why there is no row. */
function NoDags({ isFiltered }: { isFiltered: boolean }): ReactNode {
  const { paused, waitingFor, reading } = useEvaluator();
  const isRead = useGraph(({ evaluated }) => evaluated !== undefined);
  const fault = useGraph((graph) => graph.fault);
  if (paused) {
    return (
      <div className="empty">
        This code was running when the page last stopped, so it has not been run.
        <button type="button" className="button" onClick={workspace.resumeEvaluating}>
          Run the code
        </button>
      </div>
    );
  }
  if (!isRead) {
    return (
      <div className="empty" role="status">
        <LoaderCircle className="spinning" />
        {waitingFor === "engine" ? "Starting Python…" : readingText(reading)}
      </div>
    );
  }
  if (!isFiltered) return <div className="empty">{fault?.message ?? "No Dag was found."}</div>;
  return (
    <div className="empty">
      No Dag matches.
      <button type="button" className="button" onClick={clearDagFilter}>
        Show all Dags
      </button>
    </div>
  );
}

function leaveOnEscape({ key, target, defaultPrevented }: KeyboardEvent): void {
  // A dialog or a menu takes the first Escape, and so does a search that holds text.
  const isTaken = defaultPrevented || (target instanceof HTMLInputElement && target.value !== "");
  if (key === "Escape" && !isTaken) backToDag();
}

export function Overview(): ReactNode {
  const tab = useOverview((overview) => overview.tab);
  const { filter, sorting } = useListing();
  useEffect(() => {
    addEventListener("keydown", leaveOnEscape);
    return () => removeEventListener("keydown", leaveOnEscape);
  }, []);
  const now = useNow();
  const rows = useRows(now);
  const listed = useMemo(() => sortRows(filterRows(rows, filter), sorting), [rows, filter, sorting]);
  // The map is laid out anew for each filter, which must not hold up typing.
  const mapped = useDeferredValue(listed);
  return (
    <section className="overview" aria-label="All Dags">
      <Heading rows={rows} />
      <FailedFiles />
      <Filters rows={rows} matches={listed.length} onSubmit={() => listed[0] && pickDag(listed[0].dag.id)} />
      <div className="overview-body">
        {listed.length === 0 ? (
          <NoDags isFiltered={rows.length > 0} />
        ) : tab === "table" ? (
          <DagTable rows={listed} now={now} unused={unusedColumns(rows)} />
        ) : (
          <DagMap rows={rows} listed={mapped} />
        )}
      </div>
      <Limits />
    </section>
  );
}
