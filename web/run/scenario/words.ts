// A scenario as a list of entries, in words.

import type { JsonValue } from "../../../core/graph/graph.ts";
import type {
  Action,
  Attempt,
  DagScenario,
  Path,
  Scenario,
  Script,
} from "../../../core/simulator/public/scenario.ts";
import { durationText, listOf, plural, quote } from "../../../core/words.ts";
import { isGivenInput } from "./selection.ts";

export interface Entry {
  path: Path;
  /** With names between backticks. */
  text: string;
}

const ATTEMPT_WORDS: Record<Attempt, string> = {
  success: "succeeds",
  assume: "assumed",
  fail: "fails",
  skip: "skips",
  hang: "hangs",
  run: "runs",
  kill: "is killed",
  sigterm: "gets SIGTERM",
};

function attemptWords(attempts: Attempt[]): string {
  const [first] = attempts;
  const times = attempts.length - 1;
  if (times > 0 && attempts.at(-1) === "run" && attempts.slice(0, -1).every((each) => each === first))
    return `${ATTEMPT_WORDS[first!]} ${["once", "twice"][times - 1] ?? `${times} times`}`;
  return attempts.length === 1 && first === "fail"
    ? "always fails"
    : attempts.map((each) => ATTEMPT_WORDS[each]).join(", then ");
}

const brief = (value: unknown): string => JSON.stringify(value).replace(/^(.{60}).+/s, "$1…");

function wordsOf(script: Script, resultWords: (value: JsonValue) => string): string {
  const {
    attempts,
    attemptsByIndex,
    returns,
    skips,
    seconds,
    secondsByIndex,
    response,
    judgedAfter,
    queued,
    queuedByIndex,
    defers,
    reschedules,
    expandOver,
    empty,
  } = script;
  return [
    attempts && !(attempts.join() === "success" && returns !== undefined) && attemptWords(attempts),
    ...Object.entries(attemptsByIndex ?? {}).map(([index, own]) => `[${index}] ${attemptWords(own)}`),
    returns !== undefined && resultWords(returns),
    skips && `skips ${listOf(skips) || "no task"}`,
    seconds !== undefined && `takes ${durationText(seconds * 1000)}`,
    ...Object.entries(secondsByIndex ?? {}).map(
      ([index, own]) => `[${index}] takes ${durationText(own * 1000)}`,
    ),
    response && `is answered ${response.chosenOptions.join(", ")}`,
    judgedAfter !== undefined && `is judged ${durationText(judgedAfter * 1000)} late`,
    queued !== undefined && `stays queued for ${durationText(queued * 1000)}`,
    ...Object.entries(queuedByIndex ?? {}).map(
      ([index, own]) => `[${index}] stays queued for ${durationText(own * 1000)}`,
    ),
    defers !== undefined && `defers for ${durationText(defers * 1000)}`,
    reschedules && `reschedules ${plural(reschedules.length, "time")}`,
    expandOver && `is mapped over ${expandOver}`,
    empty && returns === undefined && "is marked done",
  ]
    .filter(Boolean)
    .join(", ");
}

function scriptWords(script: Script): string {
  return wordsOf(script, (value) =>
    isGivenInput(script) ? `gives the selection ${brief(value)}` : `returns ${brief(value)}`,
  );
}

/** For a card, which has no room for a large result. */
export function badgeWords(script: Script, fromSeconds?: number): string {
  const words = wordsOf(script, (value) =>
    typeof value === "object" || `${value}`.length > 16 || value === ""
      ? "result pinned"
      : `returns ${value}`,
  );
  return fromSeconds ? `${words}, from ${durationText(fromSeconds * 1000)} in` : words;
}

function scriptsWords(scripts: Record<string, Script>): string {
  return listOf(Object.entries(scripts).map(([id, script]) => `${quote(id)} ${scriptWords(script)}`));
}

function deedWords(action: Action): string {
  switch (action.op) {
    case "clear":
      return `Clear ${quote(action.task)}${action.upstream ? ", upstream" : ""}${action.downstream ? " and downstream" : ""}`;
    case "mark":
      return `Mark ${quote(action.task)} as ${action.state}`;
    case "mark-run":
      return `Mark the run as ${action.state}`;
    case "kill":
      return `Kill the worker of ${quote(action.task)}`;
    case "sigterm":
      return `Send SIGTERM to ${quote(action.task)}`;
    case "respond":
      return `Answer ${quote(action.task)} with ${action.response.chosenOptions.join(", ")}`;
    case "stop":
      return `Stop ${quote(action.component)}`;
    case "start":
      return `Start ${quote(action.component)}`;
    case "script":
      return `From now on ${scriptsWords(action.tasks)}`;
    case "set-variable":
      return `${action.value === null ? "Delete" : "Set"} the Variable ${quote(action.key)}`;
    case "set-connection":
      return `${action.value === null ? "Delete" : "Set"} the Connection ${quote(action.id)}`;
  }
}

export function actionWords(action: Action): string {
  return `${deedWords(action)}, ${action.at === undefined ? "once the run rests" : `at ${durationText(action.at * 1000)}`}`;
}

function dagEntries(dagId: string, part: DagScenario): Entry[] {
  const {
    tasks = {},
    actions = [],
    logicalDate,
    conf,
    only,
    skipHandlers,
    scheduledRuns,
    paused,
    expect,
  } = part;
  const entry = (text: string, ...path: Path): Entry => ({ text, path: ["dags", dagId, ...path] });
  return [
    logicalDate && entry(`The logical date is ${logicalDate}`, "logicalDate"),
    conf && entry(`It is triggered with ${brief(conf)}`, "conf"),
    only && entry(`Run only ${listOf(only.map(quote))}`, "only"),
    skipHandlers && entry("No handler runs, and tasks succeed", "skipHandlers"),
    scheduledRuns && entry(`Play ${plural(scheduledRuns, "scheduled run")}`, "scheduledRuns"),
    paused && entry(`${quote(dagId)} is paused`, "paused"),
    ...Object.entries(tasks).map(([id, script]) => entry(`${quote(id)} ${scriptWords(script)}`, "tasks", id)),
    ...actions.map((action, index) => entry(actionWords(action), "actions", index)),
    expect && entry(expectationWords(expect), "expect"),
  ].flatMap((each) => each || []);
}

function expectationWords({ state, tasks, returns }: NonNullable<DagScenario["expect"]>): string {
  const count = Object.keys({ ...tasks, ...returns }).length;
  const ofTasks = `, and the ${returns ? "states or results" : "states"} of ${plural(count, "task")}`;
  return `Expect ${state ?? "any end"}${count > 0 ? ofTasks : ""}`;
}

function settingWords(key: string, value: unknown): string {
  const parts = value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
  if (parts.length === 0) return `${quote(key)} is ${brief(value)}`;
  return `In ${quote(key)}, ${listOf(parts.map(([name, each]) => `${quote(name)} is ${brief(each)}`))}`;
}

/** All but its Variables, Connections and HTTP answers. */
export function entriesOf(scenario: Scenario): Entry[] {
  const { dags = {}, variables, connections, http, format, ...settings } = scenario;
  return [
    ...Object.entries(dags).flatMap(([dagId, part]) => dagEntries(dagId, part)),
    ...Object.entries(settings).map(([key, value]) => ({
      path: [key],
      text: settingWords(key, value),
    })),
  ];
}

export function countEntries(scenario: Scenario): number {
  return (
    entriesOf(scenario).length +
    (scenario.http?.length ?? 0) +
    Object.keys(scenario.variables ?? {}).length +
    Object.keys(scenario.connections ?? {}).length
  );
}
