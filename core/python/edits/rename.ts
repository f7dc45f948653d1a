// New ids for tasks, groups and Dags.

import { idsAfter, type Placement } from "../../edits/proof/shape.ts";
import type { Attempt } from "../../edits/writer.ts";
import type { Group, Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import {
  appendArgument,
  calledFunction,
  callsFactory,
  callsOf,
  decoratorOf,
  keyword,
  linksOf,
  override,
  overwrite,
} from "./calls.ts";
import { isChoice } from "./guards.ts";
import { lookUpsIn } from "./naming.ts";
import { dagHolders } from "./options.ts";
import { readsOf } from "./scopes.ts";
import { descendants, type PyNode, type PythonDraft, replace, stringOf, textOf } from "./syntax.ts";
import { freshName, quoted } from "./writing.ts";

interface Naming {
  /** The keyword that gives the id. */
  key: string;
  from: string;
  to: string;
  /** The calls and decorators that may give it, the most specific first. */
  holders: PyNode[];
  /** The function that it may be named after. */
  definition: PyNode | undefined;
}

function renameFunction(source: PythonDraft, definition: PyNode, to: string): TextEdit[] {
  const { file, name } = definition;
  if (freshName(file, to, "task") !== to || source.isImportedElsewhere(definition)) return [];
  const start = file.code.indexOf(name!, file.code.indexOf("def", definition.start) + "def".length);
  return [{ file, start, end: start + name!.length }, ...readsOf(definition)].map((each) =>
    replace(each, to),
  );
}

/** Ways to change an id: where it is written, by its function's name, or in the decorator. */
function* renamings(source: PythonDraft, { key, from, to, holders, definition }: Naming): Iterable<Attempt> {
  const given = holders.flatMap((holder) => {
    const isFirstArgument =
      key !== "task_id" &&
      /^(?:DAG|dag|TaskGroup|task_group)$/.test(holder.func?.id ?? holder.func?.attr ?? "");
    return keyword(holder, key)?.value ?? ((isFirstArgument && holder.args![0]) || []);
  });
  const spelt = [...given, ...holders.flatMap(descendants)].filter((each) => stringOf(each) === from);
  for (const node of new Set(spelt)) yield { edits: [replace(node, quoted(node.file, to))] };
  for (const value of given.filter((each) => stringOf(each) === undefined))
    yield* overwrite(source, value, holders, ({ file }) => ({ code: quoted(file, to), edits: [] }));
  // Where one expression gives several ids, this one is picked out.
  for (const value of given.filter((each) => stringOf(each) === undefined)) {
    const { file } = value;
    const code = isChoice(value) ? `(${textOf(value)})` : textOf(value);
    yield {
      edits: [
        replace(value, `${quoted(file, to)} if ${code} == ${quoted(file, from)} else ${textOf(value)}`),
      ],
    };
  }
  const decorator = decoratorOf(definition);
  if (given.length > 0 || definition?.name !== from) return;
  yield { edits: renameFunction(source, definition, to) };
  if (decorator) yield { edits: [appendArgument(decorator, `${key}=${quoted(decorator.file, to)}`)] };
}

export function* renameNode(source: PythonDraft, node: Task | Group, to: string): Iterable<Attempt> {
  const calls = callsOf(source, node);
  const [call] = calls;
  if (!call) return;
  const isGroup = "parent" in node;
  const key = isGroup ? "group_id" : "task_id";
  const isFactory = callsFactory(call, node);
  const definition = !isFactory
    ? undefined
    : isGroup
      ? calledFunction(source, call)
      : source.functionAt(node.handlers.at(-1));
  const { links, root } = linksOf(call);
  const holders = [
    ...calls.slice(1).reverse(),
    ...links,
    ...(root.keywords ? [root] : []),
    ...(definition?.decorator_list ?? []),
  ];
  yield* renamings(source, { key, from: node.name, to, holders, definition });
  if (isFactory && !links.some((link) => keyword(link, key)))
    yield { edits: [override(call, key, quoted(call.file, to))] };
}

export function renameDag(source: PythonDraft, to: string): Iterable<Attempt> {
  const holders = dagHolders(source);
  const { parent } = holders.at(-1) ?? {};
  const definition = parent?.decorator_list ? parent : undefined;
  return renamings(source, { key: "dag_id", from: source.draft.dagId, to, holders, definition });
}

/** The attempts, with each `dag.get_task("id")` following the ids that they change. */
export function* withLookUps(
  source: PythonDraft,
  placements: [string, Placement][],
  attempts: Iterable<Attempt>,
): Iterable<Attempt> {
  const ids = idsAfter(source.draft.dag, new Map(placements));
  const following = lookUpsIn(source).flatMap(({ id, text }) =>
    (ids.get(id) ?? id) === id ? [] : replace(text, quoted(text.file, ids.get(id)!)),
  );
  for (const attempt of attempts) {
    const isFinal = "edits" in attempt && !attempt.prepares && attempt.edits.length > 0;
    yield isFinal ? { ...attempt, edits: [...attempt.edits, ...following] } : attempt;
  }
}
