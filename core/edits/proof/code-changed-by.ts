import type { Draft } from "../draft.ts";
import { elseBeside } from "../queries.ts";
import type { Step } from "../step.ts";
import type { DagShape } from "./shape.ts";

/**
 * The tasks whose code a step may change. The proof refuses a change to that of any other.
 * A step need not list a task for following a renamed id in a string, nor for an edit to a table's row.
 */
export function codeChangedBy(dag: DagShape, step: Step): string[] {
  switch (step.type) {
    case "add-data-edge":
    case "remove-data-edge":
      return [step.to];
    case "remove-branch-edge":
      return elseBeside(dag, step.from, step.to) ? [step.from] : [];
    case "write-out-call":
      return dag.tasks
        .filter(({ declared }) => declared.some((site) => step.trace.includes(site)))
        .map(({ id }) => id);
    case "call-task":
    case "copy-task":
    case "set-option":
      return [];
    default:
      return "task" in step && typeof step.task === "string" ? [step.task] : [];
  }
}

/** Whether steps wrote or changed the text of a task's functions, the inputs that they declare, or a literal's type. */
export function touchesHandler(before: Draft, after: Draft, steps: Step[]): boolean {
  const signatureIn = (draft: Draft, id: string): string => {
    const { handlers = [], inputs = [] } = draft.task(id) ?? {};
    const texts = handlers
      .map((site) => draft.evaluation.sites[site]!)
      .map(({ file, start, end }) => draft.files.get(file)?.slice(start, end).replace(/\s+/g, " "));
    const given = inputs.map((input) => `${input.name} ${input.kind === "literal" && typeof input.value}`);
    return JSON.stringify([texts, given.sort()]);
  };
  if (steps.some(({ type }) => type === "add-code")) return true;
  return steps
    .flatMap((step) => codeChangedBy(before.dag, step))
    .some((id) => signatureIn(before, id) !== signatureIn(after, id));
}
