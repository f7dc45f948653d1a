// Finds, or makes, a variable for a task, a group or the Dag. These are guesses: the trial run decides.

import type { Target } from "../../edits/draft.ts";
import { preparation, type Rewrite } from "../../edits/writer.ts";
import type { Trace } from "../../graph/graph.ts";
import { insertAt } from "../../source/text-edit.ts";
import type { PythonText } from "../text.ts";
import { armsBetween, isSetEitherWay } from "./guards.ts";
import { readsOf } from "./scopes.ts";
import {
  ancestry,
  calleeName,
  descendants,
  type PyNode,
  type PythonDraft,
  replace,
  scopeOf,
  statementOf,
  stringOf,
  textOf,
} from "./syntax.ts";
import { freshName, insertLinesBefore, linesOf, quoted } from "./writing.ts";

/** A call that gives the target. It has a `name`, or `lift` gives it one. */
export interface Binding {
  call: PyNode;
  statement: PyNode;
  name?: string;
  lift?: Rewrite;
}

const GIVE_THEMSELVES = new Set(["as_setup", "as_teardown"]);
const RUNS_LATER = /^(?:Lambda|ListComp|SetComp|DictComp|GeneratorExp|IfExp|BoolOp)$/;

export function withSuffixes(call: PyNode): PyNode {
  const outer = call.parent?.parent;
  return outer && outer.func === call.parent && GIVE_THEMSELVES.has(calleeName(outer)!)
    ? withSuffixes(outer)
    : call;
}

/** Gives a call a variable, on a line of its own if it is part of a larger statement. */
export function lift(call: PyNode, id: string, noun: string): Rewrite | undefined {
  const { file, parent } = call;
  const statement = statementOf(call);
  const inside = ancestry(call).slice(1, ancestry(call).indexOf(statement));
  if (inside.some(({ node }) => RUNS_LATER.test(node)) || statement.decorator_list) return undefined;
  const name = freshName(file, id, noun);
  if (parent!.node === "withitem") return preparation([insertAt(file, call.end, ` as ${name}`)]);
  if (parent!.node === "Expr") return preparation([insertAt(file, parent!.start, `${name} = `)]);
  const [first, ...rest] = linesOf(
    call,
    [],
    statement.start < file.startOfLineAt(call.start) ? call : statement,
  );
  return preparation([insertLinesBefore(statement, [`${name} = ${first}`, ...rest]), replace(call, name)]);
}

/** The arguments of a call that declare tasks of their own. */
export function declaringParts(source: PythonDraft, call: PyNode): PyNode[] {
  const declares = (node: PyNode): boolean => node.node === "Call" && source.declaredBy(node).length > 0;
  const within = (node: PyNode): PyNode[] =>
    node.children.flatMap((each) => {
      const isWhole = declares(each) || RUNS_LATER.test(each.node) || each.op === "RShift";
      return !isWhole ? within(each) : descendants(each).some(declares) ? each : [];
    });
  return within(call).sort((a, b) => a.start - b.start);
}

/** Gives the first task that a call's arguments declare a variable, so that the call can be copied or moved. */
export function liftNested(source: PythonDraft, call: PyNode): Rewrite | undefined {
  const [part] = declaringParts(source, call);
  return (
    part && lift(withSuffixes(part), source.declaredBy(part)[0]?.split(".").at(-1) ?? "upstream", "task")
  );
}

/** What an expression is assigned to, or opened as. */
export function variableOf({ parent }: PyNode): PyNode | undefined {
  const { targets, target, optional_vars: opened, node } = parent!;
  return node === "withitem" ? opened : (targets?.[0] ?? (node === "AnnAssign" ? target : undefined));
}

const isInBody = (source: PythonDraft, node: PyNode): boolean =>
  !source.holdsSite(scopeOf(statementOf(node)));

/** Each `dag.get_task("id")` and its like in the Dag's file. A mere test for the id has no `expression`. */
export function lookUpsIn(source: PythonDraft): { id: string; text: PyNode; expression?: PyNode }[] {
  return source.nodesOf(source.draft.dag.entry).flatMap((text) => {
    const id = stringOf(text);
    const { parent } = text;
    const by = id === undefined ? "" : (calleeName(parent!) ?? (parent!.slice && parent!.value!.attr) ?? "");
    const isCompared = id !== undefined && /^(?:task|group)_id$/.test(parent!.left?.attr ?? "");
    if (by === "has_task" || (isCompared && parent!.node === "Compare" && !isInBody(source, text)))
      return { id: id!, text };
    return /^(?:get_task|task_dict|task_group_dict)$/.test(by) ? { id: id!, text, expression: parent } : [];
  });
}

/** The reads of the variables that hold a task, a group or the Dag. */
export function expressionsFor(source: PythonDraft, target: Target): PyNode[] {
  return bindingsOf(source, target).flatMap(({ call }) =>
    variableOf(call)?.id ? readsOf(variableOf(call)!) : [],
  );
}

/** The conditions and loops that keep the code at `user` from relying on a variable. */
export function armsHiding({ statement, name }: Binding, user: PyNode): PyNode[] {
  return armsBetween(statement, user).filter((arm) => name === undefined || !isSetEitherWay(arm, name));
}

/** The sites of a trace that are not those of a container's too, such as the call of the Dag's function. */
export function ownSites({ draft }: PythonDraft, trace: Trace, container: string | null): Trace {
  const outer = new Set([...draft.traceOf(null), ...draft.traceOf(container)]);
  return trace.filter((site) => !outer.has(site));
}

export function bindingsOf(source: PythonDraft, target: Target): Binding[] {
  const { draft } = source;
  const task = target === null ? undefined : draft.task(target);
  const group = target === null ? undefined : draft.group(target);
  const trace = draft.traceOf(target);
  const isSharedWithOthers = (site: number): boolean =>
    draft.runs(site) === 1 &&
    draft.dag.tasks.some((other) => other !== task && other.declared.includes(site));
  const sites = task
    ? ownSites(source, trace, task.group).filter((site) => !isSharedWithOthers(site))
    : group
      ? ownSites(source, trace, group.parent)
      : trace;
  const [id, noun] = task ? [task.name, "task"] : group ? [group.name, "group"] : ["dag", "instance"];
  return sites.toReversed().flatMap((site): Binding[] => {
    const found = source.at(site);
    if (found?.node !== "Call") return [];
    const call = withSuffixes(found);
    const variable = variableOf(call);
    const name =
      variable && (variable.node === "Name" || variable.node === "Attribute") ? textOf(variable) : undefined;
    const lifting = name === undefined && draft.runs(site) === 1 ? lift(call, id, noun) : undefined;
    return name !== undefined || lifting ? [{ call, statement: statementOf(call), name, lift: lifting }] : [];
  });
}

/** Whether code at `statement` can see the variable. */
export function isVisible(binding: Binding, statement: PyNode): boolean {
  return ancestry(statement).includes(scopeOf(binding.statement));
}

/** Whether an expression surely stands for the task or group. */
export function denotes(source: PythonDraft, expression: PyNode, id: string): boolean {
  return bindingsOf(source, id).some(({ name, call }) => call === expression || name === textOf(expression));
}

/** The last statement of a block that has a part in the Dag, and is not its `return`. */
export function lastOfDag({ draft }: PythonDraft, block: PyNode[]): PyNode | undefined {
  const { tasks, groups, declaredEdges } = draft.dag;
  const traces = [
    ...[...tasks, ...groups].map(({ declared }) => declared),
    ...declaredEdges.flatMap(({ drawn }) => drawn),
  ];
  const sites = [...new Set(traces.flat())].map((index) => draft.evaluation.sites[index]!);
  return block.findLast(
    ({ node, file, start, end }) =>
      node !== "Return" &&
      sites.some((site) => site.file === file.path && start <= site.start && site.end <= end),
  );
}

/** Asks the Dag for a task or a group. The id of an unseen part is only a guess, so it is never asked for. */
export function lookUp(
  { draft }: PythonDraft,
  dag: string,
  id: string,
  file: PythonText,
): string | undefined {
  const task = draft.task(id);
  if (task?.opaque !== undefined) return undefined;
  return task ? `${dag}.get_task(${quoted(file, id)})` : `${dag}.task_group_dict[${quoted(file, id)}]`;
}
