import type { Node } from "@babel/types";
import type { ParsedFile } from "../../../source/parse.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { type Block, firstEndingAfter, type Spot, statementAt } from "./spot.ts";
import { styleOf } from "./style.ts";
import {
  commentsIn,
  type Grow,
  indentAt,
  isLineEnd,
  lineEndAfter,
  lineStartOf,
  newLineAt,
  type Offsets,
  skipSpaces,
  spaceBefore,
  startsLine,
} from "./text.ts";

/** Without semicolons, a line such as `;[a, b].forEach(…)` opens with the one that ends the statement before. */
function rangeOf(file: ParsedFile, { start, end }: Node): Offsets {
  const opensLine = (at: number): boolean => file.text[at] === ";" && startsLine(file, at);
  const range = { start: opensLine(start! - 1) ? start! - 1 : start!, end: end! };
  if (!opensLine(end! - 1) || end! - 1 === start) return range;
  range.end--;
  for (;;) {
    while (/\s/.test(file.text[range.end - 1]!)) range.end--;
    const comment = file.comments[firstEndingAfter(file.comments, range.end - 1)];
    if (!comment || comment.start! >= range.end) return range;
    range.end = comment.start!;
  }
}

function isBlankLine(file: ParsedFile, line: number): boolean {
  return line >= 1 && line <= file.lines.count && isLineEnd(file, skipSpaces(file, file.lines.startOf(line)));
}

/** Whether a blank line, or the end of the file, comes after the line at `offset`. */
function endsParagraph(file: ParsedFile, offset: number): boolean {
  const line = file.lines.lineAt(offset);
  return line === file.lines.count || isBlankLine(file, line + 1);
}

/** Where the comments directly above a statement start. One that opens the file belongs to the file. */
export function startWithComments(statement: Spot): number {
  const { file } = statement;
  let { start } = rangeOf(file, statement.node);
  for (let index = firstEndingAfter(file.comments, start) - 1; index >= 0; index--) {
    const comment = file.comments[index]!;
    const isAttached = /^[\t ]*(?:\r\n?|\n)?[\t ]*$/.test(file.text.slice(comment.end!, start));
    if (!isAttached || !startsLine(file, comment.start!)) break;
    start = comment.start!;
  }
  return start === lineStartOf(file, 0) ? statement.node.start! : start;
}

/** `apart` asks for a blank line before it, where the statement before ends a paragraph. */
export function insertAfter(statement: Spot, code: string, apart = false): TextEdit {
  const { file } = statement;
  const { start, end } = rangeOf(file, statement.node);
  const lineEnd = lineEndAfter(file, end);
  if (lineEnd === undefined) {
    const terminated = code.endsWith(";") ? code : `${code};`;
    return insertAt(file, end, /[;}]/.test(file.text[end - 1]!) ? ` ${terminated}` : `; ${code}`);
  }
  const blank = apart && endsParagraph(file, lineEnd) ? styleOf(file).lineEnd : "";
  return insertAt(file, lineEnd, blank + newLineAt(file, start) + code);
}

/** Goes above the statement's comments, unless it is to share them. */
export function insertBefore(statement: Spot, code: string, sharesComments = false): TextEdit {
  const { file } = statement;
  const start = sharesComments ? rangeOf(file, statement.node).start : startWithComments(statement);
  if (startsLine(file, start)) return insertAt(file, start, code + newLineAt(file, start));
  return insertAt(file, start, /[;}]$/.test(code) ? `${code} ` : `${code}; `);
}

/** Makes an insertion at the start of a line open a paragraph. */
export function withBlankLineBefore(file: ParsedFile, edit: TextEdit): TextEdit {
  if (!startsLine(file, edit.start)) return edit;
  const start = lineStartOf(file, edit.start);
  return { ...edit, start, insert: newLineAt(file, start) + edit.insert };
}

/** Adds a statement after the one at `index`; -1 means first. The block must have a statement. */
export function insertInto(block: Block, index: number, code: string, apart = false): TextEdit {
  return index < 0
    ? insertBefore(statementAt(block, 0), code)
    : insertAfter(statementAt(block, index), code, apart);
}

/** The lines of a range, with the blank line that would otherwise be left doubled or dangling. */
function wholeLines(file: ParsedFile, { start, end }: Offsets): Offsets {
  const { lines, text } = file;
  let [first, last] = [lines.lineAt(start), lines.lineAt(end)];
  const endsBlock = endsParagraph(file, end) || text[skipSpaces(file, lines.startOf(last + 1))] === "}";
  const opensBlock = first === 1 || text[spaceBefore(file, start) - 1] === "{";
  if (isBlankLine(file, first - 1) && endsBlock) first--;
  else if (opensBlock && isBlankLine(file, last + 1)) last++;
  const from = lineStartOf(file, lines.startOf(first));
  if (last < lines.count) return { start: from, end: lines.startOf(last + 1) };
  return { start: first === 1 ? from : from - (text.startsWith("\r\n", from - 2) ? 2 : 1), end: text.length };
}

function cutRun(file: ParsedFile, range: Offsets, kept: string): TextEdit {
  const next = skipSpaces(file, range.end);
  const cut = (offsets: Offsets, insert = ""): TextEdit => ({ file: file.path, ...offsets, insert });
  if (kept)
    return isLineEnd(file, next)
      ? cut(range, kept)
      : cut({ start: range.start, end: next }, kept + newLineAt(file, range.start));
  if (!startsLine(file, range.start)) return cut({ start: spaceBefore(file, range.start), end: range.end });
  return cut(isLineEnd(file, next) ? wholeLines(file, range) : { start: range.start, end: next });
}

/** Joins ranges that only white space parts, and makes sure that no two cuts overlap. */
function cutRuns(file: ParsedFile, ranges: Offsets[], keep: (range: Offsets) => string): TextEdit[] {
  const runs: Offsets[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && file.text.slice(last.end, range.start).trim() === "") last.end = range.end;
    else runs.push({ ...range });
  }
  return runs.map((run) => cutRun(file, run, keep(run)));
}

/** Removes statements of one file. The comments in them stay where they were, unless `grow` says how far each reaches. */
export function removeStatements(file: ParsedFile, statements: Node[], grow?: Grow): TextEdit[] {
  const ranges = statements.map((node) => rangeOf(file, node));
  if (grow) return cutRuns(file, ranges.map(grow), () => "");
  return cutRuns(file, ranges, (range) =>
    commentsIn(file, range)
      .map(({ start, end }) => file.text.slice(start!, end!))
      .join(newLineAt(file, range.start)),
  );
}

/** Takes statements out with the comments above and beside them, and gives their text. */
export function cutStatements(statements: Spot[]): { code: string; edits: TextEdit[] } {
  const { file } = statements[0]!;
  const ranges = statements.map((statement) => {
    const { end } = rangeOf(file, statement.node);
    return { start: startWithComments(statement), end: lineEndAfter(file, end) ?? end };
  });
  const parts = ranges.map(({ start, end }, index) => {
    const isApart = index > 0 && isBlankLine(file, file.lines.lineAt(start) - 1);
    const gap = (isApart ? styleOf(file).lineEnd : "") + newLineAt(file, start);
    return (index > 0 ? gap : "") + file.text.slice(start, end);
  });
  return { code: parts.join(""), edits: cutRuns(file, ranges, () => "") };
}

/** Whether a statement has a blank line above it and its comments. */
export function standsApart(statement: Spot): boolean {
  const { file } = statement;
  return isBlankLine(file, file.lines.lineAt(startWithComments(statement)) - 1);
}

export function moveStatements(statements: Spot[], where: "before" | "after", anchor: Spot): TextEdit[] {
  const { file } = anchor;
  const { code, edits } = cutStatements(statements);
  const apart = standsApart(statements[0]!) && standsApart(anchor);
  const lineEnd = lineEndAfter(file, rangeOf(file, anchor.node).end);
  const start = startWithComments(anchor);
  const line = newLineAt(file, anchor.node.start!);
  const blank = apart ? styleOf(file).lineEnd : "";
  // Moved code may end in a comment, so it always ends its line.
  if (where === "before") return [insertAt(file, start, code + blank + line), ...edits];
  if (lineEnd === undefined) return [insertAt(file, anchor.node.end!, line + code + line), ...edits];
  return [insertAfter(anchor, code, apart), ...edits];
}

export function indentOf({ file, node }: Spot): string {
  return indentAt(file, node.start!);
}
