import type { DagSpec, TaskSpec } from "./api/options.ts";

export const TRIGGER_RULES = [
  "all_success",
  "all_failed",
  "all_done",
  "all_done_min_one_success",
  "all_done_setup_success",
  "all_skipped",
  "one_success",
  "one_failed",
  "one_done",
  "none_failed",
  "none_failed_min_one_success",
  "none_skipped",
  "always",
] as const;

export type TriggerRule = (typeof TRIGGER_RULES)[number];

export interface OptionInfo {
  type: "string" | "markdown" | "number" | "seconds" | "boolean" | "date" | "strings" | "json";
  /** Absent where there is none. Where Airflow's configuration decides, this is its default. */
  default?: string | number | boolean | readonly string[];
  /** The values that Airflow knows. The SDK does not check them for Dags and tasks. */
  choices?: readonly string[];
  /** The least number that makes sense to Airflow, and whether it must be whole. The SDK checks neither. */
  least?: number;
  whole?: boolean;
}

export const DAG_OPTIONS = {
  schedule: { type: "string" },
  queue: { type: "string" },
  description: { type: "string" },
  startDate: { type: "date" },
  endDate: { type: "date" },
  catchup: { type: "boolean", default: false },
  tags: { type: "strings" },
  maxActiveTasks: { type: "number", default: 16, least: 1, whole: true },
  maxActiveRuns: { type: "number", default: 16, least: 1, whole: true },
  maxConsecutiveFailedDagRuns: { type: "number", default: 0, least: 0, whole: true },
  dagrunTimeout: { type: "seconds", least: 0 },
  failFast: { type: "boolean", default: false },
  dagDisplayName: { type: "string" },
  docMd: { type: "markdown" },
  isPausedUponCreation: { type: "boolean", default: true },
  disableBundleVersioning: { type: "boolean", default: false },
  renderTemplateAsNativeObj: { type: "boolean", default: false },
} as const satisfies Record<keyof DagSpec, OptionInfo>;

export const TASK_OPTIONS = {
  triggerRule: { type: "string", default: "all_success", choices: TRIGGER_RULES },
  retries: { type: "number", default: 0, least: 0, whole: true },
  retryDelay: { type: "seconds", default: 300, least: 0 },
  executionTimeout: { type: "seconds", least: 0 },
  retryExponentialBackoff: { type: "number", default: 0, least: 0 },
  maxRetryDelay: { type: "seconds", least: 0 },
  queue: { type: "string", default: "default" },
  pool: { type: "string", default: "default_pool" },
  poolSlots: { type: "number", default: 1, least: 1, whole: true },
  priorityWeight: { type: "number", default: 1, whole: true },
  weightRule: { type: "string", default: "downstream", choices: ["downstream", "upstream", "absolute"] },
  maxActiveTisPerDag: { type: "number", least: 1, whole: true },
  maxActiveTisPerDagrun: { type: "number", least: 1, whole: true },
  startDate: { type: "date" },
  endDate: { type: "date" },
  dependsOnPast: { type: "boolean", default: false },
  ignoreFirstDependsOnPast: { type: "boolean", default: false },
  waitForPastDependsBeforeSkipping: { type: "boolean", default: false },
  waitForDownstream: { type: "boolean", default: false },
  owner: { type: "string", default: "airflow" },
  executor: { type: "string" },
  docMd: { type: "markdown" },
  doXcomPush: { type: "boolean", default: true },
  emailOnFailure: { type: "boolean", default: true },
  emailOnRetry: { type: "boolean", default: true },
  mapIndexTemplate: { type: "string" },
} as const satisfies Record<Exclude<keyof TaskSpec, "taskId">, OptionInfo>;

const isString = (value: unknown): boolean => typeof value === "string";

const TYPES: Record<OptionInfo["type"], [accepts: (value: unknown) => boolean, expected: string]> = {
  string: [isString, "a string"],
  markdown: [isString, "a string"],
  number: [Number.isFinite, "a finite number"],
  seconds: [Number.isFinite, "a number of seconds"],
  boolean: [(value) => typeof value === "boolean", "true or false"],
  date: [(value) => value instanceof Date && !Number.isNaN(value.getTime()), "a valid Date"],
  strings: [(value) => Array.isArray(value) && value.every(isString), "an array of strings"],
  json: [(value) => typeof value === "object" && value !== null, "an object or an array"],
};

/** What the value should have been, or undefined when it has the option's type. */
export function expectedType(option: OptionInfo, value: unknown): string | undefined {
  const [accepts, expected] = TYPES[option.type];
  return accepts(value) ? undefined : expected;
}
