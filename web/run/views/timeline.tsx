// A Gantt chart of the shown run: a bar for each try, and the critical path.

import type { CSSProperties, ReactNode } from "react";
import type { OutlineRow } from "../../../core/graph/outline.ts";
import { hasReasons } from "../../../core/runs/extras.ts";
import type { Instance, Try } from "../../../core/runs/source.ts";
import { useSelection } from "../../state/selection.ts";
import { STATE_ICONS, StateBadge, stateColour } from "../../ui/state-badge.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { selectInstance, showInstance } from "../navigate.ts";
import { selectedInstance, shownRun, useRunSource } from "../store.ts";
import { shortDuration } from "../text.tsx";
import { NoRun } from "./no-run.tsx";
import { outlineOf, RowName, roomForNames } from "./outline.tsx";
import { type Span, type TimeScale, timeScale } from "./time-scale.ts";
import { type Wait, waitsOf } from "./waits.ts";

function extent({ place }: TimeScale, { from, to }: Span): CSSProperties {
  return { left: `${place(from) * 100}%`, width: `${(place(to) - place(from)) * 100}%` };
}

function Bar({
  row,
  attempt,
  span,
  scale,
}: {
  row: Instance;
  attempt: Try;
  span: Span;
  scale: TimeScale;
}): ReactNode {
  const state = attempt.outcome === "up_for_retry" ? "failed" : (attempt.outcome ?? row.state);
  const Icon = STATE_ICONS[state];
  const length = shortDuration(span.to - span.from);
  return (
    <span
      className="bar"
      style={{ ...extent(scale, span), ...stateColour(state) }}
      title={`Try ${attempt.tryNumber}: ${state}, ${length}`}
    >
      <Icon />
      {row.tries.length > 1 ? `try ${attempt.tryNumber}` : length}
    </span>
  );
}

function WaitBar({ wait, scale }: { wait: Wait; scale: TimeScale }): ReactNode {
  const Icon = STATE_ICONS[wait.state];
  const text = `${wait.state} for ${shortDuration(wait.to - wait.from)}`;
  return (
    <span className="bar wait" style={{ ...extent(scale, wait), ...stateColour(wait.state) }} title={text}>
      <Icon />
      {text}
    </span>
  );
}

export function Timeline(): ReactNode {
  const source = useRunSource();
  useSelection();
  const run = shownRun();
  if (!source || !run) return <NoRun>when each try ran, and the critical path</NoRun>;

  const rows = outlineOf(source.dagOf(run)).flatMap((line): (OutlineRow & { instance?: Instance })[] =>
    "kind" in line.node
      ? source.instances(run.id, line.node.id).map((instance) => ({ ...line, instance }))
      : [line],
  );
  const end = run.endDate ?? source.now;
  const spanOf = ({ startDate, endDate }: Try): Span => ({ from: startDate, to: endDate ?? end });
  const busy = rows.flatMap(({ instance }) => instance?.tries.map(spanOf) ?? []);
  // A Clear starts the run's dates anew, and its earlier tries stay.
  const start = busy.reduce((first, { from }) => Math.min(first, from), run.startDate ?? end);
  const scale = timeScale({ from: start, to: busy.reduce((last, { to }) => Math.max(last, to), end) }, busy);
  const critical = new Set(hasReasons(source) ? source.criticalPath(run.id).map(({ id }) => id) : []);
  const selected = selectedInstance();
  const gaps = scale.gaps
    .slice(0, 30)
    .map((gap) => (
      <span
        key={gap.from}
        className="gap"
        style={extent(scale, gap)}
        title={`Nothing runs for ${shortDuration(gap.to - gap.from)}`}
      />
    ));
  return (
    <div className="chart" style={roomForNames([source.dagOf(run)])}>
      <div className="chart-row chart-head muted">
        {hasReasons(source) ? (
          <span className="row row-name critical" title="The chain of tasks that set the run's length">
            Critical path
          </span>
        ) : (
          <span />
        )}
        <span className="track">
          {scale.ticks.map((time) => (
            <span key={time} className="tick" style={{ left: `${scale.place(time) * 100}%` }}>
              {shortDuration(time - start)}
            </span>
          ))}
        </span>
        <span>{shortDuration(end - start)} in all</span>
      </div>
      <VirtualList
        label="Timeline"
        count={rows.length}
        rowHeight={22}
        current={selected ? rows.findIndex(({ instance }) => instance === selected) : -1}
      >
        {(index) => {
          const { instance, ...line } = rows[index]!;
          if (!instance)
            return (
              <div className="chart-row">
                <RowName {...line} />
                <span className="track">{gaps}</span>
                <span />
              </div>
            );
          return (
            <button
              type="button"
              className={`item chart-row ${critical.has(instance.id) ? "critical" : ""}`}
              aria-current={instance === selected}
              aria-description={critical.has(instance.id) ? "On the critical path" : undefined}
              onClick={() => selectInstance(instance)}
              onDoubleClick={() => showInstance(instance)}
            >
              <RowName {...line} mapIndex={instance.mapIndex} />
              <span className="track">
                {gaps}
                {instance.tries.map((attempt) => (
                  <Bar
                    key={attempt.tryNumber}
                    row={instance}
                    attempt={attempt}
                    span={spanOf(attempt)}
                    scale={scale}
                  />
                ))}
                {waitsOf(source, instance.id, end).map((wait) => (
                  <WaitBar key={wait.from} wait={wait} scale={scale} />
                ))}
              </span>
              <StateBadge state={instance.state} />
            </button>
          );
        }}
      </VirtualList>
    </div>
  );
}
