import type { EdgeKind, Trace } from "../graph/graph.ts";
import type { Draft } from "./draft.ts";
import { declaredAt, declaredEdge } from "./queries.ts";
import { isCodeStep, type Step } from "./step.ts";
import { languageWriterOf } from "./writer.ts";

/** The calls that a step is about. A refusal points at them, and one that ran more than once is a shared site. */
export function siteOfStep(draft: Draft, step: Step): Trace {
  const drawn = (ends: { from: string; to: string }, kind: EdgeKind): Trace | undefined =>
    declaredEdge(draft.dag, { ...ends, kind })?.drawn[0];
  switch (step.type) {
    case "add-order-edge":
    case "remove-order-edge":
    case "move-order-edge":
    case "remove-label":
      return drawn(step, "order") ?? draft.traceOf(step.to);
    case "remove-branch-edge":
      return drawn(step, "branch")!;
    case "add-branch-edge":
      return declaredAt(draft, step.from);
    case "add-data-edge":
    case "remove-data-edge":
      return draft.traceOf(step.to);
    case "set-literal":
    case "rename-input":
    case "remove-input":
      return draft.traceOf(step.task);
    case "add-task":
    case "add-decider":
    case "add-operator":
    case "add-code":
      return draft.traceOf(step.task.group);
    case "add-group":
      return draft.traceOf(step.parent);
    case "rename-task":
    case "rename-group":
      return declaredAt(draft, step.id);
    case "remove-nodes":
      return draft.traceOf(step.ids[0]!);
    case "move-nodes":
      return step.ids
        .map((id) => declaredAt(draft, id))
        .reduce((a, b) => (draft.runs(b[0]!) > draft.runs(a[0]!) ? b : a));
    case "rename-dag":
      return draft.dag.declared;
    case "splice-task":
    case "bypass-task":
    case "new-dag":
    case "write-out-call":
    case "tidy-imports":
      return [];
    default:
      return step.task === undefined ? draft.dag.declared : declaredAt(draft, step.task);
  }
}

/** The tasks and groups whose declaring calls a step rewrites or removes. */
function declarationsChangedBy(step: Step): string[] {
  if ("ids" in step) return step.ids;
  if (step.type === "add-data-edge" || step.type === "remove-data-edge") return [step.to];
  const keepsCall = step.type === "copy-task" || isCodeStep(step);
  return "task" in step && typeof step.task === "string" && !keepsCall ? [step.task] : [];
}

/** Whether a step has changed a call that makes other tasks in other environments, and not for its own task alone. */
export function changesUnseenTasks(before: Draft, after: Draft, step: Step): boolean {
  const hasSiblings = (draft: Draft, id: string): boolean =>
    languageWriterOf(draft).hasUnseenSiblings(draft, id);
  return declarationsChangedBy(step).some((id) => {
    const task = before.task(id);
    if (!task || !hasSiblings(before, id)) return false;
    const now =
      after.task(id) ?? after.dag.tasks.find((each) => each.name === task.name && !before.task(each.id));
    return !now || hasSiblings(after, now.id);
  });
}
