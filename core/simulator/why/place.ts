// Which part of Airflow to look at, for an instance that is stuck or has gone wrong.

import type { TaskState } from "../../runs/states.ts";
import { listOf, quote } from "../../words.ts";
import type { Part } from "../analysis/traffic.ts";
import { placeOf } from "../components/executor.ts";
import type { Service } from "../scenario/schema.ts";
import type { Obstacle } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isWaiting, waitOf } from "./waiting.ts";
import { SERVICE_NAMES } from "./words.ts";

export interface Place {
  /** `task` is the task's own code and log, and `dag-folder` the Dag's definition. */
  part: Part;
  worker?: string;
  /** A sentence that says what to look at. */
  advice: string;
}

/** The component whose turn it is to move an instance on from each state. */
const NEXT_TO_ACT: Partial<Record<TaskState, Service>> = {
  none: "scheduler",
  scheduled: "scheduler",
  up_for_retry: "scheduler",
  up_for_reschedule: "scheduler",
  running: "api-server",
  restarting: "api-server",
  awaiting_input: "api-server",
  deferred: "triggerer",
};

/** The stopped component that an unfinished instance cannot go on without. */
export function outageBefore(world: World, row: TaskInstance): Service | undefined {
  const isLost =
    world.processOf(row)?.stuck === "worker-lost" && (row.state === "running" || row.state === "restarting");
  const service = isLost ? "scheduler" : NEXT_TO_ACT[row.state];
  return service && world.outageOf(service);
}

/** What keeps the instance in the queue, or kept it there until it failed. */
export function obstacleOf(world: World, row: TaskInstance): Obstacle | undefined {
  const { reason } = row;
  if (reason.kind === "try-failed" && reason.failure.kind === "stuck-in-queue")
    return reason.failure.obstacle;
  const place = row.state === "queued" ? placeOf(world, row) : undefined;
  return place?.kind === "free" ? undefined : place;
}

export const atService = (part: Service): Place => ({
  part,
  advice: `Look at ${SERVICE_NAMES[part]}: is it running, and what does its log say?`,
});

function atObstacle(obstacle: Obstacle): Place {
  if (obstacle.kind === "stopped") return atService(obstacle.service);
  if (obstacle.kind === "pod")
    return { part: "executor", advice: "Look at the pod: is its image pulled, and has a node room for it?" };
  if (obstacle.kind !== "no-worker")
    return { part: "supervisor", advice: "Look at the number of workers, and at their concurrency." };
  const [worker] = obstacle.stopped;
  if (worker === undefined)
    return { part: "broker", advice: "Compare the task's queue with the queues that the workers take from." };
  return {
    part: "supervisor",
    worker,
    advice: `Look at ${listOf(obstacle.stopped.map(quote))}: no other worker takes from this queue.`,
  };
}

const TASK_LOG: Place = { part: "task", advice: "Look at the task's log, and at any service that it calls." };

export function placeToLook(world: World, row: TaskInstance): Place | undefined {
  const outage = outageBefore(world, row);
  if (outage) return atService(outage);
  const obstacle = obstacleOf(world, row);
  if (obstacle) return atObstacle(obstacle);

  const { reason, state } = row;
  const failure =
    reason.kind === "try-failed"
      ? reason.failure
      : state === "running"
        ? world.processOf(row)?.failure
        : undefined;
  if (failure?.kind === "api-lost") return atService(failure.stopped);
  if (failure?.kind === "worker-lost") {
    if (failure.withScheduler)
      return { part: "scheduler", advice: "Look at why the scheduler stopped: local tasks run inside it." };
    const advice = "Look at the machine that it ran on: was it restarted, or out of memory?";
    return { part: "supervisor", worker: row.worker ?? undefined, advice };
  }
  if (failure || state === "running") return TASK_LOG;
  if (state === "deferred")
    return { part: "triggerer", advice: "Look at the triggerer's log, and at what the trigger waits for." };
  if (state === "awaiting_input") return { part: "user", advice: "Look for whoever has to respond." };
  if (reason.kind === "no-handler")
    return { part: "dag-folder", advice: "Compare the task's id with the ids that the bundle serves." };
  if (!isWaiting(row)) return undefined;
  const { kind } = waitOf(world, row);
  if (kind === "limit")
    return {
      part: "scheduler",
      advice: "Look at the limit that is named, and at the tasks that hold its slots.",
    };
  if (kind === "run" && world.run(row.run).state === "queued")
    return { part: "scheduler", advice: "Look at whether the Dag is paused, and at its maxActiveRuns." };
  return kind === "unknown-rule" || kind === "never"
    ? { part: "dag-folder", advice: "Look at the task's trigger rule." }
    : undefined;
}
