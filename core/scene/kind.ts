// What a card says of its task besides the name: the kind of work, and what sets it apart from the Dag's others.

import type { DagGraph, JsonValue, Task, TaskKind } from "../graph/graph.ts";
import { LANGUAGE_NAMES } from "../graph/language.ts";
import { shorten } from "./names.ts";

/** Told from an operator's name. The first that matches counts, so a `SqlSensor` is a sensor. */
const OPERATOR_KINDS = [
  ["sensor", /sensor/i],
  ["trigger", /TriggerDagRun/],
  ["approval", /Approval/],
  ["hitl", /HITL/],
  ["pod", /Pod(?![a-z])|[Kk]ubernetes|[Dd]ocker|Container|Ecs[A-Z]|CloudRun/],
  ["message", /Email|Slack|Smtp|Discord|Telegram|Pagerduty|Opsgenie|SnsPublish/],
  ["transfer", /[\da-zA-Z]To[A-Z]/],
  ["sql", /SQL|[Ss]ql|Big[Qq]uery|Snowflake|Postgres|Redshift|Athena|Trino|Presto|Hive|Oracle|Jdbc|Dbt/],
  ["http", /http/i],
  ["bash", /[Bb]ash|SSH/],
  ["spark", /[Ss]park|Dataproc|Databricks|Emr[A-Z]|GlueJob/],
] as const;

export type CardKind =
  | TaskKind
  | (typeof OPERATOR_KINDS)[number][0]
  | "branch"
  | "empty"
  | "mapped"
  | "operator"
  | "unseen"
  | "group";

/** A kind without a word is told by its operator's name alone. */
const KIND_WORDS: Partial<Record<CardKind, string>> = {
  if: "if",
  switch: "switch",
  branch: "branch",
  approval: "approval",
  hitl: "choice",
  sensor: "sensor",
  pod: "pod",
  sql: "SQL",
  http: "HTTP",
  bash: "bash",
};

/** These only call a function, as a bare handler does. */
const PLAIN_FUNCTION = /^(@task(\.stub|\.python)?|PythonOperator)$/;
const LONGEST_WORDS = 30;

export function kindOfOperator(name: string): CardKind {
  return OPERATOR_KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? "operator";
}

export function kindOf({ kind, operator, opaque, branching, empty, mapped }: Task): CardKind {
  if (opaque) return "unseen";
  if (kind !== "handler") return kind;
  if (branching && branching.by !== "approval") return "branch";
  if (empty) return "empty";
  if (!operator || PLAIN_FUNCTION.test(operator.type)) return mapped ? "mapped" : "handler";
  return kindOfOperator(operator.type);
}

const NOTED_OPTIONS = { triggerRule: "all_success", retries: 0, pool: "default_pool" } as const;
type Noted = keyof typeof NOTED_OPTIONS;

/** What goes without saying in one Dag. */
export interface Usual extends Record<Noted, JsonValue> {
  mixesLanguages: boolean;
}

/** An option is usual if all tasks share it, or else if it is the Dag's default or Airflow's. */
export function usualIn({ tasks, taskDefaults }: Pick<DagGraph, "tasks" | "taskDefaults">): Usual {
  const usual = (name: Noted): JsonValue => {
    const first = tasks[0]?.options[name];
    const isShared =
      first !== undefined && tasks.length > 1 && tasks.every(({ options }) => options[name] === first);
    return isShared ? first : (taskDefaults?.[name] ?? NOTED_OPTIONS[name]);
  };
  return {
    triggerRule: usual("triggerRule"),
    retries: usual("retries"),
    pool: usual("pool"),
    mixesLanguages: tasks.some(({ language }) => language !== tasks[0]!.language),
  };
}

function workOf(task: Task, kind: CardKind): string[] {
  const { type = "", arguments: given } = task.operator ?? {};
  if (kind === "unseen")
    return [`${task.name === "unseen" ? "built by" : "unseen ·"} ${shorten(type, LONGEST_WORDS)}`];
  const target = given?.dagId ?? given?.trigger_dag_id;
  if (kind === "trigger" && typeof target === "string") return [`triggers ${shorten(target, LONGEST_WORDS)}`];
  const word = KIND_WORDS[kind] ?? "";
  const named = task.kind === "handler" && !PLAIN_FUNCTION.test(type) ? type : "";
  return [named.toLowerCase().includes(word.toLowerCase()) ? "" : word, shorten(named, LONGEST_WORDS)];
}

/** Empty for a plain function in a Dag of one language. */
export function captionOf(task: Task, kind: CardKind, { mixesLanguages }: Usual): string {
  if (kind === "handler" && !mixesLanguages) return "";
  return [mixesLanguages && LANGUAGE_NAMES[task.language], ...workOf(task, kind)].filter(Boolean).join(" · ");
}

export function notesOf(task: Task, usual: Usual): string[] {
  const unusual = (name: Noted): string | undefined => {
    const value = task.options[name] ?? NOTED_OPTIONS[name];
    return value === usual[name] || typeof value === "object"
      ? undefined
      : shorten(`${value}`, LONGEST_WORDS);
  };
  const [retries, pool] = [unusual("retries"), unusual("pool")];
  return [
    task.mapped && "mapped",
    task.setup && "setup",
    // A teardown's rule comes with being one.
    task.teardown ? "teardown" : unusual("triggerRule"),
    retries && (retries === "1" ? "1 retry" : `${retries === "0" ? "no" : retries} retries`),
    pool && `pool ${pool}`,
  ].filter((note): note is string => Boolean(note));
}
