// Tests that pick some turns of a loop.

import type { Task } from "../../graph/graph.ts";
import { decoratorOf, keyword, linksOf } from "./calls.ts";
import { isChoice } from "./guards.ts";
import { dagHolders } from "./options.ts";
import { onlyValueOf } from "./scopes.ts";
import { calleeName, type PyNode, type PythonDraft, stringOf, textOf } from "./syntax.ts";
import { quoted } from "./writing.ts";

/** An expression, and its value in each of the turns. */
type Telling = [code: string, values: string[]];

/** For an id such as `f"load_{n}"`, the values of `n`. Its loop must show whether `n` is a number or a string. */
function byVariable({ node, values = [] }: PyNode, names: string[]): Telling | undefined {
  const [field, other] = node === "JoinedStr" ? values.filter((each) => stringOf(each) === undefined) : [];
  const source = field && !other && field.children.length === 1 ? onlyValueOf(field.value!) : undefined;
  if (!source?.parent?.iter) return undefined;
  const [head, tail] = [values[0]!, values.at(-1)!].map((each) => stringOf(each)?.length ?? 0);
  const items = (onlyValueOf(source) ?? source).elts ?? [];
  const spelt = names.map((name) => {
    const part = name.slice(head, name.length - tail!);
    if (calleeName(source) === "range") return /^\d+$/.test(part) ? part : undefined;
    const item = items.find((each) => (stringOf(each) ?? textOf(each)) === part && each.node === "Constant");
    return item && textOf(item);
  });
  return spelt.includes(undefined) ? undefined : [field!.value!.id!, spelt as string[]];
}

function testOf(id: PyNode, names: string[], isNegated = false): string {
  const ids = names.map((name) => quoted(id.file, name));
  const [code, values] = byVariable(id, names) ?? [isChoice(id) ? `(${textOf(id)})` : textOf(id), ids];
  if (values.length === 1) return `${code} ${isNegated ? "!=" : "=="} ${values[0]}`;
  return `${code} ${isNegated ? "not in" : "in"} (${values.join(", ")})`;
}

/** The test that picks the runs of a call that declare these tasks, or else all its other runs. */
export function turnOf(source: PythonDraft, tasks: Task[], call: PyNode, others = false): string | undefined {
  const holders = [...linksOf(call).links, decoratorOf(source.functionAt(tasks[0]!.handlers.at(-1)))];
  const id = holders.map((holder) => keyword(holder, "task_id")?.value).find(Boolean) ?? call.args![0];
  return (
    id &&
    testOf(
      id,
      tasks.map(({ name }) => name),
      others,
    )
  );
}

/** Where one call makes several Dags, the test that picks this one, or else all the others. */
export function turnOfDag(source: PythonDraft, others = false): string | undefined {
  const call = dagHolders(source).at(-1);
  const id = call && source.runsOf(call) > 1 ? (keyword(call, "dag_id")?.value ?? call.args?.[0]) : undefined;
  return id && testOf(id, [source.draft.dagId], others);
}
