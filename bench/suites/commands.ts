import { formatCount } from "../../core/limits.ts";
import { dagwright, folderWith, type Printed } from "../command.ts";
import { makeShape, SHAPE_NAMES } from "../shapes.ts";
import { ENTRY, type SourceStyle, shapeToFiles } from "../sources.ts";
import { atMost, type BenchOptions, type Row, type Suite, timed } from "../suite.ts";

const PROJECT = { dags: 50, tasksEach: 40 };

type Sources = Record<string, string>;

interface Case {
  measure: string;
  input: string;
  files: Sources;
  args: string[];
  goal?: number;
  /** Whether the command's JSON shows that it did the whole job. */
  isRight(json: Printed): boolean;
}

/** The whole process is timed, from its start to its last byte. */
async function measure({ measure, input, files, args, goal, isRight }: Case): Promise<Row> {
  const folder = folderWith(files);
  let printed: Printed;
  const ours = await timed(async () => (printed = await dagwright(folder, args)));
  if (!isRight(printed))
    throw new Error(`${measure} on ${input} printed: ${JSON.stringify(printed).slice(0, 500)}`);
  return { measure, input, ours, goal: goal === undefined ? undefined : atMost(goal, ours) };
}

function* singleDagCases({ seed, quick }: BenchOptions): Iterable<Case> {
  const one = (tasks: number, style: SourceStyle): Pick<Case, "input" | "files"> => ({
    input: `layered, ${formatCount(tasks)} tasks, ${style}`,
    files: shapeToFiles(makeShape("layered", tasks, seed), style),
  });
  const graph = (tasks: number, style: SourceStyle, goal: number): Case => ({
    measure: "graph",
    ...one(tasks, style),
    args: ["graph", ENTRY],
    goal,
    isRight: ({ dags }) => dags[0].tasks.length === tasks,
  });
  yield graph(20, "written out", 400);
  yield graph(5_000, "loop", 1_500);
  yield graph(5_000, "written out", 1_500);
  for (const tasks of quick ? [200] : [200, 1_000]) {
    const { tasks: all } = makeShape("layered", tasks, seed);
    const intent = JSON.stringify({ op: "connect", from: all[0]!.id, to: all.at(-1)!.id });
    const source = one(tasks, "written out");
    yield {
      measure: "edit: add an edge",
      ...source,
      args: ["edit", ENTRY, intent],
      isRight: ({ ok, diff }) => ok && diff !== "",
    };
    yield {
      measure: "simulate, real handlers",
      ...source,
      args: ["simulate", ENTRY],
      isRight: ({ runs }) => runs[0].state === "success" && runs[0].tasks.length === tasks,
    };
  }
}

function* projectCases({ seed }: BenchOptions): Iterable<Case> {
  const sources = Array.from({ length: PROJECT.dags }, (_, index) => {
    const shape = makeShape(SHAPE_NAMES[index % SHAPE_NAMES.length]!, PROJECT.tasksEach, seed + index);
    const leaves = shape.tasks.slice(-3).map(({ id }) => id);
    const text = shapeToFiles(shape, "written out", `dag_${index}`)[ENTRY]!;
    // A branch and a cleanup give the checks and the comparison of behaviour work to do in every Dag.
    const ending = (
      rule: string,
    ): string => `const sides = ["yes", "no"].map((id) => dag.task(id, async () => id)());
dag.if(async function pick() { return true; }).after(${leaves.join(", ")}).then(sides[0]).else(sides[1]);
dag.task("cleanup", async () => {}, { triggerRule: "${rule}" })().after(...sides);
`;
    return (rule: string) => text.replace("await new Bundle", `${ending(rule)}$&`);
  });
  const version = (folder: string, rule: string): Sources =>
    Object.fromEntries(sources.map((source, index) => [`${folder}/dag_${index}.ts`, source(rule)]));
  const files = { ...version("old", "none_failed"), ...version("new", "all_done") };
  const input = `${PROJECT.dags} Dags, ${formatCount(PROJECT.dags * (PROJECT.tasksEach + 4))} tasks`;
  const hidesInEach: Case["isRight"] = ({ problems }) =>
    problems.filter(({ code }: { code: string }) => code === "hidden-failure").length === PROJECT.dags;
  yield {
    measure: "check --no-types",
    input,
    files,
    args: ["check", "new", "--no-types"],
    goal: 5_000,
    isRight: hidesInEach,
  };
  yield { measure: "check", input, files, args: ["check", "new"], isRight: hidesInEach };
  yield {
    measure: "diff, every Dag changed",
    input,
    files,
    args: ["diff", "old", "new"],
    goal: 5_000,
    isRight: ({ dags }) =>
      dags.filter(({ behaviour }: { behaviour: string[] }) => behaviour.length > 0).length === PROJECT.dags,
  };
}

/** Each Dag waits for the one before it, at a minute when that never runs. */
function linkedDags(count: number): Case {
  const text = `from airflow.sdk import DAG
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
for n in range(${count}):
    with DAG(f"d{n}", schedule=f"{n % 60} {n % 24} * * *"):
        ExternalTaskSensor(task_id=f"wait{n}", external_dag_id=f"d{(n - 1) % ${count}}")
`;
  return {
    measure: "check, across Dags",
    input: `${formatCount(count)} Python Dags in a circle of sensors`,
    files: { "dags.py": text },
    args: ["check", "."],
    isRight: ({ problems }) => problems.length === count + 1,
  };
}

export const suite: Suite = {
  name: "commands",
  async *run(options) {
    for (const each of [
      ...projectCases(options),
      linkedDags(30),
      linkedDags(300),
      ...singleDagCases(options),
    ])
      yield await measure(each);
  },
};
