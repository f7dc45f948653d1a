import { timeGlobals } from "./clock.ts";
import type { Network } from "./network.ts";
import { cryptoModule } from "./node/crypto.ts";
import { createProcessObject, type Print, type ProcessParts } from "./node/process.ts";
import { Buffer } from "./node/shared.ts";
import type { FetchArguments } from "./read-request.ts";
import { BUILT_INS } from "./realm.ts";
import type { StandIns } from "./stand-ins.ts";

/** A Web Worker has these and Node does not. Code that found them would take itself to be in a browser. */
const WORKER_ONLY = ["self", "close", "postMessage", "importScripts", "location", "XMLHttpRequest"];

function consoleOf(print: Print): object {
  const stdout = (...values: unknown[]): void => print("stdout", values);
  const stderr = (...values: unknown[]): void => print("stderr", values);
  const known: Record<string | symbol, unknown> = {
    error: stderr,
    warn: stderr,
    trace: stderr,
    assert: (holds: unknown, ...values: unknown[]) => void (holds || stderr("Assertion failed", ...values)),
  };
  return new Proxy(known, { get: (target, key) => target[key] ?? (key === "then" ? undefined : stdout) });
}

/** The globals that differ from process to process. Whatever user code adds to `globalThis` lands here too. */
export function createGlobals(
  parts: ProcessParts,
  random: () => number,
  standIns: StandIns,
  /** Undefined outside a task. */
  network: () => Network | undefined,
): Record<string, unknown> {
  const globals: Record<string | symbol, unknown> = Object.assign(
    Object.create(null),
    BUILT_INS,
    timeGlobals(parts.clock),
    {
      console: consoleOf(parts.print),
      Math: Object.assign(Object.create(Math), { random }),
      process: createProcessObject(parts),
      crypto: cryptoModule(random),
      Buffer,
    },
  );
  const reason = "needs a network, which the sandbox lacks";
  const noFetch: (...args: unknown[]) => unknown = standIns.make({ name: "fetch", reason });
  globals.fetch = (...args: FetchArguments) => network()?.fetch(...args) ?? noFetch(...args);
  globals.WebSocket = standIns.make({ name: "WebSocket", reason });
  for (const name of WORKER_ONLY) globals[name] = undefined;
  globals.globalThis = new Proxy(globals, {
    get: (own, key) => (key in own ? own[key] : Reflect.get(globalThis, key)),
    has: (own, key) => key in own || key in globalThis,
  });
  globals.global = globals.globalThis;
  return globals;
}
