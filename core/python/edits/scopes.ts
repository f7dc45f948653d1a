// Which variable a name means, by Python's rules for functions and modules.

import { cached, memoized } from "../../cached.ts";
import { addUnder } from "../../lists-by-key.ts";
import { ancestry, descendants, isFunction, type PyNode, statementOf } from "./syntax.ts";

/** The name that a node binds: as a target, a parameter, a definition or an import. */
export function boundName(node: PyNode): string | undefined {
  if (node.node === "alias") return node.asname ?? node.name!.split(".")[0];
  if (node.node === "arg") return node.arg;
  return node.ctx === "Store" ? node.id : node.name;
}

/** The functions round a node, innermost first, and then the module. Decorators and defaults lie outside. */
function scopesAround(node: PyNode): PyNode[] {
  const chain = ancestry(node);
  return chain.filter(
    (each, at) =>
      !each.parent ||
      (at > 0 && (each.node === "Lambda" || /^(?:\w+Comp|GeneratorExp)$/.test(each.node))) ||
      (at > 0 && isFunction(each) && (chain[at - 1]!.block || (at === 2 && node.node === "arg"))),
  );
}

const tableOf = memoized((module: PyNode): Map<PyNode, Map<string, PyNode[]>> => {
  const table = new Map<PyNode, Map<string, PyNode[]>>();
  for (const node of descendants(module).sort((a, b) => a.start - b.start)) {
    const name = boundName(node);
    if (name === undefined) continue;
    const [scope] = scopesAround(node) as [PyNode];
    const names = cached(table, scope, () => new Map());
    addUnder(names, name, node);
  }
  return table;
});

/** What sets the variable that `name` means at a node, in the order of the text. */
export function bindersOf(node: PyNode, name = node.id ?? boundName(node)!): PyNode[] {
  const scopes = scopesAround(node);
  const table = tableOf(scopes.at(-1)!);
  return scopes.map((scope) => table.get(scope)?.get(name)).find(Boolean) ?? [];
}

/** Every read of the variable that a node binds. */
export function readsOf(binder: PyNode): PyNode[] {
  const name = boundName(binder);
  return descendants(scopesAround(binder)[0]!).filter(
    (each) => each.id === name && each.ctx === "Load" && bindersOf(each).includes(binder),
  );
}

/** The expression that is assigned to a variable, or that it loops over. */
export function assignedValue({ parent }: PyNode): PyNode | undefined {
  const holder = parent?.elts ? ancestry(parent).find(({ elts }) => !elts) : parent;
  return holder?.iter ?? holder?.context_expr ?? holder?.value;
}

/** What a variable that is set in one place holds, or loops over. */
export function onlyValueOf(name: PyNode): PyNode | undefined {
  const [binder, other] = name.id ? bindersOf(name) : [];
  return binder && !other && !binder.parent!.elts ? assignedValue(binder) : undefined;
}

export function namesRead(node: PyNode): string[] {
  return descendants(node).flatMap(({ ctx, id }) => (ctx === "Load" && id) || []);
}

/** The variables that a statement sets in its own scope. */
export function namesSet(statement: PyNode): string[] {
  const [scope] = scopesAround(statementOf(statement));
  return descendants(statement).flatMap((each) => {
    const name = boundName(each);
    return name !== undefined && scopesAround(each)[0] === scope ? name : [];
  });
}
