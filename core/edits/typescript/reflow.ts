import type { Node } from "@babel/types";
import { cached, memoized } from "../../cached.ts";
import { overlay } from "../../project/project.ts";
import { isScript } from "../../project/resolve.ts";
import type { ParsedFile } from "../../source/parse.ts";
import { applyEdits, applySplices, type Splice, type TextEdit } from "../../source/text-edit.ts";
import { compose, mapOffset } from "../compose.ts";
import type { Draft } from "../draft.ts";
import { isPinned } from "./directives.ts";
import { configuredWrapping, type Wrapping } from "./formatter.ts";
import type { ScriptDraft } from "./script-draft.ts";
import { parsedStatement } from "./syntax/snippet.ts";
import {
  type Call,
  covers,
  isCall,
  methodOf,
  type Spot,
  spotAt,
  statementOf,
  textOf,
  visit,
} from "./syntax/spot.ts";
import { styleOf } from "./syntax/style.ts";
import { indentAt, type Offsets, startsLine } from "./syntax/text.ts";

const DECLARING = new Set(["task", "if", "switch"]);
const USUAL_WIDTH = 100;
const NARROW_WIDTH = 80;

/** A call that declares a task with an argument to a line, as a formatter breaks it. */
const BROKEN_DECLARATION = /^.*\.task\(\r?\n(?:.*,\r?\n){1,2}.*\r?\n[\t ]*\).*/gm;

/** The width that a file's own declarations show. One whose author lets them run on gets no line breaks from us. */
function widthOf({ text }: ParsedFile): number {
  const longest = (text.match(/^.*\.task\(.*/gm) ?? []).reduce(
    (most, line) => Math.max(most, line.length),
    0,
  );
  if (longest > USUAL_WIDTH) return Number.POSITIVE_INFINITY;
  const wouldFit = (call: string): boolean => {
    const { length } = call
      .replace(/,?\r?\n[\t ]*/g, (gap) => (gap.startsWith(",") ? ", " : ""))
      .replace(", )", ")");
    return length > NARROW_WIDTH && length <= USUAL_WIDTH;
  };
  return longest <= NARROW_WIDTH && text.match(BROKEN_DECLARATION)?.some(wouldFit)
    ? NARROW_WIDTH
    : USUAL_WIDTH;
}

/** By path, for each plan: the settings are looked for in many folders. */
const wrappingsIn = memoized((_: Draft) => new Map<string, Wrapping>());

function wrappingOf({ start }: ScriptDraft, file: ParsedFile): Wrapping {
  return cached(
    wrappingsIn(start),
    file.path,
    () => configuredWrapping(start.files, file.path) ?? { width: widthOf(file), comma: "," },
  );
}

/** The gaps around the arguments of the call that declares a task, if each argument fits on a line. */
function gapsOf(statement: Spot): Splice[] | undefined {
  let call: Call | undefined;
  visit(statement, (spot) => {
    if (!call && DECLARING.has(methodOf(spot)!) && isCall(spot)) call = spot;
    return !call;
  });
  if (!call || call.node.arguments.length < 2) return undefined;
  const { text } = call.file;
  const { arguments: items, callee, typeParameters, end } = call.node;
  const bounds = [
    (typeParameters ?? callee).end! + 1,
    ...items.flatMap((item: Node) => [item.start!, item.end!]),
    end! - 1,
  ];
  const offset = statement.node.start!;
  const gaps: Splice[] = [];
  for (let index = 0; index < bounds.length; index += 2) {
    const insert = text.slice(bounds[index], bounds[index + 1]);
    gaps.push({ start: bounds[index]! - offset, end: bounds[index + 1]! - offset, insert });
  }
  return gaps.every(({ insert }) => /^,?\s*$/.test(insert)) ? gaps : undefined;
}

/** A statement with that call on one line, and with an argument to a line. */
function formsOf(
  statement: Spot,
  file: ParsedFile,
  indent: string,
  comma: string,
): { joined: string; broken: string } | undefined {
  const gaps = gapsOf(statement);
  if (!gaps) return undefined;
  const { lineEnd, indent: step } = styleOf(file);
  const form = (open: string, between: string, close: string): string =>
    applySplices(
      textOf(statement),
      gaps.map((gap, index) => ({
        ...gap,
        insert: index === 0 ? open : index < gaps.length - 1 ? between : close,
      })),
    );
  const joined = form("", ", ", "");
  const line = lineEnd + indent;
  return /[\r\n]/.test(joined)
    ? undefined
    : { joined, broken: form(line + step, `,${line}${step}`, comma + line) };
}

function reflow(statement: Spot, text: string, { width, comma }: Wrapping): string | undefined {
  const { file, node } = statement;
  const indent = indentAt(file, node.start!);
  const fit = (forms: { joined: string; broken: string }): string =>
    indent.length + forms.joined.length <= width ? forms.joined : forms.broken;
  const old = formsOf(statement, file, indent, comma);
  if (!old || fit(old) !== textOf(statement) || !startsLine(file, node.start!)) return undefined;
  const edited = parsedStatement(text);
  const next = edited && textOf(edited) === text ? formsOf(edited, file, indent, comma) : undefined;
  return next && fit(next);
}

/**
 * The edits, with a task's declaration broken over lines once they make it too long for one, and
 * joined again once it fits. One that was laid out in any other way keeps its layout.
 */
export function reflowed(draft: ScriptDraft, edits: TextEdit[]): TextEdit[] {
  const statements = new Map<Node, Spot>();
  for (const edit of edits.filter(({ file }) => isScript(file))) {
    const statement = statementOf(spotAt(draft.file(edit.file), edit));
    if (statement && edit.start > statement.node.start! && edit.end < statement.node.end!)
      statements.set(statement.node, statement);
  }
  if (statements.size === 0) return edits;
  const texts = applyEdits(draft.files, edits);
  const layout: TextEdit[] = [];
  for (const statement of statements.values()) {
    const { file, node } = statement;
    const own = edits.filter((edit) => edit.file === file.path);
    const inner = own.filter((edit) => edit.end > node.start! && edit.start < node.end!);
    if (!inner.every((edit) => covers(node, edit)) || isPinned(file, node as Offsets)) continue;
    const start = mapOffset(
      node.start!,
      own.filter((edit) => !inner.includes(edit)),
      true,
    );
    const end = start + mapOffset(node.end!, inner, true) - node.start!;
    const text = texts.get(file.path)!.slice(start, end);
    const insert = reflow(statement, text, wrappingOf(draft, file)) ?? text;
    if (insert !== text) layout.push({ file: file.path, start, end, insert });
  }
  return layout.length > 0 ? compose(edits, layout, overlay(draft.files, texts)) : edits;
}

/** A new statement that declares a task, laid out to fit. */
export function laidOut(draft: ScriptDraft, code: string, file: ParsedFile, indent: string): string {
  const { width, comma } = wrappingOf(draft, file);
  const statement = indent.length + code.length > width ? parsedStatement(code) : undefined;
  return (statement && formsOf(statement, file, indent, comma)?.broken) ?? code;
}
