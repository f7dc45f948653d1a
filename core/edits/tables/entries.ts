// Adds entries to a list or map and takes them out, in the style of their siblings.

import { groupBy } from "../../lists-by-key.ts";
import { lineEndOf } from "../../source/lines.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import type { Entry, Extent, TableFile, Value } from "./values.ts";

export function replace(file: TableFile, { start, end }: Extent, insert: string): TextEdit {
  return { file: file.path, start, end, insert };
}

/** Where a sticky pattern that begins at an offset ends. */
function past({ text }: TableFile, at: number, pattern: RegExp): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function lineStart({ text }: TableFile, at: number): number {
  let start = at;
  while (start > 0 && !"\r\n\uFEFF".includes(text[start - 1]!)) start--;
  return start;
}

function spacesBefore({ text }: TableFile, at: number): number {
  let start = at;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start;
}

const startsLine = (file: TableFile, at: number): boolean =>
  spacesBefore(file, at) === 0 || "\r\n\uFEFF".includes(file.text[spacesBefore(file, at) - 1]!);

/** Where the line ends, if only a comment is left of it. */
const lineEnd = (file: TableFile, at: number): number | undefined =>
  past(file, at, /[ \t]*(?:\/\*.*?\*\/[ \t]*)?(?:(?:#|\/\/).*)?(?=[\r\n]|$)/y);

const pastComma = ({ parent, end }: Entry): number | undefined =>
  parent.isBlock ? undefined : past(parent.file, end, /(?:\s|\/\*[^*]*\*\/|(?:#|\/\/).*[\r\n])*,/y);

const hasBlankLine = ({ text }: TableFile, start: number, end: number): boolean =>
  /\n\s*\n/.test(text.slice(start, end));

const hasOwnLines = (entry: Entry): boolean =>
  startsLine(entry.parent.file, entry.start) &&
  lineEnd(entry.parent.file, pastComma(entry) ?? entry.end) !== undefined;

/** Comments right above an entry are its own, unless they head a run of entries that have none. */
function topOf(entry: Entry): number {
  const { file, entries } = entry.parent;
  const above = ({ start }: Entry): number => {
    let top = lineStart(file, start);
    const opening = file.text.slice(top, start) + file.format.lineComment;
    while (top > 1) {
      const previous = lineStart(file, top - (file.text.startsWith("\r\n", top - 2) ? 2 : 1));
      if (!file.text.startsWith(opening, previous)) break;
      top = previous;
    }
    return top;
  };
  const [own, top] = [lineStart(file, entry.start), above(entry)];
  const index = entries.indexOf(entry);
  const next = entries[index + 1];
  const opensRun = index === 0 || hasBlankLine(file, entries[index - 1]!.end, top);
  const runGoesOn =
    next && above(next) === lineStart(file, next.start) && !hasBlankLine(file, entry.end, next.start);
  return top === 0 || (opensRun && runGoesOn) ? own : top;
}

/** What starts a line at an entry's column. */
function marginOf({ parent: { file }, start }: Entry): string {
  return file.text.slice(lineStart(file, start), start).replace(/\S/g, " ");
}

/** A line break, or two where the entries stand apart. */
function gapIn({ file, entries }: Value): string {
  const [last, beforeLast] = [entries.at(-1)!, entries.at(-2)];
  const standsApart = (first: Entry, second: Entry): boolean => hasBlankLine(file, first.end, second.start);
  const isAiry = beforeLast && standsApart(beforeLast, last) && standsApart(entries[0]!, entries[1]!);
  return lineEndOf(file.text).repeat(isAiry ? 2 : 1);
}

/** What parts two entries on one line. */
function commaIn(parent: Value): string {
  const [first, second] = parent.entries.length > 1 ? parent.entries : (parent.holder?.parent.entries ?? []);
  return second && second.start - first!.end === 1 && parent.file.text[first!.end] === "," ? "," : ", ";
}

export function insertAfter(entry: Entry, text: string): TextEdit[] {
  const { parent, end } = entry;
  const { file } = parent;
  const comma = pastComma(entry);
  if (!parent.isBlock && !hasOwnLines(entry)) {
    const isOnlyForTuple = parent.needsComma && parent.entries.length === 1;
    return [replace(file, { start: end, end: isOnlyForTuple ? comma! : end }, commaIn(parent) + text)];
  }
  const at = lineEnd(file, comma ?? end) ?? end;
  const line = gapIn(parent) + marginOf(entry) + text;
  if (parent.isBlock || comma) return [insertAt(file, at, comma ? `${line},` : line)];
  return at === end ? [insertAt(file, at, `,${line}`)] : [insertAt(file, end, ","), insertAt(file, at, line)];
}

export function insertBefore(entry: Entry, text: string): TextEdit[] {
  const { parent } = entry;
  const gap = parent.isBlock ? gapIn(parent) + marginOf(entry) : commaIn(parent);
  if (!hasOwnLines(entry)) return [insertAt(parent.file, entry.start, text + gap)];
  const line = marginOf(entry) + text + (parent.isBlock ? "" : ",") + gapIn(parent);
  return [insertAt(parent.file, topOf(entry), line)];
}

/** `text` is without a list's dash. */
export function append(parent: Value, text: string): TextEdit[] {
  const { file, entries, kind, isBlock, needsComma } = parent;
  const last = entries.at(-1);
  if (!last) return [insertAt(file, parent.start + 1, text + (needsComma ? "," : ""))];
  const dash = isBlock && kind === "list" ? /^-[ \t]*/.exec(file.text.slice(last.start, last.end))![0] : "";
  return insertAfter(last, dash.padEnd(dash ? 2 : 0) + text);
}

/** An entry's lines, with its comments and the blank lines on one side. */
function linesOf(entry: Entry, isAtEnd: boolean): Extent {
  const { file, entries } = entry.parent;
  const [top, bottom] = [topOf(entry), lineEnd(file, pastComma(entry) ?? entry.end)!];
  let above = top;
  while (above > 0 && /\s/.test(file.text[above - 1]!)) above--;
  if (isAtEnd) return { start: lineEnd(file, above) ?? above, end: bottom };
  const takesBlanks = entry === entries[0] || hasBlankLine(file, above, top);
  return { start: top, end: past(file, bottom, takesBlanks ? /(?:[ \t]*\r?\n)+/y : /\r?\n/y) ?? bottom };
}

/** Comments that belong to no entry stay. */
function emptied(parent: Value): TextEdit[] {
  const { file, holder, start, end, entries, kind } = parent;
  const cuts = entries.every(hasOwnLines)
    ? entries.map((entry) => replace(file, linesOf(entry, true), ""))
    : [];
  if (parent.isBlock) {
    const brackets = kind === "list" ? "[]" : "{}";
    const colon = holder?.key && past(file, holder.key.end, /[ \t]*:(?:[ \t]+&\S+)?/y);
    return colon ? [insertAt(file, colon, ` ${brackets}`), ...cuts] : [replace(file, parent, brackets)];
  }
  const opening = past(file, start, /[^([{]*./y)!;
  const gaps = [...cuts, { start: end - 1 }].map((cut, index) =>
    file.text.slice(cuts[index - 1]?.end ?? opening, cut.start),
  );
  if (cuts.length > 0 && gaps.join("").trim() !== "") return cuts;
  return [replace(file, parent, parent.whenEmpty ?? file.text.slice(start, opening) + file.text[end - 1])];
}

function cutsIn(parent: Value, gone: Set<Entry>): Extent[] {
  const { file, entries } = parent;
  const kept = entries.filter((entry) => !gone.has(entry));
  const [last, lastKept] = [entries.at(-1)!, kept.at(-1)!];
  const cuts = entries.flatMap((entry, index): Extent | [] => {
    if (!gone.has(entry)) return [];
    const end = pastComma(entry) ?? entry.end;
    const isAtEnd = entry.start > lastKept.start;
    if (hasOwnLines(entry)) return linesOf(entry, isAtEnd);
    // The first field of a record in YAML shares the dash's line.
    if (parent.isBlock) return { start: entry.start, end: entries[index + 1]?.start ?? end };
    if (isAtEnd || lineEnd(file, end) !== undefined) return { start: spacesBefore(file, entry.start), end };
    return { start: entry.start, end: past(file, end, /[ \t]*/y)! };
  });
  if (parent.isBlock || last === lastKept) return cuts;
  // The entry that is now last ends as the last one did.
  if (pastComma(last) || (parent.needsComma && kept.length === 1)) return cuts;
  return [...cuts, { start: pastComma(lastKept)! - 1, end: pastComma(lastKept)! }];
}

/** Takes entries out with their commas, lines and comments. They may lie within each other, and in several files. */
export function remove(entries: Entry[]): TextEdit[] {
  const byParent = groupBy(new Set(entries), (entry) => entry.parent);
  const edits = [...byParent].flatMap(([parent, gone]) => {
    if (gone.length === parent.entries.length) return emptied(parent);
    const cuts = cutsIn(parent, new Set(gone)).map((cut) => replace(parent.file, cut, ""));
    const last = parent.entries.at(-1)!;
    const isLeftAlone = gone.length === parent.entries.length - 1 && !gone.includes(last);
    return isLeftAlone && parent.needsComma && !pastComma(last)
      ? [...cuts, insertAt(parent.file, last.end, ",")]
      : cuts;
  });
  const reach = ({ start, end }: Extent): number => (start === end ? Number.MAX_SAFE_INTEGER : end);
  const joined: TextEdit[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || reach(b) - reach(a))) {
    const earlier = joined.findLast(({ file }) => file === edit.file);
    if (earlier && edit.start < earlier.end) earlier.end = Math.max(earlier.end, edit.end);
    else joined.push(edit);
  }
  return joined;
}

/** An entry's own comments as lines that can go above it elsewhere, each followed by its margin. */
export function commentsOf(entry: Entry): string {
  const { file } = entry.parent;
  if (!hasOwnLines(entry)) return "";
  const end = pastComma(entry) ?? entry.end;
  const beside = file.text.slice(end, lineEnd(file, end)).trim();
  const above = file.text.slice(topOf(entry), entry.start).trimStart();
  return above + (beside && beside + lineEndOf(file.text) + marginOf(entry));
}
