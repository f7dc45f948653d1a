import { type DeclaredEdge, edgeKey, isSameEdge } from "../../graph/graph.ts";
import { COMPUTED } from "../../mentions/mention.ts";
import { plural } from "../../words.ts";
import type { Draft } from "../draft.ts";
import type { IntentOf } from "../intent.ts";
import { refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { languageWriterOf } from "../writer.ts";
import {
  addBranch,
  afterLosingCase,
  connect,
  detach,
  edgesBetween,
  MOST_WRITTEN_OUT,
  missingEdge,
  orderEdgeStep,
  removeEdgeStep,
  shownEdge,
} from "./edges.ts";
import { missingNode } from "./look-up.ts";

type NewEdge = Parameters<typeof connect>[1];

/** The case keeps its place among the others, and the handler's choice goes with it. */
async function moveCase(plan: Plan, old: DeclaredEdge, labelled: DeclaredEdge, moved: NewEdge): MaybeRefused {
  const { from, to } = old;
  await plan.keepIfExact((trial) =>
    addBranch(trial, { type: "add-branch-edge", from, to: moved.to, side: "case", oldCase: to }),
  );
  const refusal = (await connect(plan, moved)) ?? (await plan.take(...[old, labelled].map(removeEdgeStep)));
  if (refusal) return refusal;
  await plan.takeIfExact({ type: "redirect-picks", task: from, lost: to, heir: moved.to });
  if (languageWriterOf(plan.draft).mayPick?.(plan.draft, from, to)) {
    const message = `The handler of "${from}" may still pick "${to}", which would no longer be one of its cases. Change it in the code.`;
    return refuse("still-used", message, plan.draft.placeOf(plan.draft.traceOf(from)));
  }
  await afterLosingCase(plan, old);
  return undefined;
}

/** The declared edges that one draft has and the other has not. */
function edgesOnlyIn(draft: Draft, other: Draft): DeclaredEdge[] {
  const keys = new Set(other.dag.declaredEdges.map(edgeKey));
  return draft.dag.declaredEdges.filter((edge) => !keys.has(edgeKey(edge)));
}

/** Swaps one end in the call that draws an order edge. Its other runs follow, if no two edges would then merge. */
async function swapsEnd(plan: Plan, old: DeclaredEdge, moved: NewEdge, isAlone: boolean): Promise<boolean> {
  const { draft } = plan;
  const [end, other] = moved.from === old.from ? (["to", "from"] as const) : (["from", "to"] as const);
  if (old.kind !== "order" || moved.input !== undefined || moved[other] !== old[other]) return false;
  const site = old.drawn[0]?.[0];
  const staying = draft.dag.declaredEdges
    .filter(({ kind, drawn }) => kind === "order" && drawn.some((trace) => trace[0] === site))
    .map((edge) => edge[other]);
  if (site === undefined || (staying.length > 1 && (isAlone || draft.runs(site) === 1))) return false;
  if (new Set(staying).size < staying.length || missingNode(draft, moved[end])) return false;
  if (await plan.take({ type: "move-order-edge", from: old.from, to: old.to, end, id: moved[end] }))
    return false;
  const count = edgesOnlyIn(draft, plan.draft).length - 1;
  if (count > 0) plan.notes.push(`The same code draws ${plural(count, "more edge")}, which moved too.`);
  return true;
}

/** The code that draws the edge has to go for all its edges, so the others are drawn again one by one. */
async function moveAlone(plan: Plan, old: DeclaredEdge, moved: NewEdge): MaybeRefused {
  const before = plan.draft;
  const failure = await detach(plan, old);
  if (failure) return failure;
  const detached = plan.draft;
  const siblings = edgesOnlyIn(before, detached).filter((edge) => !isSameEdge(edge, old));
  const refusal = await connect(plan, moved);
  // The new edge may be written in shared code too, and then all have moved.
  if (refusal || siblings.length < Math.max(edgesOnlyIn(plan.draft, detached).length, 1)) return refusal;
  const isRedrawn =
    siblings.length <= MOST_WRITTEN_OUT &&
    siblings.every(({ kind }) => kind === "order") &&
    (await plan.keepIfExact((trial) =>
      trial.takeAll(siblings.map(({ from, to, label }) => orderEdgeStep(from, to, label))),
    ));
  if (!isRedrawn) {
    const message = `The same code draws ${plural(siblings.length, "more edge")}, which would be lost. Change it in the code.`;
    return refuse("shared-site", message, before.placeOf(old.drawn[0] ?? []));
  }
  plan.notes.push("The other edges that the same code drew are now written out one by one.");
  return undefined;
}

/** If a Python branch returned the id `lost`, it returns `heir` instead, and picks all else as it did. */
export async function redirectIds(plan: Plan, branch: string, lost: string, heir: string): MaybeRefused {
  if (plan.draft.task(branch)?.branching?.by !== "task-ids") return undefined;
  const picked = idsPickedBy(plan.draft, branch);
  const isComputed =
    picked.length === 0 ||
    picked.some((id) => id.includes(COMPUTED) && lost.startsWith(id.split(COMPUTED)[0]!));
  const message = `"${branch}" may pick "${lost}" by its id, so it would skip "${heir}". Change what it returns in the code first.`;
  if (isComputed) return refuse("still-used", message);
  if (!picked.includes(lost)) return undefined;
  await plan.takeIfExact({ type: "redirect-picks", task: branch, lost, heir });
  const listed = (ids: string[]): string => [...new Set(ids)].sort().join();
  const wanted = picked.map((id) => (id === lost ? heir : id));
  if (listed(idsPickedBy(plan.draft, branch)) !== listed(wanted)) return refuse("still-used", message);
  plan.notes.push(`"${branch}" now returns "${heir}" where it returned "${lost}".`);
  return undefined;
}

/** With `isAlone`, the edge is one step of a change that its siblings would not get the rest of. */
export async function moveEdge(plan: Plan, intent: IntentOf<"move-edge">, isAlone = false): MaybeRefused {
  const { from, to, input, newFrom = from, newTo = to, newInput = input } = intent;
  if (newFrom === from && newTo === to && newInput === input) return missingEdge(plan.draft, intent);
  const movesHead = input === undefined && newFrom === from && newTo !== to;
  return (
    (await moveEnds(plan, intent, isAlone)) ?? (movesHead ? redirectIds(plan, from, to, newTo) : undefined)
  );
}

async function moveEnds(plan: Plan, intent: IntentOf<"move-edge">, isAlone: boolean): MaybeRefused {
  const { from, to, input, newFrom = from, newTo = to, newInput = input, inputType } = intent;
  const [old, labelled = old] = edgesBetween(plan.draft, intent);
  const side =
    newInput === undefined &&
    (newFrom === from || plan.draft.task(newFrom)?.kind === plan.draft.task(from)?.kind)
      ? old?.side
      : undefined;
  const label = labelled?.label ?? shownEdge(plan.draft, intent)?.label;
  const moved = { from: newFrom, to: newTo, input: newInput, side, label, inputType };
  // Wiring an input or a side that is taken replaces what it had.
  const isReplaced =
    input === undefined
      ? newFrom === from && side !== undefined && side !== "case"
      : newTo === to && newInput === input;
  if (old && isReplaced) return (await connect(plan, moved)) ?? plan.take(removeEdgeStep(labelled!));
  if (old && side === "case" && newFrom === from) return moveCase(plan, old, labelled!, moved);
  if (old && side === "case") return (await connect(plan, moved)) ?? detach(plan, intent);
  if (!old) return (await detach(plan, intent)) ?? connect(plan, moved);
  if (await plan.keepIfExact((trial) => detach(trial, intent))) return connect(plan, moved);
  return (await swapsEnd(plan, old, moved, isAlone)) ? undefined : moveAlone(plan, old, moved);
}

/** The ids that a Python branch's code may return. */
function idsPickedBy(draft: Draft, branch: string): string[] {
  return draft.trial.mentions.flatMap(({ role, by, id }) =>
    role === "pick" && by.dag === draft.dagId && by.task === branch ? (id ?? []) : [],
  );
}
