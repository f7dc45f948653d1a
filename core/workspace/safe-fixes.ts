// Applies the fixes that only respell code, for as long as there are any.

import { unsilenced } from "../checks/report/silencing.ts";
import type { ProblemCode } from "../graph/codes.ts";
import { type DagGraph, type Evaluation, edgeKey } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { type Files, overlay } from "../project/project.ts";
import { applyEdits, type TextEdit } from "../source/text-edit.ts";

/** The fix of any other problem is a guess at what was meant, or changes what the Dag does. */
const SAFE_CODES: ProblemCode[] = ["airflow-2", "missing-import"];

/** One fix may bring the next to light, as a file gets further. */
const MOST_ROUNDS = 10;

export interface Fixed {
  /** The new text of each file that changed. */
  texts: Map<string, string>;
  count: number;
}

const touches = (a: TextEdit, b: TextEdit): boolean => a.start <= b.end && b.start <= a.end;

/** Fixes that can be applied together, by file. One that touches another waits for the next round. */
function fixesOf(problems: Problem[], spared: Set<string>): Map<string, TextEdit[][]> {
  const byFile = new Map<string, TextEdit[][]>();
  for (const { code, file, fix } of problems) {
    if (!SAFE_CODES.includes(code) || !fix || !("edits" in fix) || spared.has(file)) continue;
    const chosen = byFile.get(file) ?? [];
    if (!chosen.flat().some((edit) => fix.edits.some((each) => touches(edit, each))))
      byFile.set(file, [...chosen, fix.edits]);
  }
  return byFile;
}

const shapeOf = ({ id, entry, tasks, edges }: DagGraph): string =>
  JSON.stringify([id, entry, tasks.map((task) => task.id), edges.map(edgeKey)]);

/** The files that have lost a Dag, a task or an edge, or that now stop another from running. */
function harmedFiles(before: Evaluation, after: Evaluation): string[] {
  const shapes = new Set(after.dags.map(shapeOf));
  const stopped = after.failedEntries.filter((entry) => !before.failedEntries.includes(entry));
  const faults = after.problems.filter(({ code }) => code === "load-error" || code === "syntax-error");
  return [
    ...before.dags.filter((dag) => !shapes.has(shapeOf(dag))).map(({ entry }) => entry),
    ...stopped,
    ...(stopped.length > 0 ? faults.map(({ file }) => file) : []),
  ];
}

/** `evaluate` runs the project with some texts changed. A file whose fixes do harm is left without them. */
export async function applySafeFixes(
  files: Files,
  evaluate: (texts: Map<string, string>) => Promise<Evaluation>,
  dagId?: string,
): Promise<Fixed> {
  let fixed: Fixed = { texts: new Map(), count: 0 };
  let evaluation = await evaluate(fixed.texts);
  const entry = evaluation.dags.find(({ id }) => id === dagId)?.entry;
  const spared = new Set<string>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const wanted = unsilenced(evaluation.problems, evaluation, overlay(files, fixed.texts)).filter(
      ({ file }) => dagId === undefined || file === entry,
    );
    const byFile = fixesOf(wanted, spared);
    if (byFile.size === 0) break;
    const fixes = [...byFile.values()].flat();
    const texts = new Map([...fixed.texts, ...applyEdits(overlay(files, fixed.texts), fixes.flat())]);
    const after = await evaluate(texts);
    const harmed = harmedFiles(evaluation, after);
    if (harmed.length === 0) [fixed, evaluation] = [{ texts, count: fixed.count + fixes.length }, after];
    const blamed = harmed.filter((file) => byFile.has(file));
    for (const file of harmed.length > 0 && blamed.length === 0 ? byFile.keys() : blamed) spared.add(file);
  }
  return fixed;
}
