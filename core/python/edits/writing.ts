// The text edits that Python's layout asks for.

import { freeName } from "../../free-name.ts";
import type { JsonValue } from "../../graph/graph.ts";
import { applySplices, insertAt, type TextEdit } from "../../source/text-edit.ts";
import { PythonText } from "../text.ts";
import { type Extent, type PyNode, replace, startOf } from "./syntax.ts";

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

export function isName(text: string): boolean {
  return /^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(text) && !KEYWORDS.has(text);
}

/** A name that the file does not use, made from an id. */
export function freshName({ code }: Pick<PythonText, "code">, id: string, noun: string): string {
  const word = id.replace(/[^\p{L}\p{Nd}_]+/gu, "_");
  const isFree = (name: string): boolean =>
    isName(name) && !new RegExp(`(?<![\\w.])${name}\\b`, "u").test(code);
  if (isFree(word)) return word;
  const stem = /^\p{Nd}/u.test(word) ? `${noun}_${word}` : `${word}_${word.endsWith(noun) ? "result" : noun}`;
  return freeName(stem, "_", (name) => !isFree(name));
}

/** In the quotes that most of the file's strings have. */
export function quoted({ text, code }: PythonText, value: string): string {
  const opening = Array.from(code.slice(0, 20_000).matchAll(/(?<=[(=[,]\s*)"/g), ({ index }) => text[index]);
  const prefersSingle = opening.filter((quote) => quote === "'").length * 2 > opening.length;
  const isSingle = !value.includes("'") && (prefersSingle || value.includes('"'));
  const written = JSON.stringify(value);
  return isSingle ? `'${written.slice(1, -1).replaceAll('\\"', '"')}'` : written;
}

export function printValue(file: PythonText, value: JsonValue): string {
  if (typeof value === "string") return quoted(file, value);
  if (typeof value === "number") return String(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map((item) => printValue(file, item)).join(", ")}]`;
  const entries = Object.entries(value).map(
    ([key, item]) => `${quoted(file, key)}: ${printValue(file, item as JsonValue)}`,
  );
  return `{${entries.join(", ")}}`;
}

/** One level of the file's indentation. */
export function indentUnit({ code }: PythonText): string {
  return /^\S.*:[ \t]*[\r\n]\s*?^([ \t]+)\S/m.exec(code)?.[1] ?? "    ";
}

export function indented(file: PythonText, lines: string[]): string[] {
  const unit = indentUnit(file);
  return lines.map((line) => line && unit + line);
}

/**
 * Some code as lines that can stand at any depth: without the indentation of `model`'s line. A string that spans
 * lines stays within one item, so that it keeps its value.
 */
export function linesOf(
  { file, start, end }: Extent,
  edits: TextEdit[] = [],
  model: { start: number } = { start },
): string[] {
  const { text, code } = new PythonText(file.path, applySplices(file.text, edits, start, end));
  const indent = file.indentAt(model.start);
  return Array.from(code.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g), ({ index, 0: { length } }) => {
    const line = text.slice(index, index + length);
    return line.startsWith(indent) ? line.slice(indent.length) : line.trimStart();
  });
}

/** A statement with the comment beside it, and with `withTop` those above it. */
export function statementLines(statement: PyNode, withTop = true): string[] {
  const { file } = statement;
  const start = withTop ? topOf(statement) : file.startOfLineAt(startOf(statement));
  return linesOf({ file, start, end: file.endOfLineAt(statement.end) }, [], statement);
}

/** The end of the line that opens a statement's block. */
export function headerEnd({ file, body }: PyNode): number {
  return Math.min(file.endOfLineAt(file.code.lastIndexOf(":", startOf(body![0]!))), startOf(body![0]!));
}

/** The block of a statement, with its comments, and without a `pass` that opens it. */
export function bodyLines(statement: PyNode, edits: TextEdit[] = []): string[] {
  const { file, body } = statement;
  const lines = linesOf(
    { file, start: headerEnd(statement), end: file.endOfLineAt(statement.end) },
    edits,
    body![0],
  );
  return lines.slice(lines.findIndex((line) => line && line !== "pass"));
}

export function commentsWithin(
  file: PythonText,
  span: { start: number; end: number },
): PythonText["comments"] {
  return file.comments.filter(({ start }) => span.start <= start && start < span.end);
}

function startsLine(statement: PyNode): boolean {
  const { file } = statement;
  const start = startOf(statement);
  return file.startOfLineAt(start) + file.indentAt(start).length === start;
}

function hasOwnLines(statement: PyNode): boolean {
  const { file, end } = statement;
  return startsLine(statement) && file.code.slice(end, file.endOfLineAt(end)).trim() === "";
}

/** What comes between two statements in this one's place. */
export function separatorAt(statement: PyNode): string {
  const { file } = statement;
  return startsLine(statement) ? file.lineEnd + file.indentAt(startOf(statement)) : "; ";
}

/** The start of the comment lines right above a statement, or else of its own line. */
export function topOf(statement: PyNode): number {
  const { file } = statement;
  let line = file.lines.lineAt(startOf(statement));
  while (
    line > 1 &&
    file.text.slice(file.lines.startOf(line - 1), file.lines.startOf(line)).trim()[0] === "#"
  )
    line--;
  return Math.max(file.lines.startOf(line), file.startOfLineAt(0));
}

export function insertBefore(statement: PyNode, code: string): TextEdit {
  return insertLinesBefore(statement, [code]);
}

export function insertLinesBefore(statement: PyNode, lines: string[]): TextEdit {
  const { file } = statement;
  if (!startsLine(statement)) return insertAt(file, statement.start, `${lines.join(file.lineEnd)}; `);
  const indent = file.indentAt(startOf(statement));
  return insertAt(
    file,
    topOf(statement),
    lines.map((line) => (line && indent + line) + file.lineEnd).join(""),
  );
}

export function replaceStatement(statement: PyNode, [first, ...rest]: string[]): TextEdit {
  const { file } = statement;
  const start = startOf(statement);
  const more = rest.map((line) => file.lineEnd + (line && file.indentAt(start) + line));
  const end = statement.body ? file.endOfLineAt(statement.end) : statement.end;
  return replace({ file, start, end }, first + more.join(""));
}

/** Makes a statement the block of an `if` or a `with`. */
export function underHeader(statement: PyNode, header: string): TextEdit {
  const { file, end } = statement;
  return replaceStatement({ ...statement, end: file.endOfLineAt(end) }, [
    header,
    ...indented(file, statementLines(statement, false)),
  ]);
}

/** An empty string is an empty line. */
export function insertAfter(statement: PyNode, lines: string[]): TextEdit {
  const { file } = statement;
  if (statement.node === "Pass" && statement.block!.length === 1 && startsLine(statement))
    return replaceStatement(statement, lines.slice(lines.findIndex(Boolean)));
  const indent = file.indentAt(startOf(statement));
  return insertAt(
    file,
    file.endOfLineAt(statement.end),
    lines.map((line) => file.lineEnd + (line && indent + line)).join(""),
  );
}

export function removeStatement(statement: PyNode): TextEdit {
  const { file, start, end, block } = statement;
  if (block!.length === 1 || !hasOwnLines(statement)) return replace(statement, "pass");
  const rest = file.text.slice(end, file.endOfLineAt(end));
  if (rest.trim()) return replace({ file, start, end: end + rest.indexOf("#") }, "");
  if (file.lines.lineAt(start) === 1)
    return replace({ file, start, end: end + file.text.slice(end).search(/\S|$/) }, "");
  const above = file.text.slice(0, file.startOfLineAt(start)).replace(/(?:\r\n?|\n)$/, "");
  // Alone between blank lines, it would leave two gaps as one.
  const isBlank = (at: number): boolean =>
    /^[ \t]*\r?\n/.test(file.text.slice(file.lines.startOf(at), file.lines.startOf(at + 1)));
  const isAlone = isBlank(file.lines.lineAt(start) - 1) && isBlank(file.lines.lineAt(end) + 1);
  if (isAlone) return removeStatements([statement])[0]!;
  return replace({ file, start: above.length, end: end + rest.length }, "");
}

/** A comment that heads several statements, or the file, belongs to none of them. */
function ownTopOf(statement: PyNode, going: PyNode[]): number {
  const { file, block } = statement;
  const next = block![block!.indexOf(statement) + 1];
  const isHeading =
    next &&
    !going.includes(next) &&
    file.lines.lineAt(statement.end) + 1 === file.lines.lineAt(topOf(next)) &&
    topOf(next) === file.startOfLineAt(startOf(next));
  const line = file.startOfLineAt(startOf(statement));
  const words = file.text.slice(topOf(statement), line).split(/[^\p{L}\d_]+/u);
  const namesIt = words.includes(statement.name ?? statement.targets?.[0]?.id ?? "#");
  return isHeading && !namesIt && !statement.body ? line : topOf(statement);
}

/** Removes whole statements, each with its own comments, and leaves no doubled blank lines and no empty block. */
export function removeStatements(statements: PyNode[], takesAllComments = true): TextEdit[] {
  const sorted = statements.toSorted((a, b) => a.start - b.start);
  const runs: PyNode[][] = [];
  const edits = sorted.filter((each) => !hasOwnLines(each)).map(removeStatement);
  const top = (each: PyNode): number => (takesAllComments ? topOf(each) : ownTopOf(each, statements));
  for (const each of sorted.filter(hasOwnLines)) {
    const previous = runs.at(-1)?.at(-1);
    const joins =
      previous &&
      previous.block === each.block &&
      each.file.text.slice(each.file.endOfLineAt(previous.end), top(each)).trim() === "";
    if (joins) runs.at(-1)!.push(each);
    else runs.push([each]);
  }
  for (const run of runs) {
    const [first, last] = [run[0]!, run.at(-1)!];
    const { file, block } = first;
    const [start, end] = [top(first), file.endOfLineAt(last.end)];
    const above = /(?:(?:\r\n?|\n)[ \t]*)*$/.exec(file.text.slice(Math.max(0, start - 200), start))![0];
    const below = /^(?:[ \t]*(?:\r\n?|\n))*/.exec(file.text.slice(end, end + 200))![0];
    if (block!.at(-1) === last && block!.every((each) => statements.includes(each)))
      edits.push(
        replace(
          { file, start: start - above.length, end },
          `${file.lineEnd}${file.indentAt(first.start)}pass`,
        ),
      );
    else if (block!.at(-1) === last || (block![0] !== first && below.length > above.length))
      edits.push(replace({ file, start: start - above.length, end }, ""));
    else edits.push(replace({ file, start, end: end + below.length }, ""));
  }
  return edits;
}

/** Moves whole statements, each with its comments, to just above another of their block. */
export function moveBefore(statements: PyNode[], target: PyNode): TextEdit[] | undefined {
  if (![...statements, target].every(hasOwnLines)) return undefined;
  const { file } = target;
  const texts = statements.map(
    (each) =>
      file.text.slice(topOf(each), file.endOfLineAt(each.end)) + file.lineEnd.repeat(each.body ? 2 : 1),
  );
  return [insertAt(file, topOf(target), texts.join("")), ...removeStatements(statements)];
}
