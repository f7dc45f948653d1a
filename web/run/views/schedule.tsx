import { Play } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { withDag } from "../../../core/simulator/public/scenario.ts";
import { parseDate } from "../../../core/simulator/public/scenario-reading.ts";
import {
  hasTimetable,
  isoDate,
  previewSchedule,
  type SchedulePreview,
} from "../../../core/simulator/public/schedule.ts";
import { BOUNDS } from "../../../core/simulator/public/session.ts";
import { plural } from "../../../core/words.ts";
import { showDockTab } from "../../state/panels.ts";
import { useScenario } from "../../state/scenario.ts";
import { useGraph } from "../../state/workspace.ts";
import { GLOSSARY } from "../../ui/glossary.ts";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { replaceScenario } from "../scenario/change.ts";
import { player } from "../store.ts";
import { dateText } from "../text.tsx";

const WEEKDAY = new Intl.DateTimeFormat("en", { weekday: "short", timeZone: "UTC" });
const USUAL_RUNS = 5;

function playRuns(dag: DagGraph, now: number, scheduledRuns: number): void {
  const scenario = withDag({ ...useScenario.getState().scenario, now: isoDate(now) }, dag.id, (part) => ({
    ...part,
    scheduledRuns,
  }));
  replaceScenario(scenario, `The scenario now plays ${plural(scheduledRuns, "scheduled run")}.`);
  showDockTab("grid");
  void player().then(({ restart }) => restart());
}

function Dates({ preview: { runs, upcoming, cut } }: { preview: SchedulePreview }): ReactNode {
  const dates = [...runs.map(({ logicalDate }) => logicalDate), ...upcoming];
  return (
    <div className="side dates">
      <h3 className="row subbar heading" title={GLOSSARY["logical date"]}>
        {runs.length > 0 ? `${cut ? "Over " : ""}${plural(runs.length, "run")} due` : "Next runs"}, by logical
        date
      </h3>
      <VirtualList isPlain label="Logical dates" count={dates.length} rowHeight={22}>
        {(index) => (
          <div className="line">
            <code className="spacer">
              {WEEKDAY.format(dates[index])} {dateText(dates[index]!)}
            </code>
            {index < runs.length ? (
              <span className="tag tone-info">due</span>
            ) : (
              <span className="tag muted">to come</span>
            )}
          </div>
        )}
      </VirtualList>
    </div>
  );
}

export function Schedule(): ReactNode {
  const dag = useGraph((graph) => graph.dag);
  const [now, setNow] = useState(
    () => parseDate(useScenario.getState().scenario.now ?? "") ?? Math.floor(Date.now() / 60_000) * 60_000,
  );
  const preview = useMemo(() => dag && previewSchedule(dag, now), [dag, now]);
  if (!dag || !preview) return <p className="empty">There is no Dag yet.</p>;
  const { schedule } = dag.options;
  if (!hasTimetable(dag))
    return (
      <p className="empty">
        This Dag runs only when it is triggered. Give it a schedule in the Inspector to see its runs.
      </p>
    );
  return (
    <>
      <form
        className="row toolbar"
        onSubmit={(event) => {
          event.preventDefault();
          playRuns(dag, now, Number(new FormData(event.currentTarget).get("runs")));
        }}
      >
        <label className="row fixed">
          Unpaused at
          <input
            className="field compact"
            type="datetime-local"
            required
            max="9999-01-01T00:00"
            defaultValue={isoDate(now).slice(0, 16)}
            onChange={(event) => setNow(parseDate(event.target.value) ?? now)}
          />
          UTC
        </label>
        <span className="spacer" />
        <label className="row fixed">
          Runs
          <input
            className="field compact"
            type="number"
            name="runs"
            required
            min={1}
            max={BOUNDS.runs}
            defaultValue={USUAL_RUNS}
          />
        </label>
        <button
          type="submit"
          className="button"
          disabled={preview.runs.length + preview.upcoming.length === 0}
        >
          <Play /> Play them
        </button>
      </form>
      <div className="split">
        <div className="main">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and has no control to take the keys */}
          <div className="why" tabIndex={0}>
            <h3>
              {preview.description}{" "}
              {typeof schedule === "string" && <code className="tag muted">{schedule}</code>}
            </h3>
            {preview.error && <p className="tone-error">{preview.error}</p>}
            {preview.notes.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </div>
        </div>
        <Dates preview={preview} />
      </div>
    </>
  );
}
