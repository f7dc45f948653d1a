import type { Instance } from "../../runs/source.ts";
import type { TaskState } from "../../runs/states.ts";
import { listOf, quote } from "../../words.ts";
import type { Service } from "../scenario/schema.ts";

export function nameOf({ taskId, mapIndex }: Instance): string {
  return quote(mapIndex < 0 ? taskId : `${taskId}[${mapIndex}]`);
}

export const SERVICE_NAMES: Record<Service, string> = {
  "dag-processor": "the Dag processor",
  scheduler: "the scheduler",
  "api-server": "the API server",
  triggerer: "the triggerer",
  database: "the metadata database",
  broker: "the broker",
};

/** Completes "`load` …". */
export const STATE_VERBS: Record<TaskState, string> = {
  none: "has not started",
  scheduled: "is scheduled",
  queued: "is queued",
  running: "is running",
  up_for_retry: "is up for retry",
  up_for_reschedule: "is up for reschedule",
  deferred: "is deferred",
  awaiting_input: "is awaiting input",
  restarting: "is restarting",
  success: "succeeded",
  failed: "failed",
  skipped: "was skipped",
  upstream_failed: "is upstream_failed",
  removed: "was removed",
};

export function stateLabel(state: TaskState): string {
  return state === "none" ? "No state yet" : state[0]!.toUpperCase() + state.slice(1).replaceAll("_", " ");
}

export function untriedSentence(taskIds: string[]): string {
  return `${listOf(taskIds.map(quote))} may end otherwise in another order. Not every order could be tried.`;
}

export const asSentence = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);
