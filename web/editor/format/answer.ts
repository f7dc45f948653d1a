// What the two formatters share: they see plain text, and the file keeps its BOM and its kind of line end.

import { diffLines } from "diff";
import { lineEndOf } from "../../../core/source/lines.ts";
import { SourceError } from "../../../core/source/source-error.ts";
import { type Splice, spliceBetween } from "../../../core/source/text-edit.ts";
import type { FormatAnswer } from "./formatters.ts";

const DIFF_LIMIT_MS = 1_000;

/** One for each run of changed lines, so that the caret and the marks stay where they are. */
function splicesBetween(old: string, text: string): Splice[] {
  const parts = diffLines(old, text, { timeout: DIFF_LIMIT_MS });
  if (!parts) return [spliceBetween(old, text)];
  const splices: Splice[] = [];
  let at = 0;
  for (const { value, added, removed } of parts) {
    if ((added || removed) && splices.at(-1)?.end !== at) splices.push({ start: at, end: at, insert: "" });
    if (!added) at += value.length;
    if (added) splices.at(-1)!.insert += value;
    if (removed) splices.at(-1)!.end = at;
  }
  return splices.map(({ start, end, insert }) => {
    const inner = spliceBetween(old.slice(start, end), insert);
    return { start: start + inner.start, end: start + inner.end, insert: inner.insert };
  });
}

/** `format` gets LF and no BOM, may add to `notes`, and throws a `SourceError` for a fault of the user's. */
export async function answerWith(
  text: string,
  format: (plain: string, notes: string[]) => string | Promise<string>,
): Promise<FormatAnswer> {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEnd = lineEndOf(text);
  const notes: string[] = [];
  try {
    const formatted = await format(text.slice(bom.length).replace(/\r\n?/g, "\n"), notes);
    return { ok: true, splices: splicesBetween(text, bom + formatted.replaceAll("\n", lineEnd)), notes };
  } catch (error) {
    if (!(error instanceof SourceError)) return { ok: false, message: (error as Error).message };
    const { message, file, line } = error.problem;
    return { ok: false, message, at: { file, line } };
  }
}

/** Of a parser's message, the first line without its position. */
export function faultIn(file: string, line: number, message: string): SourceError {
  const reason = message.split("\n")[0]!.replace(/ \(\d+:\d+\)$| at line \d+, column \d+:$|\.$/, "");
  return new SourceError("syntax-error", `${reason.replace(/\.$/, "")}.`, { file, line });
}
