// Adds, renames, moves and removes the row of a task or group.

import type { TextEdit } from "../../source/text-edit.ts";
import type { Step } from "../step.ts";
import type { Rewrite } from "../writer.ts";
import { insertAfter, insertBefore, remove } from "./entries.ts";
import { entryOfLink, type Link, linksOf } from "./links.ts";
import { copyOf, move, retext } from "./print.ts";
import { namedBy, nameFor, type Row, type Tables } from "./rows.ts";
import { type Entry, entryAt, folded, holdersOf, isCell, isKey, type Value } from "./values.ts";

/** For each edge of what a row makes, the links that may spell it. */
function linksAround(tables: Tables, id: string, row: Row): Link[][] {
  const { tasks, groups, declaredEdges } = tables.draft.dag;
  const kin = [...tasks, ...groups].filter(
    (node) =>
      `_${folded(node.name)}_`.includes(`_${row.name.folded}_`) &&
      tables.rowsOf(node.id)[0]?.name === row.name,
  );
  const ids = new Set([id, ...kin.map((node) => node.id)]);
  return declaredEdges
    .filter(({ from, to }) => ids.has(from) !== ids.has(to))
    .map((edge) => linksOf(tables, edge));
}

/** Ever wider sets of links, so that a text which only happens to be the same is changed last. */
function widening(around: Link[][]): Link[][] {
  return [around.flatMap((links) => links.slice(0, 1)), around.flat()];
}

/** Keys and items of other tables that spell the same, as in a map of settings by id. */
function namesakes(tables: Tables, { name }: Row): Value[] {
  const isField = (cell: Value): boolean => cell.holder?.key !== undefined && !isKey(cell);
  return tables
    .cells(name.text)
    .filter((cell) => cell.text === name.text && cell.file === name.file && !isField(cell));
}

export function* rename(
  tables: Tables,
  { id, name }: Step<"rename-task" | "rename-group">,
): Iterable<TextEdit[]> {
  const old = tables.draft.node(id).name;
  const newId = id.slice(0, id.length - old.length) + name;
  for (const row of tables.rowsOf(id)) {
    const text = nameFor(row, name);
    if (text === undefined) continue;
    const texts = new Map([
      [id, newId],
      [old, name],
      [row.name.text, text],
    ]);
    const mentions = widening(linksAround(tables, id, row)).map((links) =>
      links.flatMap(({ cells }) => [cells.from, cells.to]),
    );
    for (const cells of [...mentions, [...mentions[1]!, ...namesakes(tables, row)]])
      yield [...new Set([row.name, ...cells])]
        .filter((cell) => texts.has(cell.text))
        .map((cell) => retext(cell, texts.get(cell.text)!));
  }
}

export function* removeRows(tables: Tables, { ids }: Step<"remove-nodes">): Iterable<TextEdit[]> {
  for (const choice of [0, 1]) {
    const found = ids.flatMap((id) =>
      tables
        .rowsOf(id)
        .slice(choice, choice + 1)
        .map((row) => ({ id, row })),
    );
    if (found.length === 0) return;
    const rows = found.map(({ row }) => row.entry);
    const names = new Set(found.map(({ row }) => row.name.text));
    // An entry that only lists a removed task's edges goes whole.
    const goneWith = (link: Link): Entry =>
      !link.isRow && names.has(link.cells[link.owner].text) ? link.entry : entryOfLink(link);
    const mentions = widening(found.flatMap(({ id, row }) => linksAround(tables, id, row))).map((links) =>
      links.map(goneWith),
    );
    const others = found
      .flatMap(({ row }) => namesakes(tables, row))
      .flatMap((cell) => namedBy(cell).slice(0, 1))
      .map(({ entry }) => entry);
    for (const entries of [...mentions, [...mentions[1]!, ...others]]) yield remove([...rows, ...entries]);
  }
}

/** The entries of a row that spell its edges. */
function ownLinks(tables: Tables, id: string, row: Row): Entry[] {
  const links = linksAround(tables, id, row).flatMap((each) => each.slice(0, 1));
  return links
    .filter(({ entry }) => entry === row.entry)
    .map(entryOfLink)
    .filter((entry) => entry !== row.entry);
}

function copyRow({ entry, name }: Row, text: string, dropped: Entry[]): string {
  return copyOf(name.file, entry, [...remove(dropped), retext(name, text)]);
}

export function* addRow(tables: Tables, { task, beside }: Step<"add-task">): Iterable<Rewrite> {
  const peers = tables.draft.dag.tasks.filter(({ group }) => task.group === null || group === task.group);
  const isExpected = beside
    ? tables.rowsOf(beside).length > 0
    : peers.every(({ id }) => !tables.isWrittenOut(id)) &&
      [...new Map(peers.map(({ id, declared }) => [`${declared}`, id])).values()].every(
        (id) => tables.rowsOf(id).length > 0,
      );
  if (!isExpected) return;
  const inGroup = peers.filter(({ group }) => group === task.group);
  const lastOfEach = new Map(inGroup.map(({ id, declared }) => [`${declared}`, id]));
  const isBeside = inGroup.some(({ id }) => id === beside);
  const group = task.group && tables.draft.node(task.group).name;
  for (const id of isBeside ? [beside!] : [...lastOfEach.values()].slice(-4)) {
    const [row] = tables.rowsOf(id);
    const text = row && nameFor(row, task.name);
    if (!row || text === undefined) continue;
    const { value, parent } = row.entry;
    const optional = value.entries.filter(
      ({ key, value }) =>
        key &&
        value !== row.name &&
        value.text !== group &&
        !parent.entries.every((sibling) => entryAt(sibling.value, key.text)),
    );
    const links = ownLinks(tables, id, row);
    const copied = value.entries.filter(
      (field) =>
        field.key &&
        isCell(field.value) &&
        field.value !== row.name &&
        ![...optional, ...links].includes(field),
    );
    const notes =
      copied.length > 0
        ? [`The new row has the ${copied.map(({ key }) => key!.text).join(", ")} of "${row.name.text}".`]
        : [];
    // A loop may need a row to come after those that it depends on.
    const insert = (copy: string): TextEdit[] =>
      isBeside ? insertBefore(row.entry, copy) : insertAfter(parent.entries.at(-1)!, copy);
    yield { edits: insert(copyRow(row, text, [...optional, ...links])), notes };
    if (optional.length > 0) yield { edits: insert(copyRow(row, text, links)), notes };
  }
}

export function* duplicateRow(tables: Tables, { task, name }: Step<"copy-task">): Iterable<TextEdit[]> {
  for (const row of tables.rowsOf(task)) {
    const text = nameFor(row, name);
    if (text === undefined) continue;
    for (const dropped of [ownLinks(tables, task, row), []])
      yield insertAfter(row.entry, copyRow(row, text, dropped));
  }
}

/** A row names its group in a field, or lies in the group's own list. */
export function* regroup(
  tables: Tables,
  { ids: [id, ...more], group }: Step<"move-nodes">,
): Iterable<TextEdit[]> {
  const task = more.length === 0 ? tables.draft.task(id!) : undefined;
  const [row] = task ? tables.rowsOf(task.id) : [];
  const peer = tables.draft.dag.tasks.findLast((each) => each.group === group);
  if (!task || !row) return;
  const field =
    task.group &&
    row.entry.value.entries.find(
      ({ value }) => value !== row.name && value.text === tables.draft.node(task.group!).name,
    );
  if (field) yield group === null ? remove([field]) : [retext(field.value, tables.draft.node(group).name)];
  const home = peer && tables.rowsOf(peer.id)[0]?.entry;
  if (home && home.parent !== row.entry.parent && !holdersOf(home.value).includes(row.entry))
    yield move(row.entry, "after", home);
}
