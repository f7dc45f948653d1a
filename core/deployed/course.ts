// What one real instance went through by its own doing, or a user's. The scheduler's verdicts are left to `account.ts`.

import { reach } from "../graph/topology.ts";
import { addUnder } from "../lists-by-key.ts";
import type { LogEntry, Try } from "../runs/source.ts";
import { isFinished, type TaskState } from "../runs/states.ts";
import type { RealTry, RunEvent } from "./api.ts";
import { hasTry, type SeenInstance, type SeenRun } from "./seen-run.ts";

export interface Course {
  seen: SeenInstance;
  /** Those of the audit log that concern it. */
  events: RunEvent[];
  /** Those that are known, each as it ended by itself. */
  tries: (Try & { maxTries: number })[];
  /** What gave it its present state, if not its latest try or the scheduler. */
  overruledBy?: RunEvent;
  /** Its present state is what its latest try left. */
  isOwn: boolean;
}

/** Airflow's history calls a try failed whether or not it was retried. */
function outcomeOf({ state, tryNumber, maxTries }: RealTry, next?: RealTry): TaskState | null {
  if (state === "failed" && next?.maxTries === maxTries && tryNumber <= maxTries) return "up_for_retry";
  return isFinished(state) || state === "up_for_retry" ? state : null;
}

const SKIPPING = "Skipping task.";

/** What a try that skipped itself gave as its reason. */
export const skipIn = (log: LogEntry[] = []): string | undefined =>
  log
    .findLast(({ line }) => line.logger === "task" && line.message.startsWith(SKIPPING))
    ?.line.message.slice(SKIPPING.length)
    .trim();

function outcomeIn(log: LogEntry[] = []): TaskState {
  if (skipIn(log) !== undefined) return "skipped";
  return log.some(({ line }) => line.failure && line.logger === "task") ? "failed" : "success";
}

/** `events` are those that concern it. */
function courseOf(seen: SeenInstance, events: RunEvent[]): Course {
  const { row, earlier = [], logs } = seen;
  // A Clear puts the latest try away, and leaves its number and dates in the row.
  const isPutAway = earlier.at(-1)?.tryNumber === row.tryNumber;
  const known = isPutAway ? earlier : [...earlier, row];
  const tries = known.flatMap((each, index) => {
    const { tryNumber, maxTries, startDate } = each;
    const outcome = outcomeOf(each, known[index + 1]);
    return hasTry(each)
      ? { tryNumber, maxTries, startDate: startDate!, endDate: outcome && each.endDate, outcome }
      : [];
  });
  const latest = hasTry(row) && !isPutAway ? tries.at(-1)! : undefined;

  const overruledBy = events.findLast((event) => {
    if (latest && event.at < latest.startDate) return false;
    if (event.op === "mark") return event.state === row.state;
    if (event.op === "fail-fast") return row.state === (latest ? "failed" : "skipped");
    if (event.op !== "mark-run" || (row.endDate !== null && row.endDate < event.at)) return false;
    return row.state === (event.state === "failed" && !latest ? "skipped" : event.state);
  });
  const isOwn =
    latest !== undefined &&
    !overruledBy &&
    !["none", "upstream_failed", "removed"].includes(row.state) &&
    // A skip with no end was not the task's.
    !(row.state === "skipped" && row.endDate === null);

  if (latest && !isOwn) {
    // The row no longer says how the try ended, so its log has to.
    const wasCutShort =
      latest.endDate === null || (overruledBy !== undefined && overruledBy.at <= latest.endDate);
    latest.endDate = row.endDate;
    latest.outcome = wasCutShort && row.state !== "none" ? null : outcomeIn(logs.get(row.tryNumber));
  }
  return { seen, events, tries, overruledBy, isOwn };
}

export function coursesOf({ dag: { graph }, instances, events }: SeenRun): Course[] {
  const byTask = new Map<string, RunEvent[]>();
  for (const event of events) {
    if (!("task" in event)) continue;
    const relatives = (["downstream", "upstream"] as const).flatMap((direction) =>
      event.op === "mark" && event[direction] ? [...reach(graph, [event.task], direction).keys()] : [],
    );
    for (const id of new Set([event.task, ...relatives])) addUnder(byTask, id, event);
  }
  const ofRun = events.filter(({ op }) => op === "mark-run");
  return instances.map((each) => {
    const { taskId, mapIndex } = each.row;
    const own = (byTask.get(taskId) ?? []).filter(
      (event) => !("task" in event) || event.task !== taskId || (event.mapIndex ?? mapIndex) === mapIndex,
    );
    return courseOf(
      each,
      [...own, ...ofRun].sort((a, b) => a.at - b.at),
    );
  });
}
