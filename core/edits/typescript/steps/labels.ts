import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { declaredEdge, type EdgeId } from "../../queries.ts";
import type { Attempt } from "../../writer.ts";
import { whyEndMayDiffer } from "../guards/unseen-code.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { append, lengthOf, removeItem } from "../syntax/lists.ts";
import { printString } from "../syntax/print.ts";
import { argumentsOf, isCall, methodOf, receiverOf, type Spot, textOf, wrapped } from "../syntax/spot.ts";
import { replace, replaceRange } from "../syntax/text.ts";
import { addOrderEdge, endChoices, isLabel, labelled } from "./order-edges.ts";

function relabel(draft: ScriptDraft, end: Spot, label: string | undefined): TextEdit[] {
  const { file, node, parent } = end;
  if (!isLabel(parent)) {
    if (node.type === "SpreadElement") return [];
    const { text, edits } = labelled(draft, end, label, "");
    return text
      ? [...edits, insertAt(file, node.start!, text.slice(0, -1)), insertAt(file, node.end!, ")")]
      : [];
  }
  const isOldForm = methodOf(parent) !== "on";
  if (!isOldForm && lengthOf(parent) > 1) {
    if (node.type === "SpreadElement" && label !== undefined) return [];
    const { text, edits } = labelled(draft, end, label, textOf(end));
    return [...edits, ...removeItem(end), ...append(wrapped(parent).parent!, text)];
  }
  if (label === undefined) {
    const around = [
      { start: parent.node.start, end: node.start },
      { start: node.end, end: parent.node.end },
    ];
    return around.map((range) => replaceRange(file, range, ""));
  }
  const of = receiverOf(parent);
  const text = isOldForm ? argumentsOf(parent)[1] : isCall(of) && argumentsOf(of)[0];
  return text ? [replace(text, printString(file, label))] : [];
}

/** Changes or removes the label of an order edge. */
export async function* setLabel(
  draft: ScriptDraft,
  { from, to, label }: Omit<EdgeId, "kind">,
): AsyncIterable<Attempt> {
  const edge: EdgeId = { from, to, kind: "order" };
  const sites = [...new Set(declaredEdge(draft.dag, edge)!.drawn.map((trace) => trace[0]!))];
  const choices = sites.map((site) => endChoices(draft, edge, site));
  const others = choices
    .slice(0, -1)
    .flatMap(([first = []]) => first.filter(({ parent }) => isLabel(parent)));
  let isConditional = false;
  for (const choice of choices.at(-1)!.slice(0, 4)) {
    const ends = [...others, ...choice];
    const edits = ends.flatMap((end) => relabel(draft, end, label));
    const stray = edits.length > 0 && ends.map((end) => whyEndMayDiffer(draft, end, edge)).find(Boolean);
    if (stray) isConditional = true;
    yield stray || { edits };
  }
  // The last label wins, so drawing it again sets one edge of a loop apart.
  if (label !== undefined && !isConditional) yield* addOrderEdge(draft, { from, to, label });
}
