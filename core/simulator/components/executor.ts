// From queued to a supervisor: at once on the scheduler's machine, through a broker to a worker, or in a pod.

import { AIRFLOW } from "../config.ts";
import { addTimer, requestLaunch } from "../state/agenda.ts";
import type { Obstacle } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import { setState } from "./database.ts";
import { launch } from "./launch.ts";
import { awaitApiServer } from "./outages.ts";
import { schedule } from "./queueing.ts";

type Placement = { kind: "free"; worker: string | null } | Obstacle;

export const runsLocally = ({ settings: { executor } }: World): boolean =>
  executor === "local" || executor === "sequential";

function scriptedWaitOf(world: World, row: TaskInstance): number {
  const { queued = 0, queuedByIndex } = world.scriptOf(row);
  return toMs(queuedByIndex?.[row.mapIndex] ?? queued);
}

export function handOver(world: World, ids: number[]): void {
  const { executor, podStartMs } = world.settings;
  world.queued.value = [...world.queued.value, ...ids];
  requestLaunch(world, world.now + (executor === "kubernetes" ? podStartMs : 0));
  for (const ms of new Set(ids.map((id) => scriptedWaitOf(world, world.instance(id)))))
    if (ms > 0) requestLaunch(world, world.now + ms);
  if (runsLocally(world)) return;
  for (const id of ids) {
    const at = world.now + toMs(AIRFLOW.queuedTimeout);
    addTimer(world, { type: "queue-timeout", at, subject: id, since: world.instance(id).since });
  }
}

/** Where a queued instance can start now, or what is in its way. */
export function placeOf(world: World, row: TaskInstance): Placement {
  const place = machineFor(world, row);
  const service = world.outageOf("api-server");
  return place.kind === "free" && service ? { kind: "stopped", service } : place;
}

function machineFor(world: World, row: TaskInstance): Placement {
  const { executor, podStartMs, workers } = world.settings;
  const queuedAt = world.events[row.since]!.at;
  const scripted = queuedAt + scriptedWaitOf(world, row);
  if (scripted > world.now) return { kind: "script", until: scripted };
  if (executor === "kubernetes") {
    const until = queuedAt + podStartMs;
    const pod = `pod-${row.taskId}${row.mapIndex < 0 ? "" : `-${row.mapIndex}`}-${row.tryNumber}`;
    return until > world.now ? { kind: "pod", until } : { kind: "free", worker: pod };
  }
  const carrier = executor === "celery" ? "broker" : "scheduler";
  if (world.stopped.get(carrier)) return { kind: "stopped", service: carrier };
  if (executor !== "celery") return { kind: "free", worker: null };

  const { queue } = world.taskOf(row).options;
  const listening = workers.filter(({ queues }) => queues.includes(queue));
  const running = listening.filter(({ name }) => !world.stopped.get(name));
  if (running.length === 0) return { kind: "no-worker", queue, stopped: listening.map(({ name }) => name) };
  const [idlest] = running
    .map(({ name, concurrency }) => ({ name, concurrency, load: instancesOn(world, name).length }))
    .filter(({ load, concurrency }) => load < concurrency)
    // Among equals, the broker serves its workers in turn.
    .sort((a, b) => a.load - b.load || world.lastPidOn.of(a.name) - world.lastPidOn.of(b.name));
  return idlest ? { kind: "free", worker: idlest.name } : { kind: "workers-busy", queue };
}

/** The instances that have a live process on a worker. */
export function instancesOn(world: World, worker: string | null): number[] {
  const processes = world.processes.values();
  return processes
    .filter((each) => each.worker === worker && each.stuck !== "worker-lost")
    .map(({ instance }) => instance);
}

export function launchQueued(world: World): void {
  const waiting: number[] = [];
  for (const id of new Set(world.queued.value)) {
    const row = world.instance(id);
    if (row.state !== "queued") continue;
    if (world.mustBreak) {
      waiting.push(id);
      continue;
    }
    const place = placeOf(world, row);
    if (place.kind === "free") {
      launch(world, row, place.worker);
      if (place.worker !== null) world.lastPidOn.set(place.worker, world.lastPid.value);
      continue;
    }
    waiting.push(id);
    if (machineFor(world, row).kind === "free") awaitApiServer(world, row, AIRFLOW.apiRetries);
  }
  world.queued.value = waiting;
  if (world.mustBreak) requestLaunch(world);
}

/** The scheduler takes the task back and tries again. In the end it fails it, whatever its retries. */
export function timeOutQueued(world: World, row: TaskInstance): void {
  const obstacle = placeOf(world, row);
  if (obstacle.kind === "free") return;
  if (row.requeues < AIRFLOW.requeues) {
    schedule(world, row, { kind: "requeued" }, "scheduler", { requeues: row.requeues + 1 });
  } else {
    const failure = { kind: "stuck-in-queue", obstacle } as const;
    setState(world, row, "failed", { kind: "try-failed", failure, retryAt: null }, "scheduler");
  }
}
