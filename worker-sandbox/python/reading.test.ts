import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { previewSchedule } from "../../core/simulator/schedule/preview.ts";
import { CONDITIONS, edgeList } from "../testing/evaluate-source.ts";
import { evaluate, fixed, inDag, problemsOf } from "./testing/python.ts";

const dagOf = async (source, conditions) => {
  const { dags, problems } = await evaluate(source, conditions);
  expect(dags, JSON.stringify(problems)).not.toEqual([]);
  return dags[0];
};

test("random files give the tasks and edges that Airflow 3.1.8 read from them", async () => {
  const lines = readFileSync(new URL("./recordings/graphs.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  for (const { code, tasks, edges } of lines.map((line) => JSON.parse(line))) {
    const dag = await dagOf(inDag(code));
    expect(dag.tasks.map(({ id }) => id).sort(), code).toEqual(tasks);
    expect([...new Set(dag.edges.map(({ from, to }) => `${from} ${to}`))].sort(), code).toEqual(edges);
  }
});

describe("the graph", () => {
  test("an argument that carries a result is a data edge, however it is nested", async () => {
    const dag = await dagOf(
      inDag(`
        from airflow.providers.standard.operators.bash import BashOperator
        from airflow.providers.standard.operators.python import PythonOperator
        a, b = add("a")(), add("b")()
        add("c")([a, 1, b["k"]], y=2)
        e = PythonOperator(task_id="e", python_callable=body, op_kwargs={"y": a})
        a >> Label("go") >> BashOperator(task_id="f", bash_command="ls", env={"E": e.output})`),
    );
    expect(edgeList(dag)).toEqual(["a > c:x[0]", "a > e:y", "a > f [go]", "b > c:x[2]", "e > f:env[E]"]);
    expect(dag.tasks[2].inputs.at(-1)).toEqual({ name: "y", kind: "literal", value: 2 });
    expect(dag.tasks[4]).toMatchObject({
      scripted: "a BashOperator",
      operator: { type: "BashOperator", arguments: { bash_command: "ls" } },
    });
  });

  test("an operator takes a result only in a template field, mapped or not", async () => {
    const dag = await dagOf(
      inDag(`
        class Own(BaseOperator):
            template_fields = ("x",)
            def __init__(self, x=None, y=None, n=0, **kwargs):
                super().__init__(**kwargs)
                self.x, self.y = x, y
        a, b = add("a")(), add("b")()
        Own(task_id="plain", x=a, y=b)
        Own.partial(task_id="mapped", x=a, y=b).expand(n=[1])
        Own(task_id="later").x = b`),
    );
    expect(edgeList(dag)).toEqual(["a > mapped:x", "a > plain:x", "b > later:x"]);
  });

  test("options come from the task, its group and default_args, under the names that both SDKs share", async () => {
    const code = `
      with TaskGroup("g", default_args={"pool": "p"}):
          add("a", retry_exponential_backoff=True)()
      EmptyOperator(task_id="b", retries=5).trigger_rule = TriggerRule.ALL_DONE`;
    const dag = await dagOf(
      inDag(code, 'default_args={"retries": 2, "retry_delay": timedelta(minutes=1)}, params={"n": Param(3)}'),
    );
    expect(dag.tasks.map(({ options }) => options)).toEqual([
      { pool: "p", retries: 2, retryDelay: 60, retryExponentialBackoff: 2 },
      { retries: 5, retryDelay: 60, triggerRule: "all_done" },
    ]);
    expect(dag.params).toEqual({ n: 3 });
  });

  test("a param keeps what it takes, for the form that triggers the Dag", async () => {
    const params = '{"n": Param(3, "Rows", type="integer", minimum=1), "who": Param(), "plain": 1}';
    expect((await dagOf(inDag('add("a")()', `params=${params}`))).paramRules).toEqual({
      n: { description: "Rows", schema: { type: "integer", minimum: 1 } },
      who: { required: true },
    });
  });

  test("sites are exact in a file with a BOM, CRLF and emoji, and count their runs", async () => {
    const text = `\uFEFF${inDag('s = "é😀"; a = add("a")()\nfor i in "xyz":\n    a >> add(i)()').replaceAll("\n", "\r\n")}`;
    const { dags, sites } = await evaluate(text);
    const written = ([index]) => [
      text.slice(sites[index].start, sites[index].end),
      sites[index].line,
      sites[index].runs,
    ];
    expect(written(dags[0].tasks[0].declared)).toEqual(['add("a")()', 5, 1]);
    expect(written(dags[0].declaredEdges[1].drawn[0])).toEqual(["a >> add(i)()", 7, 3]);
  });

  test("a Dag may come from the project's modules and data, and follows a change to either", async () => {
    const files = {
      "dags/dag.py": inDag("from lib.steps import names\nchain(*[add(name)() for name in names()])"),
      "dags/lib/steps.py":
        "import json, pathlib\ndef names(): return json.loads((pathlib.Path(__file__).parent / 'n.json').read_text())",
      "dags/lib/n.json": '["a", "b"]',
    };
    expect(edgeList(await dagOf(files))).toEqual(["a > b"]);
    expect(edgeList(await dagOf({ ...files, "dags/lib/n.json": '["b", "a"]' }))).toEqual(["b > a"]);
    expect(edgeList(await dagOf({ ...files, "dags/lib/steps.py": "def names(): return 'xy'" }))).toEqual([
      "x > y",
    ]);
  });

  test("the clock is the given one, in UTC, and a schedule is read in the Dag's zone", async () => {
    const options =
      'schedule="0 9 * * *", start_date=__import__("pendulum").datetime(2027, 1, 1, tz="Asia/Tokyo")';
    const dag = await dagOf(inDag('add(datetime.now().strftime("%d-%H"))()', options));
    expect(dag.tasks[0].id).toBe("05-15");
    expect(previewSchedule(dag, Date.UTC(2027, 0, 5, 15)).next).toBe(Date.UTC(2027, 0, 6));
    const every = await dagOf(
      inDag("pass", "schedule=timedelta(days=2), start_date=datetime(2027, 1, 1), catchup=True"),
    );
    expect(previewSchedule(every, Date.UTC(2027, 0, 5, 15)).runs).toHaveLength(3);
  });
});

describe("bad input", () => {
  test.each([
    ["a = = 1", /^error syntax-error dag.py:5 SyntaxError: invalid syntax/],
    ['add("a")()\nadd("b c")()', /^error load-error dag.py:6 ValueError: The task id 'b c'/],
    ['EmptyOperator(task_id="a", retrys=1)', /dag.py:5 TypeError.* Did you mean 'retries'/],
    ['add("a")() >> add("b")', /dag.py:5 TypeError.* Call it first/],
    ['a, b = add("a")(), add("b")()\na >> b\nb >> a', /^error cycle dag.py:7 .*a → b → a/],
    ['add("a", trigger_rule="all_don")()', /^error unknown-trigger-rule dag.py:5 .*"all_done"/],
    ["@task\ndef f(n): ...\nf()", /^error unwired-input dag.py:7 .*"n" of "f"/],
    ['add("s")().as_setup() >> add("w", trigger_rule="all_done")()', /^error setup-rule dag.py:5/],
    ["def f(): f()\nf()", /^error load-error dag.py:5 RecursionError/],
    ["@task.stb\ndef f(): ...", /dag.py:5 AttributeError.* Did you mean @task.stub/],
    ['open("no/out.txt", "w")', /dag.py:5 FileNotFoundError/],
    ["raise SystemExit(2)", /^error load-error dag.py:5 SystemExit/],
  ])("%s", async (code, problem) => {
    expect(await problemsOf(inDag(code))).toEqual([expect.stringMatching(problem)]);
    expect((await evaluate(inDag(code))).dags.filter(({ loads }) => loads)).toEqual([]);
  });

  test("an error in a helper shows that file's line, and other files still load", async () => {
    const files = {
      "dag.py": inDag("import helper"),
      "helper.py": "\n1 / 0",
      "other.py": inDag("pass").replace('"d"', '"e"'),
    };
    expect(await problemsOf(files)).toEqual([
      "error load-error helper.py:2 ZeroDivisionError: division by zero",
    ]);
    expect((await evaluate(files)).dags.map(({ id }) => id)).toEqual(["e"]);
  });

  test.each([
    "while True: pass",
    "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    'import re; re.match("(a+)+$", "a" * 60 + "b")',
  ])("an endless loop is stopped, and the next file runs: %s", async (code) => {
    expect(await problemsOf(inDag(code), { computeMs: 50 })).toEqual([
      expect.stringMatching(/^error limit dag.py:[57] .*endless loop/),
    ]);
    expect(await problemsOf(inDag('add("a")()'))).toEqual([]);
  });

  test("a file reads back the Variables that it sets", async () => {
    const code = `
      from airflow.models import Variable as Model
      add(Model.setdefault("a", "one") + Model.setdefault("a", "other"))()
      Model.update("a", "two")
      add(Variable.get("a"))()
      Variable.delete("a")
      add(Variable.get("a", "three"))()`;
    expect((await dagOf(inDag(code))).tasks.map(({ id }) => id)).toEqual(["oneone", "two", "three"]);
  });

  test("a missing package is a stand-in, and its operators are drawn", async () => {
    const code =
      'import pandas as pd\nfrom acme.ops import LoadOperator\nLoadOperator(task_id="l", rows=add("a")(), table="t")';
    expect(await problemsOf(inDag(code))).toEqual([
      expect.stringMatching(/^info stand-in dag.py:5 .*pandas/),
      expect.stringMatching(/^info stand-in dag.py:6/),
    ]);
    expect(edgeList(await dagOf(inDag(code)))).toEqual(["a > l:rows"]);
  });

  test.each([
    "for name in acme.tables(): add(name)()",
    'if acme.ON: add("a")()',
    'add(f"t_{acme.NAME}")()',
    'add("a")() >> acme.Group()',
    "acme.add_tasks()",
    'for n in Variable.get("names", deserialize_json=True): add(n)()',
    'import os; os.system("true")',
  ])("a graph that rests on a stand-in says so: %s", async (code) => {
    expect(await problemsOf(inDag(`import acme\n${code}`))).toContainEqual(
      expect.stringMatching(/^warning incomplete-graph dag.py:6/),
    );
  });

  test("a graph that changes with the clock or at random is flagged, and no other is", async () => {
    const unstable = [expect.stringMatching(/^warning unstable-graph dag.py:/)];
    expect(await problemsOf(inDag("pass", "start_date=datetime.now()"))).toEqual(unstable);
    expect(await problemsOf(inDag('import random; add(f"t{random.random()}")()'))).toEqual(unstable);
    expect(await problemsOf(inDag('datetime.now(); add("a")()'))).toEqual([]);
  });

  test("much code is parsed again only once", async () => {
    const inThirdYear = inDag(
      `add(f"t{datetime.now().year > ${new Date(CONDITIONS.now).getUTCFullYear() + 2}}")()`,
    );
    expect(await problemsOf(inThirdYear)).toEqual([expect.stringContaining("unstable-graph")]);
    expect(await problemsOf(inThirdYear + "#".repeat(150_000))).toEqual([]);
  });

  test("a @dag function that is never called makes no Dag", async () => {
    expect(await problemsOf("from airflow.sdk import dag\n@dag\ndef d(): ...")).toEqual([
      expect.stringMatching(/^error no-dag .*must be called/),
    ]);
  });
});

test("Airflow 2 spellings are drawn, do not load, and are mended by their fixes", async () => {
  let text = `from airflow import DAG
from airflow.models import Variable
from airflow.operators.dummy import DummyOperator
from airflow.operators.python import PythonOperator, get_current_context
from airflow.providers.postgres.operators.postgres import PostgresOperator
def f(**context): return context["execution_date"], Variable.get("k", default_var=1)  # DummyOperator
with DAG("d", schedule_interval="@daily"):
    a = DummyOperator(task_id="a")
    a >> PythonOperator(task_id="b", provide_context=True, python_callable=f)
    a >> PostgresOperator(task_id="c", postgres_conn_id="db", sql="")
`;
  expect(await dagOf(text)).toMatchObject({ loads: false, options: { schedule: "@daily" } });
  while ((await problemsOf(text)).length > 0) text = (await fixed(text, "airflow-2"))["dag.py"];
  expect(text).toBe(`from airflow.sdk import DAG
from airflow.sdk import Variable
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import get_current_context
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
def f(**context): return context["logical_date"], Variable.get("k", default=1)  # DummyOperator
with DAG("d", schedule="@daily"):
    a = EmptyOperator(task_id="a")
    a >> PythonOperator(task_id="b", python_callable=f)
    a >> SQLExecuteQueryOperator(task_id="c", conn_id="db", sql="")
`);
  expect((await dagOf(text)).loads).toBe(true);
});

test("a trigger that is used and never imported gets its import", async () => {
  const text =
    'from airflow.sdk import DAG\ndef f(): return FileTrigger(path="x")\nDAG("d").__enter__().__exit__()\n';
  const mended = await fixed(text, "missing-import");
  expect(mended["dag.py"].split("\n")[1]).toBe(
    "from airflow.providers.standard.triggers.file import FileTrigger",
  );
  expect(await problemsOf(await fixed(mended, "airflow-2"))).toEqual([]);
});

test.each([
  [
    "docker-compose.yml",
    '  PYTHONPATH: "/opt/airflow/dags:/opt/airflow/helpers:$PYTHONPATH"\r\n',
    ["from_helper"],
  ],
  ["Dockerfile", "ENV PYTHONPATH=$AIRFLOW_HOME/helpers", ["from_helper"]],
  ["Dockerfile", "# ENV PYTHONPATH=/opt/airflow/helpers", []],
])("a helper folder is searched if %s puts it on PYTHONPATH", async (name, text, tasks) => {
  const { dags } = await evaluate({
    [name]: text,
    "etl/helpers/names.py": 'NAME = "from_helper"',
    "etl/dags/dag.py": inDag("import names\nif isinstance(names.NAME, str): add(names.NAME)()"),
  });
  expect(dags[0].tasks.map(({ id }) => id)).toEqual(tasks);
});
