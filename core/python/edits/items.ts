// Adds to and takes from what stands between brackets: arguments, parameters and elements.

import { insertAt, type TextEdit } from "../../source/text-edit.ts";
import { type Extent, replace } from "./syntax.ts";

/** An item with the closing brackets that belong to it, but that Python leaves out of its node. */
export function withBrackets({ file, start, end }: Extent, limit = file.code.length): Extent {
  const written = file.code.slice(start, end);
  let at = end;
  for (let open = written.split("(").length - written.split(")").length; open > 0; open--)
    at = file.code.indexOf(")", at) + 1;
  const closing = limit < file.code.length ? /^[\s)]*\)/.exec(file.code.slice(at, limit))?.[0] : undefined;
  return { file, start, end: at + (closing?.length ?? 0) };
}

/** Takes some items out of a list, of which at least one stays. */
export function removeItems(all: Extent[], gone: Extent[]): TextEdit[] {
  const tail = all.slice(all.findLastIndex((each) => !gone.includes(each)) + 1);
  const others = gone.filter((each) => !tail.includes(each));
  return [...others, ...(tail[0] ? [{ ...tail[0], end: tail.at(-1)!.end }] : [])].map(removeItem);
}

/** Takes an item out of a list of arguments, parameters or elements, with its comma. Comments stay. */
export function removeItem(item: Extent): TextEdit {
  const { file, start, end } = item;
  const after = /^[ \t]*,[ \t]*/.exec(file.code.slice(end, file.endOfLineAt(end)))?.[0];
  const lineStart = file.startOfLineAt(start);
  if (file.text.slice(lineStart, start).trim() === "") {
    const isAlone = file.text.slice(end + (after?.length ?? 0), file.endOfLineAt(end)).trim() === "";
    if (isAlone)
      return replace({ file, start: lineStart, end: file.lines.startOf(file.lines.lineAt(end) + 1) }, "");
  }
  if (after)
    return replace(
      {
        file,
        start,
        end: end + Math.min(after.length, `${file.text.slice(end, end + after.length)}#`.indexOf("#")),
      },
      "",
    );
  const before = /,[ \t]*$/.exec(file.code.slice(lineStart, start))?.[0] ?? "";
  return replace({ file, start: start - before.length, end }, "");
}

/** Adds an item after `last`, on a line of its own if that has one. With none, it goes at `empty`. */
export function appendItem(last: Extent | undefined, empty: TextEdit): TextEdit {
  if (!last) return empty;
  const { file, start, end } = last;
  const ownsLine = file.text.slice(file.startOfLineAt(start), start).trim() === "";
  if (!ownsLine || file.code.slice(end, file.endOfLineAt(end)).trim() !== ",")
    return insertAt(file, end, `, ${empty.insert}`);
  return insertAt(file, file.endOfLineAt(end), `${file.lineEnd}${file.indentAt(start)}${empty.insert},`);
}
