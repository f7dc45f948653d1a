// Why a real run, as a whole, is in its state.

import { isFinished } from "../runs/states.ts";
import { judge } from "../simulator/components/dependencies.ts";
import { endByDeadlock, endByLeaves } from "../simulator/components/scheduler.ts";
import type { RunReason } from "../simulator/state/reasons.ts";
import type { DagRun } from "../simulator/state/rows.ts";
import type { World } from "../simulator/state/world.ts";
import { toMs } from "../simulator/time.ts";
import { told } from "./own-reasons.ts";
import type { SeenRun } from "./seen-run.ts";

export const UNACCOUNTED = "our rules do not account for this state";

export function isOfOtherVersion({ run, dag }: SeenRun): boolean {
  return dag.version !== null && run.versions.some((version) => version !== dag.version);
}

/** What may explain a state that our rules do not give, as a sentence to append. */
export function suspicion(seen: SeenRun): string {
  if (isOfOtherVersion(seen)) return " The run is of another version of the Dag.";
  return seen.unseen.size > 0 ? " A part of the run was not seen." : "";
}

export function hasTimedOut(world: World, { run }: SeenRun): boolean {
  const { state, startDate, endDate } = run;
  const timeout = world.dag(run.dagId).options.dagrunTimeout;
  return (
    state === "failed" &&
    !!timeout &&
    startDate !== null &&
    endDate !== null &&
    endDate - startDate >= toMs(timeout)
  );
}

export function runReason(world: World, seen: SeenRun, run: DagRun): RunReason {
  if (run.state === "running") return { kind: "started" };
  if (run.state === "queued") {
    const { maxActiveRuns } = world.dag(run.dagId).options;
    return told(
      seen.dag.paused
        ? "the Dag is paused"
        : `the scheduler has yet to start it, and runs at most ${maxActiveRuns} at once`,
    );
  }
  const wasMarked = seen.events.some(
    (event) => event.op === "mark-run" && event.state === run.state && event.at >= (run.startDate ?? 0),
  );
  if (wasMarked) return told("someone marked it so");
  const rows = world.instancesIn(run);
  const unfinished = rows.filter(({ state }) => !isFinished(state));
  const isCutShort = unfinished.length > 0 || rows.some(({ reason }) => reason.kind === "run-timeout");
  if (isCutShort && hasTimedOut(world, seen)) return { kind: "timeout" };
  const isStuck = unfinished.every((row) => row.state === "none" && judge(world, row) === "wait");
  const ending =
    unfinished.length === 0 ? endByLeaves(world, run) : isStuck ? endByDeadlock(world, run) : undefined;
  if (ending?.state === run.state) return ending.reason;
  return told(
    `${UNACCOUNTED}. By them, it would ${ending ? `be ${ending.state}` : "still be running"}.${suspicion(seen)}`,
  );
}
