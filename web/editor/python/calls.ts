// Help on the call round a place, and on the name at it.

import { CONTEXT_KEYS } from "../../../core/python/options.ts";
import type { PythonText } from "../../../core/python/text.ts";
import { IMPORTABLE, isRecorded, type Parameter, parametersOf, TASK_PARAMETERS } from "./callables.ts";
import {
  airflowName,
  type Brackets,
  bracketsAround,
  isInComment,
  keywordOf,
  lineBefore,
  stringAround,
} from "./cursor.ts";
import { CONTEXT_HELP, NAME_HELP, TRIGGER_RULE_HELP } from "./help.ts";

export interface Callable {
  name: string;
  parameters: Parameter[];
  /** It takes more than `parameters`. */
  isPartial: boolean;
}

export interface Signature {
  label: string;
  help?: string;
  /** `span` is its place in the label. */
  parameters: { span: [number, number]; help: string }[];
  /** Past the last, if the place is in none. */
  active: number;
}

const MOST_IN_LABEL = 6;

function callableNamed(file: PythonText, written: string): Callable | undefined {
  const own = written.replace(/\.partial$/, "");
  const name = airflowName(file, own);
  // A project's own operators take what every operator takes.
  const kind = name ?? /(?:Operator|Sensor)$/.exec(own)?.[0];
  const parameters = kind && parametersOf(kind);
  return parameters ? { name: name ?? own, parameters, isPartial: !isRecorded(kind) } : undefined;
}

const isDefaultArgs = (head: string): boolean => /\bdefault_args *= *(?:dict)?$/i.test(head);

/** What takes the keywords, or for `default_args` the keys, between some brackets. */
export function callableOf(file: PythonText, { at, head }: Brackets): Callable | undefined {
  if (isDefaultArgs(head)) {
    const parameters = TASK_PARAMETERS.filter(({ isCommon }) => isCommon);
    return { name: "default_args", parameters, isPartial: true };
  }
  const [, declares, written] = /(\b(?:def|class) +)?(?<![\w.])([A-Za-z_][\w.]*)$/.exec(head) ?? [];
  return written && !declares && file.code[at] === "(" ? callableNamed(file, written) : undefined;
}

/** In Markdown. */
export function describe({ help, isRequired, isTemplated, default: given }: Parameter): string {
  const facts = [
    help,
    isRequired && "Required.",
    given && `Default: \`${given}\`.`,
    isTemplated && "Templated.",
  ];
  return facts.filter(Boolean).join(" ");
}

function signatureOf({ name, parameters, isPartial }: Callable, active?: Parameter): Signature {
  const first = parameters.filter(({ isCommon }) => !isCommon).slice(0, MOST_IN_LABEL);
  const shown = active && !first.includes(active) ? [...first, active] : first;
  let label = `${name}(`;
  const placed = shown.map((parameter) => {
    const text = parameter.isRequired ? parameter.name : `${parameter.name}=${parameter.default ?? "…"}`;
    const span: [number, number] = [label.length, label.length + text.length];
    label += `${text}, `;
    return { span, help: describe(parameter) };
  });
  const help =
    NAME_HELP.get(name) ??
    (isPartial ? "Only the arguments that its kind shares are known here." : undefined);
  return {
    label: `${label}…)`,
    help,
    parameters: placed,
    active: active ? shown.indexOf(active) : shown.length,
  };
}

export function signatureAt(file: PythonText, offset: number): Signature | undefined {
  const brackets = bracketsAround(file, offset);
  const callable = brackets && !isDefaultArgs(brackets.head) && callableOf(file, brackets);
  if (!callable) return undefined;
  // Only an id can be given with no keyword, and an operator's cannot.
  const id = brackets.index === 0 ? callable.parameters[0]!.name.match(/^(?:dag|group)_id$/)?.[0] : undefined;
  const keyword = keywordOf(brackets.item) ?? id;
  return signatureOf(
    callable,
    callable.parameters.find(({ name }) => name === keyword),
  );
}

/** Whether a string, up to a place in it, asks for a key of a task's context. */
export function wantsContextKey(file: PythonText, opening: number, offset: number): boolean {
  const isKey = /(?:\b(?:context|ctx|kwargs)|get_current_context\(\))(?:\[|\.get\()$/.test(
    lineBefore(file, opening),
  );
  // In an f-string, two braces stand for one.
  const braces = /\bf[r]?$|\brf$/i.test(lineBefore(file, opening)) ? /\{{4}-? *$/ : /\{\{-? *$/;
  return (
    (isKey && offset === opening + 1) || braces.test(file.text.slice(Math.max(opening, offset - 20), offset))
  );
}

function helpInString(file: PythonText, opening: number, start: number, word: string): string | undefined {
  if (wantsContextKey(file, opening, start))
    return CONTEXT_KEYS.includes(word) ? CONTEXT_HELP.get(word) : undefined;
  if (/trigger_rule\W+$/.test(file.text.slice(Math.max(0, start - 30), start)))
    return TRIGGER_RULE_HELP.get(word);
  const brackets = start === opening + 1 ? bracketsAround(file, opening) : undefined;
  const isKey = brackets && isDefaultArgs(brackets.head) && brackets.item.trim() === "";
  const parameter = isKey ? TASK_PARAMETERS.find(({ name }) => name === word) : undefined;
  return parameter && describe(parameter);
}

/** For the word from `start` to `end`, in Markdown. */
export function helpAt(file: PythonText, start: number, end: number): string | undefined {
  if (isInComment(file, start)) return undefined;
  const word = file.text.slice(start, end);
  const opening = stringAround(file, start);
  if (opening !== undefined) return helpInString(file, opening, start, word);
  if (/^\s*=(?!=)/.test(file.code.slice(end, end + 20))) {
    const brackets = bracketsAround(file, start);
    const parameter = brackets && callableOf(file, brackets)?.parameters.find(({ name }) => name === word);
    return (parameter && describe(parameter)) || undefined;
  }
  const [, at, written] = /(@?)([A-Za-z_][\w.]*)$/.exec(lineBefore(file, end)) ?? [];
  const name = written && airflowName(file, written);
  if (!name) return undefined;
  if (name.startsWith("TriggerRule.")) return TRIGGER_RULE_HELP.get(word.toLowerCase());
  // People call their own values these too.
  const isCommonWord = /^(?:dag|task|task_group|asset|setup|teardown)\b/.test(name);
  if (!NAME_HELP.has(name) || (isCommonWord && !at && !/^from /.test(lineBefore(file, end))))
    return undefined;
  const callable = callableNamed(file, written);
  const label = callable && `\`\`\`python\n${signatureOf(callable).label}\n\`\`\``;
  const module = IMPORTABLE.get(name.split(".")[0]!);
  return [label, NAME_HELP.get(name), `In Airflow 3, from \`${module}\`.`].filter(Boolean).join("\n\n");
}
