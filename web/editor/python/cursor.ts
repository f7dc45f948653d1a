// What surrounds a place in a Python file. It reads the text, since code that is being typed seldom parses.

import { airflowImports } from "../../../core/python/spellings.ts";
import type { PythonText } from "../../../core/python/text.ts";

export interface Brackets {
  /** Of the opening one. */
  at: number;
  /** The code in front of it, from the start of its line. */
  head: string;
  /** The code of the item that the place is in, up to the place. */
  item: string;
  /** How many items come before that one. */
  index: number;
  /** The keywords of the other items. */
  keywords: string[];
}

/** Brackets that were left open further away than this are not looked for. */
const FURTHEST = 20_000;

export const lineBefore = ({ code }: PythonText, offset: number): string =>
  code.slice(code.lastIndexOf("\n", offset - 1) + 1, offset);

export const keywordOf = (item: string): string | undefined => /^\s*(\w+)\s*=(?!=)/.exec(item)?.[1];

export function isInComment(file: PythonText, offset: number): boolean {
  return file.comments.some(({ start, text }) => start < offset && offset <= start + text.length);
}

/** Where the string round a place opens. */
export function stringAround(file: PythonText, offset: number): number | undefined {
  for (const { index, 0: found } of file.code.matchAll(/" *"|["'].*/g)) {
    if (index >= offset) break;
    const isClosed = /^" *"$/.test(found);
    if (offset <= index + found.length - (isClosed ? 1 : 0)) return index;
  }
  return undefined;
}

function openingBefore(code: string, offset: number): number | undefined {
  for (let at = offset - 1, depth = 0; at >= Math.max(0, offset - FURTHEST); at--) {
    if (")]}".includes(code[at]!)) depth++;
    else if ("([{".includes(code[at]!) && depth-- === 0) return at;
  }
  return undefined;
}

/** The innermost that are open at a place. */
export function bracketsAround(file: PythonText, offset: number): Brackets | undefined {
  const { code } = file;
  const at = openingBefore(code, offset);
  if (at === undefined) return undefined;
  const starts = [at + 1];
  for (let next = at + 1, depth = 0; depth >= 0 && next < Math.min(code.length, offset + FURTHEST); next++) {
    if ("([{".includes(code[next]!)) depth++;
    else if (")]}".includes(code[next]!)) depth--;
    else if (code[next] === "," && depth === 0) starts.push(next + 1);
  }
  const index = starts.findLastIndex((start) => start <= offset);
  const keywords = starts.flatMap((start, each) =>
    each === index ? [] : (keywordOf(code.slice(start, starts[each + 1] ?? start + 500)) ?? []),
  );
  return { at, head: lineBefore(file, at), item: code.slice(starts[index], offset), index, keywords };
}

export function bindsName({ code }: PythonText, name: string): boolean {
  const binders = String.raw`^[ \t]*(?:(?:async +)?def +|class +|(?:from +\S+ +)?import +(?:\([^)]*?|.*?)\b)${name}\b`;
  return new RegExp(String.raw`${binders}|^${name} *=|\bas +${name}\b`, "m").test(code);
}

/** Airflow's own name for a dotted name of the file. A name that the file gets elsewhere has none. */
export function airflowName(file: PythonText, written: string): string | undefined {
  const [head, ...rest] = written.split(".");
  const imported = airflowImports(file)
    .flatMap(({ names }) => names)
    .find(({ name, alias }) => (/\w+$/.exec(alias)?.[0] ?? name) === head);
  if (!imported) return bindsName(file, head!) ? undefined : written;
  // As in `models.DAG`.
  return /^(?:sdk|models|decorators)$/.test(imported.name)
    ? rest.join(".")
    : [imported.name, ...rest].join(".");
}
