import { parentPort, workerData } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Files } from "../../core/project/project.ts";
import { progress } from "../guest/progress.ts";
import { reportStrayError } from "../guest/stray-errors.ts";
import { diskFiles } from "./disk-files.ts";

/** The worker's side of `spawnInThread`. It guards against accidents, and is no security boundary. */
export function exposeToCommand(createApi: (disk: Files) => object): void {
  // A package may find the real global object, and must not find the network there.
  Object.defineProperties(globalThis, { fetch: { value: undefined }, WebSocket: { value: undefined } });
  progress.tell = (message) => parentPort!.postMessage(message);
  process.on("unhandledRejection", reportStrayError);
  process.on("uncaughtException", reportStrayError);
  expose(createApi(diskFiles(workerData.root)), nodeEndpoint(parentPort!));
}
