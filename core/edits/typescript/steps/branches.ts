import type { Function as FunctionNode, Node } from "@babel/types";
import type { BranchSide, Task, Trace } from "../../../graph/graph.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import type { Refusal } from "../../outcome.ts";
import { elseBeside, sidesOf } from "../../queries.ts";
import type { Step } from "../../step.ts";
import type { Attempt, Attempts } from "../../writer.ts";
import { definitionOf, type Reference, usesOf } from "../naming/imports.ts";
import { Naming, nameIn, writeAt } from "../naming/names.ts";
import { liftEffects } from "../naming/nested.ts";
import { writeStatement } from "../naming/new-statement.ts";
import { denotes } from "../naming/values.ts";
import { refuseAt } from "../refusals.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { initialValueOf, isVariable, outerBindingsOf } from "../syntax/scope.ts";
import {
  argumentsOf,
  below,
  type Call,
  encloses,
  is,
  isCall,
  memberName,
  methodOf,
  receiverOf,
  type Spot,
  textOf,
  unwrapped,
  visit,
} from "../syntax/spot.ts";
import { newLineAt, replace, replaceRange, startsLine } from "../syntax/text.ts";
import { isDeclaredDecider } from "./declaration.ts";
import { cutLink } from "./erase.ts";
import { drawStatement, removeEdge } from "./order-edges.ts";
import { noCaseYet } from "./placeholders.ts";
import { isOwnHandler, returnedBy } from "./signature.ts";

function sideCall(
  draft: ScriptDraft,
  decider: string,
  side: BranchSide,
  to?: string,
): { call: Call; outer: number[] } | undefined {
  const trace = sidesOf(draft.dag, decider).findLast(
    (edge) => edge.side === side && edge.to === (to ?? edge.to),
  )?.drawn[0];
  return trace && { call: draft.call(trace[0]!), outer: trace.slice(1) };
}

/** In the old form the decider is what `dag.if(reference)` returns, which has no name of its own. */
function oldFormCall(draft: ScriptDraft, task: Task): { call: Call; outer: number[] } | undefined {
  if (isDeclaredDecider(task)) return undefined;
  const uses = new Naming(draft, task.id).held.flatMap(({ binding }) => usesOf(draft, binding));
  const call = [...uses, draft.call(task.called![0]!)].find(
    ({ parent }) => methodOf(parent) === task.kind,
  )?.parent;
  return isCall(call) ? { call, outer: [] } : undefined;
}

function extend(call: Call, link: string): TextEdit {
  const { file, node } = call;
  const dot = "property" in node.callee ? node.callee.property.start! - 1 : node.start!;
  return insertAt(file, node.end!, (startsLine(file, dot) ? newLineAt(file, dot) : "") + link);
}

export async function* addBranchEdge(
  draft: ScriptDraft,
  { from, to, side, oldCase }: Step<"add-branch-edge">,
): AsyncIterable<Attempt> {
  const replaced =
    side === "case" && oldCase === undefined ? undefined : sideCall(draft, from, side, oldCase);
  const open =
    replaced ??
    sideCall(draft, from, side === "else" ? "then" : side) ??
    oldFormCall(draft, draft.task(from)!);
  const old = replaced && argumentsOf(replaced.call)[0]!;
  const lifting = old && liftEffects(draft, [old]);
  if (lifting) yield lifting;
  else if (open) {
    yield* writeAt(draft, to, { spot: open.call, outer: open.outer }, (text) => ({
      edits: [old ? replace(old, text) : extend(open.call, `.${side}(${text})`)],
    }));
  }
  if (replaced || side === "else") return;
  yield* writeStatement(draft, [from, to], (place) => [
    drawStatement(draft, place, `${place.texts[0]}.${side}(${place.texts[1]})`),
  ]);
}

function negated(value: Spot, fn: Spot<FunctionNode>): TextEdit[] | undefined {
  const { file, node } = value;
  if (is(value, "BooleanLiteral")) return [replace(value, String(!value.node.value))];
  const isSure = is(value, "UnaryExpression", "BinaryExpression", "AwaitExpression");
  // Anything else may be a promise, which is always truthy.
  if (!isSure && !fn.node.async && !is(value, "Identifier", "MemberExpression")) return undefined;
  const awaits = !isSure && fn.node.async;
  const [open, close] =
    awaits && !is(value, "Identifier", "CallExpression", "MemberExpression")
      ? ["!(await (", "))"]
      : [awaits ? "!(await " : "!(", ")"];
  return [insertAt(file, node.start!, open), insertAt(file, node.end!, close)];
}

/** The SDK has no else() without then(), so the other side stays by turning the condition round. */
function turnRound(draft: ScriptDraft, task: Task): Attempt {
  const { call } = sideCall(draft, task.id, "else")!;
  const first = receiverOf(call);
  const fn = task.handlers.length === 1 ? (draft.spot(task.handlers[0]!) as Spot<FunctionNode>) : undefined;
  const negations =
    fn && isOwnHandler(draft, task) ? returnedBy(fn).map((value) => negated(value, fn)) : [undefined];
  if (!isCall(first) || negations.includes(undefined) || !("property" in call.node.callee)) {
    return refuseAt(
      "not-allowed",
      `The SDK has no else() without then(). Remove the else side of "${task.id}" first, or move this edge.`,
      call,
    );
  }
  return (
    liftEffects(draft, argumentsOf(first)) ?? {
      edits: [
        cutLink(first),
        replaceRange(call.file, call.node.callee.property, "then"),
        ...negations.flatMap((edits) => edits!),
      ],
      notes: [
        `The SDK has no else() without then(), so the condition of "${task.id}" is now negated and its else side is its then side.`,
      ],
    }
  );
}

export function removeBranchEdge(draft: ScriptDraft, { from, to }: Step<"remove-branch-edge">): Attempts {
  return elseBeside(draft.dag, from, to)
    ? [turnRound(draft, draft.task(from)!)]
    : removeEdge(draft, { from, to, kind: "branch" });
}

/** Where the handler of a switch names a task as something that it may pick. */
function picksOf(draft: ScriptDraft, id: string, picked: string): Spot[] {
  const picks: Spot[] = [];
  for (const site of draft.task(id)!.handlers) {
    visit(draft.spot(site), (spot) => {
      const isValue = is(spot, "Identifier") && isVariable(spot) && !memberName(spot.parent);
      if (isValue && denotes(draft, spot, draft.traceOf(picked))) picks.push(spot);
      return true;
    });
  }
  return picks;
}

/** Whether some code names a task, itself or in the tables and functions that it uses. */
function reaches(draft: ScriptDraft, code: Spot, trace: Trace, seen = new Set<Node>()): boolean {
  return outerBindingsOf(code).some((binding) => {
    const { declaration } = definitionOf(draft, binding);
    if (seen.has(declaration.node)) return false;
    seen.add(declaration.node);
    const value = initialValueOf(definitionOf(draft, binding));
    const isTask = value && denotes(draft, value, trace);
    return (
      isTask ??
      (draft.calls(trace).some((call) => encloses(declaration, call)) ||
        reaches(draft, declaration, trace, seen))
    );
  });
}

/** A switch that looks its cases up would find nothing in the place of one that is removed. */
export function whyStillLookedUp(draft: ScriptDraft, id: string): Refusal | undefined {
  const cases = draft.start.dag?.declaredEdges.filter(({ to, side }) => to === id && side === "case") ?? [];
  for (const { from } of cases) {
    const handlers = draft.task(from)?.handlers.map((site) => draft.spot(site)) ?? [];
    const fn = handlers.find((each) => reaches(draft, each, draft.traceOf(id)));
    if (fn && picksOf(draft, from, id).length === 0)
      return refuseAt(
        "still-used",
        `The handler of "${from}" may still pick "${id}". Change that first.`,
        fn,
      );
  }
  return undefined;
}

/** Syntax cannot tell what a handler picks from a list or a map, so one that names none of its cases may pick anything. */
export function mayPick(draft: ScriptDraft, decider: string, task: string): boolean {
  const names = (id: string): boolean => picksOf(draft, decider, id).length > 0;
  const cases = sidesOf(draft.dag, decider);
  const handlers = draft.task(decider)!.handlers.map((site) => draft.spot(site));
  return (
    handlers.some((fn) => reaches(draft, fn, draft.traceOf(task))) ||
    (cases.length > 0 && !cases.some(({ to }) => names(to)))
  );
}

/** The ways to name a task inside a handler, which runs once everything is declared. */
async function* namesInHandler(draft: ScriptDraft, id: string, at: Spot): AsyncIterable<Reference> {
  const naming = new Naming(draft, id);
  for (const name of [...naming.held, ...(await naming.paths())]) {
    const reference = nameIn(draft, name, at);
    if (reference) yield reference;
  }
}

export async function* redirectPicks(
  draft: ScriptDraft,
  { task, lost, heir }: Step<"redirect-picks">,
): AsyncIterable<Attempt> {
  const picks = picksOf(draft, task, lost);
  if (picks.length === 0 || !isOwnHandler(draft, draft.task(task)!)) return;
  for await (const { text, edits } of namesInHandler(draft, heir, picks[0]!))
    yield { edits: [...edits, ...picks.map((pick) => replace(pick, text))] };
}

/** Only for a handler that is just `() => task`. One with any logic is left alone. */
export async function* pickACase(
  draft: ScriptDraft,
  { task: id, lost }: Step<"pick-a-case">,
): AsyncIterable<Attempt> {
  const task = draft.task(id)!;
  const fn = task.kind === "switch" && task.handlers.length === 1 ? draft.spot(task.handlers[0]!) : undefined;
  if (!is(fn, "ArrowFunctionExpression") || !isOwnHandler(draft, task)) return;
  const body = below(fn, fn.node.body);
  const isStale =
    lost !== undefined && is(unwrapped(body), "Identifier") && denotes(draft, body, draft.traceOf(lost));
  const [first] = sidesOf(draft.dag, id);
  if (!first && isStale) yield { edits: [replace(body, noCaseYet(fn.file))] };
  if (!first || !(isStale || textOf(body) === noCaseYet(fn.file))) return;
  const notes = [`The handler of "${id}" always picks "${first.to}". Write the real choice there.`];
  for await (const { text, edits } of namesInHandler(draft, first.to, body))
    yield { edits: [...edits, replace(body, text)], notes };
}
