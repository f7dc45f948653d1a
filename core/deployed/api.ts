// All that can be asked of a running Airflow, and its answers as plain JSON. Times are epoch milliseconds.

import type { JsonValue } from "../../sdk/api/json.ts";
import type { DagRunState } from "../../sdk/runtime/messages.ts";
import type { DagGraph } from "../graph/graph.ts";
import type { LogEntry, Run } from "../runs/source.ts";
import type { TaskState } from "../runs/states.ts";

export interface RunKey {
  dagId: string;
  runId: string;
}

export interface InstanceKey extends RunKey {
  taskId: string;
  mapIndex: number;
}

/** It only reads, and nothing here gives the value of a Connection or a Variable. A fault rejects with a sentence. */
export interface AirflowApi {
  /** Those that are active, and that the user may read. */
  dags(): Promise<ListedDag[]>;
  /** Its newest version. Null if there is no such Dag. */
  dag(key: { dagId: string }): Promise<DeployedDag | null>;
  /** Newest first. With `before`, those of an earlier logical date. */
  runs(query: { dagId: string; limit: number; state?: DagRunState; before?: number }): Promise<RealRun[]>;
  run(key: RunKey): Promise<RealRun | null>;
  instances(key: RunKey): Promise<RealInstance[]>;
  /** What the audit log has of the run, oldest first. */
  events(key: RunKey): Promise<RunEvent[]>;
  /** The instances that have an XCom under `key`. Null if they are more than `most`. */
  xcomOwners(
    query: RunKey & { key: string; most: number },
  ): Promise<{ taskId: string; mapIndex: number }[] | null>;
  xcomKeys(key: InstanceKey): Promise<string[]>;
  xcom(key: InstanceKey & { key: string }): Promise<{ value: JsonValue } | null>;
  /** Oldest first. */
  tries(key: InstanceKey): Promise<RealTry[]>;
  /** Its last lines. Frames have the paths of the machine that it ran on. */
  log(key: InstanceKey & { tryNumber: number; isOver: boolean }): Promise<LogEntry[]>;
  pools(): Promise<Pool[]>;
  /** True if the metadata database has none of this name. */
  lacks(query: { kind: "connection" | "variable"; name: string }): Promise<boolean>;
}

export interface ListedDag {
  id: string;
  /** Relative to its bundle. */
  file: string;
  bundle: string | null;
}

export interface DeployedDag {
  /** As far as the API tells of it. */
  graph: DagGraph;
  version: number | null;
  paused: boolean;
  /** The options that its `default_args` give, by our names. */
  defaultArgs: string[];
  /** Where its bundle lies on Airflow's machines, with a slash at the end. */
  bundleFolder: string;
}

export interface RealRun extends Omit<Run, "id" | "triggeredBy"> {
  /** When it was triggered, or due. */
  runAfter: number;
  conf: Record<string, JsonValue>;
  /** Of the Dag. A run that was cleared may have several. */
  versions: number[];
}

export interface RealTry {
  tryNumber: number;
  /** A Clear sets it to the try number plus the task's retries. */
  maxTries: number;
  state: TaskState;
  /** A Clear leaves the dates as they were, until the instance runs again. */
  startDate: number | null;
  endDate: number | null;
  /** Null if it never went to the executor. */
  queuedAt: number | null;
}

export interface RealInstance extends RealTry {
  taskId: string;
  mapIndex: number;
  pool: string;
  queue: string;
  host: string | null;
  /** The class of the trigger that it is deferred to. */
  trigger: string | null;
  rendered: Record<string, JsonValue>;
}

/** A task, or with `mapIndex` one of its instances. */
export interface Target {
  task: string;
  mapIndex?: number;
}

export interface Reach {
  downstream: boolean;
  upstream: boolean;
}

export type RunEvent = { at: number } & (
  | ({ op: "clear" /** Null for all. */; targets: Target[] | null; onlyFailed: boolean } & Reach)
  | ({ op: "mark"; state: "success" | "failed" | "skipped" } & Target & Reach)
  | { op: "mark-run"; state: "success" | "failed" }
  | ({ op: "fail-fast" } & Target)
  /** The scheduler ended a try that could not speak for itself. */
  | ({ op: "lost"; tryNumber: number | null; message: string } & Target)
);

export interface Pool {
  name: string;
  /** -1 for no limit. */
  slots: number;
  occupied: number;
}

/** Airflow could not be asked, or refused. */
export class AirflowError extends Error {
  /** Of the reply, if there was one. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}
