// Clear and Mark as.

import { isFailed, isFinished, type TaskState } from "../../runs/states.ts";
import { reachable } from "../rules/priority.ts";
import { clearedAlong, isTeardown } from "../rules/setups.ts";
import type { Component } from "../state/events.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { finishRun, requeueRun } from "./dag-runs.ts";
import { setState } from "./database.ts";

export interface Selection {
  task: string;
  mapIndex?: number;
  downstream?: boolean;
  upstream?: boolean;
  onlyFailed?: boolean;
  /** Of a mark: nothing downstream is cleared. */
  keepDownstream?: boolean;
}

/** The instances that a Clear or a Mark as takes in, in declaration order. */
export function selectInstances(
  world: World,
  run: DagRun,
  selection: Selection,
  along: number[] = [],
): TaskInstance[] {
  const { tasks, byId } = world.dag(run.dagId);
  const own = byId.get(selection.task)!.index;
  const relatives = (["downstream", "upstream"] as const).flatMap((direction) =>
    selection[direction] ? [...reachable(tasks, [own], direction)] : [],
  );
  return [...new Set([own, ...relatives, ...along])]
    .sort((a, b) => a - b)
    .flatMap((index) => world.instancesOf(run, index))
    .filter((row) => row.taskIndex !== own || (selection.mapIndex ?? row.mapIndex) === row.mapIndex)
    .filter((row) => !selection.onlyFailed || isFailed(row.state));
}

/** A Clear also takes in the setups and teardowns of what it clears. */
export function selectToClear(world: World, run: DagRun, selection: Selection): TaskInstance[] {
  const { tasks, byId } = world.dag(run.dagId);
  return selectInstances(
    world,
    run,
    selection,
    clearedAlong(tasks, byId.get(selection.task)!.index, selection),
  );
}

/** Leaves the instance with no state, its try number, and a fresh allowance of retries. */
export function resetInstance(world: World, row: TaskInstance, by: Component): void {
  const maxTries = row.tryNumber + world.taskOf(row).options.retries;
  setState(world, row, "none", { kind: "cleared" }, by, { maxTries });
}

export function clearInstances(world: World, run: DagRun, rows: TaskInstance[], by: Component): void {
  for (const row of rows) {
    if (row.state === "running") setState(world, row, "restarting", { kind: "cleared" }, by);
    else if (row.state !== "restarting") resetInstance(world, row, by);
  }
  if (rows.length > 0) requeueRun(world, run, by);
}

/** Airflow then clears whatever is failed downstream, even what this has just marked so, and the run goes on. */
export function markInstances(world: World, run: DagRun, selection: Selection, state: TaskState): void {
  for (const row of selectInstances(world, run, selection)) {
    if (row.state !== state) setState(world, row, state, { kind: "marked" }, "user");
  }
  if (selection.keepDownstream) return;
  const failed = selectInstances(world, run, { task: selection.task, downstream: true, onlyFailed: true });
  clearInstances(
    world,
    run,
    failed.filter((row) => row.taskId !== selection.task),
    "user",
  );
}

const AT_WORK: TaskState[] = ["running", "deferred", "up_for_reschedule"];

/** Teardowns that have yet to finish are spared, and the run is then left to end by its leaves. */
export function markRun(world: World, run: DagRun, state: "success" | "failed"): void {
  const rows = world.instancesIn(run);
  const spared = new Set(rows.filter((row) => !isFinished(row.state) && isTeardown(world.taskOf(row))));
  for (const row of rows) {
    if (spared.has(row) || (state === "failed" ? isFinished(row.state) : row.state === state)) continue;
    const own = state === "failed" && !AT_WORK.includes(row.state) ? "skipped" : state;
    setState(world, row, own, { kind: "told", clause: `someone marked its run as ${state}` }, "user");
  }
  if (spared.size === 0)
    finishRun(world, run, state, { kind: "told", clause: "someone marked it so" }, "user");
}
