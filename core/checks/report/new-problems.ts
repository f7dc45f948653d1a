// Which problems a change brings. A problem that has only moved is not new.

import { cached } from "../../cached.ts";
import type { Problem } from "../../graph/problem.ts";
import { groupBy } from "../../lists-by-key.ts";
import { type Files, unlessUnreadable } from "../../project/project.ts";
import { withoutCost } from "./shared.ts";

export interface Checked {
  problems: Problem[];
  files: Files;
}

/** Without what changes with the code around it: a place that it cites, and a guess at what was meant. */
const gistOf = ({ code, severity, message, task }: Problem): unknown[] => [
  code,
  severity,
  task,
  withoutCost(withoutCost(message).replace(/ Did you mean ".*"\?/, "")).replace(
    /\S+\.\w+:\d+|\bline \d+/g,
    "",
  ),
];

/** The Dags that it concerns, or else the entries. */
const victimsOf = ({ entries, dags, dag }: Problem): string[] =>
  entries ?? dags ?? (dag === undefined ? [] : [dag]);

function lineReader(files: Files): (problem: Problem) => string | undefined {
  const lines = new Map<string, string[]>();
  const linesOf = (file: string): string[] =>
    cached(lines, file, () => (unlessUnreadable(() => files.get(file)) ?? "").split(/\r\n?|\n/));
  return ({ file, line }) => linesOf(file)[line - 1]?.replace(/\s/g, "");
}

/** Each old problem accounts for one of today's, so a second of a kind is new, as is one that reaches a further Dag. */
export function newProblems(before: Checked, after: Checked): Problem[] {
  const [oldLine, newLine] = [lineReader(before.files), lineReader(after.files)];
  const exists = (files: Files, path: string): boolean =>
    unlessUnreadable(() => files.get(path)) !== undefined;
  const isRenamed = (path: string): boolean => exists(before.files, path) !== exists(after.files, path);
  // Surest first: the same line of code, the same file, the same Dag, and a file that only one side has.
  const places: ((problem: Problem, line: typeof oldLine) => unknown)[] = [
    (each, line) => [each.file, line(each)],
    ({ file }) => file,
    ({ dag }) => dag,
    (each, line) => (isRenamed(each.file) ? line(each) : undefined),
  ];
  const [old, fresh] = [new Set(before.problems), new Set(after.problems)];
  for (const placeOf of places) {
    const keyOf = (problem: Problem, line: typeof oldLine): string | undefined => {
      const place = placeOf(problem, line);
      return place === undefined ? undefined : JSON.stringify([place, gistOf(problem)]);
    };
    const byKey = groupBy(old, (problem) => keyOf(problem, oldLine));
    byKey.delete(undefined);
    for (const problem of fresh) {
      const alike = byKey.get(keyOf(problem, newLine)) ?? [];
      const at = alike.findIndex((each) => {
        const victims = new Set(victimsOf(each));
        return victimsOf(problem).every((victim) => victims.has(victim));
      });
      if (at < 0) continue;
      old.delete(alike.splice(at, 1)[0]!);
      fresh.delete(problem);
    }
  }
  return [...fresh];
}
