import { factKey, subjectOf } from "../../graph/facts.ts";
import { groupsAroundIn } from "../../graph/groups-around.ts";
import type { Draft } from "../draft.ts";
import { type Refusal, refuse } from "../outcome.ts";
import type { Step, StepType } from "../step.ts";
import { newCycle } from "./cycle.ts";
import { describeChanges, listed } from "./describe.ts";
import { changesBetween, type DagChange } from "./facts.ts";
import { dagsUnfollowed, mentionChanges, misdirected, type Renaming } from "./followed-ids.ts";
import { newErrors } from "./new-errors.ts";

/** What one edit has to do. */
export interface Goal {
  steps: Step[];
  /** What `apply` says that they change. */
  changes: DagChange[];
  /** The Dag's id afterwards. */
  dagId: string;
  /** Set on an edit that only respells strings, after the step that changed these ids. */
  follows?: Renaming;
  /** How many comments belong to the nodes that it removes. */
  ownComments?: number;
  /** As for a `Rewrite`. */
  isInTable?: boolean;
  /** Code that runs many times may be given a condition, so that one of its turns changes. */
  isForOneTurn?: boolean;
}

/** The step was made, along with `extras`: the same change for the other runs of a shared site. */
export interface Passed {
  extras: DagChange[];
}

/** A Dag in the making passes through these. They are flagged, and the next gesture mends them. */
const UNFINISHED = new Set(["undecided-branch", "unwired-input"]);

/** These may leave an input without a value. */
const MAY_UNWIRE: StepType[] = ["remove-data-edge", "add-input", "add-task", "call-task", "copy-task"];

export function cycleRefusal(cycle: string): Refusal {
  return refuse("cycle", `That would make a cycle: ${cycle}.`);
}

function commentsIn(draft: Draft, path: string): number {
  const { byLanguage, forAnyDag } = draft.runner.writers;
  const writers = [...Object.values(byLanguage), ...forAnyDag];
  return writers.reduce((sum, writer) => sum + writer.countComments(draft, path), 0);
}

function commentsLost(before: Draft, after: Draft): number {
  return [...new Set(after.edits.map(({ file }) => file))]
    .map((path) => commentsIn(before, path) - commentsIn(after, path))
    .reduce((sum, lost) => sum + lost, 0);
}

function isAlike(extra: DagChange, intended: DagChange[]): boolean {
  const isRemoval = extra.after === undefined;
  const [kind] = subjectOf(extra.key);
  return intended.some(({ key, after }) => {
    const [intendedKind] = subjectOf(key);
    // What hangs on a task goes and comes with it.
    return (
      (after === undefined) === isRemoval &&
      (intendedKind === kind || (intendedKind === "task" && kind !== "dag"))
    );
  });
}

/** An input without a value is no fact, so a step about one is checked by its name. */
function showsInput(after: Draft, step: Step): boolean {
  if (step.type !== "add-input" && step.type !== "rename-input" && step.type !== "remove-input") return true;
  const has = (name: string): boolean =>
    Boolean(after.task(step.task)?.inputs.some((each) => each.name === name));
  return has(step.input) === (step.type === "add-input") && (step.type !== "rename-input" || has(step.name));
}

/** An operator takes inputs through its subject, which turns from text into a function, or back. */
function rewordedSubjects(before: Draft, steps: Step[]): string[] {
  return steps
    .flatMap((step) => ("input" in step ? ["task" in step ? step.task : step.to] : []))
    .filter((id) => before.task(id)!.kind !== "handler")
    .map((id) => factKey("option", id, "subject"));
}

/** A new row's task has the options and inputs that the loop gives it. */
function isUpToLoop({ key }: DagChange, { steps = [], isInTable }: Partial<Goal>): boolean {
  if (!isInTable) return false;
  const [kind, id] = subjectOf(key);
  const isNew = steps.some((step) => step.type === "add-task" && step.task.id === id);
  return isNew && (kind === "option" || kind === "input");
}

/** Ready-made code decides all about the tasks that it makes. An edge to them may start only at a task that it is given. */
function isUpToCode({ dag, key }: DagChange, before: Draft, { steps: [step] = [] }: Partial<Goal>): boolean {
  if (step?.type !== "add-code" || dag !== before.dagId) return false;
  const [kind, id, to] = subjectOf(key);
  const isNew = (node = ""): boolean => node !== "" && !before.task(node) && !before.group(node);
  if (kind !== "edge") return isNew(id);
  return isNew(to) && (isNew(id) || Object.values(step.snippets[0]!.tasks ?? {}).includes(id));
}

/** It must make some task, and each where it was asked for. */
function showsCode(before: Draft, after: Draft, step: Step): boolean {
  if (step.type !== "add-code") return true;
  const made = after.dag.tasks.filter(({ id }) => !before.task(id));
  const { group } = step.task;
  const groupsAround = groupsAroundIn(after.dag);
  return made.length > 0 && made.every(({ id }) => group === null || groupsAround(id).includes(group));
}

/** Renaming a row also changes the other ids and the arguments that are made from its name. They are extras. */
function isOvertaken({ key }: DagChange, extras: DagChange[]): boolean {
  const [kind, ...ends] = subjectOf(key);
  const isGone = (id: string): boolean =>
    extras.some((extra) => extra.after === undefined && extra.key === factKey("task", id));
  return kind === "edge" ? ends.some(isGone) : kind !== "task" && extras.some((extra) => extra.key === key);
}

function sideEffect(before: Draft, after: Draft, goal: Partial<Goal>): Refusal | undefined {
  const { steps = [], ownComments = 0, isInTable } = goal;
  for (const dag of after.evaluation.dags) {
    const old = before.evaluation.dags.find(({ id }) => id === dag.id);
    const cycle = dag.cyclic && newCycle(old, dag);
    if (cycle) return cycleRefusal(cycle);
    if (old?.served && !dag.served) return refuse("not-exact", `Dag "${dag.id}" would no longer be served.`);
  }
  const error = newErrors(before.evaluation.problems, after.evaluation.problems).find(
    ({ code }) =>
      !UNFINISHED.has(code) ||
      (code === "unwired-input" && !steps.some(({ type }) => MAY_UNWIRE.includes(type))),
  );
  if (error) return refuse(error.code === "unwired-input" ? "not-exact" : error.code, error.message);
  if (after.evaluation.handlers.length !== before.evaluation.handlers.length) {
    return refuse("not-exact", "It would also change the TaskHandlers.");
  }
  const mayGo = steps.some(({ type }) => type === "remove-nodes" || type === "bypass-task") ? ownComments : 0;
  if (!isInTable && commentsLost(before, after) > mayGo)
    return refuse("not-exact", "It would lose a comment.");
  return steps.some((step) => !showsInput(after, step) || !showsCode(before, after, step))
    ? refuse("not-exact", "The trial run did not show the change.")
    : undefined;
}

/** Compares a trial run with its goal. Without one, nothing at all may change. */
export function judge(before: Draft, after: Draft, goal: Partial<Goal> = {}): Passed | Refusal {
  const { steps = [] } = goal;
  const isJudged = (change: DagChange): boolean =>
    !isUpToLoop(change, goal) && !isUpToCode(change, before, goal);
  const intended = goal.changes?.filter(isJudged) ?? [];
  if (after.evaluation.failedEntries.length > before.evaluation.failedEntries.length) {
    const errors = after.evaluation.problems.filter(({ severity }) => severity === "error");
    const { code, message } =
      newErrors(before.evaluation.problems, after.evaluation.problems).at(-1) ?? errors.at(-1)!;
    return code === "sdk-rejection" || code === "limit"
      ? refuse(code, message)
      : refuse("not-exact", `The trial run failed. ${message}`);
  }
  const mentions = mentionChanges(before, after, steps[0], goal.follows);
  const astray = misdirected(mentions);
  if (astray) return refuse("not-exact", `It would also change an id that "${astray.by.task}" names.`);
  const ignored = rewordedSubjects(before, steps);
  const idOf = ({ dag, key, after }: DagChange): string => JSON.stringify([dag, key, after]);
  const wanted = new Set(intended.map(idOf));
  const changes = changesBetween(before.evaluation.dags, dagsUnfollowed(before, after, mentions)).filter(
    isJudged,
  );
  const extras = changes.filter((change) => !wanted.has(idOf(change)) && !ignored.includes(change.key));
  const made = new Set(changes.map(idOf));
  const isRenamingRow = goal.isInTable && steps.some(({ type }) => type.startsWith("rename-"));
  if (!intended.every((change) => made.has(idOf(change)) || (isRenamingRow && isOvertaken(change, extras))))
    return refuse("not-exact", "The trial run did not show the change.");
  // At a shared site, ready-made code runs for other Dags too.
  const unlike = extras.filter((extra) =>
    steps[0]?.type === "add-code"
      ? extra.dag === before.dagId || extra.before !== undefined
      : !isAlike(extra, intended),
  );
  if (unlike.length > 0)
    return refuse("not-exact", `It would also do this: ${listed(describeChanges(unlike, before.dagId))}.`);
  return sideEffect(before, after, goal) ?? { extras };
}
