// Options of tasks and Dags, and operators' arguments.

import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../../sdk/options.ts";
import { isRefusal } from "../../edits/outcome.ts";
import type { Step } from "../../edits/step.ts";
import type { Attempt } from "../../edits/writer.ts";
import type { JsonValue, Task } from "../../graph/graph.ts";
import { zoneOffset } from "../../simulator/schedule/ticks.ts";
import { snakeCase } from "../names.ts";
import {
  appendArgument,
  callsOf,
  decoratorOf,
  isDecorated,
  keyword,
  linkNamed,
  linksOf,
  override,
  overwrite,
  withoutKeyword,
} from "./calls.ts";
import { armsBetween } from "./guards.ts";
import { type Code, imported } from "./imports.ts";
import { bindingsOf, expressionsFor } from "./naming.ts";
import { bindersOf } from "./scopes.ts";
import { ancestry, calleeName, descendants, type PyNode, type PythonDraft, textOf } from "./syntax.ts";
import { insertAfter, printValue, quoted, removeStatement } from "./writing.ts";

const UNITS = [
  ["days", 86_400],
  ["hours", 3_600],
  ["minutes", 60],
  ["seconds", 1],
] as const;

function printDuration(place: PyNode, seconds: number): Code {
  const [unit, size] = UNITS.find(([, size]) => seconds > 0 && seconds % size === 0) ?? UNITS[3];
  const { code, edits } = imported(place, "timedelta", "datetime");
  return { code: `${code}(${unit}=${seconds / size})`, edits };
}

/** A date keeps the zone that its place has, since a cron schedule is read in the zone of `start_date`. */
function printDate(place: PyNode, iso: string, timeZone: string | undefined): Code {
  const offset = zoneOffset(timeZone ?? "UTC")(Date.parse(iso));
  const wall = new Date(Date.parse(iso) + offset).toISOString().slice(0, 19);
  const parts = [...wall.split(/\D+/).map(Number), new Date(iso).getUTCMilliseconds() * 1_000];
  const numbers = parts.slice(0, Math.max(3, parts.findLastIndex(Boolean) + 1)).join(", ");
  const zone = keyword(place, "tz") ?? keyword(place, "tzinfo");
  if (calleeName(place) === "datetime" && (timeZone === undefined || zone))
    return { code: `${textOf(place.func!)}(${numbers}${zone ? `, ${textOf(zone)}` : ""})`, edits: [] };
  const usesPendulum = bindersOf(place, "pendulum").length > 0;
  const { code, edits } = imported(place, "datetime", timeZone || usesPendulum ? "pendulum" : "datetime");
  // pendulum takes a fixed offset as a number of hours.
  const tz = /^[+-]/.test(timeZone ?? "") ? offset / 3_600_000 : quoted(place.file, timeZone ?? "UTC");
  const suffix = timeZone || usesPendulum ? `, tz=${tz}` : "";
  return { code: `${code}(${numbers}${suffix})`, edits };
}

function printOption(
  source: PythonDraft,
  place: PyNode,
  { task, field, name, value }: Step<"set-option">,
): Code {
  const table: Record<string, OptionInfo> = task === undefined ? DAG_OPTIONS : TASK_OPTIONS;
  const type = field === "options" ? table[name]!.type : undefined;
  // An operator's `timedelta` is shown in seconds, and stays a `timedelta`.
  const isDuration = type === "seconds" || (!type && calleeName(place) === "timedelta");
  if (isDuration && typeof value === "number") return printDuration(place, value);
  if (type === "date")
    return printDate(place, value as string, task === undefined ? source.draft.dag.timeZone : undefined);
  if (/(?:Trigger|Weight)Rule$/.test(place.attr ? textOf(place.value!) : ""))
    return { code: `${textOf(place.value!)}.${String(value).toUpperCase()}`, edits: [] };
  const given: JsonValue = name === "retryExponentialBackoff" ? value !== 0 : value;
  return { code: printValue(place.file, given), edits: [] };
}

/** The calls, or bare decorators, that may hold a task's options. The most specific is first. */
function holdersOf(source: PythonDraft, task: Task): PyNode[] {
  const [call, ...helpers] = callsOf(source, task);
  if (!call) return [];
  const own = isDecorated(task)
    ? [
        linkNamed(call, "override"),
        linksOf(call).root.keywords && linksOf(call).root,
        decoratorOf(source.functionAt(task.handlers.at(-1))),
      ]
    : [linkNamed(call, "partial") ?? call];
  return [...helpers.toReversed(), ...own].filter((each) => each !== undefined);
}

/** The `DAG(…)` or `@dag`, and before it the calls of the helpers that lead there. */
export function dagHolders(source: PythonDraft): PyNode[] {
  return source.draft.dag.declared
    .flatMap((site) => source.at(site) ?? source.decoratorAt(site) ?? [])
    .reverse();
}

/** Statements such as `load.retries = 3`. */
export function assignmentsTo(source: PythonDraft, id: string | null): PyNode[] {
  return expressionsFor(source, id).flatMap((use) => {
    const target = use.parent!.attr === "operator" ? use.parent!.parent! : use.parent!;
    return target.attr && target.ctx === "Store" ? target.parent! : [];
  });
}

/** For a task whose helper passes no options on. */
function* assignAfterwards(
  source: PythonDraft,
  task: Task,
  name: string,
  write: (place: PyNode) => Code,
): Iterable<Attempt> {
  for (const { name: variable, lift, statement, call } of bindingsOf(source, task.id)) {
    if (lift) yield lift;
    if (
      lift ||
      statement.body ||
      armsBetween(call, ancestry(call).at(-1)!).some(({ parent }) => parent!.iter)
    )
      continue;
    const { code, edits } = write(statement);
    const line = `${variable}${isDecorated(task) ? ".operator" : ""}.${name} = ${code}`;
    yield { edits: [...edits, insertAfter(statement, [line])] };
  }
}

function* waysToSet(source: PythonDraft, step: Step<"set-option">): Iterable<Attempt> {
  const { dag } = source.draft;
  const task = step.task === undefined ? undefined : source.draft.task(step.task)!;
  const name = step.field === "options" ? snakeCase(step.name) : step.name;
  const holders = task ? holdersOf(source, task) : dagHolders(source);
  const write = (place: PyNode): Code => printOption(source, place, step);
  const names = name === "schedule" ? [name, "schedule_interval", "timetable"] : [name];
  const written = holders.flatMap((holder) => names.flatMap((each) => keyword(holder, each) ?? []));
  const assigned = assignmentsTo(source, step.task ?? null).filter(
    ({ targets }) => targets?.[0]?.attr === name,
  );

  if (step.value === null || (task && step.value === dag.taskDefaults?.[step.name])) {
    const removals = [...assigned.map(removeStatement), ...written.map(withoutKeyword)];
    if (removals.length > 1) yield { edits: removals };
    yield* removals.map((edit) => ({ edits: [edit] }));
  }
  if (step.value === null) {
    for (const { value } of written)
      yield* overwrite(source, value!, holders, () => ({ code: "None", edits: [] }));
    return;
  }
  const values = [...assigned.toReversed(), ...written].map(({ value }) => value!);
  for (const value of values) yield* overwrite(source, value, holders, write);
  // A value that comes from the environment must not be hidden by a fixed one either.
  if (
    values.some(
      (value) =>
        descendants(value).some((each) => each.id) &&
        [...overwrite(source, value, holders, write)].some((each) => isRefusal(each)),
    )
  )
    return;

  const call = task && callsOf(source, task)[0];
  const free = holders.filter((holder) => !names.some((each) => keyword(holder, each)));
  for (const holder of free) {
    const { code, edits } = write(holder);
    yield { edits: [...edits, appendArgument(holder, `${name}=${code}`)] };
  }
  if (call && isDecorated(task) && !linkNamed(call, "override")) {
    const { code, edits } = write(call);
    yield { edits: [...edits, override(call, name, code)] };
  }
  if (task && step.field === "options" && assigned.length === 0)
    yield* assignAfterwards(source, task, name, write);
}

/** The sandbox knows the signatures of the standard operators and of the project's own, and lets any other pass. */
function hasKnownSignature(source: PythonDraft, task: Task): boolean {
  const [call] = callsOf(source, task);
  const { root } = call ? linksOf(call) : {};
  const module = root?.id && bindersOf(root)[0]?.parent?.module;
  return !task.scripted || /^airflow\.(?:providers\.standard|operators|sensors)\b/.test(module ?? "");
}

export function* setOption(source: PythonDraft, step: Step<"set-option">): Iterable<Attempt> {
  const { field, name, value } = step;
  const task = field === "operator" ? source.draft.task(step.task!)! : undefined;
  const comesOrGoes = task && (value === null || !Object.hasOwn(task.operator!.arguments, name));
  const notes =
    comesOrGoes && !hasKnownSignature(source, task)
      ? [`Whether ${task.operator!.type} ${value === null ? "needs" : "takes"} ${name} was not checked.`]
      : [];
  for (const attempt of waysToSet(source, step)) yield isRefusal(attempt) ? attempt : { ...attempt, notes };
}
