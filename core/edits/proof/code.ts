// Holds an attempt to changing only the code that its steps may.

import { cached } from "../../cached.ts";
import { compareCode } from "../../code/compare-code.ts";
import { DECLARED } from "../../code/pieces.ts";
import { type CodePart, ProjectCode, type TaskCode } from "../../code/task-code.ts";
import { subjectOf } from "../../graph/facts.ts";
import type { DagGraph, Evaluation, Task } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import { filesThatMaySee } from "../../project/importers.ts";
import { Lines } from "../../source/lines.ts";
import type { Span, TextEdit } from "../../source/text-edit.ts";
import { apply } from "../apply.ts";
import type { Draft } from "../draft.ts";
import { type Refusal, refuse } from "../outcome.ts";
import { isCodeStep, type Step, type StepType } from "../step.ts";
import { codeChangedBy } from "./code-changed-by.ts";
import type { DagChange } from "./facts.ts";

/** These write only calls that declare, which are no task's code unless they stand inside a handler. */
const ONLY_DECLARE: StepType[] = ["add-order-edge", "remove-order-edge", "remove-label", "tidy-imports"];
const CHANGE_IDS: StepType[] = ["rename-task", "rename-group", "move-nodes", "rename-dag"];

/** Each preview during a drag starts from the same run, and reads its code once. */
const codeByRun = new WeakMap<Evaluation, ProjectCode>();

export function projectCodeOf(draft: Draft): ProjectCode {
  return cached(codeByRun, draft.evaluation, () => {
    const readers = Object.entries(draft.runner.writers.byLanguage).map(([language, writer]) => [
      language,
      writer.readCode(draft),
    ]);
    return new ProjectCode(draft, Object.fromEntries(readers));
  });
}

const isInside = (edit: TextEdit, { file, start, end }: Span): boolean =>
  edit.file === file && edit.start > start && edit.end < end;

const touches = (edit: TextEdit, { file, start, end }: Span): boolean =>
  edit.file === file && edit.start <= end && edit.end >= start;

function taskIn({ dags }: Evaluation, dagId: string, id: string): [DagGraph, Task] | undefined {
  const dag = dags.find((each) => each.id === dagId);
  const task = dag && topologyOf(dag).tasks.get(id);
  return task && [dag, task];
}

/** Tells, by the code before any edit, the tasks that no edit so far has come near. They need not be read again. */
function outOfReach({ start, edits }: Draft): (dag: DagGraph, task: Task) => boolean {
  const texts = edits.map(
    (edit) => `${edit.insert} ${start.files.get(edit.file)?.slice(edit.start, edit.end)}`,
  );
  const words = new Set(texts.join(" ").match(/[\p{ID_Continue}$]+/gu));
  const isEdited = (span: Span): boolean => edits.some((edit) => touches(edit, span));
  const isNear = (part: CodePart): boolean =>
    isEdited(part) || part.via.some(isEdited) || part.names.some((name) => words.has(name));
  const entries = new Set(start.evaluation.dags.map(({ entry }) => entry));
  const edited = edits.map(({ file }) => file);
  const seeing = entries.size > 1 ? filesThatMaySee(start.files, edited) : entries;
  return (dag, task) => {
    if (!seeing.has(dag.entry) && !seeing.has(task.entry ?? dag.entry)) return true;
    const first = taskIn(start.evaluation, dag.id, task.id);
    return (
      first !== undefined &&
      !projectCodeOf(start)
        .of(...first)
        .parts.some(isNear)
    );
  };
}

/** Takes out of a fingerprint which task a reference means, and with `renames`, each id that went or came. */
function blurring(before: Evaluation, after: Evaluation, renames: boolean): (fingerprint: string) => string {
  const namesIn = ({ dags }: Evaluation): Map<string, string> =>
    new Map(
      dags.flatMap((dag) => [
        [dag.id, dag.id] as const,
        ...[...dag.tasks, ...dag.groups].map(({ id, name }) => [`${dag.id} ${id}`, name] as const),
      ]),
    );
  const changed = (some: Map<string, string>, others: Map<string, string>): string[] =>
    [...some].flatMap(([key, name]) => (others.has(key) ? [] : [key.slice(key.indexOf(" ") + 1), name]));
  const [olds, news] = renames ? [namesIn(before), namesIn(after)] : [new Map(), new Map()];
  const ids = [...new Set([...changed(olds, news), ...changed(news, olds)])]
    .sort((a, b) => b.length - a.length)
    .map((id) => id.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_])(?:${ids.join("|") || "(?!)"})(?![\\p{L}\\p{N}_])`, "gu");
  return (fingerprint) => fingerprint.replace(DECLARED, "‹›").replace(pattern, "§");
}

/** The tasks whose code may change: those that the steps name, and those that a shared site changes alike. */
function excused(before: Draft, steps: Step[], extras: DagChange[], prepares: boolean): Set<Task> {
  const named = steps
    .flatMap((step) => codeChangedBy(before.dag, step))
    .flatMap((id) => before.task(id) ?? []);
  if (named.length === 0) return new Set();
  const alike = extras.flatMap(
    ({ dag, key }) => taskIn(before.evaluation, dag, subjectOf(key)[1]!)?.[1] ?? [],
  );
  // No fact shows what these do at a shared site, so they are free for all that it declares with one function.
  const hasNoFacts = prepares || steps.every((step) => isCodeStep(step) || step.type === "add-input");
  const sitesOf = ({ declared, handlers }: Task): string => `${declared[0]} ${handlers}`;
  const sites = new Set(hasNoFacts ? named.map(sitesOf) : []);
  const twins = before.evaluation.dags.flatMap(({ tasks }) =>
    tasks.filter((task) => sites.has(sitesOf(task))),
  );
  return new Set([...named, ...alike, ...twins]);
}

/** The part that holds a task's old name where it now holds the new: the task would work on something else. */
function partHoldingName(before: TaskCode, after: TaskCode, old: Task, now: Task): CodePart | undefined {
  if (old.name === now.name) return undefined;
  return before.parts.find(
    ({ held }, at) => held.includes(old.name) && after.parts[at]?.held[held.indexOf(old.name)] === now.name,
  );
}

function refusalOf(before: Draft, dag: DagGraph, task: Task, code: TaskCode, changed: CodePart): Refusal {
  const part =
    code.parts.find(({ name, file }) => name === changed.name && file === changed.file) ?? code.parts[0];
  const { file, start, end } = part ?? changed;
  const line = new Lines(before.files.get(file) ?? "").lineAt(start);
  const at = { file, line, start, end };
  const whose = `"${task.id}"${dag.id === before.dagId ? "" : ` in Dag "${dag.id}"`}`;
  const message = `That would also change what ${whose} does, since it uses ${changed.name} at ${file}:${before.original(at).line}. Change it in the code.`;
  return refuse("shared-site", message, at);
}

export interface CodeTrial {
  steps: Step[];
  /** Against the text of `before`. */
  edits: TextEdit[];
  extras: DagChange[];
  /** The edits only make the steps possible. */
  prepares: boolean;
  /** Set on an edit with no steps, which follows an id in the strings of these tasks. */
  respelled?: Task[];
}

/** Why an attempt that has the right facts is still not exact, if it changes what some other task does. */
export function strayCodeChange(before: Draft, after: Draft, trial: CodeTrial): Refusal | undefined {
  const { steps, edits, extras, prepares, respelled } = trial;
  const isInHandler = (edit: TextEdit): boolean =>
    before.evaluation.sites.some((site) => site.runs === 0 && isInside(edit, site));
  if (!respelled && steps.every(({ type }) => ONLY_DECLARE.includes(type)) && !edits.some(isInHandler))
    return undefined;

  const renames = !prepares && steps.some(({ type }) => CHANGE_IDS.includes(type));
  const renamed = renames ? steps.reduce(apply, before.dag) : undefined;
  const free = respelled ? new Set(respelled) : excused(before, steps, extras, prepares);
  const isOutOfReach = outOfReach(after);
  const blur = blurring(before.evaluation, after.evaluation, renames);
  for (const dag of before.evaluation.dags) {
    for (const [at, task] of dag.tasks.entries()) {
      if (free.has(task) || isOutOfReach(dag, task)) continue;
      const expected = (dag === before.dag && renamed) || dag;
      const found = taskIn(after.evaluation, expected.id, expected.tasks[at]!.id);
      if (!found) continue;
      const [old, now] = [projectCodeOf(before).of(dag, task), projectCodeOf(after).of(...found)];
      const { differing } = compareCode(old, now, blur);
      const isOfTable = differing.some(({ name }) =>
        [...old.parts, ...now.parts].some((part) => part.isData && part.name === name),
      );
      const changed = isOfTable ? undefined : (differing[0] ?? partHoldingName(old, now, task, found[1]));
      if (changed) return refusalOf(before, dag, task, old, changed);
    }
  }
  return undefined;
}
