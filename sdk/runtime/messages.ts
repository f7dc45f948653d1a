// The messages between a supervisor and a task process, spelled as on the wire. Dates are ISO strings.

import type { JsonValue } from "../api/json.ts";

export type DagRunState = "queued" | "running" | "success" | "failed";

export type ArgBinding = { name: string; value_schema?: JsonValue; from_default?: boolean } & (
  | { kind: "xcom"; task_id: string }
  | { kind: "literal"; value?: JsonValue }
);

/** The only frame that a supervisor sends unprompted. */
export interface StartupDetails {
  type: "StartupDetails";
  ti: {
    id: string;
    dag_id: string;
    task_id: string;
    run_id: string;
    try_number: number;
    map_index: number;
    queue: string;
  };
  dag_rel_path: string;
  bundle_info: { name: string; version: string | null };
  start_date: string;
  ti_context: {
    dag_run: {
      dag_id: string;
      run_id: string;
      logical_date: string | null;
      conf: JsonValue;
      run_type?: string;
      run_after?: string;
      start_date?: string;
      data_interval_start?: string | null;
      data_interval_end?: string | null;
      consumed_asset_events?: object[];
    };
    task_reschedule_count?: number;
    max_tries: number;
    should_retry: boolean;
    arg_bindings: ArgBinding[] | null;
    execution_timeout: number | null;
    /** For each upstream task in a mapped group: the instance whose result is meant, or all of them. */
    upstream_map_indexes?: { [taskId: string]: number | number[] };
    /** Set when the process resumes a try that was deferred or awaited input. */
    next_method: string | null;
    next_kwargs: { [key: string]: JsonValue } | null;
  };
}

export interface XComLocator {
  key: string;
  dag_id: string;
  run_id: string;
  task_id: string;
  map_index?: number | null;
}

export interface HITLDetail {
  ti_id: string;
  subject: string;
  body: string | null;
  options: string[];
  defaults: string[] | null;
  multiple: boolean;
  params: { [name: string]: { value: JsonValue; description?: string | null; schema?: JsonValue } } | null;
  assigned_users: { id: string; name: string }[] | null;
}

/** `next_kwargs.event` of a process that resumes after `AwaitInputTask`. */
export type HITLEvent =
  | {
      chosen_options: string[];
      params_input: { [name: string]: JsonValue };
      responded_at: string;
      responded_by_user: { id: string; name: string } | null;
      timedout: boolean;
    }
  /** The time ran out and there were no defaults. */
  | { error: string; error_type: "timeout" };

export type Request =
  | { type: "GetVariable"; key: string }
  | { type: "PutVariable"; key: string; value: string; description: string | null }
  | { type: "DeleteVariable"; key: string }
  | { type: "GetConnection"; conn_id: string }
  | ({ type: "GetXCom"; include_prior_dates?: boolean } & XComLocator)
  /** The value from each instance of a task that has one, by map index. */
  | ({ type: "GetXComSequenceSlice" } & XComLocator)
  | ({ type: "SetXCom"; value: JsonValue } & XComLocator)
  | { type: "GetTaskStateStore"; ti_id: string; key: string }
  | { type: "SetTaskStateStore"; ti_id: string; key: string; value: JsonValue; expires_at: string | null }
  | { type: "DeleteTaskStateStore"; ti_id: string; key: string }
  | { type: "ClearTaskStateStore"; ti_id: string }
  | { type: "SkipDownstreamTasks"; tasks: string[] }
  | { type: "GetDag"; dag_id: string }
  | {
      type: "TriggerDagRun";
      dag_id: string;
      run_id: string;
      logical_date: string | null;
      conf: JsonValue;
      reset_dag_run: boolean;
      note: string | null;
    }
  | { type: "GetPrevSuccessfulDagRun"; ti_id: string }
  | { type: "GetDagRunState"; dag_id: string; run_id: string }
  | RunQuery
  | { type: "GetAssetEventByAsset"; name?: string | null; uri?: string | null }
  | { type: "GetAssetEventByAssetAlias"; alias_name: string }
  | ({ type: "CreateHITLDetailPayload" } & HITLDetail);

/** Of a Dag's runs, or of their task instances. Only Airflow's own task runner asks this. */
export interface RunQuery {
  type: "GetDRCount" | "GetTICount" | "GetTaskStates";
  dag_id: string;
  logical_dates?: string[] | null;
  run_ids?: string[] | null;
  states?: string[] | null;
  task_ids?: string[] | null;
  task_group_id?: string | null;
  map_index?: number | null;
}

export type Reply =
  | { type: "OKResponse"; ok: true }
  | { type: "VariableResult"; key: string; value: string }
  | {
      type: "ConnectionResult";
      conn_id: string;
      conn_type: string;
      host: string | null;
      schema: string | null;
      login: string | null;
      password: string | null;
      port: number | null;
      extra: string | null;
    }
  | { type: "XComResult"; key: string; value: JsonValue }
  | { type: "XComSequenceSliceResult"; root: JsonValue[] }
  | { type: "TaskStateStoreResult"; value: JsonValue }
  | { type: "DagResult"; dag_id: string; is_paused: boolean }
  | ({ type: "PrevSuccessfulDagRunResult" } & Record<
      "data_interval_start" | "data_interval_end" | "start_date" | "end_date",
      string | null
    >)
  | { type: "DRCount" | "TICount"; count: number }
  | { type: "TaskStatesResult"; task_states: JsonValue }
  | { type: "AssetEventsResult"; asset_events: JsonValue[] }
  | { type: "DagRunStateResult"; state: DagRunState };

export type ErrorCode =
  | "VARIABLE_NOT_FOUND"
  | "CONNECTION_NOT_FOUND"
  | "XCOM_NOT_FOUND"
  | "TASK_STORE_NOT_FOUND"
  | "DAGRUN_ALREADY_EXISTS"
  | "API_SERVER_ERROR"
  | "GENERIC_ERROR";

export interface ErrorResponse {
  type: "ErrorResponse";
  error: ErrorCode;
  detail?: { [key: string]: JsonValue } | null;
}

/** How a process ends its part of a try. It sends exactly one, or crashes. */
export type Terminal =
  | { type: "SucceedTask"; end_date: string; task_outlets: JsonValue[]; outlet_events: JsonValue[] }
  | { type: "RetryTask"; end_date: string; retry_reason?: string }
  | { type: "TaskState"; end_date: string; state: "failed" | "skipped" | "removed" }
  /**
   * `DagStateTrigger` takes `{dag_id, run_ids, states, poll_interval}`, and resumes with the `event`
   * `[classpath, {...those, [run_id]: state}]`. `DateTimeTrigger` takes `{moment}`.
   */
  | {
      type: "DeferTask";
      classpath: string;
      trigger_kwargs: { [key: string]: JsonValue };
      trigger_timeout?: string | null;
      next_method: string;
      next_kwargs?: { [key: string]: JsonValue } | null;
      /**
       * Not Airflow's. What a Python trigger was found to do when it was run ahead of time: give `event`, or fail
       * with `error`, `at` a moment. An `event` alone is one that the world outside would have to bring about.
       */
      foreseen?: { at?: string; event?: JsonValue; error?: string } | null;
    }
  | { type: "RescheduleTask"; end_date: string; reschedule_date: string }
  /** `timeout` is an ISO duration, such as `PT30S`. */
  | { type: "AwaitInputTask"; timeout: string | null; next_method: string };

export const RETURN_KEY = "return_value";
/** The XCom in which a task lists those that it skipped. */
export const SKIP_KEY = "skipmixin_key";
export const RESUME_METHOD = "execute_complete";
export const DAG_STATE_TRIGGER = "airflow.providers.standard.triggers.external_task.DagStateTrigger";
export const DATE_TIME_TRIGGER = "airflow.providers.standard.triggers.temporal.DateTimeTrigger";

export type SupervisorFrame = [id: number, body: StartupDetails | Reply | null, error: ErrorResponse | null];
export type RequestFrame = [id: number, body: Request];
/** The response to `StartupDetails`. Its id equals the first request's, so only the length tells them apart. */
export type TerminalFrame = [id: number, body: Terminal, error: null];
export type RuntimeFrame = RequestFrame | TerminalFrame;
