// The limits that keep a task instance scheduled and not queued.

import { AIRFLOW } from "../config.ts";
import type { TaskInstance } from "../state/rows.ts";
import { slotOf } from "../state/rows.ts";
import type { World } from "../state/world.ts";

export interface Limit {
  name: "pool" | "maxActiveTasks" | "parallelism" | "maxActiveTisPerDag" | "maxActiveTisPerDagrun";
  size: number;
  used: number;
}

const EVERY_TASK = "all";
const poolKey = (pool: string): string => `pool ${pool}`;
const taskKey = (world: World, row: TaskInstance): string =>
  `task ${row.taskIndex} ${world.run(row.run).dagId}`;
const slotKey = (row: TaskInstance): string => `slot ${slotOf(row.id)}`;

export function countSlots(world: World, row: TaskInstance, change: number): void {
  const { options } = world.taskOf(row);
  world.usedSlots.add(EVERY_TASK, change);
  world.usedSlots.add(poolKey(options.pool), change * options.poolSlots);
}

export function countTaskSlots(world: World, row: TaskInstance, change: number): void {
  const { options } = world.taskOf(row);
  if (options.maxActiveTisPerDag !== undefined) world.usedSlots.add(taskKey(world, row), change);
  if (options.maxActiveTisPerDagrun !== undefined) world.usedSlots.add(slotKey(row), change);
}

function full(name: Limit["name"], size: number, used: number, needed = 1): Limit | undefined {
  return used + needed > size ? { name, size, used } : undefined;
}

/** The first limit that leaves no room for the instance. */
export function limitReached(world: World, row: TaskInstance): Limit | undefined {
  const dag = world.dagOf(row);
  const { options } = dag.tasks[row.taskIndex]!;
  const { maxActiveTisPerDag: perDag, maxActiveTisPerDagrun: perRun } = options;
  const pool = world.settings.pools.get(options.pool) ?? AIRFLOW.poolSlots;
  const poolSize = pool < 0 ? Number.POSITIVE_INFINITY : pool;
  return (
    full("pool", poolSize, world.usedSlots.of(poolKey(options.pool)), options.poolSlots) ??
    full("maxActiveTasks", dag.options.maxActiveTasks, world.progress.get(row.run)!.active) ??
    full("parallelism", world.settings.parallelism, world.usedSlots.of(EVERY_TASK)) ??
    (perDag === undefined
      ? undefined
      : full("maxActiveTisPerDag", perDag, world.usedSlots.of(taskKey(world, row)))) ??
    (perRun === undefined
      ? undefined
      : full("maxActiveTisPerDagrun", perRun, world.usedSlots.of(slotKey(row))))
  );
}
