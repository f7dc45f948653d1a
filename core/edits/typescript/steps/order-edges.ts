import { isSameEdge, type Trace } from "../../../graph/graph.ts";
import { isRefusal } from "../../outcome.ts";
import type { DagShape } from "../../proof/shape.ts";
import { declaredEdge, type EdgeId, specificCalls } from "../../queries.ts";
import type { Attempt, Rewrite } from "../../writer.ts";
import { elementsBehind, whereWritten } from "../naming/follow-values.ts";
import { type Reference, sdkName } from "../naming/imports.ts";
import { writeAt } from "../naming/names.ts";
import { liftEffects } from "../naming/nested.ts";
import { lastStatementOf, type StatementPlace, writeStatement } from "../naming/new-statement.ts";
import { chainTop, denotes, LINKS, valuesOf } from "../naming/values.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { append } from "../syntax/lists.ts";
import { printString } from "../syntax/print.ts";
import {
  ancestry,
  argumentsOf,
  below,
  type Call,
  calleeOf,
  encloses,
  indexIn,
  is,
  isCall,
  methodOf,
  receiverOf,
  type Spot,
  statementAt,
  textOf,
  unwrapped,
} from "../syntax/spot.ts";
import { insertInto } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { erase } from "./erase.ts";

/** Past this length a call is not given another argument. */
const LONG_CALL = 80;
/** How many ways to pick an argument at each of an edge's sites are worth a trial. */
const MAX_CHOICES = 12;

export function labelled(draft: ScriptDraft, at: Spot, label: string | undefined, text: string): Reference {
  if (label === undefined) return { text, edits: [] };
  const name = sdkName(draft, at, "Label");
  return { ...name, text: `${name.text}.of(${printString(at.file, label)}).on(${text})` };
}

function* allTraces({ tasks, groups, declaredEdges }: DagShape): Iterable<Trace> {
  for (const { declared } of [...tasks, ...groups]) yield declared;
  for (const { called } of tasks) if (called) yield called;
  for (const { drawn } of declaredEdges) yield* drawn;
}

/** Adds a statement that draws an edge, at the end of the Dag's code in that block. */
export function drawStatement(
  draft: ScriptDraft,
  { block, ready, edits }: StatementPlace,
  code: string,
): Rewrite {
  const index = Math.max(ready, lastStatementOf(draft, block, allTraces(draft.dag)));
  const previous = index < 0 ? undefined : statementAt(block, index);
  const followsEdge =
    is(previous, "ExpressionStatement") && LINKS.has(methodOf(below(previous, previous.node.expression))!);
  return { edits: [...edits, insertInto(block, index, code + styleOf(block.file).semicolon, !followsEdge)] };
}

function isShort(call: Call): boolean {
  return textOf(call).split("\n").at(-1)!.length < LONG_CALL;
}

/** A statement `a.before(…)` or `b.after(…)` that could take the other end as one more argument. */
function openCall(
  draft: ScriptDraft,
  { from, to }: EdgeId,
  { block, ready, texts }: StatementPlace,
): Call | undefined {
  const sites = draft.dag.declaredEdges
    .filter((edge) => edge.kind === "order" && (edge.from === from || edge.to === to))
    .flatMap(({ drawn }) => drawn.flatMap((trace) => trace.slice(0, 1)));
  return draft.calls([...new Set(sites)]).findLast((call) => {
    const isOwnStatement = is(call.parent, "ExpressionStatement") && call.parent.parent!.node === block.node;
    if (!isOwnStatement || indexIn(block, call.node) <= ready) return false;
    return isShort(call) && textOf(receiverOf(call) ?? call) === texts[methodOf(call) === "before" ? 0 : 1];
  });
}

/** A task that has no name needs none where its own `.after(…)` or `.before(…)` can take the other end. */
async function* joinNameless(draft: ScriptDraft, { from, to, label }: EdgeId): AsyncIterable<Attempt> {
  for (const [own, method, other] of [
    [to, "after", from],
    [from, "before", to],
  ] as const) {
    const { call: made, runs, holder, outer } = valuesOf(draft, draft.traceOf(own)).at(-1)!;
    const top = chainTop(made);
    const call = ancestry(made).findLast(
      (each) => each !== made && encloses(top, each) && methodOf(each) === method,
    );
    if (holder || runs > 1 || !isCall(call) || !isShort(call)) continue;
    const attempts = writeAt(draft, other, { spot: call, outer }, (name) => {
      const { text, edits } = labelled(draft, call, label, name);
      return { edits: [...edits, ...append(call, text)] };
    });
    for await (const attempt of attempts) {
      // Where other code would have to change first, a statement of its own is the smaller edit.
      if (isRefusal(attempt) || attempt.prepares) break;
      yield attempt;
    }
  }
}

export async function* addOrderEdge(
  draft: ScriptDraft,
  { from, to, label }: Omit<EdgeId, "kind">,
): AsyncIterable<Attempt> {
  const edge: EdgeId = { from, to, kind: "order", label };
  yield* joinNameless(draft, edge);
  yield* writeStatement(draft, [from, to], function* (place) {
    const [upstream, downstream] = place.texts as [string, string];
    const call = openCall(draft, edge, place);
    if (call) {
      const { text, edits } = labelled(
        draft,
        call,
        label,
        methodOf(call) === "before" ? downstream : upstream,
      );
      yield { edits: [...place.edits, ...edits, ...append(call, text)] };
    }
    const { text, edits } = labelled(draft, place.block, label, downstream);
    yield drawStatement(
      draft,
      { ...place, edits: [...place.edits, ...edits] },
      `${upstream}.before(${text})`,
    );
  });
}

export function isLabel(spot: Spot | undefined): spot is Call {
  return isCall(spot) && (methodOf(spot) === "on" || textOf(calleeOf(spot)) === "label");
}

/** The expressions at the far end of the edges that a call draws. */
export function endsIn(call: Call): Spot[] {
  return argumentsOf(call).flatMap((argument) => {
    const inner = unwrapped(argument);
    if (!isLabel(inner)) return [argument];
    return methodOf(inner) === "on" ? endsIn(inner) : argumentsOf(inner).slice(0, 1);
  });
}

/** Which of a call's arguments may be an edge's far end: those that surely are, or else each unknown one alone. */
export function endChoices(draft: ScriptDraft, edge: EdgeId, site: number): Spot[][] {
  const call = draft.call(site);
  const trace = draft.traceOf(methodOf(call) === "after" ? edge.from : edge.to);
  const ends = endsIn(call).map((spot) => ({ spot, verdict: denotes(draft, spot, trace) }));
  const sure = ends.filter(({ verdict }) => verdict).map(({ spot }) => spot);
  const drawnHere = draft.dag.declaredEdges.filter(({ drawn }) => drawn.some((each) => each[0] === site));
  const position = drawnHere.findIndex((each) => isSameEdge(each, edge));
  const unknown = ends
    .map((end, index) => ({ ...end, distance: Math.abs(index - position) }))
    .filter(({ verdict }) => verdict === undefined)
    .sort((a, b) => a.distance - b.distance);
  return [...(sure.length > 0 ? [sure] : []), ...unknown.map(({ spot }) => [spot])];
}

/** What could be removed so that one drawing of an edge goes, narrowest first. */
function removalChoices(draft: ScriptDraft, edge: EdgeId, trace: Trace): Spot[][] {
  const call = draft.call(trace[0]!);
  const outer = trace.slice(1);
  const direct = endChoices(draft, edge, trace[0]!);
  const isEnd = (spot: Spot): boolean =>
    [edge.from, edge.to].some((id) => denotes(draft, spot, draft.traceOf(id)) !== false);
  const written = [...direct.flat(), ...(receiverOf(call) ? [receiverOf(call)!] : [])];
  const elements = written.flatMap((spot) => elementsBehind(draft, { spot, outer })).filter(isEnd);
  const passed = written
    .flatMap((spot) => whereWritten(draft, { spot, outer }).slice(0, -1))
    .map(({ spot }) => spot);
  const callers = specificCalls(draft, trace)
    .slice(0, -1)
    .map((site) => draft.call(site));
  // A helper's call can go only if nothing uses its result.
  const statements = callers.filter((caller) => is(chainTop(caller).parent, "ExpressionStatement"));
  const indirect = [...elements.slice(0, MAX_CHOICES / 2), ...passed, ...statements].map((spot) => [spot]);
  const choices = [...indirect, ...direct];
  const isDrawnTwice =
    declaredEdge(draft.dag, edge)!.drawn.filter((each) => each.join() === trace.join()).length > 1;
  return isDrawnTwice ? [...choices.map((choice) => [...choice, ...(direct[0] ?? [])]), ...choices] : choices;
}

/** Removes an order or branch edge at every site that draws it. */
export function* removeEdge(draft: ScriptDraft, edge: EdgeId): Iterable<Attempt> {
  const traces = [
    ...new Map(declaredEdge(draft.dag, edge)!.drawn.map((trace) => [trace.join(), trace])).values(),
  ];
  const ways = traces.reduce<Spot[][]>(
    (found, trace) =>
      removalChoices(draft, edge, trace)
        .flatMap((choice) => found.map((spots) => [...spots, ...choice]))
        .slice(0, MAX_CHOICES),
    [[]],
  );
  for (const spots of ways) yield unlink(draft, spots, traces);
}

/** An argument that declares a task must outlive the edge; a helper's call is the edge itself. */
function unlink(draft: ScriptDraft, spots: Spot[], traces: Trace[]): Attempt {
  const own = new Set(traces.flatMap((trace) => draft.calls(trace)).map(({ node }) => node));
  return liftEffects(draft, spots, own) ?? erase(draft, spots, traces);
}
