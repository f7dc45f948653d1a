// Clear and Mark as.

import { isFailed, type TaskState } from "../../runs/states.ts";
import { reachable } from "../rules/priority.ts";
import { clearedAlong } from "../rules/setups.ts";
import type { Component } from "../state/events.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { requeueRun } from "./dag-runs.ts";
import { setState } from "./database.ts";

export interface Selection {
  task: string;
  mapIndex?: number;
  downstream?: boolean;
  upstream?: boolean;
  onlyFailed?: boolean;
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
  const failed = selectInstances(world, run, { task: selection.task, downstream: true, onlyFailed: true });
  clearInstances(
    world,
    run,
    failed.filter((row) => row.taskId !== selection.task),
    "user",
  );
}
