import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp, Clock, Database, Hand } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { formatCount } from "../../core/limits.ts";
import { hasTimetable } from "../../core/simulator/public/schedule.ts";
import { dateText, shortDuration } from "../run/text.tsx";
import { useGraph } from "../state/workspace.ts";
import { LongName } from "../ui/long-name.tsx";
import { SeverityCounts } from "../ui/severity.tsx";
import { pickDag, showProblems } from "./open.ts";
import { COLUMNS, type Column, type DagRow } from "./rows.ts";
import { filterDags, sortBy, useListing } from "./store.ts";
import "./dag-table.css";

export const START_ICONS = { time: Clock, assets: Database, trigger: Hand };

const ROW_HEIGHT = 52;
const HEAD_HEIGHT = 34;
const PAGE_ROWS = 10;
const MINUTE_MS = 60_000;

/** A control in a row does its own thing, and does not open the Dag. */
const alone =
  (act: () => void) =>
  (event: MouseEvent): void => {
    event.stopPropagation();
    act();
  };

function Heading({ column }: { column: Column }): ReactNode {
  const sorting = useListing((listing) => listing.sorting);
  const isSorted = sorting.column === column;
  return (
    <th
      scope="col"
      data-column={column}
      aria-sort={isSorted ? (sorting.descends ? "descending" : "ascending") : undefined}
    >
      <button type="button" onClick={() => sortBy(column)}>
        {column}
        {isSorted && (sorting.descends ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </th>
  );
}

/** How many stand whole on two lines of the column: three that are short, else two. */
const fittingTags = (tags: string[]): number => (tags.slice(0, 3).join("").length <= 18 ? 3 : 2);

/** Each filters the table. The keyboard does that with the lists above it. */
function Labels({
  field,
  values,
  most,
}: {
  field: "tag" | "owner";
  values: string[];
  most: number;
}): ReactNode {
  const shown = values.slice(0, most);
  return (
    <div className={`labels ${field}s`}>
      {shown.map((value) => (
        <button
          key={value}
          type="button"
          tabIndex={-1}
          className="clip"
          title={value}
          onClick={alone(() => filterDags({ [field]: value }))}
        >
          {value}
        </button>
      ))}
      {values.length > most && (
        <span className="muted" title={values.slice(most).join("\n")}>
          +{values.length - most}
        </span>
      )}
    </div>
  );
}

function NextRun({ row: { next, dag }, now }: { row: DagRow; now: number }): ReactNode {
  if (next === undefined) {
    const hasEnded = Date.parse(String(dag.options.endDate)) < now && hasTimetable(dag);
    const isUnknown = dag.timetable && !dag.planned;
    return <span className="muted">{hasEnded ? "Past its end date" : isUnknown ? "Not known" : "–"}</span>;
  }
  return (
    <div title="When it is next due, if it is not paused">
      <div>in {shortDuration(Math.ceil((next - now) / MINUTE_MS) * MINUTE_MS)}</div>
      <div className="detail">{dateText(next).slice(0, 16)} UTC</div>
    </div>
  );
}

function Row({ row, index, now }: { row: DagRow; index: number; now: number }): ReactNode {
  const { dag, about, schedule, cron, starts, problems, isStale } = row;
  const isShown = useGraph((graph) => graph.dag?.id === dag.id);
  const StartIcon = START_ICONS[starts[0]!];
  const isPartial = dag.tasks.some(({ opaque }) => opaque);
  return (
    <tr data-index={index} aria-rowindex={index + 2} aria-current={isShown} onClick={() => pickDag(dag.id)}>
      <th scope="row" data-column="Dag">
        <div className="row">
          <button type="button" className="dag-name" data-dag-id={dag.id}>
            <LongName>{dag.id}</LongName>
          </button>
          {isStale && <span className="note tone-warning">last good graph</span>}
          {!dag.loads && <span className="note tone-error">Airflow refuses it</span>}
        </div>
        <div className="detail clip" title={`${dag.entry}\n${about}`}>
          {about ? `${dag.entry} · ${about}` : dag.entry}
        </div>
      </th>
      <td data-column="Schedule" title={schedule}>
        <div className={`row ${starts[0] === "trigger" ? "muted" : ""}`}>
          <StartIcon className="muted" />
          <div className="clip">
            <div className={cron ? "clip" : "two-lines"}>{schedule}</div>
            <div className="detail mono clip">{cron}</div>
          </div>
        </div>
      </td>
      <td data-column="Next run">
        <NextRun row={row} now={now} />
      </td>
      <td data-column="Tasks" title={isPartial ? "Some of its tasks could not be read" : undefined}>
        {formatCount(dag.tasks.length)}
        {isPartial && "+"}
      </td>
      <td data-column="Owners">
        <Labels field="owner" values={row.owners} most={2} />
      </td>
      <td data-column="Tags">
        <Labels field="tag" values={row.tags} most={fittingTags(row.tags)} />
      </td>
      <td data-column="Problems">
        {problems.length > 0 ? (
          <button type="button" className="button quiet" onClick={alone(() => showProblems(dag.id))}>
            <SeverityCounts problems={problems} />
          </button>
        ) : (
          <span className="muted">–</span>
        )}
      </td>
    </tr>
  );
}

/** Renders only the rows in sight. The arrow keys move the focus from Dag to Dag. `unused` columns are hidden. */
export function DagTable({
  rows,
  now,
  unused,
}: {
  rows: DagRow[];
  now: number;
  unused: Column[];
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  /** The row that takes the focus once it is rendered. */
  const [sought, setSought] = useState<number>();
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollMargin: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
    overscan: 8,
  });
  const items = list.getVirtualItems();
  useEffect(() => {
    const name = scroller.current!.querySelector<HTMLElement>(`[data-index="${sought}"] [data-dag-id]`);
    if (!name) return;
    name.focus({ preventScroll: true });
    setSought(undefined);
  });
  useEffect(() => useListing.subscribe(() => scroller.current?.scrollTo({ top: 0 })), []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = sought ?? Number((event.target as Element).closest("tr")!.dataset.index);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -PAGE_ROWS,
      PageDown: PAGE_ROWS,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(rows.length - 1, at + step));
    list.scrollToIndex(index);
    setSought(index);
  };

  const above = (items[0]?.index ?? 0) * ROW_HEIGHT;
  const below = (rows.length - items.length) * ROW_HEIGHT - above;
  return (
    <div ref={scroller} className="dag-table" data-unused={unused.join(" ")}>
      <table aria-label="Dags" aria-rowcount={rows.length + 1} style={{ marginBottom: below }}>
        <thead>
          <tr>
            {COLUMNS.map((column) => (
              <Heading key={column} column={column} />
            ))}
          </tr>
        </thead>
        <tbody onKeyDown={onKeyDown}>
          <tr style={{ height: above }} />
          {items.map(({ index }) => (
            <Row key={rows[index]!.dag.id} row={rows[index]!} index={index} now={now} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
