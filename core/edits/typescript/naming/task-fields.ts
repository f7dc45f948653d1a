// Tasks and groups that a class keeps in its fields, such as `load = this.dag.task(…)()`.

import type { ClassPrivateProperty, ClassProperty, Node } from "@babel/types";
import type { Trace } from "../../../graph/graph.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { variableName } from "../syntax/identifiers.ts";
import { bindingNamedBy, spotsOfText } from "../syntax/scope.ts";
import { ancestry, below, is, isBlock, type Spot, textOf } from "../syntax/spot.ts";
import { classOf } from "./fields.ts";
import { definitionOf, filesInUse } from "./imports.ts";
import { chainTop } from "./values.ts";

export type Field = Spot<ClassProperty | ClassPrivateProperty>;

export function isField(spot: Spot | undefined): spot is Field {
  return is(spot, "ClassProperty", "ClassPrivateProperty") && !(spot.node as ClassProperty).computed;
}

function nameOfField({ file, node }: Field): string {
  return textOf({ file, node: node.key });
}

function classBodyAround(spot: Spot): Spot<Extract<Node, { type: "ClassBody" }>> | undefined {
  return ancestry(spot).find((each) => is(each, "ClassBody"));
}

/** The field whose initial value holds a spot, with no block in between. */
export function fieldAround(spot: Spot): Field | undefined {
  const owner = ancestry(spot).find((each) => isField(each) || isBlock(each));
  return isField(owner) ? owner : undefined;
}

/** The field that `this.name` stands for, if its class declares it. */
export function fieldNamedBy(member: Spot): Field | undefined {
  const body = classBodyAround(member);
  const fields = body?.node.body.map((node) => below(body, node)).filter(isField);
  return fields?.find((field) => textOf(member) === `this.${nameOfField(field)}`);
}

/** `this.name`, if what a trace made is a field of the class in whose field `at` is. */
export function siblingField(draft: ScriptDraft, trace: Trace, at: Spot): string | undefined {
  const field = chainTop(draft.call(trace[0]!)).parent;
  const isSibling = isField(field) && field.parent!.node === fieldAround(at)?.parent?.node;
  return isSibling ? `this.${nameOfField(field)}` : undefined;
}

/** The declaration of a new field beside another, with the same modifiers. */
export function printField(beside: Field, text: string, noun: string, value: string): string {
  const { file, node, parent } = beside;
  const name = variableName(text, noun, (each) => spotsOfText(file, each, parent!.node).length > 0);
  const start = node.decorators?.at(-1)?.end ?? node.start!;
  const modifiers = file.text.slice(start, node.key.start!).trimStart();
  return `${modifiers}${name} = ${value}${textOf(beside).endsWith(";") ? ";" : ""}`;
}

/** Where a field is read or set. Those in `doubtful` take its name from an object that may be an instance. */
export function usesOfField(draft: ScriptDraft, field: Field): { sure: Spot[]; doubtful: Spot[] } {
  const uses = { sure: [] as Spot[], doubtful: [] as Spot[] };
  const body = field.parent!;
  for (const word of filesInUse(draft).flatMap((file) => spotsOfText(file, nameOfField(field)))) {
    const { parent } = word;
    if (is(parent?.parent, "ObjectPattern")) uses.doubtful.push(word);
    if (!is(parent, "MemberExpression", "OptionalMemberExpression") || parent.node.property !== word.node)
      continue;
    const object = below(parent, parent.node.object);
    const named = bindingNamedBy(object);
    const binding = named && definitionOf(draft, named);
    const isOwn = is(object, "ThisExpression")
      ? classBodyAround(object)?.node === body.node
      : binding && classOf(draft, binding)?.node === body.parent!.node;
    if (isOwn) uses.sure.push(parent);
    else if (binding ? !is(binding.declaration.parent, "ImportDeclaration") : !is(object, "Identifier"))
      uses.doubtful.push(parent);
  }
  return uses;
}
