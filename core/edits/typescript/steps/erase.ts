import type { Function as FunctionNode, Node } from "@babel/types";
import type { Trace } from "../../../graph/graph.ts";
import { groupBy } from "../../../lists-by-key.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { isFunction, keyName } from "../../../source/walk.ts";
import type { Attempt } from "../../writer.ts";
import { isDirective } from "../directives.ts";
import { functionNamedBy, isCallback, propertyOf } from "../naming/follow-values.ts";
import { importersOf, usesOf } from "../naming/imports.ts";
import { liftEffects } from "../naming/nested.ts";
import { type Field, fieldNamedBy, isField, usesOfField } from "../naming/task-fields.ts";
import { chainRoot, chainTop, holderOf, isReturned, LINKS } from "../naming/values.ts";
import { withOwnComments } from "../own-comments.ts";
import { refuseAt } from "../refusals.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { lengthOf, removeItems } from "../syntax/lists.ts";
import { type Binding, bindingNamedBy, referencesTo } from "../syntax/scope.ts";
import {
  ancestry,
  argumentsOf,
  below,
  type Call,
  calleeOf,
  callOn,
  functionAround,
  is,
  isBlock,
  isCall,
  memberName,
  methodOf,
  receiverOf,
  type Spot,
  textOf,
  unwrapped,
  wrapped,
} from "../syntax/spot.ts";
import { removeStatements } from "../syntax/statements.ts";
import { commentsIn, type Grow, outerRange, replaceRange } from "../syntax/text.ts";

import { nameOfFunction } from "./signature.ts";

/** Takes `.before(b)` off `a.before(b)`. */
export function cutLink(call: Call): TextEdit {
  const { file, node } = call;
  const object = (node.callee as Extract<Node, { type: "MemberExpression" }>).object;
  return replaceRange(file, { start: outerRange(file, object).end, end: node.end }, "");
}

/** Whether evaluating an expression does nothing but look a value up. */
function isLookUp(spot: Spot): boolean {
  const inner = unwrapped(spot);
  if (is(inner, "MemberExpression", "OptionalMemberExpression"))
    return isLookUp(below(inner, inner.node.object));
  return isCall(inner)
    ? /^(?:get|at|find)$/.test(methodOf(inner) ?? "") && isLookUp(receiverOf(inner)!)
    : is(inner, "Identifier", "ThisExpression");
}

/** Follows the loss of some values through the code, to the least that has to go with them. */
class Eraser {
  readonly #draft: ScriptDraft;
  /** Items of lists, and statements of blocks. */
  readonly #removed = new Map<Node, Spot>();
  readonly #links = new Map<Node, Call>();
  readonly #dropped = new Set<Node>();
  readonly #renumbered: Spot[] = [];
  /** Uses that cannot do without the value. */
  readonly #blockers: Spot[] = [];

  constructor(draft: ScriptDraft) {
    this.#draft = draft;
  }

  drop(value: Spot): void {
    const spot = wrapped(value);
    if (this.#dropped.has(spot.node)) return;
    this.#dropped.add(spot.node).add(value.node);
    const parent = spot.parent!;
    const link = callOn(spot);
    if (link && (LINKS.has(methodOf(link)!) || methodOf(link) === "forEach")) this.drop(link);
    else if (is(parent, "ExpressionStatement", "ForOfStatement")) this.#removeStatement(parent);
    else if (is(parent, "SpreadElement")) this.drop(parent);
    else if (isCall(parent) && parent.node.callee === spot.node) this.drop(parent);
    else if (isCall(parent)) this.#dropArgument(spot, parent);
    else if (is(parent, "VariableDeclarator") && parent.node.init === spot.node)
      this.#removeDeclarator(parent);
    else if (isField(parent)) this.#removeField(parent);
    else if (is(parent, "AssignmentExpression")) this.#dropAssignment(spot, parent);
    else if (is(parent, "ArrayExpression") && this.#isEntry(parent)) this.drop(parent);
    else if (is(parent, "ArrayExpression")) {
      this.#removed.set(spot.node, spot);
      if (parent.node.elements.every((node) => this.#removed.has(node!))) this.#dropEmptyList(parent);
      const index = parent.node.elements.indexOf(spot.node as never);
      if (!parent.node.elements.slice(0, index + 1).some((each) => each?.type === "SpreadElement"))
        this.#dropPart(parent, index);
    } else if (is(parent, "ObjectProperty") && parent.node.value === spot.node) {
      this.#removed.set(parent.node, parent);
      this.#dropPart(parent.parent!, keyName(parent.node.key) ?? "");
    } else if (isReturned(spot) && isCallback(functionAround(spot)!))
      this.drop(functionAround(spot)!.parent!);
    else this.#blockers.push(spot);
  }

  /** The `[key, value]` of a map or an object is nothing without either half. */
  #isEntry(array: Spot): boolean {
    const pair = wrapped(array);
    const fn = isReturned(pair) ? functionAround(pair) : undefined;
    const list = fn && methodOf(fn.parent) === "map" ? fn.parent : pair.parent;
    if (!list || !(isCall(list) ? fn : is(list, "ArrayExpression"))) return false;
    const holder = holderOf(wrapped(list));
    return (holder ? usesOf(this.#draft, holder) : [wrapped(list)]).some(
      ({ parent }) => isCall(parent) && /^(?:Map|Object\.fromEntries)$/.test(textOf(calleeOf(parent))),
    );
  }

  /** A list that is only gone through has no purpose once it is empty. */
  #dropEmptyList(list: Spot): void {
    const holder = holderOf(wrapped(list));
    const uses = holder ? usesOf(this.#draft, holder) : [wrapped(list)];
    const isGoneThrough = (use: Spot): boolean =>
      is(use.parent, "SpreadElement", "ForOfStatement") || methodOf(callOn(use)) === "forEach";
    if (uses.every(isGoneThrough)) this.drop(list);
  }

  #dropArgument(argument: Spot, call: Call): void {
    const method = methodOf(call) ?? "";
    const index = call.node.arguments.indexOf(argument.node as never);
    const parameters = functionNamedBy(this.#draft, calleeOf(call))?.node.params ?? [];
    const parameter = parameters[Math.min(index, parameters.length - 1)];
    const isOptional =
      parameter?.type === "AssignmentPattern" || (parameter?.type === "Identifier" && parameter.optional);
    if (LINKS.has(method) || method === "on" || method === "push") {
      this.#removed.set(argument.node, argument);
      if (!call.node.arguments.every((node) => this.#removed.has(node))) return;
      if (LINKS.has(method)) this.#dropLink(call);
      else this.drop(call);
    } else if (parameter?.type === "RestElement" || (isOptional && index === lengthOf(call) - 1)) {
      this.#removed.set(argument.node, argument);
    } else if (
      /^(?:if|switch|set|add)$/.test(method) ||
      textOf(calleeOf(call)) === "label" ||
      (parameter && is(call.parent, "ExpressionStatement"))
    ) {
      this.drop(call);
    } else this.#blockers.push(argument);
  }

  #dropLink(call: Call): void {
    this.#links.set(call.node, call);
    const root = chainRoot(call, LINKS);
    const top = chainTop(call, LINKS);
    for (
      let link = callOn(wrapped(root));
      link && link.node.end! <= top.node.end!;
      link = callOn(wrapped(link))
    ) {
      if (!this.#links.has(link.node)) return;
    }
    const isUnused =
      is(top.parent, "ExpressionStatement") ||
      (isReturned(top) && methodOf(functionAround(top)!.parent) === "forEach");
    if (isUnused && isLookUp(root)) this.drop(top);
  }

  #removeStatement(statement: Spot): void {
    const parent = statement.parent!;
    const isWholeBody = (owner: Spot | undefined): boolean =>
      is(owner, "ForOfStatement", "ForInStatement", "ForStatement") ||
      (is(owner, "IfStatement") && !owner.node.alternate);
    if (!isBlock(parent)) {
      if (is(parent, "ExportNamedDeclaration") || isWholeBody(parent)) this.#removeStatement(parent);
      else this.#blockers.push(statement);
    } else {
      this.#removed.set(statement.node, statement);
      const isEmptied = parent.node.body.every((node) => this.#removed.has(node));
      if (!isEmptied || commentsIn(parent.file, parent.node).length > 0) return;
      if (isWholeBody(parent.parent)) this.#removeStatement(parent.parent!);
      else if (parent.parent && methodOf(parent.parent.parent) === "forEach")
        this.drop(parent.parent.parent!);
    }
  }

  #removeItem(item: Spot): void {
    this.#removed.set(item.node, item);
    const list = item.parent!;
    const left =
      [...this.#removed.values()].filter(({ parent }) => parent?.node === list.node).length < lengthOf(list);
    // An import keeps its line, since running the file may declare more.
    if (!left && !is(list, "ImportDeclaration")) this.#removeStatement(list);
  }

  #removeDeclarator(declarator: Spot<Extract<Node, { type: "VariableDeclarator" }>>): void {
    const binding = bindingNamedBy(below(declarator, declarator.node.id));
    if (!binding) this.#blockers.push(declarator);
    else {
      this.#removeItem(declarator);
      this.#dropUses(binding);
    }
  }

  #removeField(field: Field, assignment?: Spot): void {
    const { sure, doubtful } = usesOfField(this.#draft, field);
    this.#removed.set(field.node, field);
    this.#blockers.push(...doubtful);
    for (const use of sure) if (use.parent!.node !== assignment?.node) this.drop(use);
  }

  /** A field that is set nowhere else goes with its value. */
  #dropAssignment(value: Spot, assignment: Spot<Extract<Node, { type: "AssignmentExpression" }>>): void {
    const field =
      assignment.node.right === value.node && fieldNamedBy(below(assignment, assignment.node.left));
    if (!field || field.node.value) this.#blockers.push(value);
    else {
      this.drop(assignment);
      this.#removeField(field, assignment);
    }
  }

  #dropUses(binding: Binding): void {
    const importers = importersOf(this.#draft, binding);
    for (const { declaration } of importers) this.#removeItem(declaration);
    for (const use of [binding, ...importers].flatMap(referencesTo)) {
      if (is(use.parent, "ExportSpecifier")) this.#removeItem(use.parent);
      else this.drop(use);
    }
  }

  /** Follows an array or object that has lost a part to where that part is read. */
  #dropPart(container: Spot, key: string | number): void {
    const spot = wrapped(container);
    const parent = spot.parent!;
    const holder = holderOf(spot);
    if (holder) for (const use of usesOf(this.#draft, holder)) this.#dropPart(use, key);
    else if (is(parent, "VariableDeclarator")) this.#dropFromPattern(below(parent, parent.node.id), key);
    else if (memberName(parent) === String(key)) this.drop(parent);
    else if (is(parent, "MemberExpression") && typeof key === "number" && Number(memberName(parent)) > key) {
      this.#renumbered.push(below(parent, parent.node.property));
    } else if (isReturned(spot)) {
      const fn = functionAround(spot)!;
      const name = nameOfFunction(fn);
      for (const use of name ? usesOf(this.#draft, name) : [])
        if (isCall(use.parent)) this.#dropPart(use.parent, key);
    }
  }

  #dropFromPattern(pattern: Spot, key: string | number): void {
    const element = is(pattern, "ArrayPattern") && pattern.node.elements[key as number];
    const item = element ? below(pattern, element) : propertyOf(pattern, String(key));
    if (!item) return;
    const binding = bindingNamedBy(is(item, "ObjectProperty") ? below(item, item.node.value) : item);
    this.#removed.set(item.node, item);
    if (binding) this.#dropUses(binding);
  }

  #isInsideRemoved(spot: Spot): boolean {
    return ancestry(spot).some(
      ({ node, parent }) =>
        (node !== spot.node && this.#removed.has(node)) ||
        (this.#links.has(parent?.node as Node) && (parent as Call).node.callee !== node),
    );
  }

  /** A handler that names what goes is in the way, unless its own task goes too. */
  #removeIdleHandlers(): void {
    for (const blocker of this.#blockers) {
      const fn = ancestry(blocker).findLast((spot) => isFunction(spot.node) && this.#draft.isHandler(spot));
      const name = fn && nameOfFunction(fn as Spot<FunctionNode>);
      if (!name || !usesOf(this.#draft, name).every((use) => this.#isInsideRemoved(use))) continue;
      if (is(name.declaration, "VariableDeclarator")) this.#removeItem(name.declaration);
      else this.#removeStatement(name.declaration);
    }
  }

  /** `own` lists the calls that may go. Any other that declares something is first given a statement of its own. */
  finish(own: Trace[], tasks?: string[]): Attempt {
    this.#removeIdleHandlers();
    const blocker = this.#blockers.find((spot) => !this.#isInsideRemoved(spot));
    if (blocker) {
      const user = ancestry(blocker).some((spot) => isFunction(spot.node) && this.#draft.isHandler(spot))
        ? "A handler"
        : "The code";
      return refuseAt(
        "still-used",
        `${user} still uses ${textOf(blocker).split(/[\r\n(]/)[0]}. Change that first.`,
        blocker,
      );
    }
    const removed = [...this.#removed.values()].filter((spot) => !this.#isInsideRemoved(spot));
    const links = [...this.#links.values()].filter((spot) => !this.#isInsideRemoved(spot));
    const expendable = new Set([
      ...this.#dropped,
      ...this.#links.keys(),
      ...own.flat().map((site) => this.#draft.call(site).node),
    ]);
    const lifting = liftEffects(this.#draft, [...removed, ...links.flatMap(argumentsOf)], expendable);
    if (lifting) return lifting;

    const byParent = groupBy(removed, (spot) => spot.parent!.node);
    let ownComments = 0;
    const edits = [...byParent.values()].flatMap((spots) => {
      const { file, parent } = spots[0]!;
      const nodes = spots.map(({ node }) => node);
      const grow: Grow | undefined =
        tasks &&
        ((range) => {
          const grown = withOwnComments(file, range, tasks);
          ownComments += commentsIn(file, grown).filter((comment) => !isDirective(comment)).length;
          return grown;
        });
      return isBlock(parent) || is(parent, "ClassBody")
        ? removeStatements(file, nodes, grow)
        : removeItems(parent!, new Set(nodes), grow);
    });
    const indexes = this.#renumbered
      .filter((index) => !this.#isInsideRemoved(index))
      .map((index) => replaceRange(index.file, index.node, String(Number(textOf(index)) - 1)));
    return { edits: [...edits, ...links.map(cutLink), ...indexes], ownComments };
  }
}

/** Removes some expressions, and whatever has no meaning without them. If they make the `tasks` so named, their comments go too. */
export function erase(draft: ScriptDraft, values: Spot[], own: Trace[] = [], tasks?: string[]): Attempt {
  const eraser = new Eraser(draft);
  for (const value of values) eraser.drop(value);
  return eraser.finish(own, tasks);
}
