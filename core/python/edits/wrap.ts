// Breaks the lines that an edit made too long, as Ruff and Black would.

import { compose } from "../../edits/compose.ts";
import { foldersOf } from "../../project/listing.ts";
import { isPython } from "../../project/paths.ts";
import { type Files, overlay, unlessUnreadable } from "../../project/project.ts";
import { applySplices, groupByFile, inTextOrder, type TextEdit } from "../../source/text-edit.ts";
import { PythonText } from "../text.ts";
import { indentUnit } from "./writing.ts";

const FORMATTERS_WIDTH = 88;
const WIDEST_GUESS = 120;

/** The settings of the nearest Ruff or Black configuration. */
function formatterSettings(files: Files, path: string): string | undefined {
  for (const folder of foldersOf(path).reverse()) {
    const read = (name: string): string | undefined => unlessUnreadable(() => files.get(folder + name));
    const tables = read("pyproject.toml")
      ?.split(/^(?=\[)/m)
      .filter((table) => /^\[tool\.(?:ruff|black)\b/.test(table));
    const settings =
      read(".ruff.toml") ?? read("ruff.toml") ?? (tables?.length ? tables.join("") : undefined);
    if (settings !== undefined) return settings;
  }
  return undefined;
}

function widthOf(files: Files, { path, code }: PythonText): number {
  const settings = formatterSettings(files, path);
  if (settings !== undefined)
    return Number(/^\s*line[-_]length\s*=\s*(\d+)/m.exec(settings)?.[1] ?? FORMATTERS_WIDTH);
  return code.split(/\r\n?|\n/).reduce((most, line) => {
    const { length } = line.trimEnd();
    return length > WIDEST_GUESS ? most : Math.max(most, length);
  }, FORMATTERS_WIDTH);
}

/** The last call, list or dict that opens and closes at a line's top level and holds something, with its commas. */
function lastBrackets(code: string): number[] | undefined {
  let found: number[] | undefined;
  let marks: number[] = [];
  let depth = 0;
  // The commas between a lambda's parameters part no items.
  for (const { 0: sign, index } of code.matchAll(/\blambda\b[^:]*|[[\]{}(),]/g)) {
    if ("([{".includes(sign) && depth++ === 0) marks = [index];
    else if (sign === "," && depth === 1) marks.push(index);
    else if (")]}".includes(sign) && depth > 0 && --depth === 0) {
      const follows = /[\p{L}\d_)\]]/u.test(code[marks[0]! - 1] ?? "");
      const isList = sign === ")" ? follows : !follows;
      if (isList && index > marks[0]! + 1 && !/\bfor\b/.test(code.slice(marks[0], index)))
        found = [...marks, index];
    }
  }
  return found;
}

function wrapped(line: string, width: number, unit: string): string[] {
  const { code, comments } = new PythonText("", line);
  // A comment such as `# noqa` is about the whole of its line.
  const marks = line.length > width && comments.length === 0 ? lastBrackets(code) : undefined;
  if (!marks) return [line];
  const indent = /^[ \t]*/.exec(line)![0];
  const items = marks
    .slice(1)
    .map((end, at) => line.slice(marks[at]! + 1, end).trim())
    .filter(Boolean);
  const joined = indent + unit + items.join(", ");
  const fits = joined.length <= width && line[marks[0]!] === "(";
  const inner = fits ? [joined] : items.flatMap((item) => wrapped(`${indent}${unit}${item},`, width, unit));
  return [line.slice(0, marks[0]! + 1), ...inner, indent + line.slice(marks.at(-1))];
}

function wrapsIn(old: PythonText, edits: TextEdit[], width: number): { text: string; wraps: TextEdit[] } {
  const file = new PythonText(old.path, applySplices(old.text, edits));
  const oldLines = new Set(
    old.text
      .split(/\r\n?|\n/)
      .filter(({ length }) => length > width)
      .map((line) => line.trim()),
  );
  const wraps = new Map<number, TextEdit>();
  let shift = 0;
  for (const edit of inTextOrder(edits)) {
    const wasLong =
      !/[\r\n]/.test(edit.insert) && old.endOfLineAt(edit.start) - old.startOfLineAt(edit.start) > width;
    const last = file.lines.lineAt(edit.start + shift + edit.insert.length);
    for (let number = file.lines.lineAt(edit.start + shift); number <= last && !wasLong; number++) {
      const start = file.startOfLineAt(file.lines.startOf(number));
      const end = file.endOfLineAt(start);
      const line = file.text.slice(start, end);
      const isInString = (number > 1 && file.code[start - 1] === " ") || file.code[end] === " ";
      const lines = isInString || oldLines.has(line.trim()) ? [] : wrapped(line, width, indentUnit(old));
      if (lines.length > 1) wraps.set(start, { file: old.path, start, end, insert: lines.join(old.lineEnd) });
    }
    shift += edit.insert.length - (edit.end - edit.start);
  }
  return { text: file.text, wraps: [...wraps.values()] };
}

export function wrapLines(files: Files, all: TextEdit[]): TextEdit[] {
  return [...groupByFile(all)].flatMap(([path, edits]) => {
    if (!isPython(path)) return edits;
    const old = new PythonText(path, files.get(path) ?? "");
    const { text, wraps } = wrapsIn(old, edits, widthOf(files, old));
    return wraps.length === 0 ? edits : compose(edits, wraps, overlay(files, new Map([[path, text]])));
  });
}
