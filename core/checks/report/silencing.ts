// What a project has asked not to be told. It changes reports alone: a Dag that does not load still does not run.

import { cached } from "../../cached.ts";
import type { Evaluation } from "../../graph/graph.ts";
import type { Problem } from "../../graph/problem.ts";
import { addUnder } from "../../lists-by-key.ts";
import { type Files, unlessUnreadable } from "../../project/project.ts";
import { Lines } from "../../source/lines.ts";

const MARK = "dagwright-ignore";
const COMMENT = new RegExp(String.raw`(?:#|//|/\*|--)\s*${MARK}:?\s+([\w-]+(?:\s*,\s*[\w-]+)*)`);
const ONLY_COMMENT = /^\s*(?:\{?#|\/\/|\/\*|--)/;

/** The lines on which each code is silenced. A comment with a line to itself speaks for the next line of code. */
function silencedLines(text: string): Map<string, number[]> {
  const byCode = new Map<string, number[]>();
  let codes: string[] = [];
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    codes.push(...(COMMENT.exec(line)?.[1]?.split(/\s*,\s*/) ?? []));
    if (ONLY_COMMENT.test(line)) continue;
    for (const code of codes) addUnder(byCode, code, at + 1);
    codes = [];
  }
  return byCode;
}

/** Leaves out the problems that dagwright.json ignores, or that a comment on one of their lines does. */
export function unsilenced(problems: Problem[], { ignored }: Evaluation, files: Files): Problem[] {
  const known = new Map<string, { lines: Lines; byCode: Map<string, number[]> } | undefined>();
  return problems.filter(({ code, file, line, end }) => {
    if (ignored?.includes(code)) return false;
    const comments = cached(known, file, () => {
      const text = unlessUnreadable(() => files.get(file));
      return text?.includes(MARK) ? { lines: new Lines(text), byCode: silencedLines(text) } : undefined;
    });
    if (!comments) return true;
    const last = end === undefined ? line : comments.lines.lineAt(end - 1);
    return !comments.byCode.get(code)?.some((each) => each === line || (line < each && each <= last));
  });
}
