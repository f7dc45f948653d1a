// Where Airflow 3 keeps the names that Dag files import, and what became of Airflow 2's modules.

const STANDARD = "airflow.providers.standard";

const NAMES_BY_MODULE = {
  "airflow.sdk": `Asset AssetAlias AssetAll AssetAny AssetWatcher BaseHook BaseNotifier BaseOperator BaseSensorOperator
    Connection Context DAG Label Metadata ObjectStoragePath Param PokeReturnValue TaskGroup TriggerRule Variable
    WeightRule XComArg asset chain chain_linear cross_downstream dag get_current_context setup task task_group teardown`,
  [`${STANDARD}.operators.bash`]: "BashOperator",
  [`${STANDARD}.operators.branch`]: "BaseBranchOperator",
  [`${STANDARD}.operators.datetime`]: "BranchDateTimeOperator",
  [`${STANDARD}.operators.empty`]: "EmptyOperator",
  [`${STANDARD}.operators.latest_only`]: "LatestOnlyOperator",
  [`${STANDARD}.operators.python`]: `PythonOperator BranchPythonOperator ShortCircuitOperator PythonVirtualenvOperator
    ExternalPythonOperator BranchPythonVirtualenvOperator BranchExternalPythonOperator`,
  [`${STANDARD}.operators.trigger_dagrun`]: "TriggerDagRunOperator",
  [`${STANDARD}.operators.weekday`]: "BranchDayOfWeekOperator",
  [`${STANDARD}.sensors.bash`]: "BashSensor",
  [`${STANDARD}.sensors.date_time`]: "DateTimeSensor DateTimeSensorAsync",
  [`${STANDARD}.sensors.external_task`]: "ExternalTaskSensor ExternalTaskMarker",
  [`${STANDARD}.sensors.filesystem`]: "FileSensor",
  [`${STANDARD}.sensors.python`]: "PythonSensor",
  [`${STANDARD}.sensors.time`]: "TimeSensor TimeSensorAsync",
  [`${STANDARD}.sensors.time_delta`]: "TimeDeltaSensor TimeDeltaSensorAsync WaitSensor",
  [`${STANDARD}.sensors.weekday`]: "DayOfWeekSensor",
  [`${STANDARD}.triggers.file`]: "FileTrigger FileDeleteTrigger",
  [`${STANDARD}.triggers.temporal`]: "DateTimeTrigger TimeDeltaTrigger",
  [`${STANDARD}.utils.weekday`]: "WeekDay",
  "airflow.providers.common.sql.operators.sql": "SQLExecuteQueryOperator",
};

export const MODULE_OF_NAME: ReadonlyMap<string, string> = new Map(
  Object.entries(NAMES_BY_MODULE).flatMap(([module, names]) =>
    names.split(/\s+/).map((name) => [name, module]),
  ),
);

/** Where Airflow 2 keeps the names that edits import. */
export const AIRFLOW_2_MODULES: ReadonlyMap<string, string> = new Map([
  ["BaseHook", "airflow.hooks.base"],
  ["DAG", "airflow"],
  ["Label", "airflow.utils.edgemodifier"],
  ["PokeReturnValue", "airflow.sensors.base"],
  ["TaskGroup", "airflow.utils.task_group"],
  ["Variable", "airflow.models"],
  ["get_current_context", "airflow.operators.python"],
  ["task", "airflow.decorators"],
]);

/** With `argument`, a keyword argument changes its name too. */
export const SUCCESSORS = new Map<string, { name: string; isRemoved: boolean; argument?: [string, string] }>([
  ["Dataset", { name: "Asset", isRemoved: false }],
  ["DatasetAlias", { name: "AssetAlias", isRemoved: false }],
  ["Variable", { name: "Variable", isRemoved: false, argument: ["default_var", "default"] }],
  ["DummyOperator", { name: "EmptyOperator", isRemoved: true }],
  [
    "PostgresOperator",
    { name: "SQLExecuteQueryOperator", isRemoved: true, argument: ["postgres_conn_id", "conn_id"] },
  ],
  [
    "MySqlOperator",
    { name: "SQLExecuteQueryOperator", isRemoved: true, argument: ["mysql_conn_id", "conn_id"] },
  ],
]);

/** Airflow 3 still finds these, with a warning. */
export const OLD_MODULE =
  /^airflow(?:\.(?:decorators|models|datasets|operators|sensors|triggers|hooks|utils|notifications)\b.*)?$/;

/** Importing from these fails in Airflow 3. */
export const REMOVED_MODULE =
  /^airflow\.(?:contrib\b|operators\.(?:dummy|subdag|\w+_operator)$|utils\.(?:helpers|weekday)$)/;

/** Gone from Airflow 3, with no name to put in their place. */
export const ADVICE = new Map([["SubDagOperator", "Use a TaskGroup."]]);

/** The arguments of Dags and operators that Airflow 3 has renamed. */
export const NEW_ARGUMENTS = new Map([
  ["schedule_interval", "schedule"],
  ["timetable", "schedule"],
  ["concurrency", "max_active_tasks"],
  ["fail_stop", "fail_fast"],
  ["task_concurrency", "max_active_tis_per_dag"],
  ["execution_date", "logical_date"],
  ["use_task_execution_date", "use_task_logical_date"],
  ["use_task_execution_day", "use_task_logical_date"],
]);
