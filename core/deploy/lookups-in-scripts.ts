// Connections and Variables in TypeScript. A name is followed through constants and the parameters of helpers.

import type { Function as FunctionNode, Node } from "@babel/types";
import { cached } from "../cached.ts";
import { addUnder } from "../lists-by-key.ts";
import { boundNames, unexported } from "../source/bindings.ts";
import { calledName, isFunction, keyName } from "../source/walk.ts";
import type { Sighting } from "./lookups.ts";
import type { Script } from "./scripts.ts";

const READ = /^get(Variable|Connection)(?:OrThrow)?$/;
const MOST_STEPS = 12;
const MOST_VALUES = 1_000;

/** What an expression may be, as far as the text says. Undefined stands for anything else. */
type Values = (Node | undefined)[];

function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === "StringLiteral") return node.value;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0
    ? node.quasis[0]!.value.cooked
    : undefined;
}

class Follower {
  readonly #parents = new Map<Node, Node | undefined>();
  /** By name: each place where it is read. */
  readonly #mentions = new Map<string, Node[]>();
  readonly #exported = new Map<string, Node[]>();
  readonly #followed = new Map<Node, Values>();

  constructor(scripts: Script[]) {
    for (const [node, parent] of scripts.flatMap(({ parents }) => [...parents])) {
      this.#parents.set(node, parent);
      if (node.type === "Identifier") addUnder(this.#mentions, node.name, node);
      if (node.type === "ExportNamedDeclaration" && node.declaration)
        for (const name of boundNames(node.declaration)) addUnder(this.#exported, name, node.declaration);
    }
  }

  valuesOf(node: Node | null | undefined, steps = 0): Values {
    if (!node || steps > MOST_STEPS) return [undefined];
    return cached(this.#followed, node, () => {
      const values = [...new Set(this.#follow(node, steps + 1))];
      return values.length > MOST_VALUES ? [undefined] : values;
    });
  }

  #follow(node: Node, steps: number): Values {
    const follow = (inner: Node | null | undefined): Values => this.valuesOf(inner, steps);
    if (node.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(follow);
    if (node.type === "LogicalExpression") return [node.left, node.right].flatMap(follow);
    if (node.type.startsWith("TS") && "expression" in node) return follow(node.expression as Node);
    if (node.type === "Identifier") return this.#sourcesOf(node).flatMap(follow);
    if (node.type !== "MemberExpression") return [node];
    const key = node.computed ? stringOf(node.property) : keyName(node.property);
    return follow(node.object).flatMap((object) => {
      const last =
        object?.type === "ObjectExpression"
          ? object.properties.findLast((each) => !("key" in each) || keyName(each.key) === key)
          : undefined;
      return follow(last?.type === "ObjectProperty" && !last.computed ? last.value : undefined);
    });
  }

  /** The expressions that give a name its value. */
  #sourcesOf(identifier: Node & { name: string }): Values {
    const { name } = identifier;
    for (let scope = this.#parents.get(identifier); scope; scope = this.#parents.get(scope)) {
      const at = isFunction(scope) ? scope.params.findIndex((param) => boundNames(param).includes(name)) : -1;
      if (at >= 0) return this.#argumentsFor(scope as FunctionNode, at);
      const inside = "body" in scope && Array.isArray(scope.body) ? (scope.body as Node[]) : [];
      const head = scope.type === "ForOfStatement" || scope.type === "ForInStatement" ? [scope.left] : [];
      const declaration = [...inside, ...head]
        .map(unexported)
        .find((each) => boundNames(each).includes(name));
      if (declaration) return [constantIn(declaration, name)];
    }
    const exported = this.#exported.get(name) ?? [];
    return [exported.length === 1 ? constantIn(exported[0]!, name) : undefined];
  }

  #argumentsFor(fn: FunctionNode, at: number): Values {
    const param = fn.params[at]!;
    const fallback = param.type === "AssignmentPattern" ? param.right : undefined;
    const parent = this.#parents.get(fn);
    const id =
      fn.type === "FunctionDeclaration"
        ? fn.id
        : parent?.type === "VariableDeclarator"
          ? parent.id
          : undefined;
    if (
      id?.type !== "Identifier" ||
      (param.type === "AssignmentPattern" ? param.left : param).type !== "Identifier"
    )
      return [undefined];
    return this.#mentions.get(id.name)!.flatMap((mention): Values => {
      const user = this.#parents.get(mention)!;
      if (mention === id || user.type.endsWith("Specifier")) return [];
      return [
        user.type === "CallExpression" && user.callee === mention
          ? (user.arguments[at] ?? fallback)
          : undefined,
      ];
    });
  }
}

function constantIn(declaration: Node, name: string): Node | undefined {
  if (declaration.type !== "VariableDeclaration" || declaration.kind !== "const") return undefined;
  return declaration.declarations.find(({ id }) => keyName(id) === name)?.init ?? undefined;
}

export function lookupsInScripts(scripts: Script[]): [string, Sighting[]][] {
  const follower = new Follower(scripts);
  return scripts.map(({ file, parents }) => [
    file.path,
    [...parents].flatMap(([node, parent]): Sighting[] => {
      const [, what] = READ.exec(calledName(node) ?? "") ?? [];
      if (!what || !("arguments" in node)) return [];
      const awaited = parent?.type === "AwaitExpression" ? parents.get(parent) : undefined;
      const optional =
        awaited?.type === "LogicalExpression" &&
        awaited.left === parent &&
        awaited.operator !== "&&" &&
        !calledName(node)!.endsWith("Throw");
      const kind = what === "Variable" ? "variable" : "connection";
      return follower
        .valuesOf(node.arguments[0])
        .map((value) => ({ kind, name: stringOf(value), offset: node.start!, optional }));
    }),
  ]);
}
