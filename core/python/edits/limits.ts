// What Airflow may refuse in Python, and the sandbox lets pass.

import { TASK_OPTIONS } from "../../../sdk/options.ts";
import type { Draft } from "../../edits/draft.ts";
import { type Refusal, refuse } from "../../edits/outcome.ts";
import type { Step } from "../../edits/step.ts";
import { snakeCase } from "../names.ts";
import { isName } from "./writing.ts";

const WHOLE_NUMBERS = /^(?:retries|poolSlots|priorityWeight|max(?:Active|Consecutive)\w+)$/;
const LONGEST_TAG = 100;

function whyNotOption(
  draft: Draft,
  { task: id, field, name, value }: Step<"set-option">,
): string | undefined {
  const task = id === undefined ? undefined : draft.task(id)!;
  if (field === "operator") {
    if (name === "python_callable") return "The function of a task is chosen in the code.";
    return isName(name) ? undefined : `"${name}" cannot be the name of a Python argument.`;
  }
  if (value === null) return undefined;
  if (!task && name === "queue") return "A Python Dag has no queue. Set it on its tasks, or in default_args.";
  if (WHOLE_NUMBERS.test(name) && !Number.isInteger(value))
    return `${snakeCase(name)} must be a whole number.`;
  if (name === "poolSlots" && (value as number) < 1) return "pool_slots must be at least 1.";
  if (name === "retryExponentialBackoff" && value !== 0 && value !== 2)
    return "In Python, retry_exponential_backoff is off (0), or doubles each delay (2).";
  if (name === "weightRule" && !TASK_OPTIONS.weightRule.choices.some((each) => each === value))
    return `weight_rule must be one of ${TASK_OPTIONS.weightRule.choices.join(", ")}.`;
  if (name === "tags" && (value as string[]).some(({ length }) => length > LONGEST_TAG))
    return `A tag has at most ${LONGEST_TAG} characters.`;
  const rules = name === "triggerRule" ? [value] : draft.dag.tasks.map(({ options }) => options.triggerRule);
  const failsFast = name === "failFast" ? value : name === "triggerRule" && draft.dag.options.failFast;
  return failsFast &&
    rules.some((rule) => rule && rule !== "all_success" && rule !== "all_done_setup_success")
    ? "In a Dag with fail_fast, every trigger rule must be all_success."
    : undefined;
}

/** The tasks whose declaration a step changes, or whose result it takes. */
function tasksLookedInto(step: Step): string[] {
  if (step.type === "add-data-edge") return [step.from, step.to];
  if (step.type === "rename-task") return [step.id];
  return "task" in step && typeof step.task === "string" ? [step.task] : [];
}

export function beyondAirflow(draft: Draft, step: Step): Refusal | undefined {
  const unseen = tasksLookedInto(step)
    .map((id) => draft.task(id))
    .find((task) => task?.opaque !== undefined);
  if (unseen)
    return refuse(
      "not-allowed",
      `"${unseen.id}" stands for what ${unseen.opaque} builds, which cannot be seen here. Change it in the code.`,
    );
  const message = step.type === "set-option" ? whyNotOption(draft, step) : undefined;
  return message === undefined ? undefined : refuse("invalid-option", message);
}
