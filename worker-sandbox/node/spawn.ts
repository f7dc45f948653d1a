import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { GuestWorker } from "../host/guest-worker.ts";

const HEAP_MB = 1_536;

/** One of the programs that the build puts beside the command. */
export function builtProgram(name: string): URL {
  return new URL(`./${name}.js`, import.meta.url);
}

/** Starts one of the command's built workers, which must call `exposeToCommand`, on the project at `root`. */
export function spawnInThread<Api>(name: string, root: string): GuestWorker<Api> {
  const thread = new Worker(builtProgram(name), {
    workerData: { root },
    // A test runner's own flags are not for this program, and some would stop it.
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 128 },
  });
  const worker: GuestWorker<Api> = {
    api: wrap(nodeEndpoint(thread)) as Api,
    terminate: () => void thread.terminate(),
  };
  thread.on("message", (message) => worker.onMessage?.(message));
  thread.on("error", (error) => worker.onCrash?.(error as Error));
  return worker;
}
