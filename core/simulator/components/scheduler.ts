// One scheduler pass over one Dag Run.

import { isFailed, isFinished, type TaskState } from "../../runs/states.ts";
import { addTimer, requestPass } from "../state/agenda.ts";
import { itemsOf } from "../state/list.ts";
import type { Reason, RunReason } from "../state/reasons.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import { finishRun } from "./dag-runs.ts";
import { setState } from "./database.ts";
import { type Judgement, judge } from "./dependencies.ts";
import { expand } from "./mapping.ts";
import { schedule } from "./queueing.ts";

const READY: Reason = { kind: "ready" };

const isSchedulable = (state: TaskState): boolean =>
  state === "none" || state === "up_for_retry" || state === "up_for_reschedule";

/** The scheduler leaves such a run alone until its logical date has come. */
export const liesAhead = (world: World, { logicalDate }: DagRun): boolean =>
  logicalDate !== null && logicalDate > world.now;

export function schedulerPass(world: World, runId: number): void {
  const run = world.run(runId);
  if (run.state !== "running" || liesAhead(world, run)) {
    world.passes.delete(runId);
    if (run.state === "running") requestPass(world, runId, run.logicalDate!);
    return;
  }

  const wasOver = world.progress.get(runId)!.unfinished === 0;
  // All are judged before any changes, so a skip or a failure travels one edge in each pass.
  const judged = takeUnjudged(world, run).map((row): [TaskInstance, Judgement] => [row, judge(world, row)]);
  const expanded = new Set<number>();
  for (const [row, judgement] of judged) {
    if (typeof judgement === "object") setState(world, row, judgement.state, judgement.reason, "scheduler");
  }
  for (const [row, judgement] of judged) {
    if (judgement !== "ready") continue;
    const task = world.taskOf(row);
    const expands = task.mapping !== null && !expanded.has(task.index);
    if (expands) expanded.add(task.index);
    const added = expands ? expand(world, row, task) : [];
    // In a mapped group each new instance has an upstream of its own, and is judged by that.
    for (const { id } of task.mapping?.group ? [row] : [row, ...added]) {
      const current = world.instances.get(id);
      if (current && isSchedulable(current.state)) start(world, current);
    }
  }

  world.passes.delete(runId);
  const { unfinished, stateless, underWay } = world.progress.get(runId)!;
  if (wasOver) {
    finish(world, run, endByLeaves(world, run));
  } else if (unfinished === 0 || world.unjudged.get(runId)) {
    requestPass(world, runId, world.now + (underWay > 0 ? world.dag(run.dagId).passMs : 0));
  } else if (unfinished === stateless && !world.instancesIn(run).some((row) => overlookedUntil(world, row))) {
    finish(world, run, endByDeadlock(world, run));
  }
}

/** Set while its script keeps the scheduler from looking at it. */
function overlookedUntil(world: World, row: TaskInstance): number | undefined {
  const { judgedAfter } = world.scriptOf(row);
  if (judgedAfter === undefined || row.state !== "none") return undefined;
  const until = firstUpstreamEnd(world, row) + toMs(judgedAfter);
  return until > world.now && until < Infinity ? until : undefined;
}

/** Infinity if none has ended. */
export const firstUpstreamEnd = (world: World, row: TaskInstance): number =>
  world
    .upstreamOf(row)
    .reduce(
      (first, { state, endDate }) => Math.min(first, (isFinished(state) && endDate) || first),
      Infinity,
    );

function takeUnjudged(world: World, run: DagRun): TaskInstance[] {
  const tasks = new Set(itemsOf(world.unjudged.get(run.id)));
  world.unjudged.delete(run.id);
  const rows: TaskInstance[] = [];
  for (const task of [...tasks].sort((a, b) => a - b)) {
    for (const row of world.instancesOf(run, task)) {
      const at = overlookedUntil(world, row);
      if (at) addTimer(world, { type: "wait-over", at, subject: row.id, since: row.since });
      else if (isSchedulable(row.state)) rows.push(row);
    }
  }
  return rows;
}

function start(world: World, row: TaskInstance): void {
  const next = { tryNumber: row.tryNumber + 1 };
  const script = world.scriptOf(row);
  const isEmpty = world.taskOf(row).graph.empty && Object.keys(script).length === 0;
  if (script.empty ?? isEmpty) setState(world, row, "success", { kind: "empty" }, "scheduler", next);
  else if (row.state === "up_for_reschedule") schedule(world, row, { kind: "resumed" }, "scheduler");
  else schedule(world, row, row.state === "none" ? READY : { kind: "retry-due" }, "scheduler", next);
}

export interface Ending {
  state: "success" | "failed";
  reason: RunReason;
}

function finish(world: World, run: DagRun, ending: Ending | undefined): void {
  if (ending) finishRun(world, run, ending.state, ending.reason);
}

/** Once every task has finished, only the leaves count. */
export function endByLeaves(world: World, run: DagRun): Ending {
  const rows = world.instancesIn(run);
  const leaf = rows.find((row) => isFailed(row.state) && world.taskOf(row).isLeaf);
  if (leaf) return { state: "failed", reason: { kind: "leaf-failed", leaf: leaf.since } };
  const hidden = rows.find((row) => row.state === "failed")?.since ?? null;
  return { state: "success", reason: rows.length ? { kind: "leaves-fine", hidden } : { kind: "no-tasks" } };
}

/** For a run whose unfinished instances all have no state, and cannot start. */
export function endByDeadlock(world: World, run: DagRun): Ending | undefined {
  const stuck = world.instancesIn(run).filter((row) => row.state === "none");
  // Airflow does not look for a deadlock while something outside the run might still free a task.
  const mayBeFreed = stuck.some((row) => {
    const { dependsOnPast, maxActiveTisPerDag, maxActiveTisPerDagrun } = world.taskOf(row).options;
    return dependsOnPast || maxActiveTisPerDag !== undefined || maxActiveTisPerDagrun !== undefined;
  });
  if (mayBeFreed) return undefined;
  const first = stuck.find((row) => world.upstreamOf(row).every(({ state }) => isFinished(state)))!;
  return { state: "failed", reason: { kind: "deadlock", stuck: first.id } };
}

/** An instance with no state keeps none: Airflow's query for the unfinished ones does not match a null. */
export function timeOutRun(world: World, run: DagRun): void {
  for (const row of world.instancesIn(run)) {
    if (row.state !== "none" && !isFinished(row.state))
      setState(world, row, "skipped", { kind: "run-timeout" }, "scheduler");
  }
  finishRun(world, run, "failed", { kind: "timeout" });
}
