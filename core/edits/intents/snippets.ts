// The intents that add ready-made code: a recipe, or a call of something that the project has.

import { didYouMean } from "../../../sdk/nearest.ts";
import type { DagGraph, Task } from "../../graph/graph.ts";
import { fieldFault } from "../fields.ts";
import type { IntentOf } from "../intent.ts";
import { isRefusal, refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { withInitials } from "../recipes/recipe.ts";
import { type Snippet, suffixesIn } from "../snippet.ts";
import { languageWriterOf } from "../writer.ts";
import { connect, orderEdgeStep } from "./edges.ts";
import { missingNode, missingTask, unusableName } from "./look-up.ts";
import { newTask } from "./tasks.ts";

/** Under these rules a task fails to start if one before it fails, and so passes the failure on. */
const PASS_FAILURE_ON = [undefined, "all_success", "none_failed", "none_failed_min_one_success"];

/** The fewest tasks to follow, so that no failure in the Dag goes unseen. */
function tasksToWatch({ tasks, edges }: DagGraph): string[] {
  const passing = new Set(
    tasks
      .filter(({ options }) => PASS_FAILURE_ON.some((rule) => rule === options.triggerRule))
      .map(({ id }) => id),
  );
  const covered = new Set(edges.filter(({ to }) => passing.has(to)).map(({ from }) => from));
  // A Python branch would skip the watcher along with the sides that it does not take.
  const isWatchable = ({ id, branching }: Task): boolean => !covered.has(id) && branching?.by !== "task-ids";
  return tasks.filter(isWatchable).map(({ id }) => id);
}

interface Placement {
  id: string;
  group?: string;
  after?: string[];
  all?: boolean;
}

/** Writes the first of the snippets that works, and orders the tasks that it starts with. */
async function addCode(
  plan: Plan,
  { id, group, after = [], all }: Placement,
  snippets: Snippet[],
): MaybeRefused {
  const { draft } = plan;
  const suffixes = suffixesIn(snippets[0]!.code);
  const task = newTask(draft, { op: "add-task", id, group });
  if (isRefusal(task)) return task;
  const refusal =
    missingNode(draft, ...after) ??
    suffixes.map((suffix) => unusableName(draft, id + suffix, group)).find(Boolean) ??
    (await plan.take({ type: "add-code", task, snippets, beside: all ? null : undefined }));
  if (refusal) return refusal;
  const { tasks, edges } = plan.draft.dag;
  const isNew = (each: string): boolean => !draft.task(each);
  const hasOwnRule = ({ id, options }: Task): boolean =>
    isNew(id) && options.triggerRule !== undefined && options.triggerRule !== "all_success";
  if (draft.dag.options.failFast && tasks.some(hasOwnRule))
    return refuse(
      "not-allowed",
      "This needs a trigger rule of its own, which a Dag that fails fast cannot have.",
    );
  const first = tasks.filter(
    ({ id }) => isNew(id) && !edges.some(({ from, to }) => to === id && isNew(from)),
  );
  const wanted = first.flatMap(({ id: to }) =>
    after
      .filter((from) => !edges.some((edge) => edge.from === from && edge.to === to))
      .map((from) => ({ from, to })),
  );
  const steps = wanted.map(({ from, to }) => orderEdgeStep(from, to));
  if (wanted.length > 1 && (await plan.keepIfExact((trial) => trial.takeAll(steps)))) return undefined;
  for (const edge of wanted) {
    const failure = await connect(plan, edge);
    if (failure) return failure;
  }
  return undefined;
}

export async function addRecipe(plan: Plan, intent: IntentOf<"add-recipe">): MaybeRefused {
  // No other edit waits for the recipes to load.
  const { RECIPES } = await import("../recipes/recipes.ts");
  const recipe = RECIPES.get(intent.recipe);
  if (!recipe)
    return refuse(
      "not-found",
      `There is no recipe "${intent.recipe}". There are ${[...RECIPES.keys()].join(", ")}.`,
    );
  if (recipe.isTopLevel && intent.group !== undefined)
    return refuse("not-allowed", `The recipe ${intent.recipe} cannot go in a group.`);
  const values = withInitials(recipe, intent.values);
  const blank = recipe.fields.find(({ name, required }) => required && values[name] === "");
  const fault =
    fieldFault(`The recipe ${intent.recipe}`, recipe.fields, values) ??
    (blank ? `"${blank.name}" must not be empty.` : recipe.fault?.(values));
  if (fault) return refuse("invalid-option", fault);
  const { dag } = plan.draft;
  const after = intent.after ?? (recipe.watchesDag ? tasksToWatch(dag) : []);
  if (recipe.watchesDag && after.length === 0)
    return refuse("not-allowed", "There is no task for it to watch. Add one first.");
  return addCode(plan, { ...intent, after }, [{ ...recipe.code[dag.language], values }]);
}

export async function addCall(plan: Plan, intent: IntentOf<"add-call">): MaybeRefused {
  const { name, from, values = {}, inputs = {} } = intent;
  const { draft } = plan;
  const offers = languageWriterOf(draft).offers(draft);
  const [offer, other] = offers.filter((each) => each.name === name && (from ?? each.from) === each.from);
  if (!offer) {
    const hint = didYouMean(
      name,
      [...new Set(offers.map((each) => each.name))].filter((each) => each !== name),
    );
    const where = from === undefined ? "" : ` in ${from}`;
    return refuse("not-found", `No handler, task factory or operator "${name}" is at hand${where}.${hint}`);
  }
  if (other)
    return refuse("not-found", `"${name}" is in ${offer.from} and in ${other.from}. Choose with "from".`);
  const fault = fieldFault(name, offer.fields, values, inputs);
  if (fault) return refuse("invalid-option", fault);
  const missing = Object.values(inputs)
    .map((id) => missingTask(draft, id))
    .find(Boolean);
  if (missing) return missing;

  const given = new Map(Object.keys({ ...values, ...inputs }).map((field, at) => [field, `given${at}`]));
  const byHole = <Value>(some: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(some).map(([field, value]) => [given.get(field), value]));
  const filling = { callee: { name, from: offer.from }, values: byHole(values), tasks: byHole(inputs) };
  return addCode(
    plan,
    intent,
    offer.calls(given).map((call) => ({ ...call, ...filling })),
  );
}
