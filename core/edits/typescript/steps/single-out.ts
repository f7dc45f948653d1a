import type { Task } from "../../../graph/graph.ts";
import { insertAt } from "../../../source/text-edit.ts";
import type { Step } from "../../step.ts";
import type { Attempt } from "../../writer.ts";
import { argumentIn } from "../naming/follow-values.ts";
import { clearTheWay } from "../naming/lift.ts";
import { chainTop } from "../naming/values.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { printString } from "../syntax/print.ts";
import { below, covers, is, type Spot, textOf } from "../syntax/spot.ts";
import { indentOf } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { indentAt, newLineAt, reindent, replace, textAt } from "../syntax/text.ts";
import { declarationOf } from "./declaration.ts";

/** A `?:` needs no brackets in these. */
const OPEN_PLACES = [
  "ArrayExpression",
  "ArrowFunctionExpression",
  "AssignmentExpression",
  "CallExpression",
  "ConditionalExpression",
  "ObjectProperty",
  "ReturnStatement",
  "VariableDeclarator",
] as const;

/** The id as a call that makes several tasks computes it, and the test that picks this task's turn. */
export function turnOf(draft: ScriptDraft, task: Task): { given: Spot; test: string } | undefined {
  const slot = declarationOf(draft, task).id;
  const given = slot && argumentIn(slot)?.spot;
  if (!is(given, "Identifier", "MemberExpression", "TemplateLiteral")) return undefined;
  const [head, tail, more] = is(given, "TemplateLiteral") ? given.node.quasis : [];
  const part = task.name.slice(head?.value.raw.length, task.name.length - (tail?.value.raw.length ?? 0));
  const variable = is(given, "TemplateLiteral") && tail && !more && below(given, given.node.expressions[0]!);
  // A part that is all digits may be a number, which no string equals.
  const [code, value] =
    variable && is(variable, "Identifier", "MemberExpression") && /\D/.test(part)
      ? [variable, part]
      : [given, task.name];
  return { given, test: `${textOf(code)} === ${printString(given.file, value)}` };
}

/** Puts a copy of a call that makes several tasks ahead of it, for the turn with this task's id. */
export function* singleOut(draft: ScriptDraft, { task: id }: Step<"single-out">): Iterable<Attempt> {
  const task = draft.task(id)!;
  const turn = turnOf(draft, task);
  const whole = task.called && chainTop(draft.call(task.called[0]!));
  if (!whole || !turn) return;
  const { given, test } = turn;
  const { file, node, parent } = whole;
  if (given.file !== file || !covers(node, given.node)) return;
  const name = printString(file, task.name);
  const copyAt = (indent: string): string => textAt(whole, indent, [replace(given, name)]);
  const { semicolon, indent: indentUnit } = styleOf(file);
  const line = newLineAt(file, node.start!);
  if (is(parent, "ExpressionStatement")) {
    const braces = clearTheWay(whole);
    if (braces) return yield braces;
    const code = `if (${test}) ${copyAt(indentOf(parent))}${semicolon}${line}else `;
    yield { edits: [insertAt(file, node.start!, code)] };
  } else if (is(parent, ...OPEN_PLACES)) {
    const indent = indentAt(file, node.start!) + indentUnit;
    const code = `${test}${line}${indentUnit}? ${copyAt(indent)}${line}${indentUnit}: `;
    yield { edits: [insertAt(file, node.start!, code), ...reindent(whole, indent)] };
  }
}
