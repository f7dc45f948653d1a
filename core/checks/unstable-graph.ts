import { compareDags, differs } from "../diff/compare.ts";
import type { DagGraph, Site } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import type { Files } from "../project/project.ts";
import type { Place } from "../source/source-error.ts";
import { DagSource } from "./dag-source.ts";

interface Moment {
  now: number;
  seed: number;
}

const DAY = 86_400_000;
/** A weekday, a month and a year on. */
const DAYS_APART = 400;
/** 3 h 25 min 11.013 s, so that every part of the time changes. */
const TIME_APART = 12_311_013;
const MOST_PARSES = 6;
/** The further parses together take no more than this, but there is always one. */
const BUDGET = { tasks: 3_000, characters: 150_000 };

interface Parsed {
  dags: DagGraph[];
  sites: Site[];
  files: Files;
  /** Of the code that ran, where running it again costs more than its tasks do. */
  characters?: number;
}

function laterMoment({ now, seed }: Moment, steps: number): Moment {
  const midnight = now - (now % DAY);
  return {
    now: midnight + steps * DAYS_APART * DAY + ((now + steps * TIME_APART) % DAY),
    seed: seed + steps,
  };
}

function firstDifference(
  dag: DagGraph,
  other: DagGraph | undefined,
  source: DagSource,
): [string, Place, task?: string] | undefined {
  const whole = source.placeOf(dag.declared);
  if (!other) return ["it is not always there under this id", whole];
  const comparison = compareDags(dag, other);
  if (!differs(comparison)) return undefined;
  const {
    options: [option],
    tasks,
    taskChanges: [changed],
    groups,
  } = comparison;
  if (option) return [`the value of ${option.name} changes`, source.placeOfKey(dag.declared, option.name)];
  const task = dag.tasks.find(({ id }) => id === (tasks.removed[0] ?? changed?.task));
  if (task && tasks.removed.length > 0)
    return [`task "${task.id}" is not always there`, source.placeOf(task.declared), task.id];
  if (task) {
    const { name } = changed!.changes[0]!;
    const [, input] = /^input (.*)/s.exec(name) ?? [];
    const place = source.placeOfKey(input === undefined ? task.declared : task.called!, input ?? name);
    return [`the value of ${name} in "${task.id}" changes`, place, task.id];
  }
  if (tasks.added.length > 0) return [`task "${tasks.added[0]}" is not always there`, whole];
  return [`its ${groups.added.length + groups.removed.length > 0 ? "groups" : "edges"} change`, whole];
}

/** Parses an entry again at other times and seeds. Only for one that read the clock or drew at random. */
export async function unstableGraphs(
  { dags, sites, files, characters = 0 }: Parsed,
  moment: Moment,
  parseAt: (moment: Moment) => Promise<DagGraph[]>,
): Promise<Problem[]> {
  const problems = new Map<DagGraph, Problem>();
  const tasks = dags.reduce((sum, dag) => sum + dag.tasks.length, 0);
  const parses = Math.ceil(Math.min(MOST_PARSES, BUDGET.tasks / tasks, BUDGET.characters / characters));
  for (let steps = 1; steps <= parses && problems.size < dags.length; steps++) {
    const others = new Map((await parseAt(laterMoment(moment, steps))).map((dag) => [dag.id, dag]));
    for (const dag of dags.filter((each) => !problems.has(each))) {
      const [what, place, task] =
        firstDifference(dag, others.get(dag.id), new DagSource(dag, sites, files)) ?? [];
      if (!place) continue;
      const message = `Dag "${dag.id}" differs from one parse to the next: ${what}. Read the clock and draw at random only when a task runs.`;
      problems.set(dag, {
        code: "unstable-graph",
        severity: "warning",
        message,
        ...place,
        dag: dag.id,
        task,
      });
    }
  }
  return [...problems.values()];
}
