// The types of `import … from "dagwright"`. The build ships this file as it is, so it imports nothing.

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export type RunState = "queued" | "running" | "success" | "failed";

export type TaskState =
  | "scheduled"
  | "queued"
  | "running"
  | "up_for_retry"
  | "up_for_reschedule"
  | "deferred"
  | "awaiting_input"
  | "restarting"
  | "success"
  | "failed"
  | "skipped"
  | "upstream_failed"
  | "removed";

/** `run`, `kill` and `sigterm` run the task's code. The rest take its place. */
export type Attempt = "success" | "assume" | "fail" | "skip" | "hang" | "run" | "kill" | "sigterm";

/** How a task turns out. */
export interface Script {
  /** What each try does. The last entry repeats. */
  attempts?: Attempt[];
  attemptsByIndex?: Record<string, Attempt[]>;
  /** Pins its result, so that its code does not run. */
  returns?: Json;
  returnsByIndex?: Record<string, Json>;
  skips?: string[];
  seconds?: number;
  secondsByIndex?: Record<string, number>;
  judgedAfter?: number;
  queued?: number;
  queuedByIndex?: Record<string, number>;
  defers?: number;
  reschedules?: number[];
  /** The answer to an approval or a choice. */
  response?: {
    chosenOptions: string[];
    paramsInput?: Record<string, Json>;
    user?: { id: string; name: string };
  };
  expandOver?: string;
  empty?: boolean;
}

/** What a user does. Its other keys depend on `op`, and are checked when the scenario is read. */
export interface Action {
  op:
    | "clear"
    | "mark"
    | "mark-run"
    | "kill"
    | "sigterm"
    | "respond"
    | "stop"
    | "start"
    | "script"
    | "set-variable"
    | "set-connection";
  /** Seconds after the start. Without it, once the run rests. */
  at?: number;
  [key: string]: unknown;
}

export interface DagScenario {
  tasks?: Record<string, Script>;
  actions?: Action[];
  logicalDate?: string;
  conf?: Record<string, Json>;
  only?: string[];
  skipHandlers?: boolean;
  scheduledRuns?: number;
  paused?: boolean;
  expect?: {
    state?: RunState;
    tasks?: Record<string, TaskState | "none" | null>;
    returns?: Record<string, Json>;
  };
}

export interface Connection {
  type?: string;
  host?: string | null;
  schema?: string | null;
  login?: string | null;
  password?: string | null;
  port?: number | null;
  extra?: Json;
}

export interface HttpResponse {
  status?: number;
  headers?: Record<string, string>;
  json?: Json;
  text?: string;
  /** In place of a response, a failure of the network, such as `ECONNRESET`. */
  error?: string;
  seconds?: number;
}

/** The first that matches a call of `fetch` answers it. */
export interface HttpAnswer extends HttpResponse {
  /** The whole URL. `*` matches anything. */
  url: string;
  method?: string;
  /** The request's whole body. `*` matches anything. */
  body?: string;
  /** How many requests it answers before it is used up. */
  times?: number;
}

/** What happens around a run. It is the same as a scenario file. */
export interface Scenario {
  format?: 1;
  now?: string;
  logicalDate?: string | null;
  seed?: number;
  variables?: Record<string, Json>;
  connections?: Record<string, Connection>;
  env?: Record<string, string>;
  http?: HttpAnswer[];
  pools?: Record<string, number>;
  parallelism?: number;
  executor?: "local" | "celery" | "kubernetes" | "sequential";
  workers?: Record<string, { queues?: string[]; concurrency?: number }>;
  podStartSeconds?: number;
  stopped?: string[];
  dags?: Record<string, DagScenario>;
}

export interface SimulateOptions {
  /** Needed where there are several, unless `task` or the scenario tells which. */
  dag?: string;
  /** Runs only this task, by its full id. */
  task?: string;
  /** With `task`: what it gets from upstream, by the names of its inputs. */
  inputs?: Record<string, Json>;
  /** A scenario, or its file. */
  scenario?: Scenario | string | URL;
  /** Runs handlers as real processes, with real packages and network. */
  live?: boolean;
}

export interface LogLine {
  tryNumber: number;
  level: string;
  message: string;
}

export interface HttpRequest {
  tryNumber: number;
  method: string;
  url: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  /** Absent unless it is text. */
  body?: string;
  /** Absent if there was no answer. */
  response?: HttpResponse;
}

export interface TaskInstance<Result = Json> {
  id: string;
  /** -1 unless it is one of a mapped task's instances. */
  mapIndex: number;
  state: TaskState | null;
  tryNumber: number;
  startDate: string | null;
  endDate: string | null;
  returnValue?: Result;
  /** The template fields of a Python task. */
  rendered?: Record<string, Json>;
  /** Its success was made up: its work did not run. */
  assumed?: true;
  /** It failed at a limit of the sandbox, and may do well in Airflow. */
  stoppedBySandbox?: true;
  /** The reason for its state, as a sentence. */
  why: string;
  /** What it printed, and every warning and error, over all its tries. */
  logs: LogLine[];
  requests: HttpRequest[];
}

/** A mapped task has the fields of its most telling instance, a list of results, and all logs and requests. */
export interface Task<Result = Json> extends TaskInstance<Result> {
  instances: TaskInstance[];
}

export interface Run {
  dagId: string;
  runId: string;
  state: RunState;
  why: string;
  tasks: TaskInstance[];
  /** The tasks that end otherwise when others take longer. This run's state comes first. */
  races?: { task: string; states: string[]; tries?: number[] }[];
}

export interface Simulation<Results = Record<string, Json>> {
  /** Whether every expectation of the scenario holds. If it has none, whether every run succeeded. */
  ok: boolean;
  /** Why it is not `ok`, in sentences. A test that expects none prints them when it fails. */
  failures: string[];
  /** Of the Dag's first run. */
  state: RunState;
  /** Of the Dag's first run, by id. */
  tasks: { [Id in keyof Results]: Task<Results[Id]> };
  /** Scheduled and triggered ones too. */
  runs: Run[];
}

/**
 * Plays a run of a Dag, or one task, as `dagwright simulate` does. `path` is an entry file or a folder.
 * `Results` names the tasks and the types of their results. It rejects if nothing can be played: the Dag does
 * not load, or the scenario does not fit it.
 *
 * @example
 * const { tasks } = await simulate<{ total: number }>("dags", { scenario: { variables: { region: "north" } } });
 * assert.equal(tasks.total.returnValue, 42);
 */
export declare function simulate<Results = Record<string, Json>>(
  path: string | URL,
  options?: SimulateOptions,
): Promise<Simulation<Results>>;
