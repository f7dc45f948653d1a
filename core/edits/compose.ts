import type { Files } from "../project/project.ts";
import { Lines } from "../source/lines.ts";
import type { Place } from "../source/source-error.ts";
import { applySplices, groupByFile, inTextOrder, type Splice, type TextEdit } from "../source/text-edit.ts";

function growth({ start, end, insert }: Splice): number {
  return insert.length - (end - start);
}

/** Where an offset ends up after splices. Text inserted right at it comes after it, unless it is an end. */
export function mapOffset(offset: number, splices: readonly Splice[], isEnd = false): number {
  const earlier = splices.filter(({ start, end }) => end <= offset && (isEnd || start < offset));
  return earlier.reduce((at, splice) => at + growth(splice), offset);
}

/** Where an offset was before splices. Within inserted text, it is where that went in. */
function unmapOffset(offset: number, splices: readonly Splice[]): number {
  let shift = 0;
  for (const splice of inTextOrder(splices)) {
    if (offset < splice.start + shift + splice.insert.length) return Math.min(offset - shift, splice.start);
    shift += growth(splice);
  }
  return offset - shift;
}

/** Where a place was in `files`, before the edits were made to them. */
export function placeBefore(place: Place, edits: TextEdit[], files: Files): Place {
  const own = edits.filter(({ file }) => file === place.file);
  if (own.length === 0 || place.start === undefined) return place;
  const start = unmapOffset(place.start, own);
  const end = unmapOffset(place.end ?? place.start, own);
  return { file: place.file, line: new Lines(files.get(place.file) ?? "").lineAt(start), start, end };
}

function composeInFile(first: Splice[], second: Splice[], middle: string): Splice[] {
  let shift = 0;
  const written = inTextOrder(first).map((splice) => {
    const start = splice.start + shift;
    shift += growth(splice);
    return { start, end: start + splice.insert.length, insert: "", grew: growth(splice), isSecond: false };
  });
  const parts = inTextOrder([
    ...written,
    ...second.map((splice) => ({ ...splice, grew: 0, isSecond: true })),
  ]);
  const composed: Splice[] = [];
  shift = 0;
  for (let index = 0; index < parts.length; ) {
    const { start } = parts[index]!;
    const from = start - shift;
    const inner: Splice[] = [];
    let end = start;
    for (; index < parts.length && parts[index]!.start <= end; index++) {
      const part = parts[index]!;
      end = Math.max(end, part.end);
      shift += part.grew;
      if (part.isSecond)
        inner.push({ start: part.start - start, end: part.end - start, insert: part.insert });
    }
    composed.push({ start: from, end: end - shift, insert: applySplices(middle.slice(start, end), inner) });
  }
  return composed;
}

/** One list with the effect of `first` and then `second`. `middle` is the files between the two. */
export function compose(first: TextEdit[], second: TextEdit[], middle: Files): TextEdit[] {
  const [earlier, later] = [groupByFile(first), groupByFile(second)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((file) =>
    composeInFile(earlier.get(file) ?? [], later.get(file) ?? [], middle.get(file) ?? "")
      .filter(({ start, end, insert }) => start < end || insert !== "")
      .map((splice) => ({ file, ...splice })),
  );
}

/** The edits without repeats, or undefined if two of them overlap. */
export function merged(edits: TextEdit[]): TextEdit[] | undefined {
  const distinct = [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()];
  const overlaps = [...groupByFile(distinct).values()].some((splices) =>
    inTextOrder(splices).some((splice, index, all) => index > 0 && splice.start < all[index - 1]!.end),
  );
  return overlaps ? undefined : distinct;
}
