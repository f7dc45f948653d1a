// Finds the row of a table that a task is made from, by the strings that spell a part of its id.

import { memoized } from "../cached.ts";
import { type Piece, stringIn } from "./pieces.ts";

/** Words of an id past this many are not tried as the first or last of a row's name. */
const MOST_WORDS = 12;

type Index = Map<string, { depth: number; rows: Set<Piece> }>;

const folded = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** A row that has a string near its top is named by it. One that has it further down only refers to that row. */
const indexOf = memoized((table: Piece): Index => {
  const index: Index = new Map();
  for (const row of table.rows?.() ?? []) {
    let depth = 0;
    for (const token of row.tokens) {
      depth += token === "(" ? 1 : token === ")" ? -1 : 0;
      const name = typeof token === "string" && /^["\d]/.test(token) && folded(stringIn(token) ?? token);
      if (!name) continue;
      if (depth < (index.get(name)?.depth ?? Infinity)) index.set(name, { depth, rows: new Set() });
      if (depth === index.get(name)!.depth) index.get(name)!.rows.add(row);
    }
  }
  return index;
});

/** The rows that spell the longest run of words in an id. There are several only if they spell it equally well. */
export function rowsFor(table: Piece, id: string): Piece[] {
  if (!table.rows) return [];
  const index = indexOf(table);
  const words = folded(id).split(" ").slice(-MOST_WORDS);
  for (let length = words.length; length > 0; length--) {
    const runs = words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(" "));
    const rows = runs.flatMap((run) => [...(index.get(run)?.rows ?? [])]);
    if (rows.length > 0) return [...new Set(rows)];
  }
  return [];
}
