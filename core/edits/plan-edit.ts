import { didYouMean } from "../../sdk/nearest.ts";
import type { Evaluation } from "../graph/graph.ts";
import type { Files } from "../project/project.ts";
import { asSourceError } from "../source/own-failure.ts";
import type { Place } from "../source/source-error.ts";
import { Draft } from "./draft.ts";
import type { Intent, SingleIntent } from "./intent.ts";
import { performAlone, removeByCall } from "./intents/alone.ts";
import { perform } from "./intents/perform.ts";
import { summaryOf } from "./intents/summary.ts";
import { removeTogether } from "./intents/tasks.ts";
import { type EditOutcome, type Refusal, refuse } from "./outcome.ts";
import { ELSEWHERE_TOO, type MaybeRefused, Plan } from "./plan.ts";
import { describeAll, groupEdgeNotes, listed } from "./proof/describe.ts";
import { newErrors } from "./proof/new-errors.ts";
import type { Runner } from "./runner.ts";
import { whyUnsupported } from "./support.ts";

function loadFailure({ evaluation }: Draft): Refusal | undefined {
  const problem =
    evaluation.failedEntries.length > 0 &&
    evaluation.problems.find(({ severity, dag }) => severity === "error" && dag === undefined);
  if (!problem) return undefined;
  const { message, file, line, start, end } = problem;
  return {
    ok: false,
    code: "does-not-run",
    message: `The code has to run before it can be edited. ${message}`,
    at: { file, line, start, end },
  };
}

/** Why the draft's Dag cannot take the intent, if it cannot. */
function whyNotEditable(draft: Draft, intent: SingleIntent): Refusal | undefined {
  if (draft.dag) {
    const unsupported = whyUnsupported(draft.dag, intent);
    return unsupported === undefined ? undefined : refuse("not-allowed", unsupported);
  }
  const ids = draft.evaluation.dags.map(({ id }) => id);
  if (draft.dagId === "" && ids.length > 1)
    return refuse("which-dag", `There are several Dags, so choose one with --dag: ${listed(ids)}.`);
  const message =
    draft.dagId === ""
      ? "There is no Dag to edit."
      : `There is no Dag "${draft.dagId}".${didYouMean(draft.dagId, ids)}`;
  return loadFailure(draft) ?? refuse(draft.dagId === "" ? "no-dag" : "unknown-dag", message);
}

/** The place of the first task or group that an intent names, or else of its Dag. */
function subjectOf(draft: Draft, intent: SingleIntent): Place | undefined {
  if (!draft.dag) return undefined;
  const ids = (["task", "id", "from", "to"] as const).map(
    (field) => (intent as Record<string, unknown>)[field] as string,
  );
  const node = ids.map((id) => draft.task(id) ?? draft.group(id)).find(Boolean) ?? draft.dag;
  return draft.placeOf(node.declared);
}

/** A removed task that is still named, where the checks let it pass since code that did not run declares it. */
function lostIdNotes(start: Draft, draft: Draft, { problems }: Evaluation): string[] {
  return draft.trial.mentions.flatMap(({ by, dag, id = "" }) => {
    const isLost = dag === start.dagId && dag === draft.dagId && start.task(id) && !draft.task(id);
    const isMarked = problems.some(({ code, task }) => code === "unknown-task-id" && task === by.task);
    return isLost && !isMarked ? `The code of "${by.task}" still names "${id}".` : [];
  });
}

function notesOf(start: Draft, { draft, notes }: Plan): string[] {
  const errors = newErrors(start.evaluation.problems, draft.evaluation.problems).map(
    ({ message }) => message,
  );
  return [...new Set([...notes, ...errors, ...groupEdgeNotes(start.evaluation, draft.evaluation)])];
}

/** Deleting a selection opens a batch with many removals. If they can be made at once, the rest is left. */
async function afterRemovals(
  plan: Plan,
  { intents, all }: Extract<Intent, { op: "batch" }>,
): Promise<SingleIntent[]> {
  const ids: string[] = [];
  for (const intent of intents) {
    if (intent.op !== "remove-task" || intent.join) break;
    ids.push(intent.id);
  }
  const isDone =
    ids.length > 1 &&
    !whyNotEditable(plan.draft, intents[0]!) &&
    ((await plan.keepIfExact((trial) => removeTogether(trial, ids))) ||
      (!all && (await removeByCall(plan, ids))));
  return isDone ? intents.slice(ids.length) : intents;
}

/**
 * Changes no more than the intent names, unless `all` accepts more, or nothing narrower can be written.
 * A name that several tasks share is offered for them all.
 */
async function performExactly(plan: Plan, intent: SingleIntent, all = false): MaybeRefused {
  const [plain, alone] = [new Plan(plan.draft), new Plan(plan.draft, true)];
  const refusal = await perform(plain, intent);
  const isTooWide = refusal
    ? refusal.code === "shared-site"
    : plain.sharedAt && !all && intent.op !== "rename-task";
  const isAlone = isTooWide && (await performAlone(alone, intent));
  plan.adopt(isAlone ? alone : plain);
  return isAlone ? undefined : refusal;
}

/** Whether an earlier removal of the batch, at a shared site, has taken this one's task or group too. */
function hasGoneAlong(start: Draft, draft: Draft, each: SingleIntent, batch: Intent): boolean {
  if (batch.op !== "batch" || (each.op !== "remove-task" && each.op !== "ungroup")) return false;
  const isIn = (one: Draft): boolean => Boolean(one.dag && (one.task(each.id) ?? one.group(each.id)));
  // After an ungrouping, a member is still there under another id.
  const earlier = batch.intents.slice(0, batch.intents.indexOf(each));
  return earlier.every(({ op }) => op === "remove-task") && isIn(start) && !isIn(draft);
}

async function planFrom(start: Draft, intent: Intent): Promise<EditOutcome> {
  const plan = new Plan(start);
  let unaccepted: Plan["sharedAt"];
  for (const each of intent.op === "batch" ? await afterRemovals(plan, intent) : [intent]) {
    if (hasGoneAlong(start, plan.draft, each, intent)) continue;
    const isNew = each.op === "new-dag";
    const refusal =
      (isNew ? undefined : whyNotEditable(plan.draft, each)) ??
      (await performExactly(plan, each, intent.all || each.all));
    if (refusal)
      return (isNew && loadFailure(plan.draft)) || { ...refusal, at: refusal.at ?? subjectOf(start, each) };
    if (!intent.all && !each.all) unaccepted ??= plan.sharedAt;
    plan.sharedAt = undefined;
  }
  if (unaccepted) {
    const changesWithAll = describeAll(start.evaluation, plan.draft.evaluation, start.dagId);
    if (plan.notes.includes(ELSEWHERE_TOO)) changesWithAll.push(ELSEWHERE_TOO);
    const message = `The code at ${unaccepted.file}:${unaccepted.line} is shared, so editing it makes ${changesWithAll.length} changes.`;
    return { ok: false, code: "shared-site", message, at: unaccepted, changesWithAll };
  }
  if (plan.draft === start)
    return {
      ok: true,
      edits: [],
      message: "Nothing needed to change.",
      notes: [],
      evaluation: await start.trial.complete(),
    };
  await plan.takeIfExact({ type: "tidy-imports" });
  const { edits, trial } = plan.draft;
  const evaluation = await trial.complete();
  return {
    ok: true,
    edits,
    message: summaryOf(intent),
    notes: [...notesOf(start, plan), ...new Set(lostIdNotes(start, plan.draft, evaluation))],
    touchesHandler: plan.touchesHandler,
    evaluation,
  };
}

/**
 * Turns an intent into text edits that a run has shown to make exactly that change, or says why
 * there are none. It changes nothing itself. `dagId` may be left out when there is one Dag.
 */
export async function planEdit(
  runner: Runner,
  files: Files,
  dagId: string | undefined,
  intent: Intent,
): Promise<EditOutcome> {
  const trial = await runner.trial(files);
  const { evaluation } = trial;
  const only = evaluation.dags.length === 1 ? evaluation.dags[0]!.id : "";
  try {
    return await planFrom(new Draft(runner, files, trial, dagId ?? only), intent);
  } catch (error) {
    const place = { file: evaluation.dags.find(({ id }) => id === (dagId ?? only))?.entry ?? ".", line: 1 };
    const { code, message, file, line } = asSourceError(error, "plan this edit", place).problem;
    return { ok: false, code, message, at: { file, line } };
  }
}
