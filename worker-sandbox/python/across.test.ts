// The checks that look across tasks and Dags, in both languages.

import { describe, expect, test } from "vitest";
import { DAG_FILE, expectedOf } from "./testing/broken-templates.ts";
import { evaluate, fixed } from "./testing/python.ts";

const HEAD = `from datetime import datetime, timedelta
import pendulum
from airflow.sdk import *
from airflow.providers.standard.operators.empty import EmptyOperator as Empty
from airflow.providers.standard.operators.python import PythonOperator, ShortCircuitOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator as Trigger
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor as Sensor
START = datetime(2026, 1, 1)
`;
const dag = (id, options, ...lines) =>
  `with DAG("${id}", ${options}):\n${(lines.length > 0 ? lines : ['Empty(task_id="t")']).map((line) => `    ${line}\n`).join("")}`;
const script = (id, code) => `import { Bundle, Dag, getClient, triggerDagRun } from "@apache-airflow/ts-sdk";
const dag = new Dag("${id}", { queue: "typescript" });
${code}
await new Bundle(dag).serve();
`;
const brief = ({ problems }) =>
  problems.map(({ severity, code, task }) => [severity, code, task].join(" ").trim());
const found = async (...dags) => brief(await evaluate(HEAD + dags.join("")));
const trigger = (target) => `Trigger(task_id="go", trigger_dag_id="${target}")`;
const sensor = (target, more = "") => `Sensor(task_id="wait", external_dag_id="${target}", ${more})`;

describe("a sensor's dates", () => {
  const at = (cron, more = "start_date=START") => `schedule="${cron}", ${more}`;
  const hours = (count) => `execution_delta=timedelta(hours=${count})`;
  const AMSTERDAM = 'start_date=pendulum.datetime(2026, 1, 1, tz="Europe/Amsterdam")';
  const SIX_HOURS = "schedule=timedelta(hours=6), start_date=START";

  test("a missing task and hours that never meet are both told", async () => {
    const { problems } = await evaluate(
      HEAD +
        dag("producer", at("0 4 * * *")) +
        dag("consumer", at("0 9 * * *"), sensor("producer", `external_task_id="publish", ${hours(2)}`)),
    );
    expect(brief({ problems })).toEqual(["warning unknown-task-id wait", "warning dates-never-meet wait"]);
    expect(problems[1].message).toContain(
      "09:00 UTC looks for one with 07:00, and the latest there has 04:00, 5 h before it",
    );
  });

  test.each([
    ["the right delta", at("0 4 * * *"), at("0 9 * * *"), hours(5), false],
    ["no delta", at("0 4 * * *"), at("0 9 * * *"), "", true],
    ["a delta of the wrong sign", at("0 4 * * *"), at("0 9 * * *"), hours(-5), true],
    ["other weekdays", at("0 0 * * 1"), at("0 0 * * 2"), "", true],
    ["dates that meet now and then", at("0 0 13 * *"), at("0 0 * * 5"), "", false],
    ["another zone", at("0 4 * * *", AMSTERDAM), at("0 4 * * *"), "", true],
    ["a zone that agrees in summer", at("0 4 * * *", AMSTERDAM), at("0 2 * * *"), "", false],
    ["a function", at("0 4 * * *"), at("0 9 * * *"), "execution_date_fn=lambda date: date", false],
    [
      "a delta in default_args",
      at("0 4 * * *"),
      at("0 9 * * *", `default_args=dict(${hours(5)})`),
      "",
      false,
    ],
    ["a timedelta that catches up", `${SIX_HOURS}, catchup=True`, at("0 9 * * *"), "", true],
    ["a timedelta that begins when unpaused", SIX_HOURS, at("0 9 * * *"), "", false],
    ["a target with no schedule", "", at("0 9 * * *"), "", false],
  ])("%s", async (_, target, own, given, misses) => {
    expect(await found(dag("a", target), dag("b", own, sensor("a", given)))).toEqual(
      misses ? ["warning dates-never-meet wait"] : [],
    );
  });

  test("a target that is also triggered may have any date", async () => {
    const own = dag("b", at("0 9 * * *"), `${trigger("a")} >> ${sensor("a")}`);
    expect(await found(dag("a", at("0 4 * * *")), own)).toEqual([]);
  });
});

describe("targets", () => {
  test.each([
    ["daily_reprot", "warning"],
    ["Daily-Report", "warning"],
    ["daily_export", "info"],
    ["load_us", "info"],
    ["load_eu2", "info"],
  ])("the Dag %s is a %s", async (id, severity) => {
    const others = dag("daily_report", "") + dag("daily_import", "") + dag("load_eu", "");
    expect(await found(others, dag("a", "", trigger(id), sensor(id)))).toEqual([
      `${severity} unknown-dag-id go`,
      `${severity} unknown-dag-id wait`,
    ]);
  });

  test("a Dag of the other language is found, and a slip of its id is mended", async () => {
    const files = (id) => ({
      "a.py": HEAD + dag("report", ""),
      "b.ts": script("b", `dag.task("go", triggerDagRun({ dagId: "${id}" }))();`),
    });
    expect(brief(await evaluate(files("report")))).toEqual([]);
    expect(await fixed(files("reprot"), "unknown-dag-id")).toEqual(files("report"));
  });

  test("one file alone says nothing of the others", async () => {
    const text = HEAD + dag("a", 'schedule=Asset("x")', trigger("b"));
    expect(brief(await evaluate(text, { entry: "dag.py" }))).toEqual([]);
  });

  test.each([
    ['Asset("s3://lake/orders")', []],
    ['Asset("s3://lake/orders/")', []],
    ['Asset.ref(uri="s3://lake/orders")', []],
    ['Asset("queue", watchers=[AssetWatcher("w", None)])', []],
    ['Asset("s3://lake/order")', ["warning asset-never-updated"]],
    ['Asset("orders", uri="s3://lake/orders")', ["warning asset-never-updated"]],
    ['Asset("s3://lake/orders") & Asset("rates")', ["info asset-never-updated"]],
  ])("the schedule %s", async (schedule, expected) => {
    const producer = dag("a", "", 'Empty(task_id="t", outlets=[Asset("s3://lake/orders")])');
    expect(await found(producer, dag("b", `schedule=${schedule}`))).toEqual(expected);
  });
});

describe("circles", () => {
  const updates = 'Empty(task_id="t", outlets=[Asset("x")])';

  test("of a trigger and an asset", async () => {
    const { problems } = await evaluate(
      HEAD + dag("a", "", updates) + dag("b", 'schedule=Asset("x")', trigger("a")),
    );
    expect(brief({ problems })).toEqual(["warning dag-circle t"]);
    expect(problems[0].message).toContain("a → b → a");
  });

  test("one that a decider can end is a note", async () => {
    const gated = `ShortCircuitOperator(task_id="more", python_callable=bool) >> ${trigger("a")}`;
    expect(await found(dag("a", "", gated))).toEqual(["info dag-circle go"]);
  });

  test.each([
    ["before", (wait) => `${wait} >> Empty(task_id="t")`, "", ["warning dag-circle wait"]],
    ["after", (wait) => `Empty(task_id="t") >> ${wait}`, "", []],
    ["a day back from", (wait) => `${wait} >> Empty(task_id="t")`, "execution_delta=timedelta(1)", []],
  ])("sensors %s each other's targets", async (_, wired, more, expected) => {
    const waiting = (id, other) => dag(id, "", wired(sensor(other, `external_task_id="t", ${more}`)));
    expect(await found(waiting("a", "b"), waiting("b", "a"))).toEqual(expected);
  });
});

describe("a read by id", () => {
  const tasks = (more = "") =>
    `a, b = Empty(task_id="a"), Empty(task_id="b"); r = PythonOperator(task_id="r", python_callable=lambda ti: ti.xcom_pull("a"${more}))`;

  test.each([
    ["a >> b >> r", "", []],
    ["b >> r", "", ["warning read-not-upstream r"]],
    ["r >> a", "", ["warning read-not-upstream r"]],
    ["r >> a", ", include_prior_dates=True", []],
  ])("%s%s", async (edges, more, expected) => {
    expect(await found(dag("d", "", tasks(more), edges))).toEqual(expected);
  });

  test("is mended by an order edge", async () => {
    const code = `const a = dag.task("a", async () => 1)();
const r = dag.task("r", async () => getClient().getXCom({ key: "return_value", taskId: "a" }))();`;
    const mended = await evaluate(await fixed({ "d.ts": script("d", code) }, "read-not-upstream"));
    expect([mended.problems, mended.dags[0].edges]).toMatchObject([[], [{ from: "a", to: "r" }]]);
  });
});

test.each([
  ["start >> last", undefined],
  ["work >> start >> gate >> last", '"last" hides failures of "work":'],
  ["work >> [start, gate]; start >> last", undefined],
])("an EmptyOperator has no failure to hide: %s", async (edges, message) => {
  const tasks = [
    'start, gate = Empty(task_id="start"), Empty(task_id="gate", on_success_callback=print)',
    'work, last = PythonOperator(task_id="work", python_callable=print), Empty(task_id="last", trigger_rule="all_done")',
  ];
  const { problems } = await evaluate(HEAD + dag("d", "", ...tasks, edges));
  expect(problems.map((each) => each.message)).toEqual(message ? [expect.stringContaining(message)] : []);
});

test("a limit that Python accepts and that stops every run is a warning", async () => {
  const { problems, dags } = await evaluate(HEAD + dag("d", "max_active_runs=0"));
  expect([dags[0].loads, problems]).toMatchObject([
    true,
    [{ severity: "warning", message: expect.stringContaining('"max_active_runs" of "d" must be') }],
  ]);
});

test("a template that cannot render is told with its task", async () => {
  expect((await evaluate(DAG_FILE)).problems).toMatchObject(expectedOf(expect));
});

test("one id in two dags folders is only a note", async () => {
  const twice = (a, b) => evaluate({ [a]: HEAD + dag("d", ""), [b]: HEAD + dag("d", "") });
  expect(brief(await twice("dev/dags/a.py", "prod/dags/a.py"))).toEqual(["info duplicate-dag"]);
  expect(brief(await twice("dags/dev/a.py", "dags/prod/a.py"))).toEqual(["warning duplicate-dag"]);
});

test.each([
  ["one_failed", 'raise ValueError("upstream")', []],
  ["one_failed", 'print("tell someone")  # raise', ["warning hidden-failure last"]],
  ["all_done", "if dag_run.get_task_instances(state='failed'): raise ValueError()", []],
  ["all_done", "if not dag_run: raise ValueError()", ["warning hidden-failure last"]],
])("a last task with %s and %s", async (rule, body, expected) => {
  const last = [`@task(trigger_rule="${rule}")`, "def last(dag_run=None):", `    ${body}`];
  const edge = 'PythonOperator(task_id="work", python_callable=print) >> last()';
  expect(await found(dag("d", "", ...last, edge))).toEqual(expected);
});

test("a folder of plugins does not hide the package that it is named after", async () => {
  const files = { "plugins/pandas/__init__.py": "", "plugins/pandas/mixins.py": "N = 1" };
  const using = (line) => evaluate({ ...files, "dags/d.py": `${line}\n${HEAD}${dag("d", "")}` });
  expect(brief(await using("from pandas import DataFrame"))).toEqual(["info stand-in"]);
  expect(brief(await using("from pandas.mixins import N"))).toEqual([]);
});

test.each(['open("/etc/acme/tables.json").read()', "acme.Model.__name__"])(
  "%s fails only here, and is no error",
  async (code) => {
    const { problems, dags } = await evaluate(`import acme\n${HEAD}NAME = ${code}\n${dag("d", "")}`);
    expect([dags.length, problems.filter(({ severity }) => severity === "error")]).toEqual([1, []]);
  },
);

test.each([
  'when = Variable.get("when")\nSTART = datetime.fromisoformat(when)',
  'def days(preset):\n    if preset == "week":\n        return 7\n    raise ValueError("preset")\ndays(Variable.get("preset"))',
])("an error that a Variable's stand-in causes is not the user's: %s", async (code) => {
  expect(await found(`${code}\n`, dag("d", ""))).not.toContain("error load-error");
});
