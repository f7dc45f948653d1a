// A deployed Dag as our model has it. The API tells a part of it; the rest is left out.

import * as v from "valibot";
import type { AssetCondition } from "../../graph/assets.ts";
import type { DagGraph, Edge, JsonValue, Options, Task } from "../../graph/graph.ts";
import { durationSeconds } from "../../simulator/time.ts";
import type { DeployedDag } from "../api.ts";
import { fields, maybe, text, time } from "./replies.ts";

const flag = maybe(v.boolean());
const number = maybe(v.number());
const date = maybe(
  v.pipe(
    time,
    v.transform((at) => new Date(at).toISOString()),
  ),
);
const delta = maybe(
  v.pipe(
    v.object({ days: v.number(), seconds: v.number(), microseconds: v.number() }),
    v.transform(({ days, seconds, microseconds }) => days * 86_400 + seconds + microseconds / 1e6),
  ),
);

const condition: v.GenericSchema<unknown, AssetCondition> = v.lazy(() => {
  const group = (op: "all" | "any") =>
    v.pipe(
      v.object({ [op]: v.array(condition) }),
      v.transform((each): AssetCondition => ({ op, of: each[op]! })),
    );
  const named = v.object({ name: v.optional(v.string()), uri: v.optional(v.string()) });
  return v.union([
    group("all"),
    group("any"),
    v.pipe(
      v.object({ asset: named }),
      v.transform(({ asset }) => asset),
    ),
    v.pipe(
      v.object({ asset_ref: named }),
      v.transform(({ asset_ref }) => asset_ref),
    ),
    v.pipe(
      v.object({ alias: named }),
      v.transform(({ alias }) => ({ alias: alias.name })),
    ),
  ]);
});

/** Its `timezone` is left out: Airflow 3.1 gives UTC there, whatever the Dag's is. */
export const dagDetails = v.object({
  dag_id: v.string(),
  dag_display_name: text,
  is_paused: flag,
  default_args: fields,
  fileloc: text,
  relative_fileloc: text,
  description: text,
  timetable_summary: text,
  asset_expression: v.fallback(maybe(condition), null),
  tags: v.nullish(v.array(v.object({ name: v.string() })), []),
  max_active_tasks: number,
  max_active_runs: number,
  max_consecutive_failed_dag_runs: number,
  catchup: flag,
  dag_run_timeout: maybe(v.pipe(v.string(), v.transform(durationSeconds))),
  doc_md: text,
  start_date: date,
  end_date: date,
  is_paused_upon_creation: flag,
  render_template_as_native_obj: flag,
  params: fields,
  latest_dag_version: maybe(v.object({ version_number: v.number() })),
});

const task = v.object({
  task_id: v.string(),
  downstream_task_ids: v.nullish(v.array(v.string()), []),
  operator_name: text,
  class_ref: maybe(v.object({ class_name: text })),
  is_mapped: flag,
  owner: text,
  start_date: date,
  end_date: date,
  trigger_rule: text,
  depends_on_past: flag,
  wait_for_downstream: flag,
  retries: number,
  queue: text,
  pool: text,
  pool_slots: number,
  execution_timeout: delta,
  retry_delay: delta,
  retry_exponential_backoff: maybe(v.union([v.boolean(), v.number()])),
  priority_weight: number,
  weight_rule: text,
  doc_md: text,
});

export const dagTasks = v.object({ tasks: v.array(task) });

type Details = v.InferOutput<typeof dagDetails>;
type ToldTask = v.InferOutput<typeof task>;

/** A flag stands for the factor 2. */
const factorOf = (backoff: boolean | number | null): number | null =>
  typeof backoff === "boolean" ? Number(backoff) * 2 : backoff;

/** The options that the API tells, each with the way to read it. */
export const TOLD_OF_TASK: Record<string, (task: ToldTask) => JsonValue> = {
  owner: (each) => each.owner,
  startDate: (each) => each.start_date,
  endDate: (each) => each.end_date,
  triggerRule: (each) => each.trigger_rule,
  dependsOnPast: (each) => each.depends_on_past,
  waitForDownstream: (each) => each.wait_for_downstream,
  retries: (each) => each.retries,
  queue: (each) => each.queue,
  pool: (each) => each.pool,
  poolSlots: (each) => each.pool_slots,
  executionTimeout: (each) => each.execution_timeout,
  retryDelay: (each) => each.retry_delay,
  retryExponentialBackoff: (each) => factorOf(each.retry_exponential_backoff),
  priorityWeight: (each) => each.priority_weight,
  weightRule: (each) => each.weight_rule,
  docMd: (each) => each.doc_md,
};

export const TOLD_OF_DAG: Record<string, (dag: Details) => JsonValue> = {
  dagDisplayName: (dag) => (dag.dag_display_name === dag.dag_id ? null : dag.dag_display_name),
  description: (dag) => dag.description,
  tags: (dag) => (dag.tags.length > 0 ? dag.tags.map(({ name }) => name).sort() : null),
  maxActiveTasks: (dag) => dag.max_active_tasks,
  maxActiveRuns: (dag) => dag.max_active_runs,
  maxConsecutiveFailedDagRuns: (dag) => dag.max_consecutive_failed_dag_runs,
  catchup: (dag) => dag.catchup,
  dagrunTimeout: (dag) => dag.dag_run_timeout,
  docMd: (dag) => dag.doc_md,
  startDate: (dag) => dag.start_date,
  endDate: (dag) => dag.end_date,
  isPausedUponCreation: (dag) => dag.is_paused_upon_creation,
  renderTemplateAsNativeObj: (dag) => dag.render_template_as_native_obj,
};

function optionsOf<Reply>(told: Record<string, (reply: Reply) => JsonValue>, reply: Reply): Options {
  const values = Object.entries(told).map(([name, read]) => [name, read(reply)] as const);
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

/** As Python prints a `timedelta`. */
const DELTA = /^(?:(\d+) days?, )?(\d+):(\d\d):([\d.]+)$/;
const CRON = /^(?:@\w+|[^\s,]\S*(?: +\S+){4,6})$/;

function scheduleOf({ timetable_summary, asset_expression }: Details): Partial<DagGraph> {
  const assets = asset_expression ?? undefined;
  const summary = (timetable_summary ?? "").replace(assets ? /^Asset(?: or |$)/ : /^None$/, "");
  const [isDelta, ...parts] = DELTA.exec(summary) ?? [];
  if (isDelta) {
    const [days, hours, minutes, seconds] = parts.map((part = "0") => Number(part));
    return { assets, every: ((days! * 24 + hours!) * 60 + minutes!) * 60 + seconds! };
  }
  if (CRON.test(summary) && /^[@*\d]/.test(summary)) return { assets, options: { schedule: summary } };
  return { assets, timetable: summary || undefined };
}

/** A task of which only the id is known. */
export function bareTask(id: string): Task {
  return {
    id,
    name: id,
    group: null,
    kind: "handler",
    language: "python",
    options: {},
    inputs: [],
    declared: [],
    called: [],
    handlers: [],
  };
}

function taskOf(told: ToldTask): Task {
  const type = told.operator_name;
  return {
    ...bareTask(told.task_id),
    options: optionsOf(TOLD_OF_TASK, told),
    // A class may give itself another name.
    ...(type !== null && { operator: { type, arguments: { class: told.class_ref?.class_name ?? type } } }),
    // What it is mapped over is not told.
    ...(told.is_mapped && { mapped: { length: 1 } }),
    ...(told.trigger_rule === "all_done_setup_success" && { teardown: { failsRun: false } }),
    ...(type === "EmptyOperator" && { empty: true }),
  };
}

/** A param is its default value, beside its schema. */
const paramsOf = (params: Options): Options =>
  Object.fromEntries(
    Object.entries(params).map(([name, param]) => [name, (param as Options | null)?.value ?? null]),
  );

export function deployedDag(details: Details, { tasks }: v.InferOutput<typeof dagTasks>): DeployedDag {
  const ids = new Set(tasks.map(({ task_id }) => task_id));
  const edges = tasks
    .flatMap(({ task_id: from, downstream_task_ids }) => downstream_task_ids.map((to) => ({ from, to })))
    .filter(({ to }) => ids.has(to))
    .map((ends, index): Edge => ({ ...ends, kind: "order", sources: [index] }));
  const schedule = scheduleOf(details);
  const [location, entry] = [details.fileloc ?? "", details.relative_fileloc ?? ""];
  return {
    graph: {
      ...schedule,
      id: details.dag_id,
      entry,
      language: "python",
      options: { ...optionsOf(TOLD_OF_DAG, details), ...schedule.options },
      params: paramsOf(details.params),
      tasks: tasks.map(taskOf),
      groups: [],
      declaredEdges: edges.map(({ sources: _, ...edge }) => ({ ...edge, drawn: [] })),
      edges,
      declared: [],
      served: true,
      loads: true,
      cyclic: false,
    },
    version: details.latest_dag_version?.version_number ?? null,
    paused: details.is_paused === true,
    defaultArgs: Object.keys(details.default_args).map((name) =>
      name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
    ),
    bundleFolder:
      entry && location.endsWith(entry) ? location.slice(0, -entry.length) : location.replace(/[^/]*$/, ""),
  };
}
