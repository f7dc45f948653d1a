// Scenarios are saved to files and shared in links, so a key here keeps its meaning for good.

import * as v from "valibot";
import type { JsonValue } from "../../../sdk/api/json.ts";
import { TASK_STATES } from "../../runs/states.ts";
import { dictionary, keys, oneOf } from "./pieces.ts";

/** `run`, `kill` and `sigterm` run the task's body; the rest stand in for it. */
export const ATTEMPTS = ["success", "assume", "fail", "skip", "hang", "run", "kill", "sigterm"] as const;

export const EXECUTORS = ["local", "celery", "kubernetes", "sequential"] as const;
/** The components that can be stopped. Only Celery has a broker. */
export const SERVICES = [
  "dag-processor",
  "scheduler",
  "api-server",
  "triggerer",
  "database",
  "broker",
] as const;

export const TEN_YEARS = 315_360_000;

const text = v.string("must be a string");
const flag = v.boolean("must be true or false");
const json = v.custom<JsonValue>((value) => value !== undefined, "must be JSON");
const list = <Item extends v.GenericSchema>(item: Item) => v.array(item, "must be an array");
const whole = (least: number) =>
  v.pipe(
    v.number("must be a number"),
    v.safeInteger("must be a whole number"),
    v.minValue(least, `must be at least ${least}`),
  );
const seconds = v.pipe(
  v.number("must be a number of seconds"),
  v.minValue(0, "must not be negative"),
  v.maxValue(TEN_YEARS, `must be at most ${TEN_YEARS} seconds (ten years)`),
);
const date = v.pipe(
  text,
  v.check((value) => parseDate(value) !== undefined, "must be an ISO date, such as 2027-01-05T15:00:00Z"),
);
const attempts = v.pipe(list(oneOf(ATTEMPTS)), v.minLength(1, "must list at least one attempt"));

const response = keys({
  chosenOptions: list(text),
  paramsInput: v.optional(dictionary(json)),
  user: v.optional(keys({ id: text, name: text })),
});

const mapIndex = v.pipe(text, v.regex(/^\d+$/, "must be a map index"));

const behaviour = {
  attempts: v.optional(attempts),
  attemptsByIndex: v.optional(dictionary(attempts, mapIndex)),
  returns: v.optional(json),
  returnsByIndex: v.optional(dictionary(json, mapIndex)),
  skips: v.optional(list(text)),
  seconds: v.optional(seconds),
  secondsByIndex: v.optional(dictionary(seconds, mapIndex)),
  judgedAfter: v.optional(seconds),
  queued: v.optional(seconds),
  queuedByIndex: v.optional(dictionary(seconds, mapIndex)),
  defers: v.optional(seconds),
  reschedules: v.optional(list(seconds)),
  response: v.optional(response),
};
const script = keys({ ...behaviour, expandOver: v.optional(text), empty: v.optional(flag) });
const changes = dictionary(keys(behaviour));

const optionalText = v.nullish(text);
const connection = keys({
  type: v.optional(text),
  host: optionalText,
  schema: optionalText,
  login: optionalText,
  password: optionalText,
  port: v.nullish(whole(0)),
  extra: v.optional(json),
});

const httpAnswer = v.pipe(
  keys({
    url: text,
    method: v.optional(text),
    body: v.optional(text),
    status: v.optional(v.pipe(whole(200), v.maxValue(599, "must be at most 599"))),
    headers: v.optional(
      dictionary(
        v.pipe(text, v.regex(/^[\t -~\x80-\xff]*$/, "holds a character that no header can")),
        v.pipe(text, v.regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not the name of a header")),
      ),
    ),
    json: v.optional(json),
    text: v.optional(text),
    error: v.optional(text),
    seconds: v.optional(seconds),
    times: v.optional(whole(1)),
  }),
  v.check((answer) => answer.json === undefined || answer.text === undefined, 'has both "json" and "text"'),
  v.check(
    ({ error, status, headers, json, text }) =>
      error === undefined || [status, headers, json, text].every((part) => part === undefined),
    'has both an "error" and a response',
  ),
);

const workerName = v.pipe(
  text,
  v.check(
    (name) => !SERVICES.some((service) => service === name),
    "is the name of a component, not of a worker",
  ),
);

const when = {
  at: v.optional(seconds),
  step: v.optional(whole(0)),
  event: v.optional(whole(1)),
  run: v.optional(text),
};
const target = { ...when, task: text, mapIndex: v.optional(whole(-1)) };
const reach = { downstream: v.optional(flag), upstream: v.optional(flag) };

const ACTIONS = {
  clear: keys({
    op: v.literal("clear"),
    ...target,
    ...reach,
    onlyFailed: v.optional(flag),
    tasks: v.optional(changes),
  }),
  mark: keys({
    op: v.literal("mark"),
    ...target,
    ...reach,
    state: oneOf(["success", "failed", "skipped"]),
    keepDownstream: v.optional(flag),
  }),
  "mark-run": keys({ op: v.literal("mark-run"), ...when, state: oneOf(["success", "failed"]) }),
  kill: keys({ op: v.literal("kill"), ...target }),
  sigterm: keys({ op: v.literal("sigterm"), ...target }),
  respond: keys({ op: v.literal("respond"), ...target, response }),
  stop: keys({ op: v.literal("stop"), ...when, component: text }),
  start: keys({ op: v.literal("start"), ...when, component: text }),
  script: keys({ op: v.literal("script"), ...when, tasks: changes }),
  "set-variable": keys({ op: v.literal("set-variable"), ...when, key: text, value: v.nullable(text) }),
  "set-connection": keys({
    op: v.literal("set-connection"),
    ...when,
    id: text,
    value: v.nullable(connection),
  }),
};

type Op = keyof typeof ACTIONS;
const op = v.looseObject({ op: oneOf(Object.keys(ACTIONS) as Op[]) }, 'must be an object with an "op"');
const action = v.lazy((input) => (v.is(op, input) ? ACTIONS[input.op] : op)) as v.GenericSchema<Action>;

const dagScenario = keys({
  tasks: v.optional(dictionary(script)),
  actions: v.optional(list(action)),
  logicalDate: v.optional(date),
  conf: v.optional(dictionary(json)),
  only: v.optional(list(text)),
  skipHandlers: v.optional(flag),
  scheduledRuns: v.optional(whole(1)),
  paused: v.optional(flag),
  expect: v.optional(
    keys({
      state: v.optional(oneOf(["queued", "running", "success", "failed"])),
      tasks: v.optional(dictionary(v.nullable(oneOf(TASK_STATES)))),
      returns: v.optional(dictionary(json)),
    }),
  ),
});

export const scenarioSchema = keys({
  format: v.optional(v.literal(1, "is not one that this version of Dagwright reads, which is 1")),
  now: v.optional(date),
  logicalDate: v.nullish(date),
  seed: v.optional(v.pipe(v.number("must be a number"), v.finite("must be finite"))),
  variables: v.optional(dictionary(json)),
  connections: v.optional(dictionary(connection)),
  env: v.optional(dictionary(text)),
  http: v.optional(list(httpAnswer)),
  pools: v.optional(dictionary(whole(-1))),
  parallelism: v.optional(whole(1)),
  executor: v.optional(oneOf(EXECUTORS)),
  workers: v.optional(
    dictionary(keys({ queues: v.optional(list(text)), concurrency: v.optional(whole(1)) }), workerName),
  ),
  podStartSeconds: v.optional(seconds),
  stopped: v.optional(list(text)),
  dags: v.optional(dictionary(dagScenario)),
});

export type Scenario = v.InferInput<typeof scenarioSchema>;
export type DagScenario = v.InferInput<typeof dagScenario>;
export type Script = v.InferInput<typeof script>;
export type Action = v.InferInput<(typeof ACTIONS)[Op]>;
export type Attempt = (typeof ATTEMPTS)[number];
export type Executor = (typeof EXECUTORS)[number];
export type Service = (typeof SERVICES)[number];
export type Connection = v.InferInput<typeof connection>;
export type HttpAnswer = v.InferInput<typeof httpAnswer>;
export type HITLResponse = v.InferInput<typeof response>;

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** Epoch milliseconds. A time with no offset is UTC, whatever the machine's zone. */
export function parseDate(value: string): number | undefined {
  const [, day, time = "00:00", offset = "Z"] = ISO_DATE.exec(value) ?? [];
  const parsed = Date.parse(`${day}T${time}${offset}`);
  // `Date` would take 30 February for a day in March.
  return !Number.isNaN(parsed) && new Date(day!).toISOString().startsWith(day!) ? parsed : undefined;
}
