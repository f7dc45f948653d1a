// The reasons for what a real task did by itself, or is waiting for outside its run.

import { retryDelay } from "../simulator/rules/retry-delay.ts";
import type { Failure, Reason, Told } from "../simulator/state/reasons.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import type { World } from "../simulator/state/world.ts";
import { isoDate, toMs } from "../simulator/time.ts";
import { plural, quote } from "../words.ts";
import type { RealInstance } from "./api.ts";
import { type Course, skipIn } from "./course.ts";
import type { SeenRun } from "./seen-run.ts";

export const told = (clause: string): Told => ({ kind: "told", clause });

function failureOf({ seen, events }: Course, tryNumber: number): Failure {
  const log = seen.logs.get(tryNumber);
  const thrown = log?.find(({ line }) => line.failure)?.line;
  const lost = events.findLast(
    (event) => event.op === "lost" && (event.tryNumber ?? tryNumber) === tryNumber,
  );
  if (lost?.op === "lost" && !thrown?.frames) return { kind: "crash", message: lost.message };
  const message =
    thrown?.message ??
    (log?.some(({ line }) => line.logger !== "dagwright")
      ? "its log names no error"
      : "its log was not seen");
  return { kind: "error", message, frames: thrown?.frames };
}

/** For the state in which a try has left `row`. */
export function tryReason(world: World, row: TaskInstance, course: Course): Reason {
  const { state, tryNumber, endDate } = row;
  if (state === "success") return { kind: "succeeded", scripted: false, overran: 0 };
  if (state === "skipped") {
    const said = skipIn(course.seen.logs.get(tryNumber))?.split("\n", 1)[0]?.slice(0, 300);
    return told(`try ${tryNumber} skipped itself${said ? `: ${said}` : ""}`);
  }
  if (state === "deferred")
    return { kind: "deferred", until: `when ${course.seen.row.trigger ?? "its trigger"} fires` };
  if (state === "up_for_reschedule") return told("it has given up its slot, and will look again later");
  if (state === "awaiting_input") return { kind: "awaiting-input", until: null };
  if (state === "restarting") return { kind: "cleared" };
  if (state !== "failed" && state !== "up_for_retry") return { kind: "started" };
  const delay = retryDelay(world.taskOf(row).options, { ...world.run(row.run), ...row });
  const retryAt = state === "failed" ? null : (endDate ?? world.now) + toMs(delay);
  return { kind: "try-failed", failure: failureOf(course, tryNumber), retryAt };
}

/** The slots are shared with runs that were not read, so the simulator's count of them would be wrong. */
export function slotReason({ dag, pools }: SeenRun, { state, pool, queue, queuedAt }: RealInstance): Reason {
  if (state === "queued") {
    const since = queuedAt === null ? "" : ` at ${isoDate(queuedAt)}`;
    return told(`it went to the executor${since}, and no worker of the queue ${quote(queue)} has started it`);
  }
  if (dag.paused) return told("the Dag is paused");
  const found = pools?.find(({ name }) => name === pool);
  if (pools && !found) return told(`its pool ${quote(pool)} does not exist, so it is never queued`);
  if (found && found.slots >= 0 && found.occupied >= found.slots)
    return told(`its pool ${quote(pool)} has ${plural(found.slots, "slot")}, and none is free`);
  return told("it is ready to be queued, unless a limit on concurrency holds it back");
}
