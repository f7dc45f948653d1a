import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../sdk/options.ts";
import {
  changedFacts,
  type Declarations,
  type FactChange,
  type FactSubject,
  type Facts,
  factKey,
  factsOf,
  type InputFact,
  isSameValue,
  subjectOf,
} from "../graph/facts.ts";
import { type DagGraph, type Edge, edgeKey, type JsonValue } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";

/** A side is absent where the option is not set. */
export interface SettingChange {
  name: string;
  before?: JsonValue;
  after?: JsonValue;
}

/** How two versions of one Dag differ. */
export interface Comparison {
  options: SettingChange[];
  tasks: { added: string[]; removed: string[]; changed: string[] };
  /** For each of `tasks.changed`: its options, literal inputs, kind and group. */
  taskChanges: { task: string; changes: SettingChange[] }[];
  groups: { added: string[]; removed: string[] };
  /** An edge whose label or side changes is in both. */
  edges: { added: Edge[]; removed: Edge[] };
  /** The names of the settings that one version has and the other does not tell. */
  unseen: string[];
}

/** Whether a version leaves a fact untold. If it tells no inputs, edges are compared by their ends alone. */
export type Untold = (subject: FactSubject) => boolean;

export type Comparable = Declarations &
  Pick<DagGraph, "edges" | "otherOptions" | "taskDefaults"> &
  Partial<Pick<DagGraph, "served" | "loads">>;

export const NO_DAG: Comparable = { options: {}, tasks: [], groups: [], declaredEdges: [], edges: [] };

type Settings = Record<string, JsonValue | undefined>;

/** Writing out a default changes nothing, and nor does the order of tags. */
function inEffect(
  dag: Comparable,
  id: string,
  name: string,
  value: JsonValue | undefined,
): JsonValue | undefined {
  if (id && name === "queue") return value ?? dag.options.queue ?? TASK_OPTIONS.queue.default;
  if (!id && name === "tags" && Array.isArray(value))
    return value.length > 0 ? [...new Set(value)].sort() : undefined;
  const table: Record<string, OptionInfo> = id ? TASK_OPTIONS : DAG_OPTIONS;
  return value === table[name]?.default ? undefined : value;
}

/** One fact as the settings that a reviewer is shown. Where an input comes from is shown as an edge. */
function settingsOf(dag: Comparable, key: string, value: JsonValue | undefined): Settings {
  const [kind, id, name] = subjectOf(key);
  if (kind === "option") return { [name]: inEffect(dag, id, name, value) };
  if (kind === "trait") return { [name]: id || dag === NO_DAG ? value : (value ?? true) };
  if (value === undefined) return {};
  if (kind === "task")
    return { kind: (value as Settings).kind, group: (value as Settings).group ?? undefined };
  if (kind !== "input") return {};
  const input = value as InputFact;
  return "from" in input ? { [`key of input ${name}`]: input.key } : { [`input ${name}`]: input.literal };
}

function settingChanges(before: Comparable, after: Comparable, change: FactChange): SettingChange[] {
  const [old, now] = [
    settingsOf(before, change.key, change.before),
    settingsOf(after, change.key, change.after),
  ];
  return Object.keys({ ...old, ...now })
    .map((name) => ({ name, before: old[name], after: now[name] }))
    .filter((each) => !isSameValue(each.before, each.after));
}

export const detailedEdgeKey = (edge: Edge): string => `${edgeKey(edge)}${edge.side}:${edge.label ?? ""}`;

function addedAndRemoved<T>(
  before: T[],
  after: T[],
  keyOf: (item: T) => string,
): { added: T[]; removed: T[] } {
  const onlyIn = (items: T[], others: T[]): T[] => {
    const keys = new Set(others.map(keyOf));
    return items.filter((item) => !keys.has(keyOf(item)));
  };
  return { added: onlyIn(after, before), removed: onlyIn(before, after) };
}

/** The facts that no edit sets, and which the proof therefore has no step to expect. */
function otherFactsOf({ otherOptions, tasks, served, loads }: Comparable): Facts {
  const facts: Facts = new Map();
  for (const owner of [{ id: "", otherOptions }, ...tasks])
    for (const [name, value] of Object.entries(owner.otherOptions ?? {}))
      facts.set(factKey("option", owner.id, name), value);
  if (served === false) facts.set(factKey("trait", "", "registered"), false);
  if (loads === false) facts.set(factKey("trait", "", "loads"), false);
  return facts;
}

/** What Airflow would see differ. Places and the order of declarations do not count, and code is compared apart. */
export function compareDags(
  before: Comparable,
  after: Comparable,
  isUntold: Untold = () => false,
): Comparison {
  const ids = (part: "tasks" | "groups"): { added: string[]; removed: string[] } =>
    addedAndRemoved(
      before[part].map(({ id }) => id),
      after[part].map(({ id }) => id),
      (id) => id,
    );
  const byOwner = new Map<string, SettingChange[]>();
  const unseen = new Set<string>();
  for (const read of [otherFactsOf, factsOf])
    for (const change of changedFacts(read(before), read(after)))
      for (const each of settingChanges(before, after, change)) {
        const subject = subjectOf(change.key);
        if (isUntold(subject)) unseen.add(subject[0] === "input" ? "inputs" : each.name);
        else addUnder(byOwner, subject[1]!, each);
      }
  const byEnds = isUntold(["input", "", ""]);
  const oldTasks = new Set(before.tasks.map(({ id }) => id));
  const inputsLast = (a: SettingChange, b: SettingChange): number =>
    Number(a.name.startsWith("input ")) - Number(b.name.startsWith("input "));
  const taskChanges = after.tasks
    .filter(({ id }) => oldTasks.has(id) && byOwner.has(id))
    .map(({ id }) => ({ task: id, changes: byOwner.get(id)!.sort(inputsLast) }));
  return {
    options: byOwner.get("") ?? [],
    tasks: { ...ids("tasks"), changed: taskChanges.map(({ task }) => task) },
    taskChanges,
    groups: ids("groups"),
    edges: addedAndRemoved(before.edges, after.edges, (edge) =>
      byEnds ? JSON.stringify([edge.from, edge.to]) : detailedEdgeKey(edge),
    ),
    unseen: [...unseen],
  };
}

export function differs({ options, tasks, groups, edges }: Comparison): boolean {
  return [options, ...[tasks, groups, edges].flatMap(Object.values)].some((list) => list.length > 0);
}
