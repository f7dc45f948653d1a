// The scheduler's second job: from scheduled to queued, by priority and within the limits.

import { requestQueueing } from "../state/agenda.ts";
import { type Heap, pop, push } from "../state/heap.ts";
import type { Reason } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { setState } from "./database.ts";
import { handOver } from "./executor.ts";
import { limitReached } from "./slots.ts";

/**
 * Scheduled instances that need the same slots, best first. When the first does not fit, none does, so
 * a fan of thousands is not looked through each time that one slot comes free.
 */
export type Lane = Heap<Waiting>;

interface Waiting {
  row: TaskInstance;
  weight: number;
  /** Its run's logical date. A run with none comes last. */
  date: number;
}

/** A lane while it is being served. `passedOver` go back into it afterwards. */
interface OpenLane {
  key: string;
  heap: Lane;
  passedOver: Waiting[];
}

const byFirst = (a: OpenLane, b: OpenLane): number => byPriority(a.heap!.top, b.heap!.top);

const QUEUED: Reason = { kind: "queued" };

function byPriority(a: Waiting, b: Waiting): number {
  return b.weight - a.weight || a.date - b.date || a.row.mapIndex - b.row.mapIndex || a.row.id - b.row.id;
}

export function schedule(
  world: World,
  before: TaskInstance,
  reason: Reason,
  by: "scheduler" | "triggerer" | "api-server",
  changes?: Partial<TaskInstance>,
): void {
  const row = setState(world, before, "scheduled", reason, by, changes);
  const task = world.taskOf(row);
  const { pool, poolSlots } = task.options;
  const weight = world.dagOf(row).weightOf(task);
  const date = world.run(row.run).logicalDate ?? Number.MAX_SAFE_INTEGER;
  const key = `${row.run} ${row.mapIndex < 0 ? "" : row.taskIndex} ${poolSlots} ${pool}`;
  world.lanes.set(key, push(world.lanes.get(key) ?? null, { row, weight, date }, byPriority));
  requestQueueing(world);
}

export function queueScheduled(world: World): void {
  world.queueingDue.value = false;
  const lanes = world.lanes.entries().map(([key, heap]): OpenLane => ({ key, heap, passedOver: [] }));
  let heads: Heap<OpenLane> = null;
  for (const lane of lanes) heads = push(heads, lane, byFirst);

  const queued: number[] = [];
  while (heads) {
    const lane: OpenLane = heads.top;
    const { row } = lane.heap!.top;
    heads = pop(heads, byFirst);
    // One that has been cleared or marked since it was scheduled just leaves its lane.
    if (world.instance(row.id).since === row.since) {
      if (world.run(row.run).state !== "running") continue;
      const limit = limitReached(world, row);
      if (!limit) queued.push(setState(world, world.instance(row.id), "queued", QUEUED, "scheduler").id);
      // A limit of one unmapped task says nothing about the other tasks of its lane.
      else if (limit.name.startsWith("maxActiveTis") && row.mapIndex < 0)
        lane.passedOver.push(lane.heap!.top);
      else continue;
    }
    lane.heap = pop(lane.heap!, byPriority);
    if (lane.heap) heads = push(heads, lane, byFirst);
  }

  for (const { key, heap, passedOver } of lanes) {
    world.lanes.set(key, passedOver.reduce((rest, each) => push(rest, each, byPriority), heap) ?? undefined);
  }
  if (queued.length > 0) handOver(world, queued);
}
