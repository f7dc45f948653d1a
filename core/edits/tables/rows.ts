// Finds the row that a task or group comes from.

import { cached } from "../../cached.ts";
import type { Group, Task } from "../../graph/graph.ts";
import { parentOf } from "../../graph/graph.ts";
import { unlessUnreadable } from "../../project/project.ts";
import { isPackageFile } from "../../project/resolve.ts";
import type { Draft } from "../draft.ts";
import {
  type Entry,
  entryAt,
  type Format,
  folded,
  holdersOf,
  isCell,
  isKey,
  type Selector,
  selectorOf,
  TableFile,
  type Value,
} from "./values.ts";

/** Where each row of a table has its name: as its key, as all of it, or in a field. */
export type Column = "key" | "whole" | { field: Selector };

export interface Row {
  entry: Entry;
  column: Column;
  name: Value;
  /** What the code puts round the name to make the id. */
  prefix: string;
  suffix: string;
}

/** What a field that names other rows is usually called. */
export const UPSTREAM_FIELD = /^(?:dep(?:s|end\w*)|upstream\w*|after|needs|requires|parents?|wait_?for)$/i;
export const DOWNSTREAM_FIELD = /^(?:downstream\w*|before|next|children)$/i;

/** Each is a guess that may cost several runs. */
const MAX_ROWS = 2;

export function nameIn(entry: Entry, column: Column): Value | undefined {
  if (column === "key") return entry.key;
  const cell = column === "whole" ? entry.value : entryAt(entry.value, column.field)?.value;
  return cell && isCell(cell) ? cell : undefined;
}

/** The entries that a cell could be the name of. */
export function namedBy(cell: Value): Pick<Row, "entry" | "column">[] {
  const { holder } = cell;
  if (!holder) return [];
  if (isKey(cell)) return [{ entry: holder, column: "key" }];
  const record = holder.parent.holder;
  const isField = record && (holder.key || (!record.key && holder.parent.entries.length <= 8));
  return [
    ...(isField ? [{ entry: record, column: { field: selectorOf(holder) } }] : []),
    ...(holder.key ? [] : [{ entry: holder, column: "whole" as const }]),
  ];
}

/** The name that a row must have to make this id, if any does. */
export function nameFor({ prefix, suffix }: Row, id: string): string | undefined {
  const fits = id.startsWith(prefix) && id.endsWith(suffix) && id.length > prefix.length + suffix.length;
  return fits ? id.slice(prefix.length, id.length - suffix.length) : undefined;
}

/** Every run of whole words in an id. */
function partsOf(id: string): [start: number, end: number][] {
  const words = [...id.matchAll(/\p{Lu}?\p{Ll}+|\p{L}+|\p{N}+/gu)];
  const starts = new Set([0, ...words.map(({ index }) => index)]);
  const ends = new Set([...words.map(({ index, 0: word }) => index + word.length), id.length]);
  return [...starts].flatMap((start) =>
    [...ends].filter((end) => end > start).map((end): [number, number] => [start, end]),
  );
}

/** By path, so that each preview of a drag reads a table once. */
const lastRead = new Map<string, TableFile>();

/** The data that a draft's Dag may be made from. */
export class Tables {
  readonly draft: Draft;
  readonly #formats: Format[];
  readonly #rows = new Map<string, Row[]>();
  #files: TableFile[] | undefined;

  constructor(draft: Draft, formats: Format[]) {
    this.draft = draft;
    this.#formats = formats;
  }

  /** What the run read, other than the code of other Dags. */
  get files(): TableFile[] {
    if (this.#files) return this.#files;
    const { dag, evaluation, trial, files } = this.draft;
    const own = new Set(
      [dag, ...dag.tasks].flatMap(({ declared }) => declared.map((site) => evaluation.sites[site]!.file)),
    );
    const others = new Set(evaluation.dags.map(({ entry }) => entry).filter((entry) => entry !== dag.entry));
    const paths = [...new Set([...own, ...(trial.filesRead?.() ?? [])])].filter(
      (path) => own.has(path) || !(others.has(path) || isPackageFile(path)),
    );
    this.#files = paths.flatMap((path) => {
      const format = this.#formats.find(({ reads }) => reads(path));
      const text = format && unlessUnreadable(() => files.get(path));
      if (!format || !text) return [];
      if (lastRead.get(path)?.text !== text) lastRead.set(path, new TableFile(path, text, format));
      return lastRead.get(path)!;
    });
    return this.#files;
  }

  /** Those that spell a text, give or take case and punctuation. A file is read once it may hold one. */
  cells(text: string, isSearched = (_: Format): boolean => true): Value[] {
    const key = folded(text);
    return this.files.flatMap((file) => (isSearched(file.format) ? file.cellsLike(key, this.draft) : []));
  }

  /** The tasks or groups that the same calls made, itself too. */
  familyOf(id: string): (Task | Group)[] {
    const { tasks, groups } = this.draft.dag;
    const trace = `${this.draft.node(id).declared}`;
    return (this.draft.task(id) ? tasks : groups).filter(({ declared }) => `${declared}` === trace);
  }

  /** Whether a single call made its whole family, so that the loop is in a package, where it cannot be seen. */
  isReadByPackage(id: string): boolean {
    return (
      this.draft.node(id).declared.every((site) => this.draft.runs(site) === 1) &&
      this.familyOf(id).length > 1
    );
  }

  /** Whether one of the calls that made it spells its name. */
  isWrittenOut(id: string): boolean {
    const { name, declared } = this.draft.node(id);
    return declared.some((index) => {
      const { file, head, end, runs } = this.draft.evaluation.sites[index]!;
      const call = runs === 1 ? this.draft.files.get(file)!.slice(head, end) : "";
      // A list that is handed to the call is a table too.
      return ['"', "'"].some((quote) => call.includes(quote + name + quote)) && !/^[^"']*\[/.test(call);
    });
  }

  /** The likeliest first: that of the table which accounts for most of the family. */
  rowsOf(id: string): Row[] {
    return cached(this.#rows, id, () => (this.isWrittenOut(id) ? [] : this.#search(id)));
  }

  /** What other rows may call a task or group. */
  namesOf(id: string): string[] {
    return [...new Set([this.rowsOf(id)[0]?.name.text ?? id, id, this.draft.node(id).name])];
  }

  #search(id: string): Row[] {
    const node = this.draft.node(id);
    const { name } = node;
    const ranOnce = node.declared.every((site) => this.draft.runs(site) === 1) && !this.isReadByPackage(id);
    const family = new Set(
      this.familyOf(id)
        .map((each) => each.name)
        .map(folded),
    );
    const group = parentOf(node) === null ? undefined : this.draft.node(parentOf(node)!).name;
    const scored = partsOf(name).flatMap(([start, end]) => {
      const [prefix, suffix] = [name.slice(0, start), name.slice(end)];
      const [before, after] = [folded(prefix), folded(suffix)];
      return this.cells(name.slice(start, end)).flatMap((cell) =>
        namedBy(cell).flatMap(({ entry, column }) => {
          const { entries, holder } = entry.parent;
          if (ranOnce && (entries.length > 1 || entry.value.kind === "code")) return [];
          const names = new Set(entries.map((each) => nameIn(each, column)?.folded));
          const made = [...names].filter((each) => each && family.has(before + each + after)).length;
          const key = holder?.key?.text ?? "";
          const isMention = column === "whole" && (UPSTREAM_FIELD.test(key) || DOWNSTREAM_FIELD.test(key));
          const isInGroup = holdersOf(cell).some(
            ({ key, value }) =>
              key?.text === group || value.entries.some((each) => each.value.text === group),
          );
          // A table that repeats names lists edges.
          const share = (made / family.size) * (names.size / entries.length);
          const score = share + (group && isInGroup ? 1 : 0) - (isMention ? 2 : 0) + (end - start) / 1e6;
          return { row: { entry, column, name: cell, prefix, suffix }, score };
        }),
      );
    });
    return scored
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_ROWS)
      .map(({ row }) => row);
  }
}
