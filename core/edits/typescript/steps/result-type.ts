import type { Node } from "@babel/types";
import { sdkModuleOf } from "../../../../sdk/package.ts";
import type { JsonValue, Task } from "../../../graph/graph.ts";
import { typeMembers } from "../../../project/declared-inputs.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { applySplices, type Splice, type TextEdit } from "../../../source/text-edit.ts";
import { keyName } from "../../../source/walk.ts";
import { bindingAt, definitionOf, type Reference, sdkName } from "../naming/imports.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { printBraces, printKey, printString } from "../syntax/print.ts";
import { bindingNamedBy, bindingOf, initialValueOf, isReassigned } from "../syntax/scope.ts";
import { parsedStatement } from "../syntax/snippet.ts";
import { below, calleeOf, is, isCall, memberName, type Spot, spotAt, textOf } from "../syntax/spot.ts";
import { commentsIn } from "../syntax/text.ts";
import {
  contextOf,
  nameOfFunction,
  returnedBy,
  returnTypeOf,
  type Signature,
  signaturesOf,
  typeArgumentOf,
} from "./signature.ts";

const UNKNOWN = "unknown";
const BUILT_IN =
  /^(?:Array|Awaited|NonNullable|Omit|Partial|Pick|Readonly|ReadonlyArray|Record|Required|ReturnType)$/;
const SDK_TYPES = new Map<string, "root" | "hitl">([
  ["HITLResult", "hitl"],
  ["HITLUser", "hitl"],
  ["JsonValue", "root"],
]);
const BY_SYNTAX: Partial<Record<Node["type"], string>> = {
  StringLiteral: "string",
  TemplateLiteral: "string",
  NumericLiteral: "number",
  BooleanLiteral: "boolean",
  NullLiteral: "null",
};

function union(types: string[]): string {
  return types.length === 0 || types.includes(UNKNOWN) ? UNKNOWN : [...new Set(types)].join(" | ");
}

function arrayOf(items: string[]): string {
  const item = union(items);
  return /^[\w$]+$|^\{[^|]*\}$/.test(item) ? `${item}[]` : `Array<${item}>`;
}

function objectOf(file: ParsedFile, members: [string, string][]): string {
  if (members.length === 0) return "object";
  return printBraces(
    file,
    members.map(([name, type]) => `${printKey(file, name)}: ${type}`),
    ";",
  );
}

export function typeOfJson(file: ParsedFile, value: JsonValue): string {
  if (value === null) return UNKNOWN;
  if (Array.isArray(value)) return arrayOf(value.map((item) => typeOfJson(file, item)));
  if (typeof value !== "object") return typeof value;
  return objectOf(
    file,
    Object.entries(value).map(([name, item]) => [name, typeOfJson(file, item)]),
  );
}

function nodesIn(node: Node): Node[] {
  const children = (Object.values(node).flat() as (Node | null)[]).filter((child) => child?.type) as Node[];
  return [node, ...children.flatMap(nodesIn)];
}

/** Spells types at one place in the code, and gathers the imports that this takes. */
class TypeWriter {
  readonly edits: TextEdit[] = [];
  readonly #draft: ScriptDraft;
  readonly #at: Spot;

  constructor(draft: ScriptDraft, at: Spot) {
    this.#draft = draft;
    this.#at = at;
  }

  named(name: string, scope: Spot): Reference | undefined {
    const binding = bindingOf(name, scope);
    const definition = binding && definitionOf(this.#draft, binding);
    const from = definition?.declaration.parent;
    if (definition && !is(from, "ImportDeclaration"))
      return bindingAt(this.#draft, definition, this.#at, true);
    const module = is(from, "ImportDeclaration") ? sdkModuleOf(from.node.source.value) : SDK_TYPES.get(name);
    if (module) return sdkName(this.#draft, this.#at, name, module, true);
    const isSameHere = bindingOf(name, this.#at)?.declaration.node === binding?.declaration.node;
    return isSameHere && (binding || BUILT_IN.test(name)) ? { text: name, edits: [] } : undefined;
  }

  /** A type that is written elsewhere, with its names as they are in `scope`. */
  copy(type: Spot, scope = type): string {
    if (commentsIn(type.file, type.node).length > 0 || /^(?:void|undefined|never|any)$/.test(textOf(type)))
      return UNKNOWN;
    const splices: Splice[] = [];
    const edits: TextEdit[] = [];
    const put = ({ start, end }: Node, insert: string): number =>
      splices.push({ start: start! - type.node.start!, end: end! - type.node.start!, insert });
    for (const node of nodesIn(type.node)) {
      if (node.type === "TSImportType") return UNKNOWN;
      if (node.type === "StringLiteral") put(node, printString(this.#at.file, node.value));
      let name =
        node.type === "TSTypeReference" ? node.typeName : node.type === "TSTypeQuery" && node.exprName;
      while (name && name.type === "TSQualifiedName") name = name.left;
      if (!name) continue;
      const reference = this.named(keyName(name) ?? "", scope);
      if (!reference) return UNKNOWN;
      put(name, reference.text);
      edits.push(...reference.edits);
    }
    this.edits.push(...edits);
    return applySplices(textOf(type), splices)
      .replace(/(?:[;,]|\s*[\r\n])\s+\}|[;,]?\r?\n\}/g, " }")
      .replace(/([^{;,|&<\s])[\t ]*\r?\n\s*(?=[\w"'])/g, "$1; ")
      .replace(/\s*[\r\n]\s*/g, " ");
  }

  /** The type of a value, as far as syntax alone is sure of it. */
  infer(value: Spot, signature: Signature, depth = 0): string {
    const part = (node: Node): string => this.infer(below(value, node), signature, depth + 1);
    if (depth > 8) return UNKNOWN;
    if (is(value, "AwaitExpression")) return part(value.node.argument);
    if (is(value, "TSAsExpression")) {
      const type = below(value, value.node.typeAnnotation);
      return textOf(type) === "const" ? part(value.node.expression) : this.copy(type);
    }
    if (is(value, "ConditionalExpression"))
      return union([part(value.node.consequent), part(value.node.alternate)]);
    if (is(value, "ArrayExpression"))
      return arrayOf(value.node.elements.map((node) => (node ? part(node) : UNKNOWN)));
    if (is(value, "UnaryExpression"))
      return value.node.operator === "!" ? "boolean" : /[-+]/.test(value.node.operator) ? "number" : UNKNOWN;
    if (is(value, "BinaryExpression")) {
      if (/^(?:[!=]==?|[<>]=?|in|instanceof)$/.test(value.node.operator)) return "boolean";
      const sides = [part(value.node.left), part(value.node.right)];
      if (value.node.operator !== "+" || sides.every((side) => side === "number")) return "number";
      return sides.includes("string") ? "string" : UNKNOWN;
    }
    if (is(value, "ObjectExpression")) {
      const { properties } = value.node;
      const plain = properties.flatMap((each) =>
        each.type === "ObjectProperty" && !each.computed ? [each] : [],
      );
      return plain.length < properties.length
        ? UNKNOWN
        : objectOf(
            this.#at.file,
            plain.map((each) => [keyName(each.key)!, part(each.value)]),
          );
    }
    if (isCall(value) && is(value, "CallExpression"))
      return /^(?:Number|String|Boolean)$/.exec(textOf(calleeOf(value)))?.[0].toLowerCase() ?? UNKNOWN;
    if (memberName(value) === "length" && is(value, "MemberExpression"))
      return /\[\]$|^string$|^Array</.test(part(value.node.object)) ? "number" : UNKNOWN;
    return BY_SYNTAX[value.node.type] ?? this.#inferName(value, signature, depth);
  }

  #inferName(value: Spot, signature: Signature, depth: number): string {
    const binding = bindingNamedBy(value);
    if (!binding || isReassigned(binding)) return UNKNOWN;
    const { declaration } = binding;
    if (is(declaration, "VariableDeclarator") && declaration.node.id.type === "Identifier") {
      const annotation = declaration.node.id.typeAnnotation;
      if (annotation?.type === "TSTypeAnnotation")
        return this.copy(below(declaration, annotation.typeAnnotation));
      const initial = initialValueOf(binding);
      return initial && !is(initial, "ArrayExpression") ? this.infer(initial, signature, depth + 1) : UNKNOWN;
    }
    if (
      declaration.node !== signature.parameter?.node ||
      !is(declaration, "ObjectPattern") ||
      !signature.type
    )
      return UNKNOWN;
    const member = typeMembers(this.#draft.files, signature.type).find(
      ({ node }) => keyName(node.key) === binding.name,
    );
    const type = member && !member.node.optional && member.node.typeAnnotation?.typeAnnotation;
    return type ? this.copy(spotAt(this.#draft.file(member.file.path), type)) : UNKNOWN;
  }
}

function alwaysReturns(statement: Node | null | undefined): boolean {
  if (statement?.type === "BlockStatement") return alwaysReturns(statement.body.at(-1));
  if (statement?.type === "IfStatement")
    return alwaysReturns(statement.consequent) && alwaysReturns(statement.alternate);
  return statement?.type === "ReturnStatement" || statement?.type === "ThrowStatement";
}

function derive(writer: TypeWriter, signature: Signature, at: Spot): string {
  const { fn } = signature;
  const declared = returnTypeOf(fn) ?? typeArgumentOf(contextOf(fn), 1);
  if (declared)
    return writer.copy((textOf(declared).startsWith("Promise<") && typeArgumentOf(declared, 0)) || declared);
  const { body } = fn.node;
  const values = returnedBy(fn);
  const isTotal =
    body.type !== "BlockStatement" || (alwaysReturns(body) && !/\breturn\s*[;}\r\n]/.test(textOf(fn)));
  const inferred = isTotal ? union(values.map((value) => writer.infer(value, signature))) : UNKNOWN;
  const name = nameOfFunction(fn);
  const isVisible =
    name && bindingOf(name.name, at)?.declaration.node === name.declaration.node && at.node !== fn.node;
  if (
    !inferred.includes(UNKNOWN) ||
    !isVisible ||
    values.length === 0 ||
    (at.node.start! >= fn.node.start! && at.node.end! <= fn.node.end!)
  )
    return inferred;
  writer.edits.length = 0;
  return `Awaited<ReturnType<typeof ${name.name}>>`;
}

/**
 * A type for a task's result that is right at `at`: `given` if it is a type whose names can be
 * reached from there, else what the source shows, else `unknown`.
 */
export function resultType(
  draft: ScriptDraft,
  task: Task | undefined,
  given: string | undefined,
  at: Spot,
): Reference {
  if (task?.kind === "approval" || task?.kind === "hitl")
    return sdkName(draft, at, "HITLResult", "hitl", true);
  const [signature] = task ? signaturesOf(draft, task) : [];
  const alias = given === undefined ? undefined : parsedStatement(`type Given = ${given};`);
  const isType = is(alias, "TSTypeAliasDeclaration") && alias.file.comments.length === 0;
  const writer = new TypeWriter(draft, at);
  let text = isType ? writer.copy(below(alias, alias.node.typeAnnotation), signature?.fn ?? at) : UNKNOWN;
  if (text === UNKNOWN && signature) text = derive(writer, signature, at);
  return { text, edits: text === UNKNOWN ? [] : writer.edits };
}
