import { expect, test } from "vitest";
import { edit, evaluate, fixed, problemsOf, run } from "./testing/python.ts";

const NIGHTLY = `from datetime import datetime
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("d", start_date=datetime(2027, 1, 3), schedule_interval="@daily"):
    BashOperator(task_id="a", bash_command="true") >> BashOperator(task_id="b", bash_command="true")
`;
const ON_2 = { "dagwright.json": '{"airflow": "2.10"}' };

test("a file of Airflow 2 is an error for the newest, and sound for its own target", async () => {
  expect(await problemsOf(NIGHTLY)).toContainEqual(expect.stringMatching(/^error airflow-2 dag.py:5/));
  expect(await problemsOf({ "dag.py": NIGHTLY, ...ON_2 })).toEqual([]);
  const { states } = await run({ "dag.py": NIGHTLY, "requirements.txt": "apache-airflow==2.10.5" });
  expect(states).toEqual({ a: "success", b: "success" });
});

test("an import that is newer than the target names the pin", async () => {
  const files = {
    "dag.py": 'from airflow.sdk import DAG\nd = DAG("d")',
    Dockerfile: "FROM apache/airflow:2.9.1",
  };
  expect(await problemsOf(files)).toEqual([
    expect.stringMatching(/^warning airflow-3 dag.py:1 .*Dockerfile makes the target 2\.9/),
  ]);
});

test("importPaths lead to more modules", async () => {
  const files = {
    "dag.py": "from airflow.sdk import DAG\nfrom names import ID\nd = DAG(ID)",
    "libs/src/names.py": 'ID = "d"',
  };
  expect(await problemsOf({ ...files, "dagwright.json": '{"importPaths": ["libs/src"]}' })).toEqual([]);
  expect(await problemsOf(files)).not.toEqual([]);
});

const onAirflow2 = (options, body) => ({
  ...ON_2,
  "dag.py": `from datetime import datetime, timedelta
from airflow import DAG
from airflow.decorators import task
with DAG("d", start_date=datetime(2026, 10, 1), ${options}):
    @task
    def a(execution_date, prev_ds, next_ds, **context): return ${body}
    a()
`,
});

test.each([
  ['schedule_interval="@monthly", catchup=False', ["2026-12-01", "2026-11-01", "2027-01-01"]],
  ['schedule_interval="0 6 * * *", catchup=False', ["2027-01-04", "2027-01-03", "2027-01-05"]],
  ["catchup=False", ["2027-01-04", "2027-01-03", "2027-01-05"]],
])("with %s, a run of Airflow 2 covers the interval that has ended", async (options, dates) => {
  const { tasks } = await run(onAirflow2(options, "[str(execution_date.date()), prev_ds, next_ds]"), {
    dags: { d: { scheduledRuns: 1 } },
  });
  expect(tasks.a.returnValue).toEqual(dates);
});

test("a Dag of Airflow 2 catches up, and runs daily, unless it says otherwise", async () => {
  const { dags } = await evaluate(onAirflow2("concurrency=2", "1"));
  expect(dags).toMatchObject([
    { options: { catchup: true, maxActiveTasks: 2 }, every: 86_400, dataIntervals: true },
  ]);
});

test("an edit of a file of Airflow 2 imports from its modules", async () => {
  const { text } = await edit({ "dag.py": NIGHTLY, ...ON_2 }, { op: "add-task", id: "c" }, "d");
  expect(text).toContain("from airflow.decorators import task");
});

test("for Airflow 2, a metaclass finds a class's annotations in its body", async () => {
  const fields = `class Fields(type):
    def __init__(cls, name, bases, body): assert "url" in body["__annotations__"]
class Feed(metaclass=Fields):
    url: str
`;
  expect(await problemsOf({ "dag.py": fields + NIGHTLY, ...ON_2 })).toEqual([]);
});

test.each([
  [
    "from airflow.utils.dates import days_ago\nat = days_ago(2)\n",
    'import pendulum\nat = pendulum.today("UTC").subtract(days=2)\n',
  ],
  [
    "import airflow\nat = airflow.utils.dates.days_ago(n=3)\n",
    'import pendulum\nimport airflow\nat = pendulum.today("UTC").subtract(days=3)\n',
  ],
  [
    "\nfrom airflow.utils.decorators import apply_defaults\n@apply_defaults\ndef f(): pass\n",
    "\ndef f(): pass\n",
  ],
])("a helper that Airflow 3 has dropped is rewritten: %j", async (before, after) => {
  expect(await fixed(before, "airflow-2")).toEqual({ "dag.py": after });
});

test.each([
  'with DAG("d"):\n  @task\n  def a(start_date, end_date): ...\n  a(1, 2)',
  'with DAG("d", "A description"): task(print)()',
  'with DAG("d"): task(print, trigger_rule=TriggerRule.NONE_FAILED_OR_SKIPPED)()',
  'with DAG("d") as d: d.tags.append(str(d.schedule_interval))',
])("Airflow 2 loads what Airflow 3 refuses: %s", async (code) => {
  const file = `from airflow import DAG\nfrom airflow.decorators import task\nfrom airflow.utils.trigger_rule import TriggerRule\n${code}`;
  const isRefused = async (settings) =>
    (await problemsOf({ "dag.py": file, ...settings })).some((each) => each.startsWith("error"));
  expect([await isRefused(ON_2), await isRefused({})]).toEqual([false, true]);
});

test("in Airflow 2 a schedule needs a start date", async () => {
  const file = 'from airflow import DAG\nd = DAG("d", schedule="@daily", catchup=False)';
  expect(await problemsOf({ "dag.py": file, ...ON_2 })).toContainEqual(
    expect.stringMatching(/^error load-error dag.py:2 .*needs a start_date/),
  );
});

test("in Airflow 2 a run that a dataset starts has a date, and no next one", async () => {
  const file = `from datetime import datetime
from airflow import DAG, Dataset
from airflow.decorators import task
with DAG("d"): task(print, outlets=[Dataset("rows")])()
with DAG("after", schedule=[Dataset("rows")], start_date=datetime(2026, 1, 1)):
    @task
    def read(ds, next_ds): assert (ds, next_ds) == ("2027-01-05", None)
    read()`;
  const { view } = await run({ "dag.py": file, ...ON_2 });
  expect(view.runs().map(({ dagId, state }) => [dagId, state])).toEqual([
    ["d", "success"],
    ["after", "success"],
  ]);
});
