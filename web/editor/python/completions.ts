// What can be written at a place. Where Airflow has nothing to offer, nothing is, so that Enter stays Enter.

import { CONTEXT_KEYS } from "../../../core/python/options.ts";
import { airflowImports, importEdit, moduleFor } from "../../../core/python/spellings.ts";
import type { PythonText } from "../../../core/python/text.ts";
import type { Splice } from "../../../core/source/text-edit.ts";
import { TASK_OPTIONS } from "../../../sdk/options.ts";
import { IMPORTABLE, type Parameter, TASK_DECORATORS } from "./callables.ts";
import { callableOf, describe, wantsContextKey } from "./calls.ts";
import {
  airflowName,
  bindsName,
  bracketsAround,
  isInComment,
  keywordOf,
  lineBefore,
  stringAround,
} from "./cursor.ts";
import { CONTEXT_HELP, NAME_HELP, TRIGGER_RULE_HELP } from "./help.ts";

export interface Completion {
  label: string;
  kind: "module" | "name" | "argument" | "value";
  /** Replaces the text from `start` to the place. By default, the label. */
  insert?: string;
  start: number;
  /** Shown beside the label. */
  detail?: string;
  help?: string;
  /** The import that it needs. */
  also?: Splice;
}

const CHOICES = new Map<string, readonly string[]>([
  ["trigger_rule", TASK_OPTIONS.triggerRule.choices],
  ["weight_rule", TASK_OPTIONS.weightRule.choices],
  ["mode", ["poke", "reschedule"]],
  ["schedule", ["@hourly", "@daily", "@weekly", "@monthly", "@quarterly", "@yearly", "@once", "@continuous"]],
]);
const DECORATORS = ["dag", "task", "task_group", "setup", "teardown", "asset"];
const SHORTEST_PREFIX = { class: 2, function: 4 };

const values = (labels: readonly string[], start: number, help = TRIGGER_RULE_HELP): Completion[] =>
  labels.map((label) => ({ label, kind: "value", start, help: help.get(label.toLowerCase()) }));

const named = (label: string, start: number, name = label): Completion => ({
  label,
  kind: "name",
  start,
  help: NAME_HELP.get(name),
});

function argument(parameter: Parameter, start: number, insert: string): Completion {
  const detail = parameter.isRequired ? "required" : parameter.default;
  return { label: parameter.name, kind: "argument", insert, start, detail, help: describe(parameter) };
}

/** With its import, if the file lacks that. A name that the file uses for something else is left out. */
function withImport(file: PythonText, name: string, start: number): Completion[] {
  if (airflowName(file, name) !== name) return [];
  if (bindsName(file, name)) return [named(name, start)];
  const module = moduleFor(file, name) ?? IMPORTABLE.get(name);
  const line = airflowImports(file).find(
    (each) =>
      each.module === module && file.indentAt(each.start) === "" && /\w/.test(file.code[each.end - 1]!),
  );
  const also = line
    ? { start: line.end, end: line.end, insert: `, ${name}` }
    : importEdit(file, name, module);
  return [{ ...named(name, start), detail: module.replace("airflow.providers.", ""), also }];
}

function inString(file: PythonText, opening: number, offset: number, wordStart: number): Completion[] {
  if (wantsContextKey(file, opening, wordStart)) return values(CONTEXT_KEYS, wordStart, CONTEXT_HELP);
  const brackets = /^@?\w*$/.test(file.text.slice(opening + 1, offset)) && bracketsAround(file, opening);
  const callable = brackets && callableOf(file, brackets);
  if (!callable) return [];
  if (brackets.item.trim() === "" && file.code[brackets.at] === "{")
    return callable.parameters.map((each) => argument(each, opening + 1, each.name));
  const key = /(\w+)(?:["']\s*:|\s*=)\s*$/.exec(
    file.text.slice(opening - brackets.item.length, opening),
  )?.[1];
  return callable.parameters.some(({ name }) => name === key)
    ? values(CHOICES.get(key!) ?? [], opening + 1)
    : [];
}

function inImport(file: PythonText, offset: number, start: number): Completion[] | undefined {
  const line = lineBefore(file, offset);
  const begun = /^\s*from +([\w.]*)$/.exec(line)?.[1];
  if (begun !== undefined) {
    const modules = [...new Set(IMPORTABLE.values())].filter(
      (each) => begun.length > 2 && each.startsWith(begun),
    );
    return modules
      .sort((a, b) => a.length - b.length)
      .map((label) => ({ label, kind: "module", start: offset - begun.length }));
  }
  const statement = bracketsAround(file, offset)?.head ?? line;
  if (!/^\s*(?:from|import) /.test(statement)) return undefined;
  const module = /from +([\w.]+) +import\b/.exec(statement)?.[1];
  if (/\bas +\w*$/.test(line)) return [];
  return [...IMPORTABLE].flatMap(([name, from]) => (from === module ? named(name, start) : []));
}

function inCall(file: PythonText, start: number, offset: number): Completion[] {
  const brackets = bracketsAround(file, start);
  const callable = brackets && file.code[brackets.at] === "(" && callableOf(file, brackets);
  if (!callable) return [];
  if (brackets.item.trim() === "") {
    const sign = /^\w*\s*=/.test(file.code.slice(offset, offset + 80)) ? "" : "=";
    return callable.parameters
      .filter(({ name }) => !brackets.keywords.includes(name))
      .map((each) => argument(each, start, each.name + sign));
  }
  const keyword = /=\s*$/.test(brackets.item) ? keywordOf(brackets.item) : undefined;
  const parameter = callable.parameters.find(({ name }) => name === keyword);
  if (!parameter) return [];
  if (/^(?:True|False)$/.test(parameter.default ?? "")) return values(["True", "False"], start);
  return values(CHOICES.get(parameter.name) ?? [], start).map((each) => ({
    ...each,
    insert: `"${each.label}"`,
  }));
}

function members(owner: string | undefined, isDecorator: boolean, start: number): Completion[] {
  const upper = (key: string): string[] => CHOICES.get(key)!.map((each) => each.toUpperCase());
  if (owner === "TriggerRule") return values(upper("trigger_rule"), start);
  if (owner === "WeightRule") return values(upper("weight_rule"), start);
  if (owner !== "task" || !isDecorator) return [];
  return [...TASK_DECORATORS.keys()].slice(1).map((name) => named(name.slice("task.".length), start, name));
}

/** In the order to show them. */
export function completionsAt(file: PythonText, offset: number): Completion[] {
  if (isInComment(file, offset)) return [];
  const word = /[\p{L}\p{N}_]*$/u.exec(file.text.slice(Math.max(0, offset - 100), offset))![0];
  const start = offset - word.length;
  const opening = stringAround(file, offset);
  if (opening !== undefined) return inString(file, opening, offset, start);
  const imports = inImport(file, offset, start);
  if (imports) return imports;

  const before = lineBefore(file, start);
  if (/\b(?:def|class|as|for) +$/.test(before)) return [];
  if (before.endsWith(".")) {
    const [, at, owner] = /(@?)([A-Za-z_][\w.]*)\.$/.exec(before) ?? [];
    return members(owner && airflowName(file, owner), at === "@", start);
  }
  if (/^\s*@$/.test(before)) return DECORATORS.flatMap((name) => withImport(file, name, start));
  const isBegun = word.length >= SHORTEST_PREFIX[/^[A-Z]/.test(word) ? "class" : "function"];
  const names = [...IMPORTABLE.keys()].filter(
    (name) => isBegun && name.startsWith(word) && !DECORATORS.includes(name),
  );
  // A value such as `dag=dag` or `s` is the user's own, though its letters are in `"all_success"`.
  const fitting = inCall(file, start, offset).filter(({ label, kind }) =>
    kind === "argument" ? label.includes(word) : label.startsWith(word),
  );
  return [...fitting, ...names.sort().flatMap((name) => withImport(file, name, start))];
}
