import { isRefusal } from "../../edits/outcome.ts";
import type { Attempt } from "../../edits/writer.ts";
import type { DeclaredEdge } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { drawEdge } from "./add-edge.ts";
import { isLabel } from "./chains.ts";
import { imported } from "./imports.ts";
import { eraseEdge, shiftsOf } from "./remove-edge.ts";
import type { skipEdge } from "./skip-edge.ts";
import { type PyNode, type PythonDraft, replace } from "./syntax.ts";
import { quoted } from "./writing.ts";

function relabelAt(shift: PyNode, label: string | undefined): TextEdit[] {
  const { file, left, right, op } = shift;
  const old = left!.right && isLabel(left!.right) ? left!.right : undefined;
  if (old)
    return [
      label === undefined
        ? replace({ file, start: old.start, end: right!.start }, "")
        : replace(old.args?.[0] ?? old, quoted(file, label)),
    ];
  if (label === undefined) return [];
  const { code, edits } = imported(shift, "Label");
  const sign = op === "RShift" ? ">>" : "<<";
  const at = file.code.indexOf(sign, left!.end) + sign.length;
  return [...edits, insertAt(file, at, ` ${code}(${quoted(file, label)}) ${sign}`)];
}

/** Ways to change the label of an edge: in its chain, or else by cutting it out and drawing it by itself. */
export function* relabel(
  source: PythonDraft,
  edge: DeclaredEdge,
  label: string | undefined,
  erase: typeof skipEdge = eraseEdge,
): Iterable<Attempt> {
  yield { edits: shiftsOf(source, edge).flatMap((shift) => relabelAt(shift, label)) };
  const cuts = [...erase(source, edge)].slice(0, 2);
  for (const drawing of drawEdge(source, edge.from, edge.to, label)) {
    if (isRefusal(drawing) || drawing.prepares) {
      yield drawing;
      continue;
    }
    for (const cut of cuts)
      if (!isRefusal(cut)) yield cut.prepares ? cut : { edits: [...cut.edits, ...drawing.edits] };
    if (label !== undefined) yield drawing;
  }
}
