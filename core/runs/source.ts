// What a view of a run reads, wherever the run takes place. Times are epoch milliseconds.

import type { JsonValue } from "../../sdk/api/json.ts";
import type { DagRunState } from "../../sdk/runtime/messages.ts";
import type { DagGraph } from "../graph/graph.ts";
import { mostTelling, type TaskState } from "./states.ts";

/**
 * Dag Runs as they stand at one time: in the simulator, or in a running Airflow.
 * Every read answers at once. A source that has to fetch answers with what it holds, and has the views
 * read again when more arrives. Runs and instances are immutable, and an unchanged one is the same object.
 */
export interface RunSource {
  /** The time at which the runs stand so. */
  readonly now: number;
  /** Of all Dags, oldest first. */
  runs(): Run[];
  run(id: number): Run | undefined;
  /** The Dag that the run is of, which the code may have left behind since. */
  dagOf(run: Run): DagGraph;
  /** A run's instances, or those of one of its tasks by map index. */
  instances(run: number, taskId?: string): Instance[];
  instance(id: number): Instance | undefined;
  /** Undefined while it is being fetched. */
  logs(instance: number, tryNumber: number): readonly LogEntry[] | undefined;
  /** Undefined while they are being fetched. */
  xcoms(instance: number): readonly XCom[] | undefined;
  /** The canvas asks this of every task, so it fetches nothing: undefined also stands for not known. */
  returnValue(instance: number): JsonValue | undefined;
  /** Its template fields by name, as its latest try rendered them. */
  rendered?(instance: number): Record<string, JsonValue> | undefined;
  /** Absent where Airflow has no state store. */
  stateStore?(instance: number): readonly StoredState[];
}

export interface Run {
  /** The source's own handle for it. `runId` is Airflow's name. */
  id: number;
  dagId: string;
  runId: string;
  type: "manual" | "scheduled" | "asset_triggered";
  state: DagRunState;
  logicalDate: number | null;
  startDate: number | null;
  endDate: number | null;
  /** The instance that triggered it. */
  triggeredBy: number | null;
}

export interface Instance {
  /** The source's own handle for it, unique over all runs. */
  id: number;
  run: number;
  taskId: string;
  /** -1 unless it is one of a mapped task's instances. */
  mapIndex: number;
  state: TaskState;
  tryNumber: number;
  startDate: number | null;
  endDate: number | null;
  /** Oldest first. Of very many, the latest. */
  tries: readonly Try[];
  /** The Celery worker or the pod that its latest process ran on; null on the scheduler's own machine. */
  worker: string | null;
  /** Its success was made up: its work, or a part of it, did not run, and nobody said how it ends. */
  assumed?: boolean;
  /** Its latest try ended at a limit of the sandbox, which says nothing of how it does in Airflow. */
  stoppedBySandbox?: boolean;
}

export interface Try {
  tryNumber: number;
  startDate: number;
  endDate: number | null;
  /** The state that ended it; null while it is under way, deferred or rescheduled. */
  outcome: TaskState | null;
}

export interface XCom {
  key: string;
  value: JsonValue;
}

export interface StoredState extends XCom {
  expiresAt: number | null;
}

export interface SourceFrame {
  /** Relative to the project. */
  file: string;
  line: number;
  column?: number;
  /** The function's name. */
  name?: string;
}

export interface LogLine {
  level: "debug" | "info" | "warning" | "error";
  /** `ts-sdk.runtime` and the like; `task.stdout` and `task.stderr` for the user's own output. */
  logger: string;
  message: string;
  /** The user's frames, innermost first: an error's stack, or where the line was printed. */
  frames?: SourceFrame[];
  /** Set on the line that tells of the error that ends the try; "why" quotes it. */
  failure?: boolean;
  /** With `failure`: the absent package that the handler used, so that pinning a result can be offered. */
  standIn?: string;
  /** With `failure`: it passed a limit of the sandbox, such as that on computing. */
  pastLimit?: boolean;
}

export interface LogEntry {
  at: number;
  line: LogLine;
}

/** What the task printed, or a warning or an error. The rest is the runtime's own chatter. */
export function isOfNote({ logger, level }: LogLine): boolean {
  return logger.startsWith("task.") || level === "warning" || level === "error";
}

/** The instance that stands for all of a mapped task's. */
export function mostTellingOf(instances: Instance[]): Instance | undefined {
  if (instances.length < 2) return instances[0];
  const state = mostTelling(instances.map((each) => each.state));
  return instances.find((each) => each.state === state);
}

/** The instances of all runs that await an answer. */
export function awaitingInput(source: RunSource): Instance[] {
  const underWay = source.runs().filter(({ state }) => state === "running");
  return underWay.flatMap(({ id }) => source.instances(id).filter(({ state }) => state === "awaiting_input"));
}
