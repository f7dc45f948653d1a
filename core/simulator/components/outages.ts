// Stopping and starting components and workers. A stop is abrupt, as when a machine loses power.

import { AIRFLOW } from "../config.ts";
import { addTimer, OWNERS, requestLaunch, type Timer } from "../state/agenda.ts";
import { itemsOf } from "../state/list.ts";
import type { Failure } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import { startQueuedRuns } from "./dag-runs.ts";
import { runsLocally } from "./executor.ts";
import { failTry, mayRetry } from "./outcomes.ts";
import { loseWorker } from "./supervisor.ts";

/** Sets a timer aside if the component that would act on it cannot, and says whether it did. */
export function park(world: World, timer: Timer): boolean {
  const owner = OWNERS[timer.type];
  if (!owner || !world.outageOf(owner)) return false;
  world.parked.value = { item: timer, rest: world.parked.value };
  return true;
}

export function switchComponent(world: World, name: string, stopped: boolean): void {
  const hadApi = !world.outageOf("api-server");
  world.stopped.set(name, stopped || undefined);
  const lostApi = hadApi && world.outageOf("api-server") !== undefined;
  if (hadApi !== !world.outageOf("api-server")) world.apiChanges.value++;
  requestLaunch(world);

  if (stopped) {
    // Local workers are the scheduler's own child processes.
    const diesWithIt = (worker: string | null): boolean =>
      runsLocally(world) ? name === "scheduler" : worker === name;
    for (const { pid, worker, instance } of world.processes.values()) {
      if (diesWithIt(worker))
        loseWorker(world, pid, { kind: "worker-lost", withScheduler: runsLocally(world) });
      else if (lostApi) awaitApiServer(world, world.instance(instance), AIRFLOW.failedHeartbeats);
    }
    return;
  }
  for (const timer of itemsOf(world.parked.value)) addTimer(world, timer);
  world.parked.value = undefined;
  for (const [dagId] of world.unfinishedRunsOfDag.entries()) startQueuedRuns(world, world.dag(dagId));
}

/** The instance's supervisor gives up unless the API server is back within `seconds`. */
export function awaitApiServer(world: World, { id, since }: TaskInstance, seconds: number): void {
  const at = world.now + toMs(seconds);
  addTimer(world, { type: "api-lost", at, subject: id, since, apiChanges: world.apiChanges.value });
}

/** The supervisor cannot report anything, so the scheduler hears of it from the executor. */
export function giveUpOnApiServer(world: World, row: TaskInstance): void {
  const failure: Failure = { kind: "api-lost", stopped: world.outageOf("api-server")! };
  const pid = world.pids.get(row.id);
  if (row.state !== "queued") {
    if (pid !== undefined) loseWorker(world, pid, failure);
  } else if (!world.outageOf("scheduler")) {
    failTry(world, row, failure, mayRetry(row), "scheduler");
  }
}
