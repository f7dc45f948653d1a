import { fullId } from "../../../sdk/full-id.ts";
import { OPERATOR_FUNCTIONS, type OperatorKind } from "../../../sdk/operators.ts";
import type { Options, Task, TaskKind } from "../../graph/graph.ts";
import { groupsAroundIn } from "../../graph/groups-around.ts";
import type { Draft } from "../draft.ts";
import { unjoined } from "../gestures.ts";
import type { IntentOf } from "../intent.ts";
import { isRefusal, type Refusal, refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { inputOf, sidesOf, specificCalls } from "../queries.ts";
import type { Step } from "../step.ts";
import { stepThatAdds } from "../support.ts";
import { languageWriterOf } from "../writer.ts";
import {
  connect,
  edgesBetween,
  missingEdge,
  orderEdgeStep,
  removeDeclared,
  removeEdgeStep,
  shownEdge,
} from "./edges.ts";
import { missingGroup, missingTask, unusableName } from "./look-up.ts";
import { moveEdge, redirectIds } from "./move-edge.ts";

export function newId(draft: Draft, name: string, group: string | null | undefined): string {
  return fullId(group ? draft.group(group) : undefined, name);
}

function defaultSpec(draft: Draft, kind: TaskKind): Options | undefined {
  if (kind === "trigger")
    return { dagId: draft.evaluation.dags.find(({ id }) => id !== draft.dagId)?.id ?? "other_dag" };
  if (kind === "approval") return { subject: "Go ahead?" };
  return kind === "hitl" ? { subject: "Which one?", options: ["Yes", "No"] } : undefined;
}

export function newTask(draft: Draft, intent: IntentOf<"add-task" | "insert-task">): Task | Refusal {
  const { id: name, group = null, kind = "handler", spec } = intent;
  const refusal = missingGroup(draft, group) ?? unusableName(draft, name, group);
  if (refusal) return refusal;
  const defaults = defaultSpec(draft, kind);
  if (spec && !defaults)
    return refuse("not-allowed", "Only a trigger, an approval or a choice takes a spec.");
  const id = newId(draft, name, group);
  return {
    id,
    name,
    kind,
    group,
    options: languageWriterOf(draft).newTaskOptions(draft, id),
    language: draft.dag.language,
    operator: defaults && {
      type: OPERATOR_FUNCTIONS[kind as OperatorKind],
      arguments: { ...defaults, ...spec },
    },
    inputs: [],
    declared: [],
    called: [],
    handlers: [],
  };
}

export async function add(plan: Plan, intent: IntentOf<"add-task">): MaybeRefused {
  const task = newTask(plan.draft, intent);
  if (isRefusal(task)) return task;
  return plan.take({ type: stepThatAdds(task.kind), task, beside: intent.all ? null : undefined });
}

/** The innermost group that holds both ends. A task outside it would give the group new first and last tasks. */
function groupAroundEdge({ dag }: Draft, from: string, to: string): string | undefined {
  const groupsAround = groupsAroundIn(dag);
  return groupsAround(from).find((group) => groupsAround(to).includes(group));
}

export async function insert(plan: Plan, intent: IntentOf<"insert-task">): MaybeRefused {
  const { from, to, input, kind = "handler", inputType } = intent;
  // The SDK has no deciders in groups.
  const isDecider = kind === "if" || kind === "switch";
  const { group = isDecider ? null : groupAroundEdge(plan.draft, from, to) } = intent;
  const task = missingEdge(plan.draft, intent) ?? newTask(plan.draft, { ...intent, group });
  if (isRefusal(task)) return task;
  const isPlainEdge =
    (shownEdge(plan.draft, intent)?.sources.length ?? 1) === 1 &&
    edgesBetween(plan.draft, intent)[0]?.kind === "order";
  if (isPlainEdge && (await plan.takeIfExact({ type: "splice-task", task, from, to })))
    return redirectIds(plan, from, to, task.id);
  const refusal = await plan.take({ type: stepThatAdds(kind), task, beside: to });
  if (refusal) return refusal;
  const { id } = task;
  const onward = {
    from: id,
    to,
    side: kind === "if" ? "then" : kind === "switch" ? "case" : undefined,
  } as const;
  if (input === undefined)
    return (await moveEdge(plan, { op: "move-edge", from, to, newTo: id }, true)) ?? connect(plan, onward);
  const inward = await connect(plan, {
    from,
    to: id,
    input: kind === "trigger" ? undefined : input,
    inputType,
  });
  // Only a handler can pass the value on. Anything else guards the edge, which stays.
  if (inward || kind !== "handler") return inward ?? connect(plan, onward);
  return (
    (await plan.take({ type: "return-input", task: id, input })) ?? connect(plan, { from: id, to, input })
  );
}

/** Copying a helper's call draws again whatever that call drew. One that makes other tasks too is not copied. */
function copyStep(draft: Draft, task: string, name: string): Step {
  const [site] = specificCalls(draft, draft.traceOf(task));
  const makesOthers = draft.dag.tasks.some(({ id, declared }) => id !== task && declared.includes(site!));
  const edges = draft.dag.declaredEdges.filter(
    ({ kind, drawn }) => kind === "order" && !makesOthers && drawn.some((trace) => trace.includes(site!)),
  );
  return { type: "copy-task", task, name, edges };
}

export async function duplicate(plan: Plan, { id, to }: IntentOf<"duplicate-task">): MaybeRefused {
  const group = plan.draft.task(id)?.group;
  const refusal =
    missingTask(plan.draft, id) ??
    unusableName(plan.draft, to, group) ??
    (await plan.take({ type: "call-task", task: id })) ??
    (await plan.take(copyStep(plan.draft, id, to)));
  if (refusal) return refusal;
  const upstream = plan.draft.dag.declaredEdges.filter((edge) => edge.to === id && edge.kind === "order");
  return plan.takeAll(
    upstream.map(({ from, label }) => orderEdgeStep(from, newId(plan.draft, to, group), label)),
  );
}

/** Removes a task or an empty group with its order edges: at once if that is exact, else edge by edge. */
export async function removeWithEdges(plan: Plan, id: string): MaybeRefused {
  const edges = plan.draft.dag.declaredEdges.filter(
    ({ from, to, kind }) => kind === "order" && (from === id || to === id),
  );
  const removal: Step = { type: "remove-nodes", ids: [id] };
  if (edges.length === 0) return plan.take(removal);
  const edgeByEdge = async (trial: Plan): MaybeRefused =>
    (await trial.takeAll(edges.map(removeEdgeStep))) ?? trial.take(removal);
  if ((await plan.takeIfExact(removal)) || (await plan.keepIfExact(edgeByEdge))) return undefined;
  // A row that makes several tasks goes whole, where edge by edge would take the loop apart.
  return (await plan.take(removal)) && edgeByEdge(plan);
}

/** Gives each task that takes this one's result the result that this one takes: its only one, or that of the same name. */
async function passValueThrough(plan: Plan, id: string): MaybeRefused {
  const { draft } = plan;
  const taken = draft.task(id)!.inputs.filter((input) => input.kind === "task");
  for (const { from, to, input } of draft.dag.declaredEdges) {
    if (from !== id || input === undefined) continue;
    const source = taken.length === 1 ? taken[0] : taken.find(({ name }) => name === input);
    const isWhole = [source, inputOf(draft.task(to)!, input)].every(
      (each) => each?.kind === "task" && each.key === undefined,
    );
    const refusal = isWhole && (await plan.take({ type: "add-data-edge", from: source!.from, to, input }));
    if (refusal) return refusal;
  }
  return undefined;
}

/** Takes a task out of the middle of a chain, if the chain can close up. */
async function bypasses(plan: Plan, id: string): Promise<boolean> {
  const { declaredEdges } = plan.draft.dag;
  const ordering = declaredEdges.filter(({ kind }) => kind === "order");
  const [{ from } = {}, ...otherStarts] = ordering.filter((edge) => edge.to === id);
  const [{ to } = {}, ...otherEnds] = ordering.filter((edge) => edge.from === id);
  return (
    from !== undefined &&
    to !== undefined &&
    otherStarts.length + otherEnds.length === 0 &&
    !declaredEdges.some((edge) => edge.from === from && edge.to === to) &&
    plan.takeIfExact({ type: "bypass-task", id, from, to })
  );
}

export async function remove(plan: Plan, { id, join }: IntentOf<"remove-task">): MaybeRefused {
  const missing = missingTask(plan.draft, id);
  if (missing) return missing;
  const { dag } = plan.draft;
  const { declaredEdges } = dag;
  const incoming = declaredEdges.filter(({ to }) => to === id);
  const outgoing = declaredEdges.filter(({ from }) => from === id);
  const downstream = join ? [...new Set(outgoing.map(({ to }) => to))] : [];
  for (const { from } of incoming.filter(({ kind }) => kind === "branch")) {
    const [heir, ...others] = downstream;
    const inherits =
      heir !== undefined &&
      others.length === 0 &&
      plan.draft.task(heir)?.kind === "handler" &&
      sidesOf(plan.draft.dag, from).every(({ to }) => to !== heir);
    const refusal = await (inherits
      ? moveEdge(plan, { op: "move-edge", from, to: id, newTo: heir })
      : removeDeclared(plan, { from, to: id }));
    if (refusal) return refusal;
  }
  const refusal =
    (join ? await passValueThrough(plan, id) : undefined) ??
    (await plan.takeAll(outgoing.filter(({ kind }) => kind === "data").map(removeEdgeStep))) ??
    (join && (await bypasses(plan, id)) ? undefined : await removeWithEdges(plan, id));
  if (refusal) return refusal;
  const { draft } = plan;
  const isThere = (end: string): boolean => Boolean(draft.task(end) ?? draft.group(end));
  const isLinked = (from: string, to: string): boolean =>
    draft.dag.declaredEdges.some((edge) => edge.from === from && edge.to === to);
  const upstream = [...new Set(incoming.map(({ from }) => from))].filter(isThere);
  const failure = await plan.takeAll(
    upstream.flatMap((from) =>
      downstream.filter((to) => isThere(to) && !isLinked(from, to)).map((to) => orderEdgeStep(from, to)),
    ),
  );
  if (failure || !join) return failure;
  // Its neighbours through group edges are not among those declared.
  const rest = unjoined(dag, id, plan.draft.dag).filter(({ from, to }) => isThere(from) && isThere(to));
  return plan.takeAll(rest.map(({ from, to }) => orderEdgeStep(from, to)));
}

/** Removes several tasks in a few runs instead of a few for each. It may refuse what one by one would not. */
export async function removeTogether(plan: Plan, ids: string[]): MaybeRefused {
  const missing = ids.find((id) => !plan.draft.task(id));
  if (missing !== undefined) return missingTask(plan.draft, missing);
  const gone = new Set(ids);
  const { declaredEdges } = plan.draft.dag;
  const branches = declaredEdges.filter(
    ({ from, to, kind }) => kind === "branch" && gone.has(to) && !gone.has(from),
  );
  // An else side goes first, so that a condition is turned round only if one side stays.
  for (const { from, to } of branches.toReversed()) {
    const refusal = await removeDeclared(plan, { from, to });
    if (refusal) return refusal;
  }
  const inputs = declaredEdges.filter(
    ({ from, to, kind }) => kind === "data" && gone.has(from) && !gone.has(to),
  );
  return (await plan.takeAll(inputs.map(removeEdgeStep))) ?? plan.take({ type: "remove-nodes", ids });
}
