// Loaded only when a project has a Python Dag.

import { spawnInFrame } from "../browser/spawn.ts";
import type { TaskWorkerApi } from "../guest/task-guest.ts";
import type { GuestWorker } from "../host/guest-worker.ts";
import { TaskSandbox } from "../host/task-sandbox.ts";
import { cacheRuntime, loadRuntime } from "./browser-runtime.ts";
import scriptUrl from "./browser-worker.ts?worker&url";
import { byLanguage, type DisposableProcesses } from "./by-language.ts";
import type { PythonGuest, Runtime } from "./guest.ts";

/** Starting a second Python would slow the first graph. */
const RUN_WORKER_AFTER_MS = 1_500;

let runtime: Promise<Runtime> | undefined;

export function spawnPythonFrame(): GuestWorker<PythonGuest> {
  const worker = spawnInFrame<PythonGuest>(scriptUrl);
  runtime ??= loadRuntime(scriptUrl);
  worker.ready = runtime.then(async (given) => {
    // This answer comes before the worker has been given any of the user's code, so it can be trusted.
    const made = await worker.api.start(given);
    if (!made) return;
    given.snapshot = made;
    void cacheRuntime(scriptUrl, given);
  });
  worker.ready.catch(() => {
    runtime = undefined;
    void cacheRuntime(scriptUrl);
  });
  return worker;
}

/** Python is slow to start, so the worker of one run is kept for the next. */
let kept: GuestWorker<PythonGuest> | undefined;
let preparing: ReturnType<typeof setTimeout> | undefined;

export function prepareForRuns(): void {
  preparing = setTimeout(() => (kept ??= spawnPythonFrame()), RUN_WORKER_AFTER_MS);
}

export function dropRunWorker(): void {
  clearTimeout(preparing);
  kept?.terminate();
  kept = undefined;
}

function borrowWorker(): GuestWorker<TaskWorkerApi> {
  clearTimeout(preparing);
  const worker = kept ?? spawnPythonFrame();
  kept = undefined;
  // One that has not been asked anything is sound, even while it starts.
  let isSound = true;
  let isReturned = false;
  const watched = async <T>(answer: Promise<T>): Promise<T> => {
    isSound = false;
    await answer;
    isSound = true;
    return answer;
  };
  const borrowed: GuestWorker<TaskWorkerApi> = {
    ready: worker.ready?.catch((error) => {
      isSound = false;
      throw error;
    }),
    api: {
      load: (files) => watched(worker.api.load(files)),
      resume: (commands, sliceMs) => watched(worker.api.resume(commands, sliceMs)),
    },
    terminate() {
      if (isReturned) return;
      isReturned = true;
      if (isSound && !kept) kept = worker;
      else worker.terminate();
    },
  };
  worker.onCrash = (error) => borrowed.onCrash?.(error);
  return borrowed;
}

export function withPythonFrame(
  scripts: DisposableProcesses,
  files: ReadonlyMap<string, string>,
): DisposableProcesses {
  return byLanguage(scripts, new TaskSandbox(borrowWorker, new Map(files)));
}
