// The rows of the metadata database. They are immutable, and times are epoch milliseconds.

import type { JsonValue } from "../../../sdk/api/json.ts";
import type { AssetUpdate } from "../../graph/assets.ts";
import type { Instance, Run } from "../../runs/source.ts";
import type { FinishedState, TaskState } from "../../runs/states.ts";
import type { DataInterval } from "../schedule/timetable.ts";
import type { Reason, RunReason } from "./reasons.ts";

/** These count against pools and every other limit on concurrency. */
export const holdsSlot = (state: TaskState): boolean => state === "queued" || state === "running";

/** Ids count from 0, in the order of creation. */
export interface DagRun extends Run {
  conf: JsonValue;
  /** Absent where it has no logical date. */
  dataInterval?: DataInterval;
  /** The updates that started it. */
  assetEvents?: AssetEvent[];
  createdAt: number;
  reason: RunReason;
  /** The index of the event that gave it this state. */
  since: number;
  /** Each task of each run has a slot: this number plus the task's index in its Dag. */
  firstSlot: number;
}

export interface AssetEvent extends AssetUpdate {
  source_dag_id: string;
  source_task_id: string;
  source_run_id: string;
}

/** Ids sort by run, then declaration order, then map index. `tries` has the latest `BOUNDS.listedTries`. */
export interface TaskInstance extends Instance {
  taskIndex: number;
  reason: Reason;
  /** The index of the event that gave it this state; -1 if none has. */
  since: number;
  maxTries: number;
  /** Tries made before its script's `attempts` began to count. */
  attemptsFrom: number;
  /** How often the current try has been rescheduled. */
  reschedules: number;
  /** How often the current try has been taken back from a queue in which it was stuck. */
  requeues: number;
  /** Where the next process takes up a deferred try, or one that awaited input. */
  resume: { method: string; kwargs: { [key: string]: JsonValue } } | null;
}

/** Room for index -1 and every mapped instance that the limit allows. */
export const IDS_PER_SLOT = 2048;
export const instanceId = (slot: number, mapIndex: number): number => slot * IDS_PER_SLOT + mapIndex + 1;
export const slotOf = (id: number): number => Math.floor(id / IDS_PER_SLOT);

export interface Variable {
  value: string;
  description: string | null;
}

/** How a task's upstream instances stand. */
export type Tally = Record<FinishedState | "total", number>;

/** How many of a run's instances are in each group of states. */
export interface Progress {
  unfinished: number;
  stateless: number;
  /** Scheduled, queued or running. */
  underWay: number;
  /** Queued or running. */
  active: number;
}

/** An instance as an action names it. */
export const targetOf = ({ taskId, mapIndex }: TaskInstance): { task: string; mapIndex?: number } => ({
  task: taskId,
  ...(mapIndex >= 0 && { mapIndex }),
});
