// Two helpers of Airflow 2 that have no successor of another name: their uses are rewritten.

import type { Problem } from "../graph/problem.ts";
import type { TextEdit } from "../source/text-edit.ts";
import { insertAt } from "../source/text-edit.ts";
import { airflowImports, isFallback, problem, replacements } from "./spellings.ts";
import type { PythonText } from "./text.ts";

const importOf = (file: PythonText, wanted: string) =>
  airflowImports(file).find(({ names }) => names.some(({ name }) => name === wanted));

const usesOf = (file: PythonText, name: string): number => replacements(file, `\\b${name}\\b`, "").length;

function daysAgo(file: PythonText): Problem[] {
  const { code, path } = file;
  const statement = importOf(file, "days_ago");
  const start = statement?.start ?? code.search(/(?<=\b(?:dates|date_utils)\.)days_ago\b/);
  if (start < 0 || (statement && isFallback(file, statement))) return [];
  const calls = Array.from(
    code.matchAll(/(?<![\w.])(?:\w+\.)*days_ago\((?:n *= *)?(\w+)\)/g),
    ({ index, 0: call, 1: days }): TextEdit => ({
      file: path,
      start: index,
      end: index + call.length,
      insert: `pendulum.today("UTC").subtract(days=${days})`,
    }),
  );
  const message = "Airflow 3 has no days_ago. Use pendulum, and better still a fixed date.";
  const found = problem(file, [start, statement?.end ?? start + "days_ago".length], "error", message);
  const at = statement?.start ?? code.search(/(?<=^\uFEFF?)(?:import|from) +airflow\b/m);
  const isPlain = calls.length === usesOf(file, "days_ago") - (statement ? 1 : 0);
  if (!isPlain || at < 0 || (statement && statement.names.length > 1)) return [found];
  const line = /^\uFEFF?import pendulum\s*$/m.test(code) ? "" : "import pendulum";
  const imports: TextEdit = statement
    ? { file: path, start: at, end: statement.end, insert: line }
    : insertAt(file, at, line && line + file.lineEnd);
  return [{ ...found, fix: { title: "Work out the same date with pendulum", edits: [imports, ...calls] } }];
}

function applyDefaults(file: PythonText): Problem[] {
  const statement = importOf(file, "apply_defaults");
  if (!statement || isFallback(file, statement)) return [];
  const message = "Airflow 3 has no apply_defaults. Remove it: every operator does the same by itself.";
  const found = problem(file, [statement.start, statement.end], "error", message);
  const lines = String.raw`(?<=[\r\n])(?:[ \t]*@|from [\w.]+ import )apply_defaults[ \t]*(?:\r\n?|\n)`;
  const edits = replacements(file, lines, "", file.text);
  const isPlain = edits.length === usesOf(file, "apply_defaults");
  return [isPlain ? { ...found, fix: { title: "Remove apply_defaults", edits } } : found];
}

export function removedHelpers(file: PythonText): Problem[] {
  return /days_ago|apply_defaults/.test(file.text) ? [...daysAgo(file), ...applyDefaults(file)] : [];
}
