// Every run, those from before the present one too: a column for each run, and a block of rows for each Dag.

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { OutlineRow } from "../../../core/graph/outline.ts";
import { hasReasons } from "../../../core/runs/extras.ts";
import { mostTellingOf, type Run, type RunSource } from "../../../core/runs/source.ts";
import type { TaskState } from "../../../core/runs/states.ts";
import { select, useSelection } from "../../state/selection.ts";
import { useGraph } from "../../state/workspace.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { LongName } from "../../ui/long-name.tsx";
import { STATE_ICONS, stateColour } from "../../ui/state-badge.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { sourcesSideBySide, visit } from "../earlier-runs.ts";
import { selectInstance, showInstance, showRun } from "../navigate.ts";
import { shownRun, useRunSource } from "../store.ts";
import { instanceName, Sentence } from "../text.tsx";
import { NoRun } from "./no-run.tsx";
import { outlineOf, RowName, roomForNames } from "./outline.tsx";

const COLUMNS = 16;

interface StateSquareProps {
  state: TaskState;
  label: string;
  isShown: boolean;
  onClick(): void;
  onDoubleClick?(): void;
}

function StateSquare({ state, label, isShown, ...handlers }: StateSquareProps): ReactNode {
  const Icon = STATE_ICONS[state];
  return (
    <button
      type="button"
      className="cell"
      style={stateColour(state)}
      aria-label={`${label}: ${state}`}
      title={`${label}: ${state}`}
      aria-current={isShown}
      {...handlers}
    >
      <Icon />
    </button>
  );
}

interface Column {
  source: RunSource;
  run: Run;
  key: string;
}

/** `described` is the run that the words at the end of each row are about. */
interface Block {
  columns: Column[];
  described: Column;
}

function RunsRow({ columns, described }: Block): ReactNode {
  const pick = async ({ source, run }: Column): Promise<void> => {
    await visit(source);
    showRun(run.id);
    select({});
  };
  const { dagId, runId, triggeredBy } = described.run;
  return (
    <div className="grid-row grid-head">
      <LongName className="mono row-name">{dagId}</LongName>
      {columns.map((column) => (
        <StateSquare
          key={column.key}
          state={column.run.state}
          label={column.run.runId}
          isShown={column === described && columns.length > 1}
          onClick={() => pick(column)}
        />
      ))}
      <span className="clip muted told">
        <code>{runId}</code>
        {triggeredBy !== null && ", triggered"}
      </span>
    </div>
  );
}

function TaskRow({ line, columns, described }: Block & { line: OutlineRow }): ReactNode {
  const isSelected =
    useSelection(({ nodes }) => nodes.includes(line.node.id)) && described.run === shownRun();
  if (!("kind" in line.node))
    return (
      <div className="grid-row">
        <RowName {...line} />
      </div>
    );
  const instanceIn = ({ source, run }: Column) => mostTellingOf(source.instances(run.id, line.node.id));
  const own = instanceIn(described);
  return (
    <div className="grid-row" aria-current={isSelected}>
      <RowName {...line} />
      {columns.map((column) => {
        const { source, run, key } = column;
        const row = instanceIn(column);
        return row ? (
          <StateSquare
            key={key}
            state={row.state}
            label={`${instanceName(row)} in ${run.runId}`}
            isShown={column === described && columns.length > 1}
            onClick={() => visit(source).then(() => selectInstance(row))}
            onDoubleClick={() => visit(source).then(() => showInstance(row))}
          />
        ) : (
          <span key={key} className="cell" />
        );
      })}
      <span className="clip muted told">
        {own && hasReasons(described.source) && <Sentence>{described.source.sentence(own.id)}</Sentence>}
      </span>
    </div>
  );
}

export function Grid(): ReactNode {
  const shownSource = useRunSource();
  const dags = useGraph((graph) => graph.dags);
  const [wantedPage, setPage] = useState(0);
  const sources = sourcesSideBySide();
  const known = new Set(dags.map(({ id }) => id));
  const all = sources
    .flatMap((source, at) => source.runs().map((run): Column => ({ source, run, key: `${at} ${run.id}` })))
    .filter(({ source, run }) => source === shownSource || known.has(run.dagId));
  if (all.length === 0) return <NoRun>each Dag Run side by side, with the runs that it triggers</NoRun>;

  const latestFirst = sources.toReversed().flatMap((source) => source.runs().map(({ dagId }) => dagId));
  const byDag = [...new Set(latestFirst)].map((id) => all.filter(({ run }) => run.dagId === id));
  const pages = Math.ceil(Math.max(...byDag.map((columns) => columns.length)) / COLUMNS);
  // Pages count back from the latest runs.
  const page = Math.min(wantedPage, pages - 1);
  const shown = shownRun();
  const rows = byDag.flatMap((ofDag): { block: Block; line?: OutlineRow }[] => {
    const end = ofDag.length - page * COLUMNS;
    if (end <= 0) return [];
    const columns = ofDag.slice(Math.max(0, end - COLUMNS), end);
    const described = columns.find(({ run }) => run === shown) ?? columns.at(-1)!;
    const block = { columns, described };
    return [{ block }, ...outlineOf(described.source.dagOf(described.run)).map((line) => ({ block, line }))];
  });
  const described = rows.flatMap(({ block, line }) => (line ? [] : block.described));
  return (
    <div className="pane-body" style={roomForNames(described.map(({ source, run }) => source.dagOf(run)))}>
      {pages > 1 && (
        <div className="row subbar muted">
          <IconButton
            icon={ChevronLeft}
            label="Earlier"
            aria-disabled={page === pages - 1}
            onClick={() => setPage(Math.min(page + 1, pages - 1))}
          />
          <IconButton
            icon={ChevronRight}
            label="Later"
            aria-disabled={page === 0}
            onClick={() => setPage(Math.max(page - 1, 0))}
          />
          {all.length} runs, page {pages - page} of {pages}
        </div>
      )}
      <VirtualList label="Grid of runs" count={rows.length} rowHeight={22}>
        {(index) => {
          const { block, line } = rows[index]!;
          return line ? <TaskRow line={line} {...block} /> : <RunsRow {...block} />;
        }}
      </VirtualList>
    </div>
  );
}
