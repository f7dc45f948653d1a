// Finds the cells that spell an edge, and adds or removes them.

import type { TextEdit } from "../../source/text-edit.ts";
import type { EdgeId } from "../queries.ts";
import { append, insertAfter, remove, replace } from "./entries.ts";
import { addField, wayTo, writeAlong } from "./fields.ts";
import { copyOf, move, printText, printValue, retext } from "./print.ts";
import { type Column, DOWNSTREAM_FIELD, namedBy, nameIn, type Tables, UPSTREAM_FIELD } from "./rows.ts";
import { type Entry, holdersOf, isKey, isVacant, selectorOf, type Value } from "./values.ts";

type End = "from" | "to";

/** An entry that is named for one end of an edge, its owner, and mentions the other. */
export interface Link {
  entry: Entry;
  column: Column;
  owner: End;
  cells: Record<End, Value>;
  /** The mention is one of a list. */
  isListed: boolean;
  /** The entry makes its owner too, so it outlasts the edge. */
  isRow: boolean;
}

const other = (end: End): End => (end === "to" ? "from" : "to");

/** What a list of pairs is usually called. */
const PAIR_LISTS = ["edges", "links", "dependencies"];

/** How deep in a row a mention may lie: `{ depends_on: { nodes: ["a"] } }`. */
const MAX_DEPTH = 4;
/** How many edges are read to learn how the table spells one. */
const MAX_SAMPLES = 8;

/** The likeliest first. */
export function linksOf(tables: Tables, edge: Pick<EdgeId, End>): Link[] {
  const cellsOf = (id: string): Value[] =>
    tables.namesOf(id).flatMap((name) => tables.cells(name).filter(({ text }) => text === name));
  const cells = { from: cellsOf(edge.from), to: cellsOf(edge.to) };
  const links = (["to", "from"] as const).flatMap((owner) => {
    const named = new Map(
      cells[owner]
        .flatMap((cell) =>
          namedBy(cell)
            .filter(({ column }) => column !== "whole")
            .map(({ entry, column }) => [entry, { cell, column }] as const),
        )
        .reverse(),
    );
    return cells[other(owner)].flatMap((mention): Link[] => {
      const entry = holdersOf(mention)
        .slice(Number(isKey(mention)), MAX_DEPTH)
        .find((each) => named.has(each));
      const { cell, column } = named.get(entry!) ?? {};
      if (!entry || !cell || !column || cell === mention) return [];
      // A row that lies in another is no mention of it.
      if (
        tables.rowsOf(edge[other(owner)])[0]?.name === mention &&
        isRowOf(tables, edge[other(owner)], entry)
      )
        return [];
      const { key, parent } = mention.holder!;
      const isListed = !key && (column === "key" || parent !== entry.value);
      const ends = { [owner]: cell, [other(owner)]: mention } as Link["cells"];
      return [{ entry, column, owner, cells: ends, isListed, isRow: isRowOf(tables, edge[owner], entry) }];
    });
  });
  const rank = ({ isListed, isRow }: Link): number => Number(isListed) * 2 + Number(isRow);
  return links.sort((a, b) => rank(b) - rank(a));
}

function isRowOf(tables: Tables, id: string, entry: Entry): boolean {
  return tables.rowsOf(id)[0]?.entry === entry;
}

/** What goes when the edge goes. */
export function entryOfLink({ entry, cells, owner, isListed, isRow }: Link): Entry {
  if (!isListed && !isRow) return entry;
  // In `inputs: [{ from: "a" }]`, the whole item.
  const way = wayTo(cells[other(owner)], entry).slice(1);
  return way.findLast(({ key }) => !key) ?? way.at(-1) ?? entry;
}

export function* unlink(tables: Tables, edge: EdgeId): Iterable<TextEdit[]> {
  const links = linksOf(tables, edge);
  for (const link of links.slice(0, 3)) {
    const mention = link.cells[other(link.owner)];
    const gone = entryOfLink(link);
    const isNeeded = link.isRow && !link.isListed && gone.value === mention;
    const nulled = [replace(mention.file, mention, printValue(null, mention))];
    const hasNulls = link.entry.parent.entries.some(({ value }) =>
      [
        value,
        ...value.entries.filter((each) => selectorOf(each) === selectorOf(gone)).map((each) => each.value),
      ].some(isVacant),
    );
    if (isNeeded && (hasNulls || gone === link.entry || !gone.key)) yield nulled;
    yield remove([gone]);
  }
  if (links.length > 1) yield remove(links.map(entryOfLink));
}

/** Spells an edge as `sample`, which is spelled by `link`. */
function linkLike(tables: Tables, link: Link, sample: EdgeId, edge: EdgeId): TextEdit[] {
  const { entry, column, owner, cells, isListed, isRow } = link;
  const nameOf = (end: End): string => {
    const { text } = cells[end];
    if (text === tables.namesOf(sample[end])[0]) return tables.namesOf(edge[end])[0]!;
    return text === sample[end] ? edge[end] : tables.draft.node(edge[end]).name;
  };
  const mention = cells[other(owner)];
  const way = wayTo(mention, entry);
  const row = isRow
    ? tables.rowsOf(edge[owner])[0]?.entry
    : isListed && entry.parent.entries.find((each) => nameIn(each, column)?.text === nameOf(owner));
  const text = printText(nameOf(other(owner)), mention);
  if (row) return row.parent.file === mention.file ? writeAlong(row, way, text, true) : [];
  if (isRow) return [];
  // A pair, or the first entry for this owner, is a copy of the sample's without what only that has.
  const siblings = entry.parent.entries;
  const extras = entry.value.entries.filter(
    (field) =>
      field.key &&
      ![mention, cells[owner]].includes(field.value) &&
      !way.includes(field) &&
      !siblings.every(({ value }) => value.entries.some(({ key }) => key?.text === field.key!.text)),
  );
  const others = isListed ? mention.holder!.parent.entries.filter((each) => each !== mention.holder) : [];
  const edits = [
    ...remove([...extras, ...others]),
    retext(cells[owner], nameOf(owner)),
    replace(mention.file, mention, text),
  ];
  return insertAfter(siblings.at(-1)!, copyOf(mention.file, entry, edits));
}

/** Where no edge shows the way: the row's own list, or a field or list with a telling name. */
function* firstLink(tables: Tables, edge: EdgeId): Iterable<TextEdit[]> {
  const { draft } = tables;
  for (const [owner, pattern] of [
    ["to", UPSTREAM_FIELD],
    ["from", DOWNSTREAM_FIELD],
  ] as const) {
    const [row] = tables.rowsOf(edge[owner]);
    if (!row || row.column === "whole") continue;
    const { value } = row.entry;
    const name = tables.namesOf(edge[other(owner)])[0]!;
    const [text, list] = [printValue(name, row.name), printValue([name], row.name)];
    const into = (field: Value): TextEdit[] => {
      if (field.kind === "list") return append(field, text);
      return isVacant(field)
        ? [replace(field.file, field, field.start === field.end ? ` ${list}` : list)]
        : [];
    };
    if (row.column === "key" && value.kind !== "map") yield into(value);
    const fields = value.entries.filter(({ key, value }) =>
      key ? pattern.test(key.text) : value.kind === "list",
    );
    for (const field of fields) yield into(field.value);
    if (fields.length > 0) continue;
    const { file } = draft.placeOf(tables.draft.node(edge[owner]).declared);
    const read = tables.isReadByPackage(edge[owner])
      ? ["dependencies", "depends_on"]
      : (draft.files.get(file)?.match(/(?<=["'.])\w+\b(?!\()/g) ?? []);
    for (const field of new Set(read.filter((word) => pattern.test(word))))
      yield addField(value, field, list);
  }
  const [name] = tables.rowsOf(edge.to).map((row) => row.name);
  const pair = [edge.from, edge.to].map((id) => tables.namesOf(id)[0]!);
  for (const key of name ? PAIR_LISTS.flatMap((word) => tables.cells(word)).filter(isKey) : []) {
    const { value } = key.holder!;
    if (value.kind === "list" && isVacant(value)) yield append(value, printValue(pair, name!));
  }
}

/** A loop that wires each task as it makes it needs the upstream row to come first. */
function* reordered(tables: Tables, edge: EdgeId, edits: TextEdit[]): Iterable<TextEdit[]> {
  const [from, to] = [edge.from, edge.to].map((id) => tables.rowsOf(id)[0]?.entry);
  if (!from || from.parent !== to?.parent || from.start < to.start) return;
  yield move(from, "before", to, edits);
  yield move(to, "after", from, edits);
}

export function* link(tables: Tables, edge: EdgeId): Iterable<TextEdit[]> {
  const { draft } = tables;
  const nearness = ({ from, to }: EdgeId): number =>
    [
      to === edge.to,
      from === edge.from,
      ...(["from", "to"] as const).map(
        (end) =>
          `${tables.draft.node({ from, to }[end]).declared}` === `${tables.draft.node(edge[end]).declared}`,
      ),
    ].filter(Boolean).length;
  const hasRow = tables.rowsOf(edge.to).length + tables.rowsOf(edge.from).length > 0;
  const samples = draft.dag.declaredEdges
    .filter(
      ({ kind, drawn }) => kind === edge.kind && (hasRow || drawn[0]?.some((site) => draft.runs(site) > 1)),
    )
    .map((sample) => ({ sample, near: nearness(sample) }))
    .sort((a, b) => b.near - a.near);
  // The nearest edges may all be drawn by the loop itself, so some come from all over.
  const stride = Math.ceil(samples.length / (MAX_SAMPLES / 2));
  const tried = new Set<string>();
  for (const { sample } of samples.filter(
    (_, index) => samples.length <= MAX_SAMPLES * 4 || index < MAX_SAMPLES / 2 || index % stride === 0,
  )) {
    const [found] = linksOf(tables, sample);
    if (!found) continue;
    const fields = wayTo(found.cells[other(found.owner)], found.entry)
      .slice(1)
      .map(({ key }) => key?.text);
    const shape = JSON.stringify([found.owner, found.isRow || found.entry.parent.start, fields]);
    const edits = tried.has(shape) ? [] : linkLike(tables, found, sample, edge);
    if (edits.length === 0) continue;
    tried.add(shape);
    yield edits;
    if (found.isRow) yield* reordered(tables, edge, edits);
  }
  if (tried.size === 0 && edge.kind === "order") yield* firstLink(tables, edge);
}
