// Writes Python's syntax as the tokens of a fingerprint.

import type { Token } from "../../code/pieces.ts";
import { ancestry, descendants, type PyNode, textOf } from "../edits/syntax.ts";
import { bindersIn, isDefinition, isSelf, scopeOfName } from "./scopes.ts";

const NOT_CODE = new Set(
  "node at file start end parent children block ctx kind annotation returns type_params".split(" "),
);

const DECLARING_DECORATORS = /^(?:\w+\.)*?(?:task|setup|teardown|asset)\b/;

export function constantToken(node: PyNode): string | undefined {
  if (node.node !== "Constant") return undefined;
  const value: unknown = node.value;
  return typeof value === "string" ? JSON.stringify(value) : textOf(node).replaceAll("'", '"');
}

/** The `a` of `a.b.c`. */
export const headOf = (node: PyNode): PyNode => (node.node === "Attribute" ? headOf(node.value!) : node);

/** A docstring is a comment, and the options in `@task(…)` are among the facts. */
function isNoCode(node: PyNode, field: string): boolean {
  if (field === "decorator_list") return DECLARING_DECORATORS.test(textOf(node));
  return node.node === "Expr" && node.value!.node === "Constant";
}

/** The last parameters of a function, with their defaults, where it needs none of them and reads none. */
function idleParameters(root: PyNode): PyNode[] {
  const parameters = root.children.find(({ node }) => node === "arguments");
  if (!parameters) return [];
  const read = new Set(descendants(root).map(({ id }) => id));
  const [args, defaults] = [[...parameters.args!], [...parameters.defaults!]];
  const idle: PyNode[] = [];
  while (defaults.length > 0 && args.length > 0 && !read.has(args.at(-1)!.arg) && !parameters.vararg)
    idle.push(args.pop()!, defaults.pop()!);
  for (const [at, each] of parameters.kwonlyargs!.entries())
    if (parameters.kw_defaults![at] && !read.has(each.arg)) idle.push(each, parameters.kw_defaults![at]);
  return idle;
}

/** `outside` gives the token for a name that `root` does not define, with its attributes, and for a declaring call. */
export function tokensOf(root: PyNode, outside: (node: PyNode) => Token | undefined): Token[] {
  const tokens: Token[] = [];
  const idle = idleParameters(root);

  function isFromOutside(node: PyNode): boolean {
    const head = headOf(node);
    if (head.node !== "Name" || head.ctx === "Store") return false;
    const scope = scopeOfName(head);
    if (!scope || !ancestry(scope).includes(root)) return true;
    // An import in the body leads out too, and so does the object of a method that is read alone.
    return (
      bindersIn(scope).get(head.id!)![0]!.node === "alias" ||
      (isSelf(head) && scope === root && node !== head)
    );
  }

  function write(node: PyNode): void {
    const whole =
      constantToken(node) ?? (node.node === "Call" || isFromOutside(node) ? outside(node) : undefined);
    if (whole !== undefined) return void tokens.push(whole);
    tokens.push("(", node.node);
    for (const [field, value] of Object.entries(node)) {
      if (NOT_CODE.has(field) || (field === "name" && node === root && isDefinition(node))) continue;
      const items = [value]
        .flat()
        .filter((item) => !(item?.node && (isNoCode(item, field) || idle.includes(item))));
      if (items.length > 0) tokens.push(`${field}:`);
      for (const item of items) {
        if (item?.node) write(item);
        else tokens.push(String(item));
      }
    }
    tokens.push(")");
  }

  write(root);
  return tokens;
}

const NOT_TEXT = new Set("at file start end parent children block ctx kind".split(" "));

/** All that a statement says, with its annotations and decorators, and with no name followed. */
export function statementTokens(root: PyNode): string[] {
  const tokens: string[] = [];
  function write(node: PyNode): void {
    const constant = constantToken(node);
    if (constant !== undefined) return void tokens.push(constant);
    if (isNoCode(node, "")) return;
    tokens.push("(");
    for (const [field, value] of Object.entries(node))
      for (const item of NOT_TEXT.has(field) ? [] : [value].flat()) {
        if (item?.node && isNoCode(item, "")) continue;
        tokens.push(`${field}:`);
        if (item?.node) write(item);
        else tokens.push(String(item));
      }
    // The tree has no numbers, and so lacks the dots of a relative import and the `!r` of a formatted value.
    if (node.node === "ImportFrom") tokens.push(/^from\s*(\.*)/.exec(textOf(node))![1]!);
    if (node.node === "FormattedValue") tokens.push(/![rsa](?=[:}])/.exec(textOf(node))?.[0] ?? "");
    tokens.push(")");
  }
  write(root);
  return tokens;
}
