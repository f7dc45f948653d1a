// The program of a live task process: node live-task.js ENTRY --comm=… --logs=…, run in the project's root.
// Its HTTP exchanges go to descriptor 3, a line of JSON each.

import { createRequire } from "node:module";
import { Socket } from "node:net";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isBuiltIn, resolvePackage } from "../../core/project/resolve.ts";
import { bundleOf } from "../../sdk/bundle.ts";
import { createSdk } from "../../sdk/create-sdk.ts";
import { sdkModuleOf } from "../../sdk/package.ts";
import type { BundleRecord, DagRecord, HandlerRecord } from "../../sdk/records.ts";
import type { TaskRuntime } from "../../sdk/runtime/task-runtime.ts";
import { Guard } from "../guest/guard.ts";
import { Catalog } from "../guest/modules/catalog.ts";
import { Loader, type OutsideRequest } from "../guest/modules/loader.ts";
import { interopModule, LateModule, type Module, objectModule } from "../guest/modules/module.ts";
import { Tracer } from "../guest/tracer.ts";
import { diskFiles } from "../node/disk-files.ts";
import { serveOnSockets } from "./socket-runtime.ts";
import { watchFetch } from "./watch-fetch.ts";

const exchanges = new Socket({ fd: 3, readable: false }).unref();
watchFetch((exchange) => exchanges.write(`${JSON.stringify(exchange)}\n`));

const root = process.cwd();
const files = diskFiles(root);
const declared: (DagRecord | HandlerRecord)[] = [];
let runtime: TaskRuntime | undefined;
let isServed = false;

function serve(bundle: BundleRecord): Promise<void> {
  isServed = true;
  return serveOnSockets(bundle, (started) => {
    runtime = started;
  });
}

const sdk = createSdk({
  serve,
  origin() {},
  absentFromRelease() {},
  scope: () => runtime?.scope,
  added(record) {
    if (record.type === "dag" || record.type === "handler") declared.push(record);
  },
});

/** Node runs packages and its own modules. The SDK is the project's if it has one, and else ours. */
async function importOutside({ specifier, path, place }: OutsideRequest): Promise<Module> {
  const sdkModule = sdkModuleOf(specifier);
  const installed = sdkModule ? resolvePackage(files, place.file, specifier) : path;
  if (sdkModule && installed === undefined) return objectModule(sdk[sdkModule]);
  if (installed?.endsWith(".json") || (installed === undefined && !isBuiltIn(specifier))) {
    return interopModule(requireOutside({ specifier, path, place }));
  }
  const namespace = await import(
    installed === undefined ? specifier : pathToFileURL(resolve(installed)).href
  );
  // Node finds only some of a CommonJS module's names, where a bundler finds them all.
  const exports = Object(namespace.default);
  return exports.__esModule ? interopModule(exports) : objectModule(namespace, (name) => exports[name]);
}

function requireOutside({ specifier, place }: OutsideRequest): unknown {
  return createRequire(resolve(place.file))(specifier);
}

const loader = new Loader({
  catalog: new Catalog(files, "guarded"),
  root,
  globals: Object.create(null),
  tracer: new Tracer(new Guard(Number.POSITIVE_INFINITY)),
  outside: { import: (request) => new LateModule(() => importOutside(request)), require: requireOutside },
});

await loader.runFile(process.argv[2]!);
if (!isServed && declared.length > 0) await serve(bundleOf(declared));
