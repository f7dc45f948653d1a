import type { Task } from "../../../graph/graph.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { specificCalls } from "../../queries.ts";
import type { Step } from "../../step.ts";
import type { Attempt } from "../../writer.ts";
import { directivesAbove } from "../directives.ts";
import { argumentIn } from "../naming/follow-values.ts";
import { holdsAt } from "../naming/imports.ts";
import { clearTheWay } from "../naming/lift.ts";
import { liftEffects } from "../naming/nested.ts";
import { isFinal } from "../naming/new-statement.ts";
import { fieldAround, printField } from "../naming/task-fields.ts";
import { valuesOf } from "../naming/values.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { freshName } from "../syntax/identifiers.ts";
import { printString } from "../syntax/print.ts";
import { outerBindingsOf } from "../syntax/scope.ts";
import { argumentsOf, blockOf, covers, receiverOf, type Spot, statementOf, textOf } from "../syntax/spot.ts";
import { indentOf, insertAfter, insertBefore } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { newLineAt, replace, textAt } from "../syntax/text.ts";
import { printTask } from "./add-task.ts";
import { declarationOf, isDeclaredDecider } from "./declaration.ts";
import { writeId } from "./rename.ts";
import { turnOf } from "./single-out.ts";

function insertCopy(beside: Spot, name: string, value: (indent: string) => string): TextEdit {
  const field = fieldAround(beside);
  const statement = field ?? statementOf(beside);
  const { file, node } = statement;
  // The copy has whatever the original's directives excuse.
  const directives = directivesAbove(file, node.start!).map(
    (each) => file.text.slice(each.start!, each.end!) + newLineAt(file, node.start!),
  );
  const text = value(indentOf(statement));
  const code =
    directives.join("") +
    (field
      ? printField(field, name, "task", text)
      : `const ${freshName(blockOf(statement), name, "task")} = ${text}${styleOf(file).semicolon}`);
  return isFinal(statement)
    ? insertBefore(statement, code)
    : insertAfter(statement, code, /[\r\n]/.test(code));
}

/** A trial run calls no handler, so it would not notice that a copied one has lost a variable. */
function canGoBeside(draft: ScriptDraft, parts: Spot[], place: Spot): boolean {
  return parts
    .flatMap(outerBindingsOf)
    .every((binding) => holdsAt(draft, binding, blockOf(statementOf(place))));
}

export function* copyTask(
  draft: ScriptDraft,
  { task: original, name }: Step<"copy-task">,
): Iterable<Attempt> {
  const task = draft.task(original)!;
  const [declared, called] = [task.declared, task.called!].map((trace) =>
    draft.call(specificCalls(draft, trace)[0]!),
  );
  const isOneExpression = declared!.file === called!.file && covers(called!.node, declared!.node);
  const copied = isOneExpression ? called! : declared!;
  const lifting = liftEffects(draft, [
    ...argumentsOf(called!),
    ...(isOneExpression && called!.node === declared!.node ? [] : argumentsOf(declared!)),
  ]);
  if (lifting) return yield lifting;
  const { body } = declarationOf(draft, task);
  const isOldDecider = (task.kind === "if" || task.kind === "switch") && !isDeclaredDecider(task);
  // The forms from before version 1.0.0 are not copied, but written anew.
  if (isOldDecider || !body) {
    const indent = indentOf(statementOf(called!));
    const parts = [body && argumentIn(body)?.spot, argumentsOf(called!)[0]].map(
      (part) => part && textAt(part, indent),
    );
    const { text, edits } = printTask(
      draft,
      { ...task, name },
      textOf(receiverOf(declared!) ?? declared!),
      called!,
      parts,
    );
    if (canGoBeside(draft, [declared!, called!], called!))
      yield { edits: [...edits, insertCopy(called!, name, () => text)] };
    return;
  }
  const call = isOneExpression ? "" : textOf(called!).slice(called!.node.callee.end! - called!.node.start!);
  const places = new Set([valuesOf(draft, task.called!).at(-1)!.call, called!, copied]);
  for (const id of writeId(draft, task, name)) {
    if (!id.edits.every((edit) => edit.file === copied.file.path && covers(copied.node, edit))) continue;
    for (const beside of [...places].filter((place) =>
      canGoBeside(draft, [copied, ...argumentsOf(called!)], place),
    )) {
      yield { edits: [insertCopy(beside, name, (indent) => textAt(copied, indent, id.edits) + call)] };
    }
  }
  if (isOneExpression) yield* copyInTurn(draft, task, copied, name);
}

/** A handler that needs its loop's variables is copied inside the loop, for the original's turn only. */
function* copyInTurn(draft: ScriptDraft, task: Task, call: Spot, name: string): Iterable<Attempt> {
  const turn = draft.siteAt(call)!.runs > 1 ? turnOf(draft, task) : undefined;
  if (!turn || turn.given.file !== call.file || !covers(call.node, turn.given.node)) return;
  const first = clearTheWay(call);
  if (first) return yield first;
  const statement = statementOf(call);
  const copy = textAt(call, indentOf(statement), [replace(turn.given, printString(call.file, name))]);
  yield { edits: [insertBefore(statement, `if (${turn.test}) ${copy}${styleOf(call.file).semicolon}`)] };
}
