import type { Attempt, Rewrite } from "../../edits/writer.ts";
import type { Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { callsOf, isDecorated, linkNamed, override, setKeyword } from "./calls.ts";
import {
  armsHiding,
  type Binding,
  bindingsOf,
  declaringParts,
  expressionsFor,
  isVisible,
  liftNested,
  lookUp,
  withSuffixes,
} from "./naming.ts";
import { assignmentsTo } from "./options.ts";
import { bindersOf } from "./scopes.ts";
import {
  ancestry,
  descendants,
  encloses,
  type PyNode,
  type PythonDraft,
  replace,
  statementOf,
  stringOf,
} from "./syntax.ts";
import { turnOf } from "./turns.ts";
import { freshName, indentUnit, insertAfter, insertLinesBefore, linesOf, quoted } from "./writing.ts";

/** Ways to give a call of the task another id. */
function idEdits(source: PythonDraft, task: Task, call: PyNode, name: string): TextEdit[] {
  const id = quoted(call.file, name);
  if (call === callsOf(source, task)[0]) {
    const holder = linkNamed(call, "partial") ?? call;
    return [isDecorated(task) ? override(call, "task_id", id) : setKeyword(holder, "task_id", id)];
  }
  const spelt = descendants(call).filter((each) => stringOf(each) === task.name);
  return [...spelt.map((each) => replace(each, id)), setKeyword(call, "task_id", id)];
}

/** An expression for the Dag beside a call, or the edit that makes one. A `@dag` function reaches it through a task. */
function dagBeside(source: PythonDraft, task: Task, call: PyNode): string | Rewrite | undefined {
  const dag = bindingsOf(source, null).find(
    (each) => isVisible(each, call) && (each.name ?? each.call.parent!.node === "withitem"),
  );
  if (dag) return dag.name ?? dag.lift;
  const isSet = (each: Binding): boolean =>
    each.name !== undefined &&
    isVisible(each, call) &&
    each.statement.start <= call.start &&
    armsHiding(each, call).length === 0;
  for (const holder of [task, ...source.draft.dag.tasks]) {
    const variable = holder.opaque === undefined && bindingsOf(source, holder.id).find(isSet);
    if (variable) return `${variable.name}${isDecorated(holder) ? ".operator" : ""}.dag`;
  }
  return bindingsOf(source, task.id).find((each) => each.call === call && call.parent!.node === "Expr")?.lift;
}

/**
 * The copy must not declare again the tasks that the call's arguments declare, so it asks the Dag for them.
 * Where it cannot, they are given variables first.
 */
function* lookUpsFor(source: PythonDraft, original: Task, call: PyNode): Iterable<TextEdit[] | Rewrite> {
  const parts = declaringParts(source, call);
  if (parts.length === 0) return yield [];
  const tasks = parts.flatMap((part) => {
    const [id, other] = part.node === "Call" ? source.declaredBy(part) : [];
    const task = id !== undefined && other === undefined ? source.draft.task(id) : undefined;
    return task && task.opaque === undefined ? task : [];
  });
  const canAsk = tasks.length === parts.length && statementOf(call).node !== "Return";
  const dag = canAsk && dagBeside(source, original, call);
  if (typeof dag === "string")
    yield tasks.map((task, at) =>
      replace(
        withSuffixes(parts[at]!),
        `${lookUp(source, dag, task.id, call.file)}${isDecorated(task) ? ".output" : ""}`,
      ),
    );
  else if (dag) yield dag;
  const lifting = liftNested(source, call);
  if (lifting) yield lifting;
}

function* copiesOf(
  source: PythonDraft,
  task: Task,
  call: PyNode,
  name: string,
  lookUps: TextEdit[],
): Iterable<Attempt> {
  const { file } = call;
  const statement = statementOf(call);
  const whole = withSuffixes(call);
  const variable = freshName(file, name, "task");
  const uses = expressionsFor(source, task.id);
  const assignments = assignmentsTo(source, task.id).filter(({ block }) => block === statement.block);
  const settings = assignments.flatMap((each) =>
    linesOf(
      each,
      uses.filter((use) => encloses(each, use)).map((use) => replace(use, variable)),
    ),
  );
  const comprehension = ancestry(call).findLast(({ node }) => node.endsWith("Comp"));
  const isRepeated = source.runsOf(call) > 1 && !comprehension;
  const turn = isRepeated ? turnOf(source, [task], call) : undefined;
  if (isRepeated && !turn) return;
  for (const edit of idEdits(source, task, call, name)) {
    if (lookUps.some((each) => encloses(each, edit))) continue;
    // The copy stands outside the comprehension, whose variables it cannot read.
    const reads = descendants(whole).filter((each) => each.id && !encloses(edit, each));
    const outside = (binder: PyNode): boolean => encloses(whole, binder) || !encloses(comprehension!, binder);
    if (comprehension && !reads.every((each) => bindersOf(each).every(outside))) continue;
    const [first, ...rest] = linesOf(whole, [edit, ...lookUps], statement);
    const isNamed = settings.length > 0 || whole.parent!.targets;
    const copy = [`${isNamed ? `${variable} = ` : ""}${first}`, ...rest, ...settings];
    const lines = turn ? [`if ${turn}:`, ...copy.map((line) => line && indentUnit(file) + line)] : copy;
    const previous = assignments.at(-1) ?? statement;
    if (statement.node !== "Return")
      yield { edits: [insertAfter(previous, rest.length > 0 ? ["", ...lines] : lines)] };
    // The original's variable may take over the name of its function.
    yield { edits: [insertLinesBefore(statement, rest.length > 0 ? [...lines, ""] : lines)] };
  }
}

/** Ways to write a task's call once more, after the original, which stays as it is. */
export function* copyTask(source: PythonDraft, task: Task, name: string): Iterable<Attempt> {
  for (const call of callsOf(source, task).toReversed())
    for (const way of lookUpsFor(source, task, call))
      yield* Array.isArray(way) ? copiesOf(source, task, call, name, way) : [way];
}
