// What the canvas shows of runs: states, what-ifs and breakpoints.

import { type Bookmark, hasHistory } from "../../core/runs/extras.ts";
import { type Instance, mostTellingOf, type RunSource } from "../../core/runs/source.ts";
import { type DagScenario, lookUp } from "../../core/simulator/public/scenario.ts";
import { setRunOverlay, type TaskInRun, useRunOverlay } from "../state/run-overlay.ts";
import { useScenario } from "../state/scenario.ts";
import { useGraph } from "../state/workspace.ts";
import { isDeployedShown } from "./deployed/store.ts";
import { earlierSessionOf } from "./earlier-runs.ts";
import { usePlayback } from "./playback.ts";
import { scenarioInForce } from "./run-point.ts";
import { startsOfWhatIfs, whatIfsOf } from "./scenario/saved-what-ifs.ts";
import { badgeWords } from "./scenario/words.ts";
import { shownRun, useRun } from "./store.ts";

let drawn: { source: RunSource; run: number; bookmark?: Bookmark } | undefined;

function unseenOf(rows: Instance[]): TaskInRun["unseen"] {
  if (rows.some((row) => row.stoppedBySandbox)) return "stopped";
  return rows.some((row) => row.assumed) ? "assumed" : undefined;
}

function taskInRun(source: RunSource, run: number, taskId: string): TaskInRun {
  const rows = source.instances(run, taskId);
  const { id, state, tryNumber, mapIndex } = mostTellingOf(rows)!;
  const unseen = unseenOf(rows);
  if (mapIndex < 0) return { state, tryNumber, unseen, value: source.returnValue(id) };
  const values = rows.map((row) => source.returnValue(row.id)).filter((value) => value !== undefined);
  return { state, tryNumber, unseen, mapped: rows.length, value: values.length > 0 ? values : undefined };
}

/** Where the source has a history, this costs only as much as has changed. */
export function drawRun(): void {
  const { source, inputs } = useRun.getState();
  const run = inputs?.isLoneHandler ? undefined : shownRun();
  if (!source || !run) {
    drawn = undefined;
    setRunOverlay({ tasks: undefined });
    return;
  }
  const isSameRun = drawn?.source === source && drawn.run === run.id;
  const { instances, bookmark } = hasHistory(source)
    ? source.changesSince(isSameRun ? drawn!.bookmark : undefined)
    : {};
  drawn = { source, run: run.id, bookmark };
  if (instances?.size === 0) return;

  const rows = instances
    ? [...instances].flatMap((id) => source.instance(id) ?? [])
    : source.instances(run.id);
  const tasks = new Map(instances ? useRunOverlay.getState().tasks : undefined);
  for (const taskId of new Set(rows.filter((row) => row.run === run.id).map((row) => row.taskId)))
    tasks.set(taskId, taskInRun(source, run.id, taskId));
  setRunOverlay({ tasks });
}

let whatIfsDrawn: DagScenario | undefined;

export function drawWhatIfs(): void {
  const dagId = useGraph.getState().dag?.id ?? "";
  const earlier = earlierSessionOf(useRun.getState().source);
  const scenario = isDeployedShown() ? {} : (earlier?.exportScenario() ?? scenarioInForce());
  const part = lookUp(scenario.dags, dagId);
  if (part === whatIfsDrawn) return;
  whatIfsDrawn = part;
  // One that was set in this run is known to be in time. With other code, one from a file may not be.
  const starts = startsOfWhatIfs(lookUp(useScenario.getState().scenario.dags, dagId) ?? {});
  const words = [...whatIfsOf(part ?? {})].map(
    ([id, script]) => [id, badgeWords(script, starts.get(id))] as const,
  );
  setRunOverlay({ whatIfs: new Map(words) });
}

export function drawBreakpoints(): void {
  const shown = useGraph.getState().dag?.id;
  const { breakpoints } = usePlayback.getState();
  const ids = breakpoints.flatMap(({ dagId, taskId }) => (dagId === shown && taskId) || []);
  setRunOverlay({ breakpoints: new Set(ids) });
}
