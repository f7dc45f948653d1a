import type { Problem } from "../../core/graph/problem.ts";
import type { Files } from "../../core/project/project.ts";
import type { BundleRecord } from "../../sdk/records.ts";
import { failureProblem } from "./failure.ts";
import { Catalog } from "./modules/catalog.ts";
import { GuestProcess, type ProcessOptions } from "./process.ts";
import { tellRunning } from "./progress.ts";
import { enterRealm } from "./realm.ts";
import { claimStrayErrors } from "./stray-errors.ts";
import { idle } from "./turn.ts";

/** An interval never runs out, so waiting on timers has to end somewhere. */
const MAX_TIMERS = 5_000;

export interface ParseRun {
  process: GuestProcess;
  /** What was served, if `serve()` was reached. */
  bundle?: BundleRecord;
  failure?: Problem;
}

type Ending = "done" | "hangs" | { error: unknown };

async function runToEnd(process: GuestProcess, hasServed: () => boolean): Promise<Ending> {
  const { clock, guard } = process;
  let ending = "hangs" as Ending;
  const fail = (error: unknown): void => {
    if (typeof ending === "string") ending = { error };
  };
  claimStrayErrors(fail);
  process.run().then(() => {
    if (ending === "hangs") ending = "done";
  }, fail);
  for (let fired = 0; ; fired++) {
    await idle();
    if (guard.tripped) fail(guard.tripped);
    if (typeof ending === "object" || (ending === "done" && hasServed())) return ending;
    if (!clock.isAwaited || fired === MAX_TIMERS) return ending;
    try {
      clock.fireNext();
    } catch (error) {
      fail(error);
    }
  }
}

/** Runs an entry's top-level code, as Airflow's Dag processor does. No handler is called. */
export async function runForParsing(
  { files, ...options }: Omit<ProcessOptions, "catalog" | "serve" | "scope"> & { files: Files },
  prepare?: (process: GuestProcess) => void,
): Promise<ParseRun> {
  const process = new GuestProcess({
    ...options,
    catalog: new Catalog(files, "traced"),
    serve: async (bundle) => {
      run.bundle = bundle;
    },
    scope: () => undefined,
  });
  const run: ParseRun = { process };
  prepare?.(process);
  tellRunning(options.entry);
  const leaveRealm = enterRealm();
  const ending = await runToEnd(process, () => run.bundle !== undefined);
  leaveRealm();
  tellRunning(null);
  if (ending === "hangs") {
    const message = "This await never ends: nothing is left that could settle its promise.";
    const place = process.tracer.lastAwait ?? process.place;
    run.failure = { code: "load-error", severity: "error", message, ...place };
  } else if (ending !== "done") run.failure = failureProblem(process, ending.error);
  return run;
}
