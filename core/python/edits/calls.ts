// The calls that declare a task, a group or a Dag, and their arguments.

import { isRefusal } from "../../edits/outcome.ts";
import type { Attempt } from "../../edits/writer.ts";
import type { Group, Task } from "../../graph/graph.ts";
import { parentOf } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { overwritable } from "./guards.ts";
import { appendItem, removeItem, withBrackets } from "./items.ts";
import { ownSites } from "./naming.ts";
import { assignedValue, bindersOf } from "./scopes.ts";
import {
  calleeName,
  isFunction,
  type PyNode,
  type PythonDraft,
  parametersOf,
  replace,
  statementOf,
} from "./syntax.ts";

const ADAPTERS = /^(?:override|partial|expand|expand_kwargs)$/;

export const isDecorated = ({ operator }: Task): boolean => Boolean(operator?.type.startsWith("@"));

export function keyword(call: PyNode | undefined, name: string): PyNode | undefined {
  return call?.keywords?.find(({ arg }) => arg === name);
}

/** Innermost first: the one that reached Airflow, then those of helpers. */
export function callsOf(source: PythonDraft, node: Task | Group): PyNode[] {
  return ownSites(source, node.declared, parentOf(node))
    .flatMap((site) => source.at(site) ?? [])
    .filter((call) => call.node === "Call" && calleeName(call) !== "__init__");
}

export const callOf = (source: PythonDraft, task: Task): PyNode | undefined => callsOf(source, task)[0];

/** `f.override(…).partial(…).expand(…)` taken apart: its calls from the last to the first, and `f`. */
export function linksOf(call: PyNode): { links: PyNode[]; root: PyNode } {
  const links = [call];
  for (;;) {
    const { func } = links.at(-1)!;
    const inner = ADAPTERS.test(func!.attr ?? "") ? func!.value! : func!;
    if (inner.node !== "Call" || !ADAPTERS.test(calleeName(inner) ?? "")) return { links, root: inner };
    links.push(inner);
  }
}

export function linkNamed(call: PyNode, name: string): PyNode | undefined {
  return linksOf(call).links.find(({ func }) => func!.attr === name);
}

/** The function of the project that a call goes to. */
export function calledFunction(source: PythonDraft, call: PyNode): PyNode | undefined {
  const { root } = linksOf(call);
  const binders = root.id
    ? bindersOf(root).flatMap((each) => (each.node === "alias" ? source.imported(each) : each))
    : [];
  return (
    binders.findLast((each) => isFunction(each) && (each.file !== call.file || each.start < call.start)) ??
    binders.find(isFunction)
  );
}

/** Whether it calls a function under `@task` or `@task_group`, and not an operator or `TaskGroup`. */
export function callsFactory(call: PyNode, node: Task | Group): boolean {
  return "parent" in node ? calleeName(call) !== "TaskGroup" : isDecorated(node);
}

export function positionalParameters(definition: PyNode | undefined): PyNode[] {
  return definition ? [...parametersOf(definition).posonlyargs!, ...parametersOf(definition).args!] : [];
}

/** What a call gives for one parameter of its function. */
export function argumentFor(call: PyNode, definition: PyNode, name: string): PyNode | undefined {
  const at = positionalParameters(definition).findIndex(({ arg }) => arg === name);
  return keyword(call, name)?.value ?? call.args![at];
}

/** Adds arguments at the end. A decorator that has no brackets gets them. */
export function appendArgument(call: PyNode, text: string): TextEdit {
  if (call.node !== "Call") return insertAt(call.file, call.end, `(${text})`);
  const last = [...call.args!, ...call.keywords!].sort((a, b) => a.start - b.start).at(-1);
  return appendItem(last && withBrackets(last, call.end - 1), insertAt(call.file, call.end - 1, text));
}

export function setKeyword(call: PyNode, name: string, value: string): TextEdit {
  const old = keyword(call, name);
  return old ? replace(old.value!, value) : appendArgument(call, `${name}=${value}`);
}

/** Sets an option for one call of a decorated function. */
export function override(call: PyNode, name: string, value: string): TextEdit {
  const known = linkNamed(call, "override");
  const { root } = linksOf(call);
  return known
    ? setKeyword(known, name, value)
    : insertAt(root.file, root.end, `.override(${name}=${value})`);
}

/** The `@task`, `@task_group` or `@dag` of a function. */
export function decoratorOf(definition: PyNode | undefined): PyNode | undefined {
  return definition?.decorator_list?.findLast((each) => {
    const { file, start, end } = each.func ?? each;
    return /(?:^|\.)(?:task(?:\.(?!run_if|skip_if)\w+)?|task_group|dag)$/.test(file.code.slice(start, end));
  });
}

/** The expressions that a value comes from, through helpers' parameters and variables. The outermost is first. */
function originsOf(source: PythonDraft, value: PyNode, outer: PyNode[], hops = 4): PyNode[] {
  const sources = (value.id && hops > 0 ? bindersOf(value) : []).flatMap((binder) => {
    if (binder.node !== "arg")
      return binder.parent!.targets || binder.parent!.node === "AnnAssign"
        ? (assignedValue(binder) ?? [])
        : [];
    const definition = binder.parent!.parent!;
    const call = outer.find((each) => calledFunction(source, each) === definition);
    return (call && argumentFor(call, definition, binder.arg!)) ?? [];
  });
  const origins = sources.flatMap((each) => originsOf(source, each, outer, hops - 1));
  // A variable may have other readers, so it is changed only where the value cannot be replaced in place.
  return bindersOf(value, value.id ?? "").some(({ node }) => node === "arg")
    ? [...origins, value]
    : [value, ...origins];
}

/** Ways to put `write`'s code in the place of a value. */
export function* overwrite(
  source: PythonDraft,
  value: PyNode,
  outer: PyNode[],
  write: (old: PyNode) => { code: string; edits: TextEdit[] },
): Iterable<Attempt> {
  for (const origin of originsOf(source, value, outer)) {
    for (const old of overwritable(source, origin)) {
      if (isRefusal(old)) yield old;
      else {
        const { code, edits } = write(old);
        yield { edits: [...edits, replace(old, code)] };
      }
    }
  }
}

/** A decorator, an `override` or a `partial` that has nothing left loses its brackets too. */
export function withoutKeyword(item: PyNode): TextEdit {
  const call = item.parent!;
  const isLast = call.keywords!.length + call.args!.length === 1;
  const isAdapter = /^(?:override|partial)$/.test(call.func!.attr ?? "");
  const isTask = statementOf(call).decorator_list?.includes(call) && calleeName(call) !== "dag";
  if (!isLast || !(isAdapter || isTask)) return removeItem(item);
  return replace({ ...call, start: (isAdapter ? call.func!.value! : call.func!).end }, "");
}
