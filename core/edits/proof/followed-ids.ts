// When an id changes, the strings that mention it may change with it, in any Dag, and in no other way.

import type { DagGraph, JsonValue, Task } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import { addUnder, groupBy } from "../../lists-by-key.ts";
import { pullsInTemplate } from "../../mentions/in-templates.ts";
import { COMPUTED, type Mention, nameIn } from "../../mentions/mention.ts";
import type { Draft } from "../draft.ts";
import type { Step } from "../step.ts";
import { idsAfter, type Placement } from "./shape.ts";

/** The new id of each Dag, task and group that has one, by `idKey` of the old. */
export type Renaming = Record<string, string>;

const idKey = (dag: string, id?: string): string => JSON.stringify([dag, id]);

export function placementsOf(step: Step): Map<string, Placement> | undefined {
  if (step.type === "move-nodes") return new Map(step.ids.map((id) => [id, { parent: step.group }]));
  const isRename = step.type === "rename-task" || step.type === "rename-group";
  return isRename ? new Map([[step.id, { name: step.name }]]) : undefined;
}

/** Empty for a step that changes no id. */
export function renamingOf(before: Draft, after: Draft, step: Step | undefined): Renaming {
  if (step?.type === "rename-dag") return { [idKey(before.dagId)]: step.id };
  const placements = step && placementsOf(step);
  const renaming: Renaming = {};
  if (!placements) return renaming;
  const idsOf = (dag?: DagGraph): string[] => (dag ? [...dag.groups, ...dag.tasks].map(({ id }) => id) : []);
  const dagsAfter = new Map(after.evaluation.dags.map((dag) => [dag.id, dag]));
  for (const dag of before.evaluation.dags) {
    const asked = idsAfter(dag, dag === before.dag ? placements : new Map());
    const [expected, found] = [new Set(asked.values()), new Set(idsOf(dagsAfter.get(dag.id)))];
    // A shared site renames its other runs too, and they keep their order.
    const lost = idsOf(dag).filter((id) => !found.has(asked.get(id)!));
    const gained = [...found].filter((id) => !expected.has(id));
    if (lost.length === gained.length) for (const [at, id] of lost.entries()) asked.set(id, gained[at]!);
    for (const [id, next] of asked) if (id !== next) renaming[idKey(dag.id, id)] = next;
  }
  return renaming;
}

/** One mention before and after an edit, and the id that it should end up with if that is a new one. */
export interface MentionChange {
  old: Mention;
  now: Mention;
  wanted: string | undefined;
}

/**
 * `step` leads from `before` to `after`, or else the edit only follows an `earlier` renaming.
 * A task whose mentions came or went has none here.
 */
export function mentionChanges(
  before: Draft,
  after: Draft,
  step: Step | undefined,
  earlier?: Renaming,
): MentionChange[] {
  if (before.trial.mentions.length === 0) return [];
  const renaming = earlier ?? renamingOf(before, after, step);
  if (Object.keys(renaming).length === 0) return [];
  const owners = earlier ? {} : renaming;
  const [olds, news] = [new Map<string, Mention[]>(), new Map<string, Mention[]>()];
  for (const each of before.trial.mentions) {
    const { dag, task } = each.by;
    addUnder(olds, idKey(owners[idKey(dag)] ?? dag, owners[idKey(dag, task)] ?? task), each);
  }
  for (const each of after.trial.mentions) addUnder(news, idKey(each.by.dag, each.by.task), each);
  return [...olds].flatMap(([owner, list]) =>
    news.get(owner)?.length === list.length
      ? list.map((old, at) => ({ old, now: news.get(owner)![at]!, wanted: renaming[idKey(old.dag, old.id)] }))
      : [],
  );
}

/** `now`, but with `old`'s text wherever the two differ only by ids that were followed. */
function unfollowed<T>(old: unknown, now: T, oldIds: Map<string, string>): T {
  if (typeof now === "string") {
    const ids = pullsInTemplate(now).flatMap(({ tasks, dag }) => (dag ? [...tasks, dag] : tasks));
    let text: string = oldIds.get(now) ?? now;
    for (const { name, start, end } of ids.sort((a, b) => b.start - a.start))
      text = text.slice(0, start) + (oldIds.get(name) ?? name) + text.slice(end);
    return text === old ? (old as T) : now;
  }
  if (typeof now !== "object" || now === null) return now;
  const part = (key: string | number, value: unknown) => unfollowed((old as never)?.[key], value, oldIds);
  if (Array.isArray(now)) return now.map((value, at) => part(at, value)) as T;
  return Object.fromEntries(Object.entries(now).map(([key, value]) => [key, part(key, value)])) as T;
}

function taskUnfollowed(old: Task, now: Task, oldIds: Map<string, string>): Task {
  const literals = new Map<string, JsonValue>();
  for (const input of old.inputs) if (input.kind === "literal") literals.set(input.name, input.value);
  return {
    ...now,
    operator: unfollowed(old.operator, now.operator, oldIds),
    inputs: now.inputs.map((input) =>
      input.kind === "literal"
        ? { ...input, value: unfollowed(literals.get(input.name), input.value, oldIds) }
        : input,
    ),
  };
}

const hasChanged = ({ old, now }: MentionChange): boolean => nameIn(old) !== nameIn(now);

/** A mention that an edit turned to another task or Dag than the one that it meant. */
export function misdirected(changes: MentionChange[]): Mention | undefined {
  return changes.find(
    (each) => hasChanged(each) && nameIn(each.now) !== each.wanted && !nameIn(each.old).includes(COMPUTED),
  )?.old;
}

/** The Dags of `after` as if no mention had followed its id, so that comparing them shows all else. */
export function dagsUnfollowed(before: Draft, after: Draft, changes: MentionChange[]): DagGraph[] {
  const followed = groupBy(changes.filter(hasChanged), (each) => idKey(each.now.by.dag, each.now.by.task));
  if (followed.size === 0) return after.evaluation.dags;
  const dagsBefore = new Map(before.evaluation.dags.map((dag) => [dag.id, dag]));
  return after.evaluation.dags.map((dag) => ({
    ...dag,
    tasks: dag.tasks.map((task) => {
      const own = followed.get(idKey(dag.id, task.id));
      const by = own?.[0]?.old.by;
      const old = by && topologyOf(dagsBefore.get(by.dag)!).tasks.get(by.task);
      return old
        ? taskUnfollowed(old, task, new Map(own.map(({ old, now }) => [nameIn(now), nameIn(old)])))
        : task;
    }),
  }));
}
