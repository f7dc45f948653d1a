// Writes to the metadata database. Each keeps the indexes right, and wakes whoever the change concerns.

import type { JsonValue } from "../../../sdk/api/json.ts";
import type { Try } from "../../runs/source.ts";
import { isFinished, type TaskState } from "../../runs/states.ts";
import { AIRFLOW, BOUNDS } from "../config.ts";
import { NO_UPSTREAM } from "../rules/trigger-rules.ts";
import { addTimer, requestPass, requestQueueing } from "../state/agenda.ts";
import type { Component } from "../state/events.ts";
import type { Cause, Reason } from "../state/reasons.ts";
import { type DagRun, holdsSlot, instanceId, type Tally, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import type { TaskPlan } from "./dag-processor.ts";
import { countSlots, countTaskSlots } from "./slots.ts";

const CREATED: Reason = { kind: "created" };

export function newInstance(run: DagRun, task: TaskPlan, mapIndex: number): TaskInstance {
  return {
    id: instanceId(run.firstSlot + task.index, mapIndex),
    run: run.id,
    taskId: task.id,
    taskIndex: task.index,
    mapIndex,
    state: "none",
    reason: CREATED,
    since: -1,
    tryNumber: 0,
    maxTries: task.options.retries,
    startDate: null,
    endDate: null,
    tries: [],
    attemptsFrom: 0,
    reschedules: 0,
    requeues: 0,
    worker: null,
    resume: null,
    assumed: false,
    stoppedBySandbox: false,
  };
}

/** The only way that a task instance changes state. */
export function setState(
  world: World,
  before: TaskInstance,
  state: TaskState,
  reason: Reason,
  by: Component,
  changes?: Partial<TaskInstance>,
): TaskInstance {
  const row = { ...before };
  if (changes) Object.assign(row, changes);
  row.state = state;
  row.reason = reason;
  row.since = world.events.length;
  row.assumed = isAssumed(reason);
  row.stoppedBySandbox = isStoppedBySandbox(reason);
  recordDates(row, world.now);
  world.instances.set(row.id, row);
  reindex(world, row, before.state, state);
  const { id: instance, tryNumber } = row;
  world.emit({ at: world.now, type: "task-state", instance, tryNumber, by, from: before.state, row });

  // A supervisor hears at its next heartbeat that the instance has moved on without it.
  const pid = world.pids.get(instance);
  if (pid !== undefined && before.state === "running") {
    const at = world.now + toMs(AIRFLOW.heartbeat);
    addTimer(world, { type: "sigterm", at, subject: instance, pid, failure: { kind: "sigterm" } });
  }
  return row;
}

function isAssumed(reason: Reason): boolean {
  if (reason.kind === "pinned") return !reason.hasResult;
  return reason.kind === "succeeded" && reason.assumption !== undefined;
}

function isStoppedBySandbox(reason: Reason): boolean {
  return reason.kind === "try-failed" && "bySandbox" in reason.failure && reason.failure.bySandbox === true;
}

function recordDates(row: TaskInstance, now: number): void {
  const last = row.tries.at(-1);
  const open = last?.outcome === null ? last : undefined;
  if (row.state === "running" && !open) {
    row.startDate = now;
    row.endDate = null;
    row.tries = [
      ...row.tries.slice(1 - BOUNDS.listedTries),
      { tryNumber: row.tryNumber, startDate: now, endDate: null, outcome: null },
    ];
  } else if (isFinished(row.state) || row.state === "up_for_retry" || row.state === "none") {
    if (open) {
      const outcome = row.state === "none" ? "restarting" : row.state;
      row.tries = row.tries.with(-1, { ...open, endDate: now, outcome } satisfies Try);
    }
    row.startDate = row.state === "none" ? null : (row.startDate ?? now);
    row.endDate = row.state === "none" ? null : (row.endDate ?? now);
    row.resume = null;
    row.reschedules = 0;
    row.requeues = 0;
  }
}

/** Adds an instance that a mapped task's expansion makes. */
export function insertInstance(world: World, blank: TaskInstance): void {
  const row = { ...blank, since: world.events.length };
  world.instances.set(row.id, row);
  reindex(world, row, null, row.state);
  const { id: instance, tryNumber } = row;
  world.emit({ at: world.now, type: "task-state", instance, tryNumber, by: "scheduler", from: null, row });
}

export function deleteInstance(world: World, row: TaskInstance): void {
  world.instances.delete(row.id);
  reindex(world, row, row.state, null);
}

const isUnfinished = (state: TaskState): boolean => !isFinished(state);
const isStateless = (state: TaskState): boolean => state === "none";
const isDeferred = (state: TaskState): boolean => state === "deferred";
const isUnderWay = (state: TaskState): boolean => state === "scheduled" || holdsSlot(state);

function change(from: TaskState | null, to: TaskState | null, test: (state: TaskState) => boolean): number {
  return Number(to !== null && test(to)) - Number(from !== null && test(from));
}

/** A null state is a row that does not exist. */
function reindex(world: World, row: TaskInstance, from: TaskState | null, to: TaskState | null): void {
  const run = world.run(row.run);
  const dag = world.dag(run.dagId);
  const task = dag.tasks[row.taskIndex]!;
  const progress = world.progress.get(run.id)!;
  const active = change(from, to, holdsSlot);
  if (active || from !== "queued") {
    world.progress.set(run.id, {
      unfinished: progress.unfinished + change(from, to, isUnfinished),
      stateless: progress.stateless + change(from, to, isStateless),
      underWay: progress.underWay + change(from, to, isUnderWay),
      active: progress.active + active,
    });
  }
  if (active) countSlots(world, row, active);
  const ofTask = dag.limitsDeferred ? active + change(from, to, isDeferred) : active;
  if (ofTask) countTaskSlots(world, row, ofTask);
  if (active < 0 || ofTask < 0) requestQueueing(world);
  if (to === "none") judgeAgain(world, run.id, task.index);

  const total = Number(to !== null) - Number(from !== null);
  const left = from !== null && isFinished(from) ? from : null;
  const entered = to !== null && isFinished(to) ? to : null;
  if (total || left || entered) {
    for (const index of task.downstream) {
      const tally = { ...tallyOf(world, run, dag.tasks[index]!) };
      tally.total += total;
      if (left) tally[left]--;
      if (entered) tally[entered]++;
      world.tallies.set(run.firstSlot + index, tally);
      judgeAgain(world, run.id, index);
    }
    for (const index of task.watchers) judgeAgain(world, run.id, index);
  }
  if (entered && dag.dependsOnPast) wakeLaterRuns(world, run, task);
  if (to !== null && !isUnderWay(to)) requestPass(world, run.id);
}

/** A later run may be waiting for this task, or through `waitForDownstream` for what follows its own. */
function wakeLaterRuns(world: World, run: DagRun, task: TaskPlan): void {
  for (const other of world.unfinishedRunsOfDag.get(run.dagId) ?? []) {
    if (other === run.id) continue;
    for (const index of [task.index, ...task.upstream]) judgeAgain(world, other, index);
    requestPass(world, other);
  }
}

export function judgeAgain(world: World, run: number, task: number): void {
  world.unjudged.set(run, { item: task, rest: world.unjudged.get(run) });
}

export function tallyOf(world: World, run: DagRun, task: TaskPlan): Tally {
  return world.tallies.get(run.firstSlot + task.index) ?? { ...NO_UPSTREAM, total: task.upstream.length };
}

export function causedBy({ since, reason }: TaskInstance): Cause {
  return { cause: since, firstCause: "firstCause" in reason ? reason.firstCause : since };
}

export function setXCom(world: World, owner: TaskInstance, key: string, value: JsonValue): void {
  world.xcoms.set(owner.id, { key, value });
  world.emit({ at: world.now, type: "xcom", instance: owner.id, tryNumber: owner.tryNumber, key, value });
}

export function deleteXComs(world: World, owner: TaskInstance): void {
  const xcoms = world.xcoms.all(owner.id);
  world.xcoms.clear(owner.id);
  for (const { key } of xcoms) {
    world.emit({ at: world.now, type: "xcom", instance: owner.id, tryNumber: owner.tryNumber, key });
  }
}
