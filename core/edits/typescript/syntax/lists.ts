import type { Node } from "@babel/types";
import type { ParsedFile } from "../../../source/parse.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { covers, is, isCall, type Spot } from "./spot.ts";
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
  outerRange,
  replaceRange,
  skipSpaces,
  skipTrivia,
  spaceBefore,
  startsLine,
} from "./text.ts";

interface Item extends Offsets {
  node: Node;
  /** The offset of the comma or semicolon after it. */
  separator: number | undefined;
}

/** Arguments, elements, properties, members or specifiers. */
function nodesOf(list: Spot): Node[] {
  if (isCall(list)) return list.node.arguments;
  if (is(list, "ArrayExpression", "ArrayPattern")) return (list.node.elements as Node[]).filter(Boolean);
  if (is(list, "ObjectExpression", "ObjectPattern")) return list.node.properties;
  if (is(list, "ImportDeclaration", "ExportNamedDeclaration")) return list.node.specifiers;
  if (is(list, "VariableDeclaration")) return list.node.declarations;
  if (is(list, "TSInterfaceBody")) return list.node.body;
  return is(list, "TSTypeLiteral") ? list.node.members : [];
}

export function lengthOf(list: Spot): number {
  return nodesOf(list).length;
}

function itemsOf(list: Spot): Item[] {
  const { file } = list;
  const isType = is(list, "TSTypeLiteral", "TSInterfaceBody");
  return nodesOf(list).map((node) => {
    const { start, end } = outerRange(file, node);
    // A member of a type includes its separator.
    if (isType && /[,;]/.test(file.text[end - 1]!)) return { node, start, end: end - 1, separator: end - 1 };
    const next = skipTrivia(file, end);
    return { node, start, end, separator: file.text[next] === "," ? next : undefined };
  });
}

function endOf({ end, separator }: Item): number {
  return separator === undefined ? end : separator + 1;
}

function appendToEmpty(list: Spot, text: string): TextEdit {
  const { file, node } = list;
  const annotation = is(list, "ObjectPattern") ? list.node.typeAnnotation : undefined;
  const close = file.text.lastIndexOf(
    isCall(list) ? ")" : is(list, "ArrayExpression") ? "]" : "}",
    annotation?.start ?? node.end! - 1,
  );
  const padding = file.text[close] === "}" ? styleOf(file).padding : "";
  const start = spaceBefore(file, close);
  return replaceRange(file, { start, end: close }, padding + text + padding);
}

/** Adds an item at the end: on a line of its own if the last one has its own line. */
export function append(list: Spot, text: string): TextEdit[] {
  const { file } = list;
  const items = itemsOf(list);
  const last = items.at(-1);
  if (!last) return [appendToEmpty(list, text)];
  if (last.node.type === "RestElement") return [insertAt(file, last.start, `${text}, `)];
  const isType = is(list, "TSTypeLiteral", "TSInterfaceBody");
  const written = items[0]!.separator === undefined ? undefined : file.text[items[0]!.separator];
  const lineEnd = startsLine(file, last.start) ? lineEndAfter(file, endOf(last)) : undefined;
  if (lineEnd === undefined) return [insertAt(file, last.end, `${written ?? (isType ? ";" : ",")} ${text}`)];
  const line = newLineAt(file, last.start) + text;
  if (last.separator !== undefined) return [insertAt(file, lineEnd, line + file.text[last.separator])];
  return [insertAt(file, last.end, written ?? (isType ? "" : ",")), insertAt(file, lineEnd, line)];
}

export function prepend(list: Spot, text: string): TextEdit[] {
  const { file } = list;
  const [first] = itemsOf(list);
  if (!first) return append(list, text);
  const gap = startsLine(file, first.start) ? newLineAt(file, first.start) : " ";
  return [insertAt(file, first.start, `${text},${gap}`)];
}

function cutAll(file: ParsedFile, ranges: Offsets[], taken: Offsets[]): TextEdit[] {
  const merged: Offsets[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else merged.push({ ...range });
  }
  return merged.map((range) => {
    const kept = commentsIn(file, range).filter((comment) => !taken.some((each) => covers(each, comment)));
    const isWholeLines = [range.start, range.end].every((at) => lineStartOf(file, at) === at);
    if (kept.length > 0 && !isWholeLines) return replaceRange(file, range, "");
    const lines = kept.map(
      (node) => indentAt(file, range.start) + file.text.slice(node.start!, node.end!) + styleOf(file).lineEnd,
    );
    return { file: file.path, ...range, insert: lines.join("") };
  });
}

/** Takes items out with their separators and lines, and leaves every comment that `grow` does not reach. */
export function removeItems(list: Spot, removed: ReadonlySet<Node>, grow?: Grow): TextEdit[] {
  const { file } = list;
  const items = itemsOf(list);
  const lastKept = items.findLastIndex(({ node }) => !removed.has(node));
  const ranges: Offsets[] = [];
  const taken: Offsets[] = [];
  items.forEach((each, index) => {
    if (!removed.has(each.node)) return;
    const bare = { start: each.start, end: endOf(each) };
    const item = grow?.(bare) ?? bare;
    const { end } = item;
    if (grow) taken.push(item);
    const next = skipSpaces(file, end);
    const fillsLine = startsLine(file, item.start) && isLineEnd(file, next);
    const keepsLine = startsLine(file, item.start) && lineEndAfter(file, end) !== undefined;
    if (fillsLine) {
      const lineStart = file.lines.startOf(file.lines.lineAt(item.start));
      ranges.push({ start: lineStart, end: file.lines.startOf(file.lines.lineAt(end) + 1) });
    } else if (keepsLine || (index < lastKept && !isLineEnd(file, next)))
      ranges.push({ start: item.start, end: next });
    else ranges.push({ start: spaceBefore(file, item.start), end });
  });
  const [first, last, kept] = [items[0]!, items.at(-1)!, items[lastKept]];
  if (kept?.separator !== undefined && kept !== last && last.separator === undefined) {
    ranges.push({ start: kept.separator, end: kept.separator + 1 });
  }
  if (!kept && commentsIn(file, list.node).length === 0) {
    ranges.push({ start: spaceBefore(file, first.start), end: skipTrivia(file, endOf(last)) });
  }
  return cutAll(file, ranges, taken);
}

export function removeItem(item: Spot): TextEdit[] {
  return removeItems(item.parent!, new Set([item.node]));
}
