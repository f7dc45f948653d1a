import type { Comment, Node } from "@babel/types";
import type { ParsedFile } from "../../../source/parse.ts";
import { applySplices, type TextEdit } from "../../../source/text-edit.ts";
import { firstEndingAfter, is, type Range, type Spot, textOf, visit } from "./spot.ts";
import { styleOf } from "./style.ts";

export interface Offsets {
  start: number;
  end: number;
}

/** Widens the range of some code that goes, over the comments that go with it. */
export type Grow = (range: Offsets) => Offsets;

const TRIVIA = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const REST_OF_LINE = /(?:[\t ]|\/\*[\s\S]*?\*\/)*(?:\/\/.*)?/y;
const SPACES = /[\t ]*/y;

function skip(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  pattern.test(text);
  return pattern.lastIndex;
}

/** The offset of the next token. */
export function skipTrivia({ text }: ParsedFile, offset: number): number {
  return skip(TRIVIA, text, offset);
}

export function skipSpaces({ text }: ParsedFile, offset: number): number {
  return skip(SPACES, text, offset);
}

export function isLineEnd({ text }: ParsedFile, offset: number): boolean {
  return offset >= text.length || text[offset] === "\n" || text[offset] === "\r";
}

/** Where the line ends, if only spaces and comments are left on it. */
export function lineEndAfter(file: ParsedFile, offset: number): number | undefined {
  const end = skip(REST_OF_LINE, file.text, offset);
  return isLineEnd(file, end) ? end : undefined;
}

export function lineStartOf({ lines, text }: ParsedFile, offset: number): number {
  return lines.startOf(lines.lineAt(offset)) || (text[0] === "\uFEFF" ? 1 : 0);
}

export function indentAt(file: ParsedFile, offset: number): string {
  const start = lineStartOf(file, offset);
  return file.text.slice(start, skipSpaces(file, start));
}

export function startsLine(file: ParsedFile, offset: number): boolean {
  return skipSpaces(file, lineStartOf(file, offset)) >= offset;
}

/** A line break that leads to the indentation of the line at `offset`. */
export function newLineAt(file: ParsedFile, offset: number): string {
  return styleOf(file).lineEnd + indentAt(file, offset);
}

export function commentsIn({ comments }: ParsedFile, { start, end }: Range): Comment[] {
  return comments.slice(firstEndingAfter(comments, start!), firstEndingAfter(comments, end!));
}

/** Where the white space before `offset` starts, short of the break that ends a `//` comment. */
export function spaceBefore(file: ParsedFile, offset: number): number {
  let start = offset;
  while (/[\t\n\r ]/.test(file.text.charAt(start - 1))) start--;
  const [comment] = commentsIn(file, { start: start - 1, end: offset });
  return comment?.type === "CommentLine" ? offset : start;
}

/** A node's offsets, with the parentheses around it. */
export function outerRange(file: ParsedFile, node: Node): Offsets {
  const start = (node.extra?.parenStart as number | undefined) ?? node.start!;
  let end = node.end!;
  for (let at = start; at < node.start!; at = skipTrivia(file, at + 1)) end = skipTrivia(file, end) + 1;
  return { start, end };
}

/** Replaces a range, keeping the comments in it. */
export function replaceRange(file: ParsedFile, { start, end }: Range, text: string): TextEdit {
  const comments = commentsIn(file, { start, end }).map((comment) => {
    const after = comment.type === "CommentLine" ? newLineAt(file, start!) : "";
    return ` ${file.text.slice(comment.start!, comment.end!)}${after}`;
  });
  return { file: file.path, start: start!, end: end!, insert: text + comments.join("") };
}

/** Replaces an expression. As a property's value it takes or leaves the shorthand form. */
export function replace(spot: Spot, text: string): TextEdit {
  const { file, node, parent } = spot;
  if (is(parent, "ObjectProperty") && parent.node.value === node && parent.node.key.type === "Identifier") {
    const { key, shorthand, computed } = parent.node;
    if (shorthand) return replaceRange(file, node, key.name === text ? text : `${key.name}: ${text}`);
    if (key.name === text && !computed) return replaceRange(file, parent.node, text);
  }
  return replaceRange(file, node, text);
}

/** Where each line after the first starts in a node, leaving out those within a string. */
function innerLineStarts(spot: Spot, { start, end }: Offsets): number[] {
  const { lines } = spot.file;
  const strings: Node[] = [];
  visit(spot, (each) => void (is(each, "TemplateElement", "StringLiteral") && strings.push(each.node)));
  const starts: number[] = [];
  for (let line = lines.lineAt(start) + 1; line <= lines.lineAt(end); line++)
    starts.push(lines.startOf(line));
  return starts.filter((at) => !strings.some((string) => string.start! < at && at <= string.end!));
}

/** The edits that give a node's later lines the indentation they need if its first line has `indent`. */
export function reindent(spot: Spot, indent: string, range = spot.node as Offsets): TextEdit[] {
  const { file } = spot;
  const old = indentAt(file, range.start);
  if (old === indent) return [];
  return innerLineStarts(spot, range)
    .filter((start) => file.text.startsWith(old, start) && !isLineEnd(file, start))
    .map((start) => ({ file: file.path, start, end: start + old.length, insert: indent }));
}

/** A node's text as it reads on a line with `indent`, with `edits` made in it. */
export function textAt(spot: Spot, indent: string, edits: TextEdit[] = []): string {
  const offset = spot.node.start!;
  const splices = [...edits, ...reindent(spot, indent)].map((edit) => ({
    start: edit.start - offset,
    end: edit.end - offset,
    insert: edit.insert,
  }));
  return applySplices(textOf(spot), splices);
}
