// The deployed version of a Dag that the code has too. What the API tells is laid over the code's own Dag,
// so that all the rest is alike in both, and two spellings of one setting are no change.

import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../../sdk/options.ts";
import { type AssetCondition, namesAsset } from "../../graph/assets.ts";
import { cronFields } from "../../graph/cron.ts";
import { isSameValue } from "../../graph/facts.ts";
import type { DagGraph, Edge, JsonValue, Options, Task } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import { sourcesOf } from "../../simulator/components/dag-processor.ts";
import { TOLD_OF_DAG, TOLD_OF_TASK } from "../rest/dag.ts";

/** What a deployment has wherever the code sets nothing, if that is not Airflow's own default. */
export interface Defaults {
  dag: Options;
  task: Options;
}

type Value = JsonValue | undefined;

function plain(name: string, value: Value): Value {
  if (value === null || value === "") return undefined;
  if (name === "tags" && Array.isArray(value))
    return value.length > 0 ? [...new Set(value)].sort() : undefined;
  // A start with a part of a second was read from the clock, and moves with each parse.
  if (name === "startDate" && Date.parse(`${value}`) % 1_000) return "now";
  if (name.endsWith("Date") && typeof value === "string") return Date.parse(value);
  // Airflow 3.1 has only a switch.
  if (name === "retryExponentialBackoff") return Boolean(value);
  // A strategy of the user's is told by its whole path, and read by its class's name.
  if (name === "weightRule") return `${value}`.split(".").at(-1)!.toLowerCase();
  // Since 3.13, Python takes the indentation out of a docstring.
  return typeof value === "string" ? value.trim().replace(/^[ \t]+/gm, "") : value;
}

/** `unset` gives what the code's Dag would have in Airflow for an option that it does not set. */
function overlaid(own: Options, told: Options, names: string[], unset: (name: string) => Value): Options {
  const options = { ...own };
  for (const name of names) {
    if (isSameValue(plain(name, own[name] ?? unset(name)), plain(name, told[name] ?? unset(name)))) continue;
    if (told[name] === undefined) delete options[name];
    else options[name] = told[name];
  }
  return options;
}

const defaultIn = (table: Record<string, OptionInfo>, name: string): Value => table[name]?.default as Value;

/** A decorator or a class. The SDK's functions, and the private class behind a decorator, cannot be held against another. */
const isComparable = (type: string | undefined): type is string => /^(?:@task|[A-Z]\w*$)/.test(type ?? "");
const spelling = (type: string): string => type.replace(/^@task\.python$/, "@task");

function taskSide(own: Task, told: Task, dags: { own: DagGraph; told: DagGraph }, defaults: Options): Task {
  const { tasks, incoming } = topologyOf(dags.told);
  const upstream = new Set(incoming.get(own.id)!.map(({ from }) => from));
  const options = overlaid(own.options, told.options, Object.keys(TOLD_OF_TASK), (name) => {
    // Airflow takes a decorated function's docstring for its doc, and a strategy of the user's is code too.
    if (name === "docMd" && own.operator?.type.startsWith("@")) return told.options.docMd;
    if (name === "weightRule" && `${told.options.weightRule}`.includes(".")) return told.options.weightRule;
    const ofDag = name === "queue" ? dags.own.options.queue : undefined;
    return ofDag ?? defaults[name] ?? defaultIn(TASK_OPTIONS, name);
  });
  // A task's dates are kept within its Dag's, so where they are the Dag's they say nothing of the task.
  for (const name of ["startDate", "endDate"]) {
    if (told.options[name] !== dags.told.options[name]) continue;
    const [date, bound] = [own.options[name], dags.told.options[name]].map((each) => Date.parse(`${each}`));
    const isWithin = Number.isNaN(bound) || (name === "startDate" ? date! > bound! : date! < bound!);
    if (own.options[name] === undefined || isWithin) delete options[name];
    else options[name] = own.options[name];
  }
  const [ownType, toldType] = [own.operator?.type, told.operator?.type];
  const isOtherType =
    isComparable(ownType) &&
    isComparable(toldType) &&
    ![spelling(toldType), told.operator!.arguments.class].includes(spelling(ownType));
  const isKept = own.mapped && (told.mapped || own.mapped.group !== undefined);
  const hasSources = sourcesOf(own.mapped?.length ?? 0).every((id) => tasks.has(id));
  return {
    ...own,
    options,
    inputs: own.inputs.filter((input) => input.kind !== "task" || upstream.has(input.from)),
    mapped: isKept ? { ...own.mapped!, ...(!hasSources && { length: 1 }) } : told.mapped,
    teardown: told.teardown && own.teardown,
    ...(isOtherType && { operator: { ...own.operator!, type: toldType }, empty: told.empty }),
  };
}

const unwrapped = (each: AssetCondition): AssetCondition =>
  "op" in each && each.of.length === 1 ? unwrapped(each.of[0]!) : each;

function termsOf(condition: AssetCondition, op: string): AssetCondition[] {
  const each = unwrapped(condition);
  return "op" in each && each.op === op ? each.of.flatMap((term) => termsOf(term, op)) : [each];
}

function isSameCondition(own: AssetCondition | undefined, told: AssetCondition | undefined): boolean {
  if (!own || !told) return own === told;
  const [a, b] = [unwrapped(own), unwrapped(told)];
  if (!("op" in a) || !("op" in b))
    return !("op" in a) && !("op" in b) && (namesAsset(a, b) || namesAsset(b, a));
  const [ours, theirs] = [termsOf(a, a.op), termsOf(b, b.op)];
  return (
    a.op === b.op &&
    ours.every((term) => theirs.some((other) => isSameCondition(term, other))) &&
    theirs.every((other) => ours.some((term) => isSameCondition(term, other)))
  );
}

const cronOf = ({ options: { schedule } }: DagGraph): string | undefined =>
  typeof schedule === "string" ? cronFields(schedule).join(" ") : undefined;

/** A timetable says what it likes of itself, so only a plain schedule can be told to differ. */
export const hasOwnTimetable = ({ timetable, cadence }: DagGraph): boolean =>
  timetable !== undefined || cadence?.crons !== undefined || cadence?.events !== undefined;

function scheduleSide(own: DagGraph, told: DagGraph): Partial<DagGraph> & { schedule: Value } {
  const assets = isSameCondition(own.assets, told.assets) ? own.assets : told.assets;
  const isAlike = told.timetable === undefined && cronOf(own) === cronOf(told) && own.every === told.every;
  if (isAlike || hasOwnTimetable(own)) return { assets, schedule: own.options.schedule };
  return { assets, schedule: told.options.schedule, every: told.every, timetable: told.timetable };
}

/** An opaque task stands for any number of the deployed ones, which therefore cannot be called removed. */
export const hasUnreadTasks = ({ tasks }: DagGraph): boolean =>
  tasks.some(({ opaque }) => opaque !== undefined);

export function deployedSide(own: DagGraph, told: DagGraph, defaults: Defaults): DagGraph {
  const [ours, theirs] = [topologyOf(own).tasks, topologyOf(told).tasks];
  const tasks = [
    ...own.tasks.flatMap((task) => {
      if (task.opaque !== undefined) return task;
      return theirs.has(task.id) ? taskSide(task, theirs.get(task.id)!, { own, told }, defaults.task) : [];
    }),
    ...(hasUnreadTasks(own) ? [] : told.tasks.filter(({ id }) => !ours.has(id))),
  ];
  const kept = new Map(tasks.map((task) => [task.id, task]));
  const endsOf = ({ from, to }: Edge): string => JSON.stringify([from, to]);
  const [ownEnds, toldEnds] = [own, told].map(({ edges }) => new Set(edges.map(endsOf)));
  const edges = [
    ...own.edges.filter(
      (edge) => toldEnds!.has(endsOf(edge)) || [edge.from, edge.to].some((id) => ours.get(id)!.opaque),
    ),
    ...told.edges.filter((edge) => !ownEnds!.has(endsOf(edge))),
  ]
    .filter(({ from, to }) => kept.has(from) && kept.has(to))
    .map((edge, index) => ({ ...edge, sources: [index] }));

  const { schedule, ...timing } = scheduleSide(own, told);
  const { schedule: _, ...options } = overlaid(own.options, told.options, Object.keys(TOLD_OF_DAG), (name) =>
    // Where the Dag has no dates, those of its tasks' defaults become its own.
    name.endsWith("Date")
      ? own.taskDefaults?.[name]
      : ({ dagDisplayName: own.id, ...defaults.dag }[name] ?? defaultIn(DAG_OPTIONS, name)),
  );
  const params = Object.entries(told.params ?? {});
  return {
    ...own,
    ...timing,
    options: { ...options, ...(schedule !== undefined && { schedule }) },
    params: Object.fromEntries(params),
    tasks,
    groups: own.groups.map((group) => ({ ...group, tasks: group.tasks.filter((id) => kept.has(id)) })),
    declaredEdges: edges.map(({ sources: _, ...edge }) => ({ ...edge, drawn: [] })),
    edges,
    served: true,
    loads: true,
    cyclic: false,
  };
}
