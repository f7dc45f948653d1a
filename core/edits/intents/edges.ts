import type { BranchSide, DeclaredEdge, Edge } from "../../graph/graph.ts";
import type { Draft } from "../draft.ts";
import type { IntentOf } from "../intent.ts";
import { type Refusal, refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { newCycle } from "../proof/cycle.ts";
import { withEdge } from "../proof/shape.ts";
import { cycleRefusal } from "../proof/verdict.ts";
import { declaredEdge, type EdgeId } from "../queries.ts";
import type { Step } from "../step.ts";
import { languageWriterOf } from "../writer.ts";
import { missingNode, missingTask } from "./look-up.ts";

export interface Ends {
  from: string;
  to: string;
  input?: string;
  all?: boolean;
}

export function orderEdgeStep(from: string, to: string, label?: string): Step {
  return { type: "add-order-edge", from, to, label };
}

export function removeEdgeStep({ from, to, kind, input }: EdgeId): Step {
  return kind === "data"
    ? { type: "remove-data-edge", from, to, input: input! }
    : { type: `remove-${kind}-edge`, from, to };
}

function refuseGroupEnd(draft: Draft, from: string, to: string): Refusal | undefined {
  const group = [from, to].find((id) => !draft.task(id));
  if (group === undefined) return undefined;
  return refuse(
    "not-allowed",
    `A data edge joins two tasks, and "${group}" is a group. Draw an order edge instead.`,
  );
}

export async function addBranch(plan: Plan, step: Step<"add-branch-edge">): MaybeRefused {
  const { from, to, side } = step;
  if (plan.draft.task(from)!.kind !== (side === "case" ? "switch" : "if"))
    return refuse(
      "not-allowed",
      `"${from}" is not ${side === "case" ? "a switch" : "an if"}, so it has no ${side} side.`,
    );
  if (!plan.draft.task(to)) return refuse("not-allowed", `A branch leads to a task, and "${to}" is a group.`);
  return plan.take(step);
}

/** The card that stands for all the unseen tasks of a group is reached through that group. */
function endFor(draft: Draft, id: string): string {
  const { opaque, group = null } = draft.task(id) ?? {};
  const around = group === null ? undefined : draft.group(group);
  return opaque !== undefined && around?.tasks.length === 1 ? around.id : id;
}

export async function connect(
  plan: Plan,
  edge: Ends & { side?: BranchSide; label?: string; inputType?: string },
): MaybeRefused {
  const { from, to, input, side, label, inputType } = edge;
  const { draft } = plan;
  const refusal =
    missingNode(draft, from, to) ?? (input === undefined ? undefined : refuseGroupEnd(draft, from, to));
  if (refusal) return refusal;
  if (input !== undefined && side)
    return refuse("not-allowed", "An edge has either an input or a side, not both.");
  const cycle =
    from === to ? `${from} → ${to}` : newCycle(draft.dag, withEdge(draft.dag, { from, to, kind: "order" }));
  if (cycle)
    return {
      ...cycleRefusal(cycle),
      at: draft.placeOf(draft.traceOf(to)),
    };
  const calls = [from, to].map((task): Step => ({ type: "call-task", task }));
  if (input !== undefined) return plan.take(...calls, { type: "add-data-edge", from, to, input, inputType });
  if (!side) return plan.take(...calls, orderEdgeStep(endFor(draft, from), endFor(draft, to), label));
  const failure =
    missingTask(draft, from) ??
    (await plan.take(...calls)) ??
    (await addBranch(plan, { type: "add-branch-edge", from, to, side }));
  if (!failure) await plan.takeIfExact({ type: "pick-a-case", task: from });
  return failure ?? plan.take(orderEdgeStep(from, to, label));
}

/** The declared edges that the canvas shows as one. A branch edge comes before the order edge that labels it. */
export function edgesBetween({ dag }: Draft, { from, to, input }: Ends): DeclaredEdge[] {
  const kinds = input === undefined ? (["branch", "order"] as const) : (["data"] as const);
  return kinds.flatMap((kind) => declaredEdge(dag, { from, to, kind, input }) ?? []);
}

export function missingEdge(draft: Draft, edge: Ends): Refusal | undefined {
  const { from, to, input } = edge;
  if (edgesBetween(draft, edge).length > 0 || shownEdge(draft, edge)) return undefined;
  const data = draft.dag.declaredEdges.find(
    (each) => each.from === from && each.to === to && each.kind === "data",
  );
  const hint = data ? ` There is a data edge into "${data.input}".` : "";
  const what =
    input === undefined
      ? `order edge from "${from}" to "${to}"`
      : `data edge from "${from}" to input "${input}" of "${to}"`;
  return missingNode(draft, from, to) ?? refuse("not-found", `There is no ${what}.${hint}`);
}

/** Up to so many edges are written out to replace a group edge that loses one. Past it, all go together. */
const MOST_KEPT_IN_REMOVAL = 8;
/** A change that has no such alternative writes out more. */
export const MOST_WRITTEN_OUT = 50;

/** The edge between two tasks as the canvas shows it, whatever declares it. */
export function shownEdge({ dag }: Draft, { from, to, input }: Ends): Edge | undefined {
  return dag.edges.find((edge) => edge.from === from && edge.to === to && edge.input === input);
}

/** The group edges that give an edge, and the other edges that would go with them. */
function groupEdgesBehind(draft: Draft, ends: Ends): { declared: DeclaredEdge[]; others: Edge[] } {
  const { declaredEdges, edges } = draft.dag;
  const shown = shownEdge(draft, ends);
  const sources = (shown?.sources ?? []).filter(
    (index) => declaredEdges[index]!.from !== ends.from || declaredEdges[index]!.to !== ends.to,
  );
  return {
    declared: sources.map((index) => declaredEdges[index]!),
    others: edges.filter((edge) => edge !== shown && edge.sources.every((index) => sources.includes(index))),
  };
}

/** Takes one edge out of the group edges that give it. They go, and the rest is drawn between the tasks. */
async function takeOutOfGroupEdges(plan: Plan, ends: Ends): MaybeRefused {
  const { declared, others } = groupEdgesBehind(plan.draft, ends);
  if (declared.length === 0) return undefined;
  const name = `The group edge ${declared[0]!.from} → ${declared[0]!.to}`;
  if (others.length > MOST_WRITTEN_OUT)
    return refuse(
      "too-large",
      `${name} gives ${others.length} more edges, too many to write out. Collapse the group to change them all.`,
    );
  if (others.length > 0) plan.notes.push(`${name} is replaced by edges between its tasks.`);
  return (
    (await plan.take(...declared.map(removeEdgeStep))) ??
    plan.takeAll(others.map((edge) => orderEdgeStep(edge.from, edge.to, edge.label)))
  );
}

/** Removes what is declared between two ends, and leaves group edges alone. */
export async function removeDeclared(plan: Plan, edge: Ends): MaybeRefused {
  const declared = edgesBetween(plan.draft, edge);
  const refusal = await plan.take(...declared.map(removeEdgeStep));
  if (!refusal && declared[0]?.side === "case") await afterLosingCase(plan, edge);
  return refusal;
}

/** Removes an edge wherever it is drawn. What a group edge gave besides stays. */
export async function detach(plan: Plan, edge: Ends): MaybeRefused {
  return (
    missingEdge(plan.draft, edge) ?? (await removeDeclared(plan, edge)) ?? takeOutOfGroupEdges(plan, edge)
  );
}

export async function disconnect(plan: Plan, edge: Ends): MaybeRefused {
  const { draft } = plan;
  const { declared, others } = groupEdgesBehind(draft, edge);
  if (others.length <= (edge.all ? 0 : MOST_KEPT_IN_REMOVAL)) return detach(plan, edge);
  plan.sharedAt ??= draft.placeOf(declared[0]!.drawn[0]!);
  return (await removeDeclared(plan, edge)) ?? plan.take(...declared.map(removeEdgeStep));
}

/** The handler of a switch must not go on picking a task that is no longer one of its cases. */
export async function afterLosingCase(plan: Plan, { from, to }: Ends): Promise<void> {
  await plan.takeIfExact({ type: "pick-a-case", task: from, lost: to });
  if (languageWriterOf(plan.draft).mayPick?.(plan.draft, from, to) ?? true)
    plan.notes.push(`"${from}" fails if its handler still returns "${to}".`);
}

export async function toDataEdge(plan: Plan, intent: IntentOf<"to-data-edge">): MaybeRefused {
  const { from, to } = intent;
  const order = declaredEdge(plan.draft.dag, { from, to, kind: "order" });
  const label = (order ?? shownEdge(plan.draft, { from, to }))?.label;
  const refusal = missingEdge(plan.draft, { from, to }) ?? (await connect(plan, intent));
  if (refusal) return refusal;
  if (label === undefined)
    return (order && (await plan.take(removeEdgeStep(order)))) ?? takeOutOfGroupEdges(plan, { from, to });
  plan.notes.push("The order edge stays, since only an order edge can carry the label.");
  return undefined;
}

export async function toOrderEdge(plan: Plan, { from, to, input }: Ends): MaybeRefused {
  return (await detach(plan, { from, to, input })) ?? connect(plan, { from, to });
}

export async function labelEdge(plan: Plan, { from, to, label }: IntentOf<"set-label">): MaybeRefused {
  const edges = plan.draft.dag.declaredEdges.filter((edge) => edge.from === from && edge.to === to);
  const { declared, others } = groupEdgesBehind(plan.draft, { from, to });
  if (edges.length + declared.length === 0) return missingEdge(plan.draft, { from, to });
  if (edges.length === 0 && declared.length === 1 && others.length === 0)
    return labelEdge(plan, { ...declared[0]!, op: "set-label", label });
  // A group edge's label wins over the edge's own.
  if (declared.some((edge) => edge.label !== undefined)) {
    if (shownEdge(plan.draft, { from, to })!.label === label) return undefined;
    return (
      (await takeOutOfGroupEdges(plan, { from, to })) ??
      (await plan.take(orderEdgeStep(from, to, label ?? undefined))) ??
      labelEdge(plan, { op: "set-label", from, to, label })
    );
  }
  if (label !== null) return plan.take(orderEdgeStep(from, to, label));
  const order = edges.find((edge) => edge.kind === "order" && edge.label !== undefined);
  if (!order) return undefined;
  // Over another edge, the order edge was there only to carry the label.
  const isCarrier = edges.length + declared.length > 1;
  return plan.take(isCarrier ? removeEdgeStep(order) : { type: "remove-label", from, to });
}
