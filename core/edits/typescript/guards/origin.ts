// Where a value may come from, as far as syntax can tell. In doubt it says "from outside".

import type { ImportDeclaration, Node } from "@babel/types";
import { sdkModuleOf } from "../../../../sdk/package.ts";
import { cached, memoized } from "../../../cached.ts";
import { isFunction } from "../../../source/walk.ts";
import { isCallback, valueOfProperty } from "../naming/follow-values.ts";
import { definitionOf, importedFile, usesOf } from "../naming/imports.ts";
import { isMutated } from "../naming/reorder.ts";
import { LINKS } from "../naming/values.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { nameOfFunction } from "../steps/signature.ts";
import {
  type Binding,
  bindingNamedBy,
  initialValueOf,
  isReassigned,
  isVariable,
  spotsOfText,
} from "../syntax/scope.ts";
import {
  ancestry,
  argumentsOf,
  below,
  calleeOf,
  encloses,
  is,
  isCall,
  memberName,
  methodOf,
  receiverOf,
  rootOf,
  type Spot,
  statementOf,
  textOf,
  unwrapped,
  visit,
} from "../syntax/spot.ts";
import { controlsAround } from "./forks.ts";

/** A file or a package is the same wherever the Dag is deployed, until someone changes it. */
export type Origin = "environment" | "file" | "code";

const ENVIRONMENT_GLOBALS = new Set(["process", "globalThis", "fetch"]);
const ENVIRONMENT_MODULES = /^(?:node:)?(?:process|os|child_process)$/;
const DECLARING = new Set([...LINKS, "task", "taskGroup", "if", "switch"]);

/** A call of the SDK gives a task, a group or a Dag, whatever it is handed. */
function isSdkCall(spot: Spot): boolean {
  if (!isCall(spot)) return false;
  const callee = calleeOf(spot);
  return DECLARING.has(methodOf(spot)!) || /\bDag$/.test(textOf(callee)) || isSdkCall(callee);
}

/** What is written for a constant, or for a property of a constant object. */
export function writtenFor(draft: ScriptDraft, spot: Spot, hops = 8): Spot | undefined {
  const binding = bindingNamedBy(spot);
  if (binding) return initialValueOf(definitionOf(draft, binding));
  const key = memberName(spot);
  if (key === undefined || hops === 0 || !is(spot, "MemberExpression")) return undefined;
  const owner = unwrapped(below(spot, spot.node.object));
  const holder = bindingNamedBy(owner);
  if (holder && changesTo(draft, holder).length > 0) return undefined;
  const object = writtenFor(draft, owner, hops - 1);
  return object && propertyIn(object, key);
}

/** A spread may bring another value for any key. */
function propertyIn(value: Spot, key: string): Spot | undefined {
  const object = unwrapped(value);
  const isPlain =
    is(object, "ObjectExpression") && object.node.properties.every(({ type }) => type !== "SpreadElement");
  return isPlain ? valueOfProperty(object, key) : undefined;
}

const changesIn = memoized((_: ScriptDraft) => new Map<string, Spot[]>());

function keyOf({ name, declaration }: Binding): string {
  return `${name}:${declaration.node.start}:${declaration.file.path}`;
}

/** The uses of a variable that assign to it or change what it holds. */
export function changesTo(draft: ScriptDraft, binding: Binding): Spot[] {
  const definition = definitionOf(draft, binding);
  const value = initialValueOf(definition);
  // A Dag's constant has a use for each task, and none is worth reading.
  if (value && isSdkCall(value) && !isReassigned(definition)) return [];
  return cached(changesIn(draft), keyOf(definition), () => usesOf(draft, definition).filter(isMutated));
}

/** The calls that ran a method or a nameless function while it declared something. */
function callersOf(draft: ScriptDraft, fn: Spot): Spot[] {
  const sites = draft.dag.tasks.flatMap(({ declared }) => {
    const level = declared.findLastIndex((site) => encloses(fn, draft.call(site)));
    return level < 0 ? [] : declared.slice(level + 1, level + 2);
  });
  return draft.calls([...new Set(sites)]);
}

/** What the calls of a function give one of its parameters. */
function argumentsFor(draft: ScriptDraft, { scope, declaration }: Binding): Spot[] {
  if (isCallback(scope))
    return [receiverOf(scope.parent)!, argumentsOf(scope.parent)[0]!].filter(
      ({ node }) => node !== scope.node,
    );
  if (!isFunction(scope.node)) return [];
  const index = (scope.node.params as Node[]).indexOf(declaration.node);
  const name = nameOfFunction(scope);
  const calls = name ? usesOf(draft, name).map(({ parent }) => parent) : callersOf(draft, scope);
  return calls.filter(isCall).flatMap((call) =>
    // `list.map(fn)` hands it the list's items.
    methodOf(call) && name
      ? [call]
      : argumentsOf(call).slice(index, is(declaration, "RestElement") ? undefined : index + 1),
  );
}

/** The code that has a say in what a variable holds. */
function sourcesOf(draft: ScriptDraft, binding: Binding): Spot[] {
  const { name, scope, declaration } = binding;
  const changes = changesTo(draft, binding).flatMap((change) => [
    statementOf(change),
    ...controlsAround(change).map(({ decider }) => decider),
  ]);
  if (is(scope, "ForOfStatement", "ForInStatement")) return [below(scope, scope.node.right), ...changes];
  const init = is(declaration, "VariableDeclarator") ? declaration.node.init : undefined;
  const given = init
    ? [below(declaration, init)]
    : isFunction(scope.node)
      ? argumentsFor(draft, binding)
      : [];
  const pattern = is(declaration, "VariableDeclarator")
    ? below(declaration, declaration.node.id)
    : declaration;
  const own = given.map((value) => (is(pattern, "ObjectPattern") && propertyIn(value, name)) || value);
  return [...own, ...(init ? [] : [declaration]), ...changes];
}

export function originOf(draft: ScriptDraft, sources: Spot[]): Origin {
  const found = new Set<Origin>();
  const pending = [...sources];
  const seen = new Set<Node>();
  const followed = new Set<string>();

  function followImport({ file, node }: Spot<ImportDeclaration>): void {
    const { value } = node.source;
    const own = importedFile(draft, file, value);
    if (own) pending.push(rootOf(own));
    else if (!sdkModuleOf(value)) found.add(ENVIRONMENT_MODULES.test(value) ? "environment" : "file");
  }

  function followName(spot: Spot): void {
    const used = bindingNamedBy(spot);
    if (!used) {
      if (ENVIRONMENT_GLOBALS.has(textOf(spot)) && memberName(spot.parent) !== "cwd")
        found.add("environment");
      if (textOf(spot) === "require") found.add("file");
      return;
    }
    const binding = definitionOf(draft, used);
    const { parent } = binding.declaration;
    const key = keyOf(binding);
    if (followed.has(key)) return;
    followed.add(key);
    if (is(parent, "ImportDeclaration")) followImport(parent);
    else pending.push(...sourcesOf(draft, binding));
  }

  function enter(spot: Spot): boolean {
    if (seen.has(spot.node) || draft.isHandler(spot) || isSdkCall(spot)) return false;
    seen.add(spot.node);
    if (is(spot, "Identifier") && isVariable(spot)) followName(spot);
    if (is(spot, "ImportExpression")) found.add("file");
    if (methodOf(spot) === "getVariable") found.add("environment");
    if (is(spot, "ThisExpression")) pending.push(...fieldSources(spot));
    const property = is(spot, "MemberExpression") && writtenFor(draft, spot);
    if (property) pending.push(property);
    return !property;
  }

  while (pending.length > 0 && !found.has("environment")) visit(pending.pop()!, enter);
  return found.has("environment") ? "environment" : found.has("file") ? "file" : "code";
}

/** Where a class sets the field that `this.field` reads. */
function fieldSources(self: Spot): Spot[] {
  const name = memberName(self.parent);
  const body = ancestry(self).find((each) => is(each, "ClassBody"));
  return name && body ? sourcesOfField(body, name) : [];
}

export function sourcesOfField(body: Spot, name: string): Spot[] {
  return spotsOfText(body.file, name, body.node).flatMap(({ parent }) => {
    if (is(parent, "ClassProperty", "ClassMethod")) return [parent];
    if (!parent || !memberName(parent) || !isMutated(parent)) return [];
    return [statementOf(parent), ...controlsAround(parent).map(({ decider }) => decider)];
  });
}
