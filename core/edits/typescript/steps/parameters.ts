import { foldName } from "../../../../sdk/fold-name.ts";
import { typeMembers } from "../../../project/declared-inputs.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { keyName } from "../../../source/walk.ts";
import { propertyOf } from "../naming/follow-values.ts";
import type { Reference } from "../naming/imports.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { isLegalName, variableName } from "../syntax/identifiers.ts";
import { append, lengthOf, removeItem } from "../syntax/lists.ts";
import { printAccess, printBraces, printKey, printString } from "../syntax/print.ts";
import { mentionsOf, occurrencesOf } from "../syntax/scope.ts";
import { below, is, memberName, type Spot, textOf } from "../syntax/spot.ts";
import { removeStatements } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { replace, replaceRange, skipTrivia } from "../syntax/text.ts";
import {
  membersOf,
  ownMember,
  ownMemberLists,
  propertyFor,
  readsOf,
  type Signature,
  variableOf,
} from "./signature.ts";

export interface NewInput {
  name: string;
  optional: boolean;
  typeAt(at: Spot): Reference;
}

/** The variable that a function gets for an input: the input's own name, unless that is illegal or in use. */
function localName(fn: Spot, name: string): string {
  const isUsed = (each: string): boolean => mentionsOf(each, fn).length > 0;
  return isLegalName(name) && !isUsed(name) ? name : variableName(name, "input", isUsed);
}

function patternItem(fn: Spot, name: string): string {
  const local = localName(fn, name);
  return local === name ? name : `${printKey(fn.file, name)}: ${local}`;
}

function memberAt(at: Spot, { name, optional, typeAt }: NewInput): Reference {
  const { text, edits } = typeAt(at);
  return { text: `${printKey(at.file, name)}${optional ? "?" : ""}: ${text}`, edits };
}

function addMember(draft: ScriptDraft, type: Spot, input: NewInput): TextEdit[] {
  const list = ownMemberLists(draft, type).at(-1);
  const { text, edits } = memberAt(list ?? type, input);
  if (list)
    return [...edits, ...append(list, (membersOf(list).at(-1)?.node.readonly ? "readonly " : "") + text)];
  const { file, node } = type;
  const literal = printBraces(file, [text]);
  if (/^(?:void|undefined|unknown|object|Record<string, never>)$/.test(textOf(type)))
    return [...edits, replace(type, literal)];
  const [open, close] = is(type, "TSUnionType") ? "()" : ["", ""];
  return [...edits, insertAt(file, node.start!, open!), insertAt(file, node.end!, `${close} & ${literal}`)];
}

/** The offset just inside the parenthesis of a function that has no parameter. */
function parametersStart({ file, node }: Signature["fn"]): number {
  const head = "key" in node ? node.key : (node.typeParameters ?? ("id" in node ? node.id : undefined));
  let at = skipTrivia(file, head?.end ?? node.start!);
  while (file.text[at] !== "(") at = skipTrivia(file, at + 1);
  return at + 1;
}

/** A whole parameter that takes one input. */
export function newParameter(fn: Spot, input: NewInput, isAnnotated = styleOf(fn.file).isTyped): Reference {
  const pattern = printBraces(fn.file, [patternItem(fn, input.name)]);
  if (!isAnnotated) return { text: pattern, edits: [] };
  const { text, edits } = memberAt(fn, input);
  return { text: `${pattern}: ${printBraces(fn.file, [text])}`, edits };
}

export function addParameter(
  draft: ScriptDraft,
  { fn, parameter, type }: Signature,
  input: NewInput,
): TextEdit[] {
  const typeEdits = type ? addMember(draft, type, input) : [];
  // Without an annotation of its own, a name in the pattern reads as one that every caller must give.
  const isBound = is(parameter, "ObjectPattern") && (!input.optional || parameter.node.typeAnnotation);
  if (isBound) return [...append(parameter, patternItem(fn, input.name)), ...typeEdits];
  if (parameter) return typeEdits;
  const { text, edits } = newParameter(fn, input, styleOf(fn.file).isTyped && !type);
  return [insertAt(fn.file, parametersStart(fn), text), ...edits, ...typeEdits];
}

function memberNames(draft: ScriptDraft, { type }: Signature): string[] {
  return type ? typeMembers(draft.files, type).map(({ node }) => keyName(node.key)!) : [];
}

/** Whether a function would have no use for its parameter without this input. */
export function isOnlyInput(draft: ScriptDraft, signature: Signature, name: string): boolean {
  const { parameter, type } = signature;
  if (!parameter && !type) return true;
  const others = is(parameter, "ObjectPattern")
    ? lengthOf(parameter) - (propertyOf(parameter, name) ? 1 : 0)
    : 0;
  const isRead = is(parameter, "Identifier") && mentionsOf(parameter.node.name, signature.fn).length > 1;
  const names = memberNames(draft, signature);
  const isKnown = type
    ? names.length > 0 &&
      (!is(type, "TSIntersectionType") || type.node.types.length === ownMemberLists(draft, type).length)
    : is(parameter, "ObjectPattern");
  return others === 0 && !isRead && isKnown && names.every((each) => each === name);
}

function dropMember(draft: ScriptDraft, signature: Signature, name: string): TextEdit[] {
  const { type } = signature;
  const member = ownMember(draft, signature, name);
  const list = member?.parent;
  if (
    is(list?.parent, "TSIntersectionType") &&
    lengthOf(list) === 1 &&
    list.parent.node.types.at(-1) === list.node
  ) {
    return [replaceRange(list.file, { start: list.parent.node.types.at(-2)!.end, end: list.node.end }, "")];
  }
  if (member) return removeItem(member);
  if (!type || !memberNames(draft, signature).includes(name)) return [];
  return [
    insertAt(type.file, type.node.start!, "Omit<"),
    insertAt(type.file, type.node.end!, `, ${printString(type.file, name)}>`),
  ];
}

/** An interface that named only this input goes with the parameter, unless other files may want it. */
function dropOwnType(draft: ScriptDraft, signature: Signature, name: string): TextEdit[] {
  const declaration = ownMember(draft, signature, name)?.parent?.parent;
  const isDeclared =
    is(declaration, "TSInterfaceDeclaration", "TSTypeAliasDeclaration") &&
    is(declaration.parent, "Program", "BlockStatement");
  return isDeclared ? removeStatements(declaration.file, [declaration.node]) : [];
}

/** Takes an input that nothing reads out of a function's parameter and its type. */
export function dropParameter(draft: ScriptDraft, signature: Signature, name: string): TextEdit[] {
  const { fn, parameter, type } = signature;
  if (!isOnlyInput(draft, signature, name)) {
    const property = parameter && propertyOf(parameter, name);
    return [...(property ? removeItem(property) : []), ...dropMember(draft, signature, name)];
  }
  const edits = dropOwnType(draft, signature, name);
  const whole = fn.node.params.at(-1);
  if (type && (!whole || type.node.start! < whole.start! || type.node.end! > whole.end!))
    edits.push(replace(type, "void"));
  if (!parameter || !whole) return edits;
  const after = skipTrivia(fn.file, whole.end!);
  const close = fn.file.text[after] === "," ? skipTrivia(fn.file, after + 1) : after;
  if (fn.file.text[close] !== ")") return [...edits, replaceRange(fn.file, whole, "()")];
  return [...edits, replaceRange(fn.file, { start: parametersStart(fn), end: close }, "")];
}

/** Undefined if the function hands its inputs on whole, or their type serves others too. */
export function renameParameter(
  draft: ScriptDraft,
  signature: Signature,
  name: string,
  to: string,
): TextEdit[] | undefined {
  const { fn, parameter, type } = signature;
  const { file } = fn;
  const member = ownMember(
    draft,
    signature,
    memberNames(draft, signature).find((each) => foldName(each) === foldName(name)) ?? name,
  );
  const edits: TextEdit[] = member
    ? [replaceRange(member.file, member.node.key, printKey(member.file, to))]
    : [];
  if (!member && type && memberNames(draft, signature).includes(name)) {
    const [shared, key] = [textOf(type), printString(type.file, name)];
    edits.push(
      replace(
        type,
        `Omit<${shared}, ${key}> & ${printBraces(type.file, [`${printKey(type.file, to)}: (${shared})[${key}]`.replace(/\(([\w$]+)\)\[/, "$1[")])}`,
      ),
    );
  }
  const property = propertyFor(parameter, name);
  if (!property) {
    const reads = readsOf(signature, name);
    if (!reads.every(({ parent }) => is(parent, "MemberExpression") && memberName(parent) !== undefined))
      return undefined;
    return [
      ...edits,
      ...reads.map(({ node, parent }) =>
        replaceRange(file, { start: node.end, end: parent!.node.end }, printAccess(file, to)),
      ),
    ];
  }
  const variable = variableOf(property);
  if (!property.node.shorthand) return [...edits, replaceRange(file, property.node.key, printKey(file, to))];
  if (localName(fn, to) !== to)
    return [...edits, insertAt(file, property.node.start!, `${printKey(file, to)}: `)];
  const uses = occurrencesOf(variable!).filter(({ node }) => node.start !== property.node.start);
  return [
    ...edits,
    replaceRange(file, below(property, property.node.key).node, to),
    ...uses.map((use) => replace(use, to)),
  ];
}
