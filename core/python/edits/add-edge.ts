import type { Attempt, Rewrite } from "../../edits/writer.ts";
import type { DeclaredEdge } from "../../graph/graph.ts";
import { callsOf } from "./calls.ts";
import { linksOfEdge } from "./chains.ts";
import { armsAround, comesFromOutside, isChoice, isLoop } from "./guards.ts";
import { imported } from "./imports.ts";
import { armsHiding, type Binding, bindingsOf, isVisible, lastOfDag, lookUp } from "./naming.ts";
import { ancestry, type PyNode, type PythonDraft, replace, scopeOf, textOf } from "./syntax.ts";
import { indented, insertAfter, quoted } from "./writing.ts";

/** The first statement after which both variables are set and can be seen. */
function firstToSeeBoth(one: Binding, other: Binding): PyNode | undefined {
  if (scopeOf(one.statement) !== scopeOf(other.statement)) {
    if (isVisible(one, other.statement)) return other.statement;
    return isVisible(other, one.statement) ? one.statement : undefined;
  }
  const [earlier, later] = [one.statement, other.statement].sort((a, b) => a.start - b.start) as [
    PyNode,
    PyNode,
  ];
  const blocks = new Set(ancestry(earlier).map(({ block }) => block));
  const ready = ancestry(later).find(({ block }) => block && blocks.has(block));
  // An edge to a task that only some environments have goes where that task is declared.
  const laterOne = later === one.statement ? one : other;
  return (ready && armsHiding(laterOne, ready).find(({ parent }) => !isLoop(parent!))) ?? ready;
}

/** The test under which the code in an arm of a plain `if` runs. */
function conditionOf({ parent, block }: PyNode): string | undefined {
  if (parent!.node !== "If") return undefined;
  const test = textOf(parent!.test!);
  const operand = /^(?:Name|Attribute|Call)$/.test(parent!.test!.node) ? test : `(${test})`;
  if (block !== parent!.body) return `not ${operand}`;
  return parent!.test!.node === "Compare" ? test : operand;
}

/** Whether the environment decides if a task or group exists. */
export function isOptional(source: PythonDraft, id: string, reads?: RegExp): boolean {
  const calls = callsOf(source, source.draft.node(id));
  const deciders = calls.flatMap((call) => [
    ...armsAround(call).map(({ parent }) => parent!.test ?? parent!.iter),
    ...ancestry(call).flatMap(({ children, node, test }) =>
      node === "IfExp"
        ? test
        : children.map(({ node, iter }) => (node === "comprehension" ? iter : undefined)),
    ),
  ]);
  return deciders.some((each) => each && comesFromOutside(source, each, reads));
}

/** Ways to write an edge after a statement, and only under the `conditions`. */
function* edgesAfter(
  previous: PyNode,
  start: string,
  end: string,
  label: string | undefined,
  conditions: string[],
): Iterable<Rewrite> {
  const { file } = previous;
  const { code, edits } = label === undefined ? { code: "", edits: [] } : imported(previous, "Label");
  const modifier = label === undefined ? undefined : `${code}(${quoted(file, label)})`;
  // With `>>`, Airflow moves a labelled edge that crosses a group's border to the group itself.
  const spellings = modifier
    ? [`${start} >> ${modifier} >> ${end}`, `${start}.set_downstream(${end}, ${modifier})`]
    : [`${start} >> ${end}`];
  for (const edge of spellings) {
    const lines =
      conditions.length > 0 ? [`if ${conditions.join(" and ")}:`, ...indented(file, [edge])] : [edge];
    yield { edits: [...edits, insertAfter(previous, previous.body ? ["", ...lines] : lines)] };
  }
}

function* byVariables(
  source: PythonDraft,
  start: Binding,
  end: Binding,
  label: string | undefined,
  given: string[],
): Iterable<Rewrite> {
  const ready = firstToSeeBoth(start, end);
  if (!ready) return;
  // After a loop, a variable holds whichever task came last.
  const conditions = [start, end].flatMap((each) => armsHiding(each, ready).reverse()).map(conditionOf);
  if (conditions.includes(undefined)) return;
  const lifting = start.lift ?? end.lift;
  if (lifting) return yield lifting;
  const last = lastOfDag(source, ready.block!);
  for (const previous of last && last.start > ready.start ? [last, ready] : [ready])
    yield* edgesAfter(previous, start.name!, end.name!, label, [
      ...new Set([...given, ...(conditions as string[])]),
    ]);
}

/** Ways to draw `from >> to`: by their variables, else by asking the Dag for them. `given` are conditions to put it under. */
export function* drawEdge(
  source: PythonDraft,
  from: string,
  to: string,
  label?: string,
  given: string[] = [],
): Iterable<Attempt> {
  for (const start of bindingsOf(source, from))
    for (const end of bindingsOf(source, to)) yield* byVariables(source, start, end, label, given);
  // A task may also be given to the Dag after its block.
  const ends = bindingsOf(source, null).flatMap((each) =>
    [each.statement.body ?? [], each.statement.block!].map((block) => ({
      ...each,
      last: lastOfDag(source, block),
    })),
  );
  for (const { name, lift, last } of ends) {
    if (lift) yield lift;
    if (!last || lift) continue;
    const text = (id: string): string => quoted(last.file, id);
    const variable = (id: string): Binding | undefined =>
      bindingsOf(source, id).find(
        (each) =>
          each.statement.start <= last.end &&
          isVisible(each, last) &&
          armsHiding(each, last).length === 0 &&
          source.runsOf(each.call) === 1,
      );
    const conditions = [from, to]
      .filter((id) => isOptional(source, id))
      .map((id) =>
        source.draft.task(id) ? `${name}.has_task(${text(id)})` : `${text(id)} in ${name}.task_group_dict`,
      );
    const bindings = [from, to].map(variable);
    const lifting = bindings.find((each) => each?.lift && each.call.parent === each.statement)?.lift;
    if (lifting) yield lifting;
    const asked = [from, to].map((id) => lookUp(source, name!, id, last.file));
    const named = asked.map((code, at) => bindings[at]?.name ?? code);
    for (const [start, end] of `${named}` === `${asked}` ? [asked] : [named, asked])
      if (start && end) yield* edgesAfter(last, start, end, label, [...given, ...conditions]);
  }
}

/** Writes the new end in the place of the old, so that every turn of a loop follows. */
export function* swapEnd(
  source: PythonDraft,
  edge: DeclaredEdge,
  end: "from" | "to",
  id: string,
): Iterable<Attempt> {
  for (const { ends } of linksOfEdge(source, edge)) {
    const old = ends[end === "from" ? 0 : 1];
    if (!old.id || ends.some(isChoice)) continue;
    for (const binding of bindingsOf(source, id))
      if (armsHiding(binding, old).length === 0)
        yield binding.lift ?? { edits: [replace(old, binding.name!)] };
  }
}
