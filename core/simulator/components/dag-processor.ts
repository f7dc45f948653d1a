// Reads a Dag into the form that the other components work from: options with defaults, edges as indexes.

import type { DagSpec, TaskSpec } from "../../../sdk/api/options.ts";
import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../../sdk/options.ts";
import type { BranchSide, DagGraph, JsonValue, MapLength, Task } from "../../graph/graph.ts";
import { SECOND } from "../config.ts";
import { summedWeights } from "../rules/priority.ts";
import { planSetups } from "../rules/setups.ts";
import { choicesIn } from "../rules/skips.ts";
import { lookUp } from "../scenario/look-up.ts";
import type { DagScenario, Script } from "../scenario/schema.ts";
import { toMs } from "../time.ts";

type Defaulted<Table> = {
  [Key in keyof Table]: Table[Key] extends { default: unknown } ? Key : never;
}[keyof Table];
type Resolved<Spec, Table> = Omit<Spec, "startDate" | "endDate"> &
  Required<Pick<Spec, Defaulted<Table> & keyof Spec>> & { startDate?: string; endDate?: string };

export type TaskOptions = Resolved<TaskSpec, typeof TASK_OPTIONS>;
export type DagOptions = Resolved<DagSpec, typeof DAG_OPTIONS>;

export interface TaskPlan {
  id: string;
  index: number;
  graph: Task;
  options: TaskOptions;
  upstream: number[];
  downstream: number[];
  /** A decider's sides or cases. */
  branches: { side: BranchSide; to: string }[];
  /** What it can return that decides which others run; nothing unless it is a decider. */
  choices: readonly JsonValue[];
  /** `sources` are the tasks whose results it is mapped over. With `group`, it is mapped by being in that group. */
  mapping: { length: MapLength; sources: number[]; group?: string } | null;
  /** The setup tasks in whose scope it lies. */
  setups: number[];
  /** Tasks that are not directly downstream, and whose fate may yet hang on this one. */
  watchers: number[];
  /** Whether its state counts for the run's. */
  isLeaf: boolean;
  script: Script;
}

export interface DagPlan {
  id: string;
  graph: DagGraph;
  options: DagOptions;
  scenario: DagScenario;
  tasks: TaskPlan[];
  byId: Map<string, TaskPlan>;
  dependsOnPast: boolean;
  /** Since Airflow 3.2, a decider skips no task that is running, has succeeded or has failed. */
  sparesStarted: boolean;
  /** Since 3.2, deferred instances count towards `maxActiveTisPerDag` and `maxActiveTisPerDagrun`. */
  limitsDeferred: boolean;
  /** The time between scheduler passes while a skip or failure is spreading and other tasks run. */
  passMs: number;
  weightOf(task: TaskPlan): number;
}

function defaultsOf(table: Record<string, OptionInfo>): object {
  return Object.fromEntries(Object.entries(table).map(([name, option]) => [name, option.default]));
}

const DAG_DEFAULTS = defaultsOf(DAG_OPTIONS) as DagOptions;
const TASK_DEFAULTS = defaultsOf(TASK_OPTIONS);
const UNSCRIPTED: Script = {};
const NO_CHOICES: readonly JsonValue[] = [];

export function sourcesOf(length: MapLength): string[] {
  if (typeof length === "number") return [];
  return "task" in length ? [length.task] : length.of.flatMap(sourcesOf);
}

export function planDag(graph: DagGraph, scenario: DagScenario): DagPlan {
  const options: DagOptions = { ...DAG_DEFAULTS, ...graph.options };
  const { startDate, endDate, queue = TASK_OPTIONS.queue.default } = options;
  const inherited = { ...TASK_DEFAULTS, startDate, endDate, queue } as TaskOptions;
  const tasks = graph.tasks.map(
    (task, index): TaskPlan => ({
      id: task.id,
      index,
      graph: task,
      options: Object.keys(task.options).length ? { ...inherited, ...task.options } : inherited,
      upstream: [],
      downstream: [],
      branches: [],
      choices: NO_CHOICES,
      mapping: null,
      setups: [],
      watchers: [],
      isLeaf: false,
      script: lookUp(scenario.tasks, task.id) ?? UNSCRIPTED,
    }),
  );
  const byId = new Map(tasks.map((task) => [task.id, task]));

  const linked = new Set<number>();
  const link = (from: TaskPlan, to: TaskPlan): void => {
    const pair = from.index * tasks.length + to.index;
    if (linked.has(pair)) return;
    linked.add(pair);
    from.downstream.push(to.index);
    to.upstream.push(from.index);
  };
  for (const edge of graph.edges) {
    const from = byId.get(edge.from)!;
    link(from, byId.get(edge.to)!);
    if (edge.side) from.branches.push({ side: edge.side, to: edge.to });
  }
  for (const task of tasks) {
    if (task.graph.branching) task.choices = choicesIn(tasks, task);
    if (scenario.skipHandlers) task.script = { attempts: ["assume"], ...task.script };
    const { expandOver } = task.script;
    const mapped = expandOver === undefined ? task.graph.mapped : { length: { task: expandOver } };
    task.mapping = mapped
      ? { ...mapped, sources: sourcesOf(mapped.length).map((id) => byId.get(id)!.index) }
      : null;
    for (const source of task.mapping?.group ? task.mapping.sources : [])
      tasks[source]!.watchers.push(task.index);
  }
  planSetups(tasks);

  const sums: Partial<Record<"upstream" | "downstream", Float64Array>> = {};
  const durations = new Set(tasks.map((task) => toMs(task.script.seconds ?? 1)));
  const { target } = graph;
  const isSince32 = !target || (target.major === 3 && target.minor >= 2);
  return {
    id: graph.id,
    graph,
    options,
    scenario,
    tasks,
    byId,
    dependsOnPast: tasks.some((task) => task.options.dependsOnPast),
    sparesStarted: isSince32,
    limitsDeferred: isSince32,
    // When all tasks take equally long, passes and waves of tasks alternate, whatever that time is.
    passMs: durations.size === 1 ? [...durations][0]! : SECOND,
    weightOf(task) {
      if (task.options.weightRule === "absolute") return task.options.priorityWeight;
      const direction = task.options.weightRule === "upstream" ? "upstream" : "downstream";
      sums[direction] ??= summedWeights(tasks, direction);
      return sums[direction][task.index]!;
    },
  };
}
