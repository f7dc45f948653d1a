// Changes one task of a loop, where the same change to all of them is seldom what is meant.

import { groupBy } from "../../lists-by-key.ts";
import type { Draft } from "../draft.ts";
import type { SingleIntent } from "../intent.ts";
import { refuse } from "../outcome.ts";
import { Plan } from "../plan.ts";
import { declaredAt } from "../queries.ts";
import { languageWriterOf } from "../writer.ts";
import { perform } from "./perform.ts";
import { removeTogether } from "./tasks.ts";

const ONE_TURN = "That code serves several tasks. A condition keeps the others as they were.";

/**
 * The tasks whose own declaration an intent changes. Undefined for an intent that is offered for the whole loop:
 * an option or an input's name, for example.
 */
function subjectsOf(intent: SingleIntent): string[] | undefined {
  switch (intent.op) {
    case "connect":
    case "to-data-edge":
    case "to-order-edge":
    case "insert-task":
      return intent.input === undefined ? [] : [intent.to];
    case "move-edge":
      return intent.input === undefined ? [] : [intent.to, intent.newTo ?? intent.to];
    case "add-task":
    case "add-recipe":
    case "add-call":
    case "set-label":
    case "disconnect":
    case "remove-task":
      return [];
    case "add-input":
    case "set-literal":
      return [intent.task];
    case "move-to-group":
    case "rename-task":
      return [intent.id];
    case "group":
      return intent.members;
    default:
      return undefined;
  }
}

function sharesItsCall(draft: Draft, task: string): boolean {
  if (!draft.task(task)) return false;
  return (
    draft.runs(declaredAt(draft, task)[0]!) > 1 || languageWriterOf(draft).hasUnseenSiblings(draft, task)
  );
}

/** Performs the intent under a condition, or else gives its tasks declarations of their own. False if neither is exact. */
export async function performAlone(plan: Plan, intent: SingleIntent): Promise<boolean> {
  const subjects = subjectsOf(intent);
  if (!subjects) return false;
  const writesConditions = languageWriterOf(plan.draft).spellForOneTurn !== undefined;
  if (writesConditions && (await plan.keepIfExact((trial) => perform(trial, intent)))) {
    plan.notes.push(ONE_TURN);
    return true;
  }
  return plan.keepIfExact(async (trial) => {
    for (const task of subjects) {
      const isShared = (): boolean => sharesItsCall(trial.draft, task);
      if (isShared())
        await trial.takeIfExact({ type: "write-out-call", trace: declaredAt(trial.draft, task) });
      if (isShared() && (await trial.takeIfExact({ type: "single-out", task })) && !isShared())
        trial.notes.push(
          `"${task}" now has a declaration of its own, so the others of its loop stay as they are.`,
        );
    }
    return trial.draft === plan.draft
      ? refuse("shared-site", "No task stands alone.")
      : perform(trial, intent);
  });
}

/** Removes tasks call by call, so that a loop that loses some of its tasks gets one condition. False if not exact. */
export async function removeByCall(plan: Plan, ids: string[]): Promise<boolean> {
  const { draft } = plan;
  if (!languageWriterOf(draft).spellForOneTurn || !ids.every((id) => draft.task(id))) return false;
  const byCall = groupBy(
    ids.filter((each) => sharesItsCall(draft, each)),
    (id) => declaredAt(draft, id)[0]!,
  );
  const sets = [...byCall.values(), ids.filter((id) => !sharesItsCall(draft, id))];
  const alone = new Plan(draft, true);
  for (const some of sets.filter(({ length }) => length > 0))
    if (byCall.size === 0 || !(await alone.keepIfExact((trial) => removeTogether(trial, some)))) return false;
  plan.adopt(alone);
  return true;
}
