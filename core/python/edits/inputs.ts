// Data edges: a task's result as an argument of another's call.

import { type Refusal, refuse } from "../../edits/outcome.ts";
import { inputOf } from "../../edits/queries.ts";
import { type Attempt, preparation, type Rewrite } from "../../edits/writer.ts";
import type { JsonValue, Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { isOptional } from "./add-edge.ts";
import {
  appendArgument,
  callOf,
  callsOf,
  isDecorated,
  keyword,
  linkNamed,
  overwrite,
  positionalParameters,
} from "./calls.ts";
import { READS_ENVIRONMENT, refuseAt } from "./guards.ts";
import { appendItem, removeItem, withBrackets } from "./items.ts";
import { armsHiding, type Binding, bindingsOf, declaringParts, isVisible, lookUp } from "./naming.ts";
import { definitionOf, isOwn, newParameter, whyNotParameter } from "./parameters.ts";
import { namesRead, namesSet, readsOf } from "./scopes.ts";
import { positionalNames, type Slot, slotOf } from "./slots.ts";
import {
  ancestry,
  calleeName,
  isPure,
  type PyNode,
  type PythonDraft,
  parametersOf,
  scopeOf,
  statementOf,
  textOf,
} from "./syntax.ts";
import { insertBefore, moveBefore, printValue, quoted } from "./writing.ts";

/** A value that declares a task must outlive its place. */
export function keepAlive(source: PythonDraft, { value }: Slot): TextEdit[] {
  return declaringParts(source, { ...value, children: [value] }).map((part) =>
    insertBefore(statementOf(value), textOf(part)),
  );
}

/** Brings the statement that sets a variable, and those that it needs, above the statement that is to use it. */
function hoist({ statement }: Binding, user: PyNode): Rewrite | undefined {
  const shared = ancestry(statement).find(
    ({ block }) => block && ancestry(user).some((each) => each.block === block),
  );
  const target = shared && ancestry(user).find(({ block }) => block === shared.block)!;
  if (!target || target === shared) return undefined;
  const moving = [shared];
  for (const each of shared
    .block!.filter(({ start }) => start > target.start && start < shared.start)
    .reverse()) {
    const needed = new Set(moving.flatMap((other) => namesRead(other)));
    if (namesSet(each).some((name) => needed.has(name))) moving.unshift(each);
  }
  const edits = moveBefore(moving, target);
  return edits && preparation(edits);
}

function newArguments(
  whole: PyNode,
  task: Task,
  named: [string, string][],
  turn?: string,
): TextEdit | undefined {
  const call = linkNamed(whole, "partial") ?? whole;
  const { file } = call;
  const list = (write: (name: string, value: string) => string): string =>
    named.map((each) => write(...each)).join(", ");
  const entries = list((name, value) => `${quoted(file, name)}: ${value}`);
  const whenTurn = turn && `{${entries}} if ${turn} else {}`;
  const plain = whenTurn ? `**(${whenTurn})` : list((name, value) => `${name}=${value}`);
  if (isDecorated(task))
    return calleeName(call)?.startsWith("expand")
      ? insertAt(file, call.func!.value!.end, `.partial(${plain})`)
      : appendArgument(call, plain);
  const entry = whenTurn ? plain : entries;
  const dict = keyword(call, "op_kwargs")?.value;
  if (!dict) return appendArgument(call, `op_kwargs=${whenTurn ?? `{${entries}}`}`);
  const last = dict.values?.at(-1);
  const lastEntry =
    last && withBrackets({ ...last, start: dict.keys!.at(-1)?.start ?? dict.start }, dict.end - 1);
  return dict.node === "Dict" ? appendItem(lastEntry, insertAt(file, dict.end - 1, entry)) : undefined;
}

export function noFunction({ id, operator }: Task): Refusal {
  return refuse(
    "not-allowed",
    `"${id}" is a ${operator!.type} with no function here that could take an input. Draw an order edge instead.`,
  );
}

/** Ways to give an input that has no argument yet a value, with a parameter if the function lacks it. */
function* newInput(
  source: PythonDraft,
  task: Task,
  call: PyNode,
  name: string,
  value: string,
  turn?: string,
): Iterable<Attempt> {
  const definition = definitionOf(source, task);
  const isKnown = inputOf(task, name) !== undefined;
  const refusal = isKnown ? undefined : definition ? whyNotParameter(definition, name) : noFunction(task);
  if (refusal) return yield refusal;
  const argument = newArguments(call, task, [[name, value]], turn);
  if (!argument) return;
  if (isKnown) return yield { edits: [argument] };
  const notes = task.stub
    ? [`The handler of "${task.id}" is now given "${name}". Add it to the handler's parameter.`]
    : [];
  for (const parameter of newParameter(definition!, name).slice(isOwn(source, task, definition!) ? 0 : 1))
    yield { edits: [argument, parameter], notes };
}

/**
 * Ways to make an input's value the given code, which is read at `user`: the task's call, or a helper's.
 * With `turn`, only in the runs of the call that pass that test.
 */
function* setInput(
  source: PythonDraft,
  task: Task,
  name: string,
  write: (user: PyNode) => string,
  turn?: string,
): Iterable<Attempt> {
  const [call, ...helpers] = callsOf(source, task);
  const known = inputOf(task, name);
  const slot =
    call && known && known.kind !== "unwired"
      ? slotOf(call, task, definitionOf(source, task), name)
      : undefined;
  if (!slot) return yield* call ? newInput(source, task, call, name, write(call), turn) : [];
  if (turn)
    return yield { edits: [insertAt(slot.value.file, slot.value.start, `${write(call!)} if ${turn} else `)] };
  yield* overwrite(source, slot.value, helpers, (old) => ({
    code: write(old),
    edits: keepAlive(source, { value: old, item: old }),
  }));
}

export function setLiteral(
  source: PythonDraft,
  task: Task,
  name: string,
  value: JsonValue,
  turn?: string,
): Iterable<Attempt> {
  return setInput(source, task, name, ({ file }) => printValue(file, value), turn);
}

/** The names under which other calls in the same function are given a task's result, such as a parameter. */
function aliasesOf(source: PythonDraft, from: string, user: PyNode): string[] {
  const names = source.draft.dag.declaredEdges.flatMap(({ from: start, to, input }) => {
    const task = start === from && input !== undefined ? source.draft.task(to)! : undefined;
    const call = task && callOf(source, task);
    const value = call && slotOf(call, task, definitionOf(source, task), input!)?.value;
    return value && isPure(value) && statementOf(value).block === user.block ? textOf(value) : [];
  });
  return [...new Set(names)];
}

export function* wireInput(
  source: PythonDraft,
  task: Task,
  name: string,
  from: string,
  turn?: string,
): Iterable<Attempt> {
  const users = callsOf(source, task).map(statementOf);
  if (!inputOf(task, name) && !definitionOf(source, task)) return yield noFunction(task);
  const output = (code: string): string => (isDecorated(source.draft.task(from)!) ? code : `${code}.output`);
  for (const binding of bindingsOf(source, from)) {
    const user =
      users.find((each) => scopeOf(each) === scopeOf(binding.statement)) ??
      users.find((each) => isVisible(binding, each));
    if (!user) continue;
    const [arm] = armsHiding(binding, user);
    if (arm) {
      const message = `"${from}" is declared only on a condition or in a loop, so "${task.id}" cannot rely on its result. Wire it in the code.`;
      yield refuseAt(binding.call, "conditional", message);
      continue;
    }
    const isLate = binding.statement.start > user.start && !ancestry(user).includes(binding.statement);
    const first = binding.lift ?? (isLate ? hoist(binding, user) : undefined);
    if (first) yield first;
    // In a loop, such a variable would be read before it is set, and hold the task of the turn before.
    const isSetLater = source.runsOf(binding.call) > 1 && binding.statement.start >= user.start;
    if (!binding.lift && !isSetLater) yield* setInput(source, task, name, () => output(binding.name!), turn);
  }
  for (const alias of users[0] ? aliasesOf(source, from, users[0]) : [])
    yield* setInput(source, task, name, () => alias, turn);
  if (users[0]) yield* wireByLookUp(source, task, name, from, turn);
}

/** Asks the Dag for a task that no variable here holds. A table's row will do, since it is asked for by id. */
function* wireByLookUp(
  source: PythonDraft,
  task: Task,
  name: string,
  from: string,
  turn?: string,
): Iterable<Attempt> {
  const [call] = callsOf(source, source.draft.task(from)!);
  const [user] = callsOf(source, task).map(statementOf);
  const dag = bindingsOf(source, null).find((each) => isVisible(each, user!));
  if (!call || !dag || isOptional(source, from, source.runsOf(call) > 1 ? READS_ENVIRONMENT : undefined))
    return;
  const isLate = call.file === user!.file && call.start > user!.end;
  const first = dag.lift ?? (isLate ? hoist({ call, statement: statementOf(call) }, user!) : undefined);
  if (first) yield first;
  else
    yield* setInput(
      source,
      task,
      name,
      ({ file }) => `${lookUp(source, dag.name!, from, file)}.output`,
      turn,
    );
}

/** Takes an argument out. Those that followed it by position are given by their `names` from now on. */
function withoutArgument(
  call: PyNode,
  task: Task,
  { item, later = [] }: Slot,
  names: string[],
): TextEdit[] | undefined {
  if (isDecorated(task) || later.length === 0)
    return [removeItem(item), ...later.map(({ file, start }, at) => insertAt(file, start, `${names[at]}=`))];
  const named = newArguments(
    call,
    task,
    later.map((value, at) => [names[at]!, textOf(value)]),
  );
  return named && [removeItem({ ...item, end: later.at(-1)!.end }), named];
}

export function* unwireInput(source: PythonDraft, task: Task, name: string): Iterable<Attempt> {
  const call = callOf(source, task);
  const definition = definitionOf(source, task);
  const slot = call && slotOf(call, task, definition, name);
  if (!slot) return;
  if (task.mapped && calleeName(call!)!.startsWith("expand") && slot.item.start > call!.func!.end)
    return yield refuse("not-allowed", `"${task.id}" is mapped over "${name}". Change that in the code.`);
  const kept = keepAlive(source, slot);
  const names = positionalNames(definition);
  const at = names.indexOf(name);
  const args = positionalParameters(definition);
  const defaults = definition ? parametersOf(definition).defaults! : [];
  const isRead = at >= 0 && readsOf(args[at]!).length > 0;
  const isRequired = at >= 0 && at < args.length - defaults.length;
  if (isRequired && !isRead && isOwn(source, task, definition!))
    yield { edits: [...kept, removeItem(slot.item), removeItem(args[at]!)] };
  if (at < (definition ? parametersOf(definition).posonlyargs!.length : 0) - 1 && slot.later?.length)
    return yield refuse(
      "not-allowed",
      `The arguments after "${name}" can only be given by position, so they would move up. Change that in the code.`,
    );
  const edits = withoutArgument(call!, task, slot, names.slice(at + 1));
  const notes = isRequired
    ? [`The function of "${task.id}" still needs "${name}". The input is left without a value.`]
    : [];
  if (edits) yield { edits: [...kept, ...edits], notes };
}
