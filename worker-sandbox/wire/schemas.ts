import * as v from "valibot";
import { FIELD_TYPES } from "../../core/edits/fields.ts";
import { intentSchema } from "../../core/edits/intent.ts";
import { OFFER_KINDS } from "../../core/edits/offer.ts";
import type { AssetCondition } from "../../core/graph/assets.ts";
import { PROBLEM_CODES, REFUSAL_CODES } from "../../core/graph/codes.ts";
import type { JsonValue, MapLength } from "../../core/graph/graph.ts";

// User code shares a worker with ours and can change what it sends, so nothing is taken on trust.

const text = v.string();
const flag = v.optional(v.boolean());
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const indexes = v.custom<number[]>((value) => Array.isArray(value) && value.every(Number.isInteger));
// Only used on what JSON.parse made.
const options = v.custom<Record<string, JsonValue>>((value) => typeof value === "object" && value !== null);
const place = { file: text, line: count, start: v.optional(count), end: v.optional(count) };
const edits = v.array(v.object({ file: text, start: count, end: count, insert: text }));

const edge = {
  from: text,
  to: text,
  kind: v.picklist(["data", "order", "branch"]),
  input: v.optional(text),
  side: v.optional(v.picklist(["then", "else", "case"])),
  label: v.optional(text),
};

const mapLength: v.GenericSchema<MapLength> = v.union([
  count,
  v.object({ task: text }),
  v.object({ op: v.picklist(["product", "min", "max", "sum"]), of: v.array(v.lazy(() => mapLength)) }),
]);
const asset = v.object({
  name: v.optional(text),
  uri: v.optional(text),
  alias: v.optional(text),
  watched: flag,
});
const assets: v.GenericSchema<AssetCondition> = v.union([
  v.object({ op: v.picklist(["all", "any"]), of: v.array(v.lazy(() => assets)) }),
  asset,
]);

const branching = v.variant("by", [
  v.object({ by: v.picklist(["condition", "case"]) }),
  v.object({ by: v.literal("task-ids"), choices: v.optional(v.array(v.array(text))) }),
  v.object({ by: v.picklist(["short-circuit", "approval"]), skips: v.picklist(["children", "descendants"]) }),
]);
const stub = v.object({
  parameters: v.array(v.object({ name: text, schema: options, default: v.optional(v.any()) })),
  returns: options,
});

const task = v.object({
  id: text,
  name: text,
  group: v.nullable(text),
  kind: v.picklist(["handler", "if", "switch", "trigger", "approval", "hitl"]),
  language: v.picklist(["python", "typescript", "go", "java", "other"]),
  operator: v.optional(v.object({ type: text, arguments: options })),
  options,
  inputs: v.array(
    v.variant("kind", [
      v.object({ name: text, kind: v.literal("task"), from: text, key: v.optional(text), optional: flag }),
      v.object({ name: text, kind: v.literal("literal"), value: v.custom<JsonValue>(() => true) }),
      v.object({ name: text, kind: v.literal("unwired"), optional: v.boolean() }),
    ]),
  ),
  declared: indexes,
  called: v.nullable(indexes),
  handlers: indexes,
  branching: v.optional(branching),
  mapped: v.optional(v.object({ length: mapLength, group: v.optional(text) })),
  setup: flag,
  teardown: v.optional(v.object({ failsRun: v.boolean() })),
  outlets: v.optional(v.array(asset)),
  selfSkip: v.optional(v.picklist(["exception", "existing-run"])),
  rendersInputs: flag,
  otherOptions: v.optional(options),
  templateFields: v.optional(v.array(text)),
  empty: flag,
  scripted: v.optional(text),
  opaque: v.optional(text),
  stub: v.optional(stub),
  entry: v.optional(v.nullable(text)),
});

const group = v.object({
  id: text,
  name: text,
  parent: v.nullable(text),
  prefixGroupId: v.boolean(),
  tasks: v.array(text),
  declared: indexes,
});

export const dagSchema = v.object({
  id: text,
  entry: text,
  language: v.picklist(["typescript", "python"]),
  target: v.optional(v.object({ major: v.number(), minor: v.number() })),
  options,
  timeZone: v.optional(text),
  every: v.optional(v.number()),
  dataIntervals: flag,
  cadence: v.optional(
    v.object({
      crons: v.optional(v.array(text)),
      interval: v.optional(v.number()),
      runImmediately: v.optional(v.union([v.literal(true), v.number()])),
      events: v.optional(v.array(text)),
      restrictToEvents: flag,
      settings: v.optional(options),
    }),
  ),
  assets: v.optional(assets),
  timetable: v.optional(text),
  planned: v.optional(
    v.object({
      askedAt: v.number(),
      runs: v.array(v.object({ start: v.number(), end: v.number(), due: v.number() })),
      isCut: v.boolean(),
      manual: v.object({ start: v.number(), end: v.number() }),
    }),
  ),
  otherOptions: v.optional(options),
  params: v.optional(options),
  paramRules: v.optional(
    v.record(
      text,
      v.object({
        description: v.optional(text),
        schema: v.optional(options),
        required: v.optional(v.boolean()),
      }),
    ),
  ),
  taskDefaults: v.optional(options),
  tasks: v.array(task),
  groups: v.array(group),
  declaredEdges: v.array(v.object({ ...edge, drawn: v.array(indexes) })),
  edges: v.array(v.object({ ...edge, sources: indexes })),
  reads: v.optional(v.array(v.object({ from: text, to: text }))),
  declared: indexes,
  served: v.boolean(),
  loads: v.boolean(),
  cyclic: v.boolean(),
});

export const evaluationSchema = v.object({
  dags: v.array(
    v.object({
      id: text,
      rest: text,
      tasks: v.array(text),
      declaredEdges: v.array(text),
      edges: v.array(text),
    }),
  ),
  handlers: v.array(
    v.object({
      dagId: text,
      taskId: text,
      entry: text,
      params: v.array(text),
      declared: indexes,
      handlers: indexes,
    }),
  ),
  problems: v.array(
    v.object({
      ...place,
      code: v.picklist(PROBLEM_CODES),
      severity: v.picklist(["error", "warning", "info"]),
      message: text,
      dag: v.optional(text),
      task: v.optional(text),
      dags: v.optional(v.array(text)),
      entries: v.optional(v.array(text)),
      edge: v.optional(v.object({ from: text, to: text, input: text })),
      fix: v.optional(
        v.union([v.object({ title: text, intent: intentSchema }), v.object({ title: text, edits })]),
      ),
    }),
  ),
  failedEntries: v.array(text),
  ignored: v.optional(v.array(text)),
  siteFiles: v.array(text),
  siteNumbers: v.instance(Uint32Array),
});

export const readingSchema = v.object({ done: v.number(), all: v.number() });

export const offersSchema = v.array(
  v.object({
    name: text,
    from: text,
    kind: v.picklist(OFFER_KINDS),
    summary: v.optional(text),
    takesId: v.boolean(),
    fields: v.array(
      v.object({
        name: text,
        type: v.picklist(FIELD_TYPES),
        required: v.boolean(),
        hint: v.optional(text),
        choices: v.optional(v.array(text)),
        takesResult: v.optional(v.boolean()),
      }),
    ),
  }),
);

export const optionSourcesSchema = v.array(v.object({ name: text, place: v.object(place) }));

export const editOutcomeSchema = v.variant("ok", [
  v.object({
    ok: v.literal(true),
    edits,
    message: text,
    notes: v.array(text),
    touchesHandler: v.optional(v.boolean()),
    evaluation: v.unknown(),
  }),
  v.object({
    ok: v.literal(false),
    code: v.picklist([...REFUSAL_CODES, ...PROBLEM_CODES]),
    message: text,
    at: v.optional(v.object(place)),
    changesWithAll: v.optional(v.array(text)),
  }),
]);
