import type { Decorator, Function as FunctionNode, Node } from "@babel/types";

const TYPE_KEYS = ["typeAnnotation", "returnType", "typeParameters", "typeArguments", "superTypeParameters"];
const SKIPPED_KEYS = new Set([...TYPE_KEYS, "implements", "loc", "comments"]);

/** A node also holds plain data, such as the text of a template, and its lists may have holes. */
function isNode(value: unknown): value is Node {
  return typeof (value as Node | null)?.type === "string";
}

/** Calls `visit` on each child of `node` that is code, leaving out type annotations. */
export function forEachChild(node: Node, visit: (child: Node, key: string) => void): void {
  // Most nodes are of these kinds, and reading known keys is several times faster than listing them.
  switch (node.type) {
    case "MemberExpression":
      visit(node.object, "object");
      visit(node.property, "property");
      return;
    case "CallExpression":
      visit(node.callee, "callee");
      for (const argument of node.arguments) visit(argument, "arguments");
      return;
    case "ObjectProperty":
      visit(node.key, "key");
      visit(node.value, "value");
      return;
    case "ObjectExpression":
      for (const property of node.properties) visit(property, "properties");
      return;
    case "BinaryExpression":
      visit(node.left, "left");
      visit(node.right, "right");
      return;
    case "VariableDeclarator":
      visit(node.id, "id");
      if (node.init) visit(node.init, "init");
      return;
    case "ExpressionStatement":
      visit(node.expression, "expression");
      return;
  }
  for (const key in node) {
    const value: unknown = node[key as keyof Node];
    if (typeof value !== "object" || value === null || SKIPPED_KEYS.has(key)) continue;
    for (const item of Array.isArray(value) ? value : [value]) if (isNode(item)) visit(item, key);
  }
}

export function decoratorsOf(node: Node): Decorator[] {
  const own = (node as { decorators?: Decorator[] | null }).decorators;
  return own ?? (node.type === "AssignmentPattern" ? decoratorsOf(node.left) : []);
}

/** Whether statements may lie below a node without a function in between. */
export function holdsNestedStatements(node: Node): boolean {
  return /Statement$|^SwitchCase$|^CatchClause$/.test(node.type);
}

export function isFunction(node: Node): node is FunctionNode {
  switch (node.type) {
    case "ArrowFunctionExpression":
    case "FunctionExpression":
    case "FunctionDeclaration":
    case "ObjectMethod":
    case "ClassMethod":
    case "ClassPrivateMethod":
      return true;
    default:
      return false;
  }
}

/** The text of a key or an import's name, written as an identifier or as a literal. */
export function keyName(key: Node): string | undefined {
  if (key.type === "Identifier") return key.name;
  return key.type === "StringLiteral" || key.type === "NumericLiteral" ? String(key.value) : undefined;
}

/** Of `f()` and of `a.f()` alike, `f`. */
export function calledName(node: Node): string | undefined {
  if (node.type !== "CallExpression" && node.type !== "OptionalCallExpression") return undefined;
  return keyName("property" in node.callee ? node.callee.property : node.callee);
}
