import { groupBy } from "../lists-by-key.ts";

/** Offsets are UTF-16 units into the file exactly as stored, BOM and CRs included. */
export interface Span {
  file: string;
  start: number;
  end: number;
}

/** Offsets refer to the text before any edit of the same list. */
export interface Splice {
  start: number;
  end: number;
  insert: string;
}

export interface TextEdit extends Splice {
  file: string;
}

export function insertAt(file: { path: string }, at: number, insert: string): TextEdit {
  return { file: file.path, start: at, end: at, insert };
}

/** Insertions at one offset keep their order, and go before a replacement that starts there. */
export function inTextOrder<T extends Splice>(splices: readonly T[]): T[] {
  return splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** With `from` and `to`, it gives that part of the text alone. */
export function applySplices(text: string, splices: readonly Splice[], from = 0, to = text.length): string {
  let result = "";
  let at = from;
  for (const { start, end, insert } of inTextOrder(splices)) {
    if (start < at) throw new Error(`Text edits overlap at offset ${start}.`);
    result += text.slice(at, start) + insert;
    at = end;
  }
  return result + text.slice(at, to);
}

/** How long a run two texts share, given a test of whether they share the part from one length to another. */
function sharedLength(most: number, isShared: (from: number, to: number) => boolean): number {
  let length = 0;
  // Comparing long parts at once is many times faster than comparing letters.
  for (let step = 4096; step >= 1; step /= 16)
    while (length + step <= most && isShared(length, length + step)) length += step;
  return length;
}

/** The one splice that turns `old` into `text`, and leaves alone what stays at the start and the end. */
export function spliceBetween(old: string, text: string): Splice {
  const shortest = Math.min(old.length, text.length);
  const start = sharedLength(shortest, (from, to) => old.slice(from, to) === text.slice(from, to));
  const tail = (of: string, from: number, to: number): string => of.slice(of.length - to, of.length - from);
  const kept = sharedLength(shortest - start, (from, to) => tail(old, from, to) === tail(text, from, to));
  return { start, end: old.length - kept, insert: text.slice(start, text.length - kept) };
}

export function groupByFile<T extends { file: string }>(edits: readonly T[]): Map<string, T[]> {
  return groupBy(edits, (edit) => edit.file);
}

/** The new text of each file that the edits touch. A file that does not exist starts empty. */
export function applyEdits(
  files: { get(path: string): string | undefined },
  edits: readonly TextEdit[],
): Map<string, string> {
  const changed = new Map<string, string>();
  for (const [file, splices] of groupByFile(edits)) {
    changed.set(file, applySplices(files.get(file) ?? "", splices));
  }
  return changed;
}
