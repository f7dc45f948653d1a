import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { isRefusal } from "../../outcome.ts";
import { declaredAt } from "../../queries.ts";
import type { Step } from "../../step.ts";
import type { Attempt } from "../../writer.ts";
import { argumentIn, type Slot, slotBehind } from "../naming/follow-values.ts";
import { sdkName } from "../naming/imports.ts";
import { runningIn, type TracedSpot, writeAt } from "../naming/names.ts";
import { liftEffects } from "../naming/nested.ts";
import { lastStatementOf, writeStatement } from "../naming/new-statement.ts";
import { fieldAround, printField } from "../naming/task-fields.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { freshName } from "../syntax/identifiers.ts";
import { printString } from "../syntax/print.ts";
import { bindingNamedBy, referencesTo } from "../syntax/scope.ts";
import { callOn, is, methodOf, receiverOf, type Spot, statementAt, textOf } from "../syntax/spot.ts";
import { insertBefore, standsApart, withBlankLineBefore } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { replace, replaceRange } from "../syntax/text.ts";
import { declareConstant, memberTraces } from "./add-task.ts";
import { fillSlot } from "./objects.ts";

/** Declares an empty group, above the first of the `members` that it is meant for. */
export async function* addGroup(
  draft: ScriptDraft,
  { name, parent: container, members }: Step<"add-group">,
): AsyncIterable<Attempt> {
  // Fields are set before any method runs, so members that are fields need a group that is one.
  const [call] = members
    .map((id) => draft.call(declaredAt(draft, id)[0]!))
    .filter(fieldAround)
    .sort((a, b) => a.node.start! - b.node.start!);
  if (call) {
    const field = fieldAround(call)!;
    const value = `${textOf(receiverOf(call) ?? call)}.taskGroup(${printString(call.file, name)})`;
    yield { edits: [insertBefore(field, printField(field, name, "group", value))] };
  }
  yield* writeStatement(
    draft,
    [container],
    function* (place) {
      const { block, ready, texts, edits } = place;
      const variable = freshName(block, name, "group");
      const text = `${texts[0]}.taskGroup(${printString(block.file, name)})`;
      const indexes = members
        .map((id) => runningIn(block, draft.calls(declaredAt(draft, id))))
        .filter((index) => index > ready);
      if (indexes.length > 0) {
        const code = `const ${variable} = ${text}${styleOf(block.file).semicolon}`;
        const first = statementAt(block, Math.min(...indexes));
        const edit = insertBefore(first, code);
        yield { edits: [...edits, standsApart(first) ? edit : withBlankLineBefore(first.file, edit)] };
      }
      const last = members.length > 0 ? ready : lastStatementOf(draft, block, memberTraces(draft, container));
      yield declareConstant(draft, place, Math.max(ready, last), variable, { text, edits: [] }, true);
    },
    { beside: members.map((id) => declaredAt(draft, id)[0])[0] },
  );
}

/** Lets a helper's parameter take a group as well as a Dag. Undefined if it needs more than both have. */
function widen(draft: ScriptDraft, receiver: Spot, { parameter }: Slot): TextEdit[] | undefined {
  const name = is(parameter, "AssignmentPattern") ? parameter.node.left : parameter!.node;
  if (name.type !== "Identifier") return undefined;
  const { file } = receiver;
  const annotation = name.typeAnnotation ? textOf({ file, node: name.typeAnnotation }) : "";
  if (!styleOf(file).isTyped || /\||Pick</.test(annotation)) return [];
  const methods = new Set(referencesTo(bindingNamedBy(receiver)!).map((use) => methodOf(callOn(use))));
  if (![...methods].every((method) => method === "task" || method === "taskGroup")) return undefined;
  const dag = sdkName(draft, receiver, "Dag", "root", true);
  const type = `: Pick<${dag.text}, ${[...methods].map((method) => printString(file, method!)).join(" | ")}>`;
  return [
    ...dag.edits,
    name.typeAnnotation ? replaceRange(file, name.typeAnnotation, type) : insertAt(file, name.end!, type),
  ];
}

interface Receiver extends TracedSpot {
  write(text: string): TextEdit[];
  old?: Spot;
}

/** Where a member's container is named: at its declaration, or where a helper that others use too is given it. */
function receiverFor(draft: ScriptDraft, id: string, moved: Set<string>): Receiver {
  const [site, ...outer] = declaredAt(draft, id);
  const call = draft.call(site!);
  const spot = receiverOf(call) ?? call;
  const own: Receiver = { spot, outer, old: spot, write: (text) => [replace(spot, text)] };
  const isShared =
    [...moved].filter((each) => declaredAt(draft, each)[0] === site).length < draft.runs(site!);
  const slot = isShared ? slotBehind(draft, own) : undefined;
  const widened = slot && widen(draft, spot, slot);
  if (!widened) return own;
  const given = argumentIn(slot)?.spot;
  const write = (text: string): TextEdit[] => [
    ...widened,
    ...(given ? [replace(given, text)] : fillSlot(slot, text)),
  ];
  return { spot: given ?? slot.call, outer: slot.outer, old: given, write };
}

export async function* moveNodes(
  draft: ScriptDraft,
  { ids, group }: Step<"move-nodes">,
): AsyncIterable<Attempt> {
  const moved = new Set(ids);
  const edits: TextEdit[] = [];
  for (const id of moved) {
    const receiver = receiverFor(draft, id, moved);
    const lifting = receiver.old && liftEffects(draft, [receiver.old]);
    let first: Attempt | undefined;
    for await (first of lifting
      ? [lifting]
      : writeAt(draft, group, receiver, (text) => ({ edits: receiver.write(text) })))
      break;
    if (!first) return;
    if (isRefusal(first) || first.prepares) return yield first;
    edits.push(...first.edits);
  }
  yield { edits };
}
