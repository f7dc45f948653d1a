// The replies of Airflow's REST API, read into our terms. Fields that are not named here are dropped.

import * as v from "valibot";
import type { JsonValue } from "../../../sdk/api/json.ts";
import { isPlainObject } from "../../../sdk/values.ts";
import { TASK_STATES } from "../../runs/states.ts";
import type { ListedDag, Pool, RealInstance, RealRun, RealTry, RunEvent, Target } from "../api.ts";

/** Absent and null are alike. */
export const maybe = <Schema extends v.GenericSchema>(schema: Schema) => v.nullish(schema, null);
export const text = maybe(v.string());
export const json = v.custom<JsonValue>(() => true);
const object: v.GenericSchema<unknown, Record<string, JsonValue>> = v.custom<Record<string, JsonValue>>(
  isPlainObject,
);
export const fields = v.nullish(object, () => ({}));
export const time = v.pipe(v.string(), v.transform(Date.parse), v.number("Invalid date"));

export const listedDag = v.pipe(
  v.object({ dag_id: v.string(), relative_fileloc: text, bundle_name: text }),
  v.transform(
    (dag): ListedDag => ({ id: dag.dag_id, file: dag.relative_fileloc ?? "", bundle: dag.bundle_name }),
  ),
);

export const run = v.pipe(
  v.object({
    dag_id: v.string(),
    dag_run_id: v.string(),
    run_type: text,
    state: v.picklist(["queued", "running", "success", "failed"]),
    logical_date: maybe(time),
    run_after: time,
    start_date: maybe(time),
    end_date: maybe(time),
    conf: fields,
    dag_versions: v.nullish(v.array(v.object({ version_number: v.number() })), []),
  }),
  v.transform(
    (reply): RealRun => ({
      dagId: reply.dag_id,
      runId: reply.dag_run_id,
      type:
        reply.run_type === "manual" || reply.run_type === "asset_triggered" ? reply.run_type : "scheduled",
      state: reply.state,
      logicalDate: reply.logical_date,
      runAfter: reply.run_after,
      startDate: reply.start_date,
      endDate: reply.end_date,
      conf: reply.conf,
      versions: reply.dag_versions.map((each) => each.version_number),
    }),
  ),
);

const tryFields = v.object({
  try_number: v.number(),
  max_tries: v.number(),
  state: v.nullish(v.picklist(TASK_STATES), "none"),
  start_date: maybe(time),
  end_date: maybe(time),
  queued_when: maybe(time),
  pid: maybe(v.number()),
});

const tryOf = (reply: v.InferOutput<typeof tryFields>): RealTry => ({
  tryNumber: reply.try_number,
  maxTries: reply.max_tries,
  state: reply.state,
  startDate: reply.start_date,
  endDate: reply.end_date,
  // `dag.test()` runs a task without queueing it.
  queuedAt: reply.queued_when ?? (reply.pid === null ? null : reply.start_date),
});

export const tries = v.object({ task_instances: v.array(v.pipe(tryFields, v.transform(tryOf))) });

export const instance = v.pipe(
  v.object({
    ...tryFields.entries,
    task_id: v.string(),
    map_index: v.pipe(v.number(), v.integer(), v.minValue(-1)),
    pool: v.nullish(v.string(), "default_pool"),
    queue: v.nullish(v.string(), "default"),
    hostname: text,
    trigger: maybe(v.object({ classpath: v.string() })),
    rendered_fields: fields,
  }),
  v.transform(
    (reply): RealInstance => ({
      ...tryOf(reply),
      taskId: reply.task_id,
      mapIndex: reply.map_index,
      pool: reply.pool,
      queue: reply.queue,
      host: reply.hostname || null,
      trigger: reply.trigger?.classpath.split(".").at(-1) ?? null,
      rendered: reply.rendered_fields,
    }),
  ),
);

export const xcomEntry = v.object({ key: v.string(), task_id: v.string(), map_index: v.number() });

export const pool = v.pipe(
  v.object({ name: v.string(), slots: v.number(), occupied_slots: v.nullish(v.number(), 0) }),
  v.transform(({ name, slots, occupied_slots }): Pool => ({ name, slots, occupied: occupied_slots })),
);

const LOST: Record<string, string> = {
  "heartbeat timeout": "it sent no heartbeat, so its worker is taken to be dead",
  "stuck in queued tries exceeded": "it stayed queued too long, too often",
  "state mismatch": "the executor found it ended, and it had reported no state",
};
const FAIL_FAST = ["fail task", "skip task"];
const CLEARS = ["post_clear_task_instances", "clear_dag_run"];
export const EVENT_NAMES = [
  ...CLEARS,
  "patch_task_instance",
  "patch_dag_run",
  ...FAIL_FAST,
  ...Object.keys(LOST),
];

/** The audit log keeps a user's request, as JSON text. */
const request = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    task_ids: maybe(v.array(v.union([v.string(), v.tuple([v.string(), v.number()])]))),
    map_index: maybe(v.pipe(v.union([v.string(), v.number()]), v.transform(Number))),
    only_failed: maybe(v.boolean()),
    include_downstream: v.nullish(v.boolean(), false),
    include_upstream: v.nullish(v.boolean(), false),
    new_state: text,
    state: text,
  }),
);

const target = (task: string, mapIndex: number | null = null): Target =>
  mapIndex !== null && mapIndex >= 0 ? { task, mapIndex } : { task };

/** Undefined for an entry that changed no state, such as a note. */
export const event = v.pipe(
  v.object({
    when: time,
    event: v.string(),
    task_id: text,
    map_index: maybe(v.number()),
    try_number: maybe(v.number()),
    extra: text,
  }),
  v.transform(
    ({ when: at, event: name, task_id: task, map_index, try_number, extra }): RunEvent | undefined => {
      if (task !== null && FAIL_FAST.includes(name))
        return { at, op: "fail-fast", ...target(task, map_index) };
      if (task !== null && Object.hasOwn(LOST, name))
        return { at, op: "lost", ...target(task, map_index), tryNumber: try_number, message: LOST[name]! };
      const { success, output: asked } = v.safeParse(request, extra);
      if (!success) return undefined;
      const reach = { downstream: asked.include_downstream, upstream: asked.include_upstream };
      if (CLEARS.includes(name)) {
        const targets =
          asked.task_ids?.map((id) => (typeof id === "string" ? target(id) : target(...id))) ?? null;
        return { at, op: "clear", targets, onlyFailed: asked.only_failed ?? name === CLEARS[0], ...reach };
      }
      const state = asked.new_state ?? asked.state;
      if (name === "patch_dag_run" && (state === "success" || state === "failed"))
        return { at, op: "mark-run", state };
      if (name !== "patch_task_instance" || task === null) return undefined;
      if (state !== "success" && state !== "failed" && state !== "skipped") return undefined;
      return { at, op: "mark", state, ...target(task, asked.map_index), ...reach };
    },
  ),
);
