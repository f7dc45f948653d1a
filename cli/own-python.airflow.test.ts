// The commands under `--python`, with the real Airflow that DAGWRIGHT_PYTHON names.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { afterEach, expect, test, vi } from "vitest";
import { dagwright, folderWith } from "./testing/run-command.ts";

const run = (folder, ...args) => dagwright(folder, ...args, "--format", "json").json;
const dagFile = (body, options = "") =>
  `from airflow.sdk import DAG, task\nfrom airflow.providers.standard.operators.bash import BashOperator\nwith DAG("d"${options}):\n${body.replace(/^/gm, "    ")}\n`;

afterEach(() => vi.unstubAllEnvs());

const EVERY_NOTION = `
from datetime import datetime, timedelta
from airflow.sdk import Asset, Label, TaskGroup, dag, task, task_group
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator

@dag(schedule="0 6 * * *", start_date=datetime(2026, 1, 1), tags=["b", "a"], default_args={"retries": 2})
def notions():
    @task(outlets=[Asset("rows")])
    def extract():
        return [1, 2]

    @task(retry_delay=timedelta(seconds=5))
    def double(n, by=2):
        return n * by

    @task.branch
    def pick():
        return "inner.first"

    @task_group
    def each(n):
        double(n)

    rows = extract()
    doubled = double.expand(n=rows)
    each.expand(n=[1, 2, 3])
    with TaskGroup("inner") as inner:
        first = BashOperator(task_id="first", bash_command="echo {{ ds }}", env={"rows": rows})
        first >> Label("then") >> EmptyOperator(task_id="second", trigger_rule="none_failed")
    doubled >> pick() >> inner >> EmptyOperator(task_id="end").as_teardown()

notions()
`;

test("both engines give one graph", () => {
  const folder = folderWith({ "d.py": EVERY_NOTION });
  const shape = ({ dags: [{ options, groups, tasks, edges }] }) => ({
    options,
    groups,
    tasks: tasks.map(({ inputs, ...task }) => ({ ...task, inputs: inputs.filter(({ from }) => from) })),
    edges: edges.map((edge) => JSON.stringify(edge)).sort(),
  });
  const own = shape(run(folder, "graph", "."));
  expect(own.tasks).toHaveLength(7);
  expect(own).toEqual(shape(run(folder, "graph", ".", "--python", "")));
});

test("an operator's attributes are converted, watched and intercepted as Airflow has it", () => {
  const body = `class Own(BashOperator):
    def __init__(self, **given):
        super().__init__(**given)
        self.size = self.colour = 2
    size = property(None, lambda self, size: setattr(self, "pool_slots", size))
    _convert_colour = staticmethod(lambda colour: f"colour-{colour}")
class Shouting(BashOperator):
    def __setattr__(self, name, value):
        super().__setattr__(name, value.upper() if name == "queue" else value)
a = Own(task_id="a", bash_command="", retries="3")
b = Shouting(task_id="b", bash_command="", queue=a.colour)
c = BashOperator(task_id="c", bash_command="")
c.env = a.output`;
  const [{ tasks, edges }] = run(folderWith({ "d.py": dagFile(body) }), "graph", ".").dags;
  expect(tasks).toMatchObject([
    { options: { retries: 3, poolSlots: 2 } },
    { options: { queue: "COLOUR-2" } },
    {},
  ]);
  expect(edges).toMatchObject([{ from: "a", to: "c" }]);
});

test("in both engines a file reads back the Variables that it sets, and no other file does", () => {
  const body = `from airflow.models import Variable as Model
from airflow.sdk import Variable
names = [Variable.get("left", "none"), Model.setdefault("first", "one"), Model.setdefault("first", "other")]
Variable.set("left", ["two"], serialize_json=True)
Model.update("first", "three")
Model.set("gone", "here")
Variable.delete("gone")
names += [*Variable.get("left", deserialize_json=True), Model.get("first"), Model.get("gone", "four")]
BashOperator(task_id="_".join(names), bash_command="")`;
  const folder = folderWith({ "a.py": dagFile(body), "b.py": dagFile(body).replace('"d"', '"e"') });
  for (const engine of [[], ["--python", ""]]) {
    const ids = run(folder, "graph", ".", ...engine).dags.map(({ tasks }) => tasks[0].id);
    expect(ids).toEqual(Array(2).fill("none_one_one_two_three_four"));
  }
});

test("each faulty file gets Airflow's own error on its line, and costs no other file", () => {
  vi.stubEnv("AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT", "3");
  const folder = folderWith({
    "a_typo.py": dagFile('BashOperator(task_id="a", bash_command="", colour=1)'),
    "b_syntax.py": dagFile("x = = 1"),
    "c_loop.py": dagFile("while True: pass"),
    "d_stuck.py": dagFile("sum(range(10**14))"),
    "e_crash.py": dagFile("import ctypes\nctypes.string_at(0)"),
    "f_exit.py": dagFile("import os; os._exit(3)"),
    "g_cycle.py": dagFile('a = BashOperator(task_id="a", bash_command="")\na >> a').replace('"d"', '"g"'),
    "i_late.py": `${dagFile("pass").replace('"d")', '"late") as dag')}BashOperator(task_id="a", bash_command="", dag=dag)`,
    "h_noisy.py": dagFile('import os, sys\nprint("dagwright:null"); os.write(1, b"{\\n"); sys.stdin.read()'),
  });
  const { dags, problems } = run(folder, "graph", ".");
  const errors = problems.filter(({ severity }) => severity === "error");
  expect(errors.map(({ file, line, code }) => `${file}:${line} ${code}`).sort()).toEqual([
    "a_typo.py:4 load-error",
    "b_syntax.py:4 syntax-error",
    "c_loop.py:4 limit",
    "d_stuck.py:4 limit",
    "e_crash.py:5 python-stopped",
    "f_exit.py:1 python-stopped",
    "g_cycle.py:5 cycle",
  ]);
  expect(errors[0].message).toContain("Invalid arguments were passed to BashOperator");
  expect(dags.map(({ id }) => id)).toEqual(["d", "late"]);
  expect(problems.map(({ code }) => code)).not.toContain("duplicate-dag");
});

const FACTORY = `
import yaml
from airflow.providers.standard.operators.bash import BashOperator
def build(path):
    made = {}
    for step in yaml.safe_load(open(path))["steps"]:
        before = [made[name] for name in step.pop("dependencies", [])]
        made[step["task_id"]] = before >> BashOperator(bash_command="", **step)
`;

test("a Dag that a package builds from YAML is edited there, and no file or home of the user's is touched", () => {
  const yaml = "steps:\n  - task_id: one\n  - task_id: two\n";
  const folder = folderWith({
    "steps.yml": yaml,
    "helper.py": 'STEPS = __file__.replace("helper.py", "steps.yml")\n',
    "d.py": dagFile("import factory, helper\nfactory.build(helper.STEPS)"),
  });
  vi.stubEnv("PYTHONPATH", folderWith({ "factory.py": FACTORY }));
  vi.stubEnv("AIRFLOW_HOME", folder);
  vi.stubEnv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", `sqlite:///${folder}/theirs.db`);
  const intents = [
    { op: "connect", from: "one", to: "two" },
    { op: "set-option", task: "one", name: "retries", value: 4 },
    { op: "rename-task", id: "one", to: "first" },
  ];
  const { diff } = run(folder, "edit", "d.py", JSON.stringify({ op: "batch", intents }));
  expect(applyPatch(yaml, diff)).toBe(
    "steps:\n  - task_id: first\n    retries: 4\n  - task_id: two\n    dependencies: [first]\n",
  );
  expect(readFileSync(join(folder, "steps.yml"), "utf8")).toBe(yaml);
  expect(readdirSync(folder).sort()).toEqual(["d.py", "helper.py", "steps.yml"]);
});

test("the clock and the file's own path are no difference", () => {
  const source = (id) =>
    `import datetime\n${dagFile(`BashOperator(task_id="a", bash_command=__file__ + "!")\nBashOperator(task_id="${id}", bash_command="")`, ", start_date=datetime.datetime.now()")}`;
  const [old, next] = [folderWith({ "d.py": source("b") }), folderWith({ "d.py": source("c") })];
  const { stdout } = dagwright(old, "diff", old, next);
  expect(stdout).toContain("d: changed");
  expect(stdout).not.toMatch(/startDate|bash_command/);
});

test("a timetable of the project's own gives its runs", () => {
  const timetable = `
import datetime
from airflow.timetables.base import DagRunInfo, DataInterval, Timetable
class EveryTenDays(Timetable):
    def next_dagrun_info(self, *, last_automated_data_interval, restriction):
        last = last_automated_data_interval
        start = last.end if last else restriction.earliest
        return DagRunInfo(start.add(days=11), DataInterval(start, start.add(days=10)))
`;
  const options = ", schedule=EveryTenDays(), start_date=datetime.datetime(2027, 1, 1), catchup=True";
  const folder = folderWith({ "d.py": timetable + dagFile("pass", options) });
  const [{ runs, next }] = run(folder, "schedule", ".", "--now", "2027-01-21T12:00:00Z").dags;
  expect(runs.map(({ runId }) => runId)).toEqual(["scheduled__2027-01-12T00:00:00+00:00"]);
  expect(next).toMatch(/^2027-01-11T/);
});

test("templates are Airflow's, and no task runs outside the sandbox", () => {
  const folder = folderWith({
    "both.py": dagFile(`@task
def count(): return 3
count() >> BashOperator(task_id="sound", bash_command="job.sh")
BashOperator(task_id="broken", bash_command="{{ nonsense }}")`),
    "job.sh": "echo {{ macros.ds_add(ds, 1) }} {{ ti.xcom_pull('count') }} {{ var.value.place }}",
    "own.py": `import sys\nassert sys.platform != "emscripten"\n${dagFile(
      '@task\ndef write(): open(__file__ + ".ran", "w")\nwrite()',
    ).replace('"d"', '"own"')}`,
    "s.json": JSON.stringify({ now: "2027-01-04T00:00:00Z", variables: { place: "here" } }),
  });
  const { runs } = run(folder, "simulate", ".", "--scenario", "s.json");
  const tasks = Object.fromEntries(runs.flatMap(({ tasks }) => tasks.map((task) => [task.id, task])));
  expect(tasks.sound.rendered.bash_command).toBe("echo 2027-01-05 3 here");
  expect(tasks.broken).toMatchObject({
    state: "failed",
    why: expect.stringContaining("'nonsense' is undefined"),
  });
  expect(tasks.write).toMatchObject({
    state: "success",
    why: expect.stringContaining("only your own Airflow"),
  });
  expect(readdirSync(folder)).not.toContain("own.py.ran");
});

test("the target is the version of --python, over a pin and under dagwright.json", () => {
  const pinned = { "d.py": dagFile("task(print)()"), "requirements.txt": "apache-airflow==2.10.5" };
  const codes = (files, ...flags) =>
    run(folderWith(files), "check", ".", ...flags).problems.map(({ code }) => code);
  expect(codes(pinned, "--python", "")).toContain("airflow-3");
  expect(codes(pinned)).not.toContain("airflow-3");
  expect(codes({ ...pinned, "dagwright.json": '{"airflow": "2.10"}' })).toContain("airflow-3");
});
