// The life of a Dag Run: created, started within `maxActiveRuns`, finished, queued again.

import { RETURN_KEY } from "../../../sdk/runtime/messages.ts";
import { BOUNDS } from "../config.ts";
import { parseDate } from "../scenario/schema.ts";
import { type DataInterval, dueAt, scheduledRunId, timetableOf } from "../schedule/timetable.ts";
import { addTimer, requestPass, requestQueueing } from "../state/agenda.ts";
import type { Component } from "../state/events.ts";
import type { RunReason } from "../state/reasons.ts";
import type { DagRun } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { pythonDate, toMs } from "../time.ts";
import type { DagPlan, TaskPlan } from "./dag-processor.ts";
import { judgeAgain, newInstance, setState, setXCom } from "./database.ts";
import { noticeRunState } from "./triggerer.ts";

type NewRun = Pick<
  DagRun,
  "dagId" | "runId" | "type" | "logicalDate" | "conf" | "triggeredBy" | "assetEvents" | "dataInterval"
>;

/** Once a Dag is parsed, starts it as the scenario asks: by its schedule, or with one manual run. */
export function startDag(world: World, dagId: string): void {
  world.emit({ at: world.now, type: "parsed", dagId, file: world.dag(dagId).graph.entry });
  const { scheduledRuns, logicalDate: ownDate, conf = null } = world.dag(dagId).scenario;
  if (scheduledRuns) {
    planScheduledRun(world, world.dag(dagId));
    return;
  }
  const logicalDate = ownDate === undefined ? world.settings.logicalDate : parseDate(ownDate)!;
  const runId = `manual__${pythonDate(world.now)}`;
  createRun(world, { dagId, runId, type: "manual", logicalDate, conf, triggeredBy: null }, "user");
}

export function createScheduledRun(world: World, dagId: string, dataInterval: DataInterval): void {
  const dag = world.dag(dagId);
  const [runId, logicalDate] = [scheduledRunId(dataInterval), dataInterval.start];
  if (!world.findRun(dagId, runId) && hasRoomForRun(world, dag)) {
    createRun(
      world,
      { dagId, runId, type: "scheduled", logicalDate, dataInterval, conf: null, triggeredBy: null },
      "scheduler",
    );
    planScheduledRun(world, dag);
  }
}

function hasRoomForRun(world: World, dag: DagPlan): boolean {
  const most = dag.options.schedule === "@continuous" ? 1 : dag.options.maxActiveRuns;
  return (world.unfinishedRunsOfDag.get(dag.id)?.length ?? 0) < most && world.runs.size < BOUNDS.runs;
}

function planScheduledRun(world: World, dag: DagPlan): void {
  const { scheduledRuns, paused } = dag.scenario;
  if (!scheduledRuns || paused || !world.settings.start.includes(dag.id) || !hasRoomForRun(world, dag))
    return;
  const earlier = world.runsOf(dag.id).filter((run) => run.type === "scheduled");
  if (earlier.length >= scheduledRuns) return;
  const dataInterval = timetableOf(dag.graph).next(earlier.at(-1)?.dataInterval ?? null, world.now);
  if (dataInterval === null) return;
  const at = Math.max(world.now, dueAt(dataInterval));
  addTimer(world, { type: "create-run", at, subject: 0, dagId: dag.id, dataInterval });
}

function isWithinDates({ options: { startDate, endDate } }: TaskPlan, logicalDate: number | null): boolean {
  if (logicalDate === null) return true;
  return (
    !(startDate && logicalDate < Date.parse(startDate)) && !(endDate && logicalDate > Date.parse(endDate))
  );
}

export function createRun(world: World, fields: NewRun, by: Component): void {
  const dag = world.dag(fields.dagId);
  const last = world.runs.get(world.runs.size - 1);
  const run: DagRun = {
    id: world.runs.size,
    ...fields,
    dataInterval:
      fields.dataInterval ??
      (fields.logicalDate === null ? undefined : timetableOf(dag.graph).manual(fields.logicalDate)),
    createdAt: world.now,
    state: "queued",
    reason: { kind: "created" },
    since: -1,
    startDate: null,
    endDate: null,
    firstSlot: last ? last.firstSlot + world.dag(last.dagId).tasks.length : 0,
  };
  const tasks = dag.tasks.filter((task) => isWithinDates(task, run.logicalDate));
  for (const task of tasks) {
    const row = newInstance(run, task, -1);
    world.instances.set(row.id, row);
    judgeAgain(world, run.id, task.index);
  }
  world.progress.set(run.id, { unfinished: tasks.length, stateless: tasks.length, underWay: 0, active: 0 });
  world.runsOfDag.set(dag.id, [...(world.runsOfDag.get(dag.id) ?? []), run.id]);
  saveRun(world, run, by);
  if (dag.scenario.only) keepToSelection(world, run, new Set(dag.scenario.only));
  startQueuedRuns(world, dag);
}

/** What feeds the selection counts as done, with its pinned result. The rest is skipped. */
function keepToSelection(world: World, run: DagRun, selected: Set<string>): void {
  const { tasks } = world.dag(run.dagId);
  for (const row of world.instancesIn(run)) {
    if (selected.has(row.taskId)) continue;
    const { downstream, script } = tasks[row.taskIndex]!;
    if (downstream.some((index) => selected.has(tasks[index]!.id))) {
      if (script.returns !== undefined) setXCom(world, row, RETURN_KEY, script.returns);
      setState(world, row, "success", { kind: "pinned", hasResult: script.returns !== undefined }, "user");
    } else {
      setState(world, row, "skipped", { kind: "unselected" }, "user");
    }
  }
}

function saveRun(world: World, run: DagRun, by: Component): void {
  const row = { ...run, since: world.events.length };
  const from = world.runs.get(row.id)?.state ?? null;
  world.runs.set(row.id, row);
  const others = (world.unfinishedRunsOfDag.get(row.dagId) ?? []).filter((id) => id !== row.id);
  world.unfinishedRunsOfDag.set(row.dagId, row.endDate === null ? [...others, row.id] : others);
  world.emit({ at: world.now, type: "run-state", by, from, row });
  noticeRunState(world, row);
}

export function startQueuedRuns(world: World, dag: DagPlan): void {
  if (dag.scenario.paused || world.outageOf("scheduler")) return;
  const runs = (world.unfinishedRunsOfDag.get(dag.id) ?? []).map((id) => world.run(id));
  const queued = runs.filter((run) => run.state === "queued").sort((a, b) => a.id - b.id);
  const room = dag.options.maxActiveRuns - (runs.length - queued.length);
  for (const run of queued.slice(0, Math.max(0, room))) {
    const startDate = world.now;
    saveRun(world, { ...run, state: "running", reason: { kind: "started" }, startDate }, "scheduler");
    requestPass(world, run.id);
    requestQueueing(world);
    const timeout = dag.options.dagrunTimeout;
    if (timeout && timeout > 0) {
      addTimer(world, { type: "run-timeout", at: startDate + toMs(timeout), subject: run.id, startDate });
    }
  }
}

export function finishRun(
  world: World,
  run: DagRun,
  state: "success" | "failed",
  reason: RunReason,
  by: Component = "scheduler",
): void {
  saveRun(world, { ...run, state, reason, endDate: world.now }, by);
  startQueuedRuns(world, world.dag(run.dagId));
  planScheduledRun(world, world.dag(run.dagId));
}

/** After a Clear, a finished run goes back in the queue. */
export function requeueRun(world: World, run: DagRun, by: Component): void {
  if (run.endDate === null) return;
  saveRun(
    world,
    { ...run, state: "queued", reason: { kind: "cleared" }, startDate: null, endDate: null },
    by,
  );
  startQueuedRuns(world, world.dag(run.dagId));
}
