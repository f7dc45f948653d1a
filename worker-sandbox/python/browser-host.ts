// Loaded only when a project has a Python Dag.

import wasmUrl from "pyodide/pyodide.asm.wasm?url";
import lockUrl from "pyodide/pyodide-lock.json?url";
import libraryUrl from "pyodide/python_stdlib.zip?url";
import { spawnInFrame } from "../browser/spawn.ts";
import type { TaskWorkerApi } from "../guest/task-guest.ts";
import type { GuestWorker } from "../host/guest-worker.ts";
import { TaskSandbox } from "../host/task-sandbox.ts";
import { cachedSnapshot, cacheSnapshot } from "./browser-snapshot.ts";
import scriptUrl from "./browser-worker.ts?worker&url";
import { byLanguage, type DisposableProcesses } from "./by-language.ts";
import type { PythonGuest, Runtime } from "./guest.ts";

const URLS = { "pyodide.asm.wasm": wasmUrl, "python_stdlib.zip": libraryUrl, "pyodide-lock.json": lockUrl };

let runtime: Promise<Runtime> | undefined;

async function download(): Promise<Runtime> {
  const snapshot = cachedSnapshot(scriptUrl);
  const files = Object.entries(URLS).map(async ([name, url]) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`Python could not be loaded (HTTP ${response.status})`);
    return [name, await response.arrayBuffer()] as const;
  });
  return { files: Object.fromEntries(await Promise.all(files)), snapshot: await snapshot };
}

export function spawnPythonFrame(): GuestWorker<PythonGuest> {
  const worker = spawnInFrame<PythonGuest>(scriptUrl);
  runtime ??= download();
  worker.ready = runtime.then(async (given) => {
    // This answer comes before the worker has been given any of the user's code, so it can be trusted.
    const made = await worker.api.start(given);
    if (!made) return;
    given.snapshot = made;
    void cacheSnapshot(scriptUrl, made);
  });
  worker.ready.catch(() => {
    runtime = undefined;
  });
  return worker;
}

/** Python is slow to start, so the worker of one run is kept for the next. */
let kept: GuestWorker<PythonGuest> | undefined;

export function prepareForRuns(): void {
  kept ??= spawnPythonFrame();
}

export function dropRunWorker(): void {
  kept?.terminate();
  kept = undefined;
}

function borrowWorker(): GuestWorker<TaskWorkerApi> {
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
