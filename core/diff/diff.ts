import type { DagGraph } from "../graph/graph.ts";
import type { Mark } from "../scene/marks.ts";
import { quote } from "../words.ts";
import { compareBehaviour } from "./behaviour.ts";
import type { CodeComparer, CodeDifference } from "./code.ts";
import { type Comparison, compareDags, differs, NO_DAG, type SettingChange, type Untold } from "./compare.ts";
import { effectsOnOthers, ownEffects } from "./effects.ts";
import { type MergedGraph, mergeDags } from "./merge.ts";
import { type Rename, renamedDags, renamedTasks, withNewIds } from "./renames.ts";

export interface TaskChange {
  task: string;
  changes: SettingChange[];
  code: CodeDifference[];
}

export interface DagDiff extends Comparison {
  id: string;
  status: Mark | "unchanged";
  /** For each of `tasks.changed`, and for a renamed task that changed in more than its id. */
  taskChanges: TaskChange[];
  /** The Dag's own, such as its callbacks. */
  code: CodeDifference[];
  /** These are in `tasks.removed` and `tasks.added` too, as Airflow sees them. */
  renamed: Rename[];
  /** Of an added Dag that is a removed one under another id. Its `options`, `code`, `taskChanges` and behaviour are against that one. */
  renamedFrom?: string;
  /** What a deploy would set off, in sentences. */
  effects: string[];
  behaviour: string[];
  /** False if some cases were not played: past the bound, or because a version does not load. */
  behaviourComplete: boolean;
  merged: MergedGraph;
}

export interface DiffOptions {
  /** Visits to tasks and edges that may be spent on behaviour, shared among the Dags that changed. */
  work?: number;
  /** The moment of the deploy. */
  now?: number;
  /** Without it, no code is compared. */
  code?: CodeComparer;
  isUntold?: Untold;
}

/** All but the behaviour, and the old Dag and the comparison that this is to be played with. */
function diffDag(
  old: DagGraph | undefined,
  dag: DagGraph | undefined,
  { code, isUntold, now = Date.now() }: DiffOptions,
) {
  const { id } = (dag ?? old)!;
  const oldId = old?.id ?? id;
  const byId = compareDags(old ?? NO_DAG, dag ?? NO_DAG, old && dag && isUntold);
  const bodyOf = (side: "before" | "after", task: string): string =>
    code?.bodyOf(side, side === "before" ? oldId : id, task) ?? "";
  const renamed = old && dag ? renamedTasks(old, dag, byId.tasks, bodyOf) : [];
  const aligned = old && dag && withNewIds(old, renamed, dag);
  const comparison = renamed.length > 0 ? compareDags(aligned!, dag!, isUntold) : byId;

  const codeOf = (ids: (string | undefined)[], changes: SettingChange[]): CodeDifference[] =>
    (aligned &&
      code?.differences(
        [oldId, id],
        ids,
        changes.map(({ name }) => name.replace(/^input /, "")),
      )) ??
    [];
  const settings = new Map(comparison.taskChanges.map(({ task, changes }) => [task, changes]));
  const oldIds = new Map(renamed.map(({ from, to }) => [to, from]));
  const added = new Set(comparison.tasks.added);
  const taskChanges = (dag?.tasks ?? [])
    .filter((task) => !added.has(task.id))
    .map(({ id: task }): TaskChange => {
      const changes = settings.get(task) ?? [];
      return { task, changes, code: codeOf([oldIds.get(task) ?? task, task], changes) };
    })
    .filter((each) => each.changes.length + each.code.length > 0);
  const changed = taskChanges.map(({ task }) => task).filter((task) => !oldIds.has(task));
  const whole = { ...byId, tasks: { ...byId.tasks, changed }, taskChanges, code: codeOf([], byId.options) };
  const isChanged = differs(whole) || whole.code.length > 0;
  const diff: DagDiff = {
    id,
    status: !old ? "added" : !dag ? "removed" : isChanged ? "changed" : "unchanged",
    ...whole,
    renamed,
    effects: isChanged || !aligned ? ownEffects(old, dag, renamed, now) : [],
    behaviour: [],
    behaviourComplete: true,
    merged: mergeDags(old ?? NO_DAG, dag ?? NO_DAG, whole),
  };
  return { diff, aligned, dag, comparison: { ...comparison, taskChanges } };
}

/** One entry for each Dag of either version, matched by id: the new version's first. */
export function diffDags(before: DagGraph[], after: DagGraph[], options: DiffOptions = {}): DagDiff[] {
  const [olds, news] = [before, after].map((dags) => new Map(dags.map((dag) => [dag.id, dag])));
  const ids = new Set([...news!.keys(), ...olds!.keys()]);
  const pairs = Array.from(ids, (id) => diffDag(olds!.get(id), news!.get(id), options));
  const diffs = new Map(pairs.map(({ diff }) => [diff.id, diff]));
  const changed = pairs.filter(({ diff }) => diff.status === "changed");
  const [gone, come] = [before.filter(({ id }) => !news!.has(id)), after.filter(({ id }) => !olds!.has(id))];
  for (const { from, to } of renamedDags(gone, come)) {
    const [diff, pair] = [diffs.get(to)!, diffDag(olds!.get(from), news!.get(to), options)];
    const { options: settings, code, taskChanges, status } = pair.diff;
    Object.assign(diff, { renamedFrom: from, options: settings, code, taskChanges });
    diff.effects.unshift(
      `Airflow knows a Dag by its id, so it starts with none of the runs of ${quote(from)}.`,
    );
    if (status === "changed") changed.push({ ...pair, diff });
  }
  for (const { diff, aligned, dag, comparison } of changed) {
    const { sentences, complete } = compareBehaviour(
      aligned!,
      dag!,
      comparison,
      (options.work ?? 4_000_000) / changed.length,
    );
    Object.assign(diff, { behaviour: sentences, behaviourComplete: complete });
  }
  for (const [id, effects] of effectsOnOthers(before, after))
    diffs.get(id)!.effects.push(...new Set(effects));
  return [...diffs.values()];
}
