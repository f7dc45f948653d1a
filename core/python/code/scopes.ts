// Where Python looks a name up.

import { memoized } from "../../cached.ts";
import { addUnder } from "../../lists-by-key.ts";
import { boundName } from "../edits/scopes.ts";
import { ancestry, type PyNode } from "../edits/syntax.ts";

export const isDefinition = ({ node }: PyNode): boolean => /^(?:(?:Async)?Function|Class)Def$/.test(node);
export const takesArguments = ({ node }: PyNode): boolean => /FunctionDef$|^Lambda$/.test(node);

const isScope = (node: PyNode): boolean =>
  !node.parent || isDefinition(node) || /^(?:Lambda|GeneratorExp|\w+Comp)$/.test(node.node);

/** Innermost first. A function's decorators and defaults are outside it, and its parameters inside. */
export function scopesAround(node: PyNode): PyNode[] {
  const chain = ancestry(node);
  return chain.filter((scope, at) => {
    if (at === 0 || !isScope(scope)) return false;
    if (!isDefinition(scope) && scope.node !== "Lambda") return true;
    return node.node === "arg" || [scope.body].flat().includes(chain[at - 1]);
  });
}

/** The nodes that give each name of a scope a value, in text order. Each `import *` is under "*". */
export const bindersIn = memoized((scope: PyNode): Map<string, PyNode[]> => {
  const binders = new Map<string, PyNode[]>();
  const globals: string[] = [];
  const visit = (node: PyNode): void => {
    const name = boundName(node);
    if (name !== undefined) addUnder(binders, name, node);
    if (/^(?:Global|Nonlocal)$/.test(node.node))
      globals.push(...(node as unknown as { names: string[] }).names);
    if (!isScope(node)) node.children.forEach(visit);
  };
  scope.children.forEach(visit);
  if (scope.parent) for (const name of globals) binders.delete(name);
  return binders;
});

/** The scope that has the name which is read here. Methods do not see the names of their class. */
export function scopeOfName(name: PyNode): PyNode | undefined {
  return scopesAround(name).find(
    (scope, at) => (at === 0 || scope.node !== "ClassDef") && bindersIn(scope).has(name.id!),
  );
}

export const isSelf = ({ id, arg }: PyNode): boolean => /^(?:self|cls)$/.test(id ?? arg ?? "");
