// The parameters of a task's function.

import type { Refusal } from "../../edits/outcome.ts";
import type { Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { CONTEXT_KEYS } from "../options.ts";
import { callsOf, keyword, positionalParameters } from "./calls.ts";
import { refuseAt } from "./guards.ts";
import { appendItem, withBrackets } from "./items.ts";
import { boundName, readsOf } from "./scopes.ts";
import {
  ancestry,
  descendants,
  type Extent,
  type PyNode,
  type PythonDraft,
  parametersOf,
  replace,
} from "./syntax.ts";
import { isName } from "./writing.ts";

export function definitionOf(source: PythonDraft, task: Task): PyNode | undefined {
  const given = keyword(callsOf(source, task)[0], "python_callable")?.value;
  const definition = given?.node === "Lambda" ? given : source.functionAt(task.handlers.at(-1));
  return definition?.parent?.node === "ClassDef" ? undefined : definition;
}

/** Whether the function serves this task alone. A trial run would not see a body that calls it. */
export function isOwn(source: PythonDraft, task: Task, definition: PyNode): boolean {
  const users = source.draft.evaluation.dags.flatMap(({ tasks }) =>
    tasks.filter(({ handlers }) => handlers.at(-1) === task.handlers.at(-1)),
  );
  return (
    users.length === 1 &&
    readsOf(definition).length === 1 &&
    definition.file.path === source.draft.dag.entry &&
    !source.isImportedElsewhere(definition)
  );
}

export function parameterNamed(definition: PyNode | undefined, name: string): PyNode | undefined {
  return (
    definition &&
    [...positionalParameters(definition), ...parametersOf(definition).kwonlyargs!].find(
      ({ arg }) => arg === name,
    )
  );
}

function defaultOf(parameter: PyNode): PyNode | undefined {
  const { kwonlyargs, kw_defaults, defaults, parent } = parameter.parent!;
  const positional = positionalParameters(parent);
  const at = positional.indexOf(parameter);
  return at < 0
    ? (kw_defaults![kwonlyargs!.indexOf(parameter)] ?? undefined)
    : defaults![at - positional.length + defaults!.length];
}

/** A parameter with its annotation and its default. */
export function extentOf(parameter: PyNode): Extent {
  return withBrackets({ ...parameter, end: (defaultOf(parameter) ?? parameter).end });
}

/** Why a function cannot have a parameter of this name. */
export function whyNotParameter(definition: PyNode, name: string): Refusal | undefined {
  const refuse = (message: string): Refusal =>
    refuseAt({ ...definition, end: definition.file.endOfLineAt(definition.start) }, "not-allowed", message);
  if (!isName(name)) return refuse(`"${name}" cannot be the name of a Python parameter.`);
  if (CONTEXT_KEYS.includes(name))
    return refuse(`Airflow fills a parameter named ${name} from the task's context. Choose another name.`);
  const parts = [parametersOf(definition), definition.body!].flat().flatMap(descendants);
  const isUsed = parts.some(
    (each) =>
      each.id === name || boundName(each) === name || (each.names as unknown[] | undefined)?.includes(name),
  );
  return isUsed
    ? refuse(
        `${definition.name ?? "The lambda"} already uses the name ${name}, which a parameter would hide. Choose another name.`,
      )
    : undefined;
}

/** One more parameter that the function needs, and one that its other callers may leave out. */
export function newParameter(definition: PyNode, name: string): [needed: TextEdit, optional: TextEdit] {
  const { posonlyargs, vararg, kwarg, kwonlyargs } = parametersOf(definition);
  const args = positionalParameters(definition);
  const { file } = definition;
  // Type parameters come first, and may hold brackets of their own.
  const isLambda = definition.node === "Lambda";
  const open = isLambda
    ? definition.start + "lambda".length
    : file.code.indexOf("(", definition.type_params!.at(-1)?.end ?? definition.start) + 1;
  const lastOf = (count: number): Extent | undefined => {
    if (count > posonlyargs!.length) return extentOf(args[count - 1]!);
    if (posonlyargs!.length === 0) return undefined;
    // It is given by name, so it goes after the `/`.
    const slash = file.code.indexOf("/", extentOf(posonlyargs!.at(-1)!).end);
    return { file, start: slash, end: slash + 1 };
  };
  const hasAny = Boolean(args[0] ?? vararg ?? kwarg ?? kwonlyargs![0]);
  const asFirst = (text: string): string =>
    isLambda ? ` ${text}${hasAny ? "," : ""}` : hasAny ? `${text}, ` : text;
  const after = (count: number, text: string): TextEdit =>
    appendItem(lastOf(count), insertAt(file, open, lastOf(count) ? text : asFirst(text)));
  // Airflow gives each parameter of the context a default, so none that is needed may follow it.
  const needed = args.findIndex((each) => defaultOf(each) || CONTEXT_KEYS.includes(each.arg!));
  return [after(needed < 0 ? args.length : needed, name), after(args.length, `${name}=None`)];
}

/** `f"{rows=}"` prints its own code, so before a name in it changes, it is written as `f"rows={rows!r}"`. */
export function keepingPrintedName(use: PyNode): TextEdit[] {
  const field = ancestry(use).find(({ node }) => node === "FormattedValue");
  if (!field) return [];
  const { file, start, value } = field;
  const [tail, next] =
    /^[\s)]*(=\s*)(?=([}!:]))/.exec(file.text.slice(value!.end, field.end))?.slice(1) ?? [];
  if (!tail) return [];
  const sign = file.text.indexOf("=", value!.end);
  const printed = file.text.slice(start + 1, sign + tail.length).replace(/[{}]/g, "$&$&");
  return [
    insertAt(file, start, printed),
    replace({ file, start: sign, end: sign + tail.length }, next === "}" ? "!r" : ""),
  ];
}
