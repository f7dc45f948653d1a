import * as v from "valibot";
import { jsonValue } from "../../core/graph/json-schema.ts";
import type { JsonValue } from "../../sdk/api/json.ts";
import type { HITLDetail, RuntimeFrame } from "../../sdk/runtime/messages.ts";
import { isPlainObject, nonJsonPart, type PlainObject } from "../../sdk/values.ts";

// What a task process may say. Fields that we do not know are kept, for a newer SDK may send more.

const text = v.string();
const texts = v.array(text);
const maybeText = v.optional(v.nullable(text), null);
const flag = v.optional(v.boolean(), false);
const isJsonObject = (value: unknown): value is PlainObject => isPlainObject(value) && !nonJsonPart(value);
const jsonObject = v.custom<Record<string, JsonValue>>(isJsonObject);
const params = v.custom<HITLDetail["params"]>(
  (all) => isJsonObject(all) && Object.values(all).every(isPlainObject),
);
const date = v.pipe(
  text,
  v.check((iso) => !Number.isNaN(Date.parse(iso))),
);
const xcom = { key: text, dag_id: text, run_id: text, task_id: text, map_index: v.nullish(v.number()) };
const runQuery = {
  dag_id: text,
  logical_dates: v.nullish(v.array(date)),
  run_ids: v.nullish(texts),
  states: v.nullish(texts),
  task_ids: v.nullish(texts),
  task_group_id: v.nullish(text),
  map_index: v.nullish(v.number()),
};

function message<const Type extends string, Fields extends v.ObjectEntries>(type: Type, fields: Fields) {
  return v.looseObject({ type: v.literal(type), ...fields });
}

const request = v.variant("type", [
  message("GetXCom", { ...xcom, include_prior_dates: flag }),
  message("GetXComSequenceSlice", xcom),
  message("SetXCom", { ...xcom, value: jsonValue }),
  message("GetVariable", { key: text }),
  message("PutVariable", { key: text, value: text, description: maybeText }),
  message("DeleteVariable", { key: text }),
  message("GetConnection", { conn_id: text }),
  message("GetTaskStateStore", { ti_id: text, key: text }),
  message("SetTaskStateStore", { ti_id: text, key: text, value: jsonValue, expires_at: maybeText }),
  message("DeleteTaskStateStore", { ti_id: text, key: text }),
  message("ClearTaskStateStore", { ti_id: text }),
  message("SkipDownstreamTasks", { tasks: texts }),
  message("GetDag", { dag_id: text }),
  message("GetPrevSuccessfulDagRun", { ti_id: text }),
  message("GetDagRunState", { dag_id: text, run_id: text }),
  message("GetDRCount", runQuery),
  message("GetTICount", runQuery),
  message("GetTaskStates", runQuery),
  message("GetAssetEventByAsset", { name: v.nullish(text), uri: v.nullish(text) }),
  message("GetAssetEventByAssetAlias", { alias_name: text }),
  message("TriggerDagRun", {
    dag_id: text,
    run_id: text,
    logical_date: v.optional(v.nullable(date), null),
    conf: jsonValue,
    reset_dag_run: flag,
    note: maybeText,
  }),
  message("CreateHITLDetailPayload", {
    ti_id: text,
    subject: text,
    body: maybeText,
    options: texts,
    defaults: v.optional(v.nullable(texts), null),
    multiple: flag,
    params: v.optional(v.nullable(params), null),
    assigned_users: v.optional(v.nullable(v.array(v.object({ id: text, name: text }))), null),
  }),
]);

const terminal = v.variant("type", [
  message("SucceedTask", {
    end_date: text,
    task_outlets: v.array(jsonValue),
    outlet_events: v.array(jsonObject),
  }),
  message("RetryTask", { end_date: text, retry_reason: v.optional(text) }),
  message("TaskState", { end_date: text, state: v.picklist(["failed", "skipped", "removed"]) }),
  message("DeferTask", {
    classpath: text,
    trigger_kwargs: jsonObject,
    next_method: text,
    next_kwargs: v.nullish(jsonObject),
    trigger_timeout: v.nullish(text),
    foreseen: v.nullish(
      v.object({ at: v.optional(date), event: v.optional(jsonValue), error: v.optional(text) }),
    ),
  }),
  message("RescheduleTask", { end_date: text, reschedule_date: date }),
  message("AwaitInputTask", { timeout: maybeText, next_method: text }),
]);

export const frameSchema: v.GenericSchema<unknown, RuntimeFrame> = v.lazy((frame) => {
  if ((frame as unknown[] | undefined)?.length !== 2) return terminalFrame;
  return v.is(unsimulatedFrame, frame) ? (unsimulatedFrame as never) : requestFrame;
});

const SIMULATED: string[] = request.options.map(({ entries }) => entries.type.literal);
/** The API server answers these with an error that says so. */
const unsimulatedFrame = v.tuple([v.number(), v.object({ type: v.pipe(text, v.notValues(SIMULATED)) })]);
const requestFrame = v.tuple([v.number(), request]);
const terminalFrame = v.tuple([v.number(), terminal, v.null()]);
