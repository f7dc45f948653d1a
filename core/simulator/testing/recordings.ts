// Turns a recording into what a user would write for it: a TypeScript Dag and a scenario.

import { readFileSync } from "node:fs";

/** Makes a project follow the rules of the Airflow that was recorded. */
export const RECORDED_TARGET = { "dagwright.json": '{ "airflow": "3.1" }' };

export const readRecording = (name) =>
  readFileSync(new URL(`../recordings/${name}`, import.meta.url), "utf8");

export const recordings = (name) =>
  readRecording(`${name}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Options as code. A start or end date is given as text. */
export const optionsLiteral = (options = {}) =>
  JSON.stringify(options).replace(/("(?:start|end)Date":)("[^"]+")/g, "$1new Date($2)");

/** One file. Each Dag is `{id, options, tasks: [{id, upstream, options}]}`. */
export function sourceOf(dags) {
  const blocks = dags.map(({ id, options, tasks }) => [
    `{ const dag = new Dag(${JSON.stringify(id)}, ${optionsLiteral({ queue: "typescript", ...options })});`,
    "const refs = new Map();",
    ...tasks.map(({ id, options }) => {
      const groups = id.split(".");
      const name = groups.pop();
      const owner = ["dag", ...groups.map((group) => `taskGroup("${group}")`)].join(".");
      return `refs.set("${id}", ${owner}.task("${name}", async () => 1, ${optionsLiteral(options)})());`;
    }),
    ...tasks.flatMap((task) =>
      (task.upstream ?? []).map((from) => `refs.get("${from}").before(refs.get("${task.id}"));`),
    ),
    "bundle.register(dag); }",
  ]);
  const head = 'import { Bundle, Dag } from "@apache-airflow/ts-sdk"; const bundle = new Bundle();';
  return [head, ...blocks.flat(), "await bundle.serve();"].join("\n");
}

export function dagOfRun({ id, tasks }) {
  const optionsOf = (task) => ({ triggerRule: task.trigger_rule, retries: task.retries, retryDelay: 0 });
  return {
    id,
    tasks: tasks.map((task) => ({ id: task.id, upstream: task.upstream, options: optionsOf(task) })),
  };
}

export function scenarioOfRun({ tasks, clear, new_attempts, new_skips }) {
  const scriptOf = (task) => ({
    attempts: task.attempts,
    skips: task.skips,
    ...(task.returns_length !== undefined && { returns: Array(task.returns_length).fill(0) }),
    ...(task.expand_over && { expandOver: task.expand_over, attemptsByIndex: task.attempts_by_index }),
  });
  const scenario = { tasks: Object.fromEntries(tasks.map((task) => [task.id, scriptOf(task)])) };
  if (!clear) return scenario;
  const changes = {};
  for (const [id, attempts] of Object.entries(new_attempts)) changes[id] = { attempts };
  for (const [id, skips] of Object.entries(new_skips)) changes[id] = { ...changes[id], skips };
  const { only_failed: onlyFailed, ...target } = clear;
  return { ...scenario, actions: [{ op: "clear", ...target, onlyFailed, tasks: changes }] };
}

/** "id[mapIndex] state tryNumber" for each instance, from a recording's `tasks`. */
export function recordedLines(tasks) {
  return Object.entries(tasks).flatMap(([id, task]) =>
    (task.instances ?? [task]).map((row) => `${id}[${row.map_index ?? -1}] ${row.state} ${row.try_number}`),
  );
}

/** The same lines from a run of `dagwright simulate --format json`. */
export const reportedLines = (run) =>
  run.tasks.map((task) => `${task.id}[${task.mapIndex}] ${task.state} ${task.tryNumber}`);

export function dagOfSchedule({ id, schedule, start_date, end_date, catchup }) {
  const options = {
    schedule: schedule ?? undefined,
    startDate: start_date ?? undefined,
    endDate: end_date ?? undefined,
    catchup,
  };
  return { id, options, tasks: [{ id: "only" }] };
}

export function retryOptions({ retry_delay, retry_exponential_backoff, max_retry_delay }) {
  return {
    retryDelay: retry_delay,
    retryExponentialBackoff: retry_exponential_backoff ? 2 : 0,
    maxRetryDelay: max_retry_delay ?? undefined,
  };
}
