import { describe, expect, test } from "vitest";
import { findOffers } from "../../worker-sandbox/guest/edit.ts";
import { edit, python, run } from "../../worker-sandbox/python/testing/python.ts";
import { CONDITIONS } from "../../worker-sandbox/testing/evaluate-source.ts";
import { STARTS } from "./recipes/testing/starts.ts";

/** Each as `kind name(field: type, optional?: type)`, by where it is from. */
async function offersIn(files, entry) {
  const offers = await findOffers({ files: new Map(Object.entries(files)), python, entry }, CONDITIONS, "d");
  const found = {};
  for (const { from, kind, name, fields } of offers) {
    const list = fields.map(({ name, type, required }) => `${name}${required ? "" : "?"}: ${type}`);
    found[from] = [...(found[from] ?? []), `${kind} ${name}(${list.join(", ")})`];
  }
  return found;
}

const call = (files, name, fields) => edit(files, { op: "add-call", id: "it", name, ...fields }, "d");
const edgesOf = ({ evaluation }) =>
  evaluation.dags[0].edges.map(({ from, to, kind }) => `${from} ${kind} ${to}`);

describe("in TypeScript", () => {
  const files = {
    ...STARTS.typescript,
    "lib/steps.ts": `import type { Dag, TaskRef } from "@apache-airflow/ts-sdk";
interface Rows { count: number; unit?: "kg" | "t" }
/** Weighs the rows. */
export const weigh = async ({ count, unit = "kg" }: Rows) => count + unit;
export const slug = (text: string) => text;
export const folder = () => "out";
const hidden = async () => 1;
export const greeter = (word: string) => async () => word;
export function step(dag: Dag, id: string, retries = 1) { return dag.task(id, hidden, { retries }); }
export function pair(dag: Dag, { name, source }: { name: string; source: TaskRef }) {
  const a = dag.task(name + "_a", weigh)({ count: source });
  dag.task(name + "_b", hidden)().after(a);
}
export function meddle(dag: Dag, source: TaskRef) { dag.task("early", hidden)().before(source); }
export function idle(dag: Dag) { if (Number("0")) dag.task("never", hidden)(); }
`,
    "lib/steps.test.ts": "export const fake = async () => 1;",
    "lib/broken.ts": "export const = ;",
  };

  test("exported handlers and factories are offered", async () => {
    expect(await offersIn(files)).toEqual({
      "lib/steps.ts": [
        "handler weigh(count: number, unit?: text)",
        "factory greeter(word: text)",
        "factory step(retries?: any)",
        "factory pair(source: task)",
        "factory meddle(source: task)",
        "factory idle()",
      ],
    });
  });

  test("a handler is imported, and takes values and results", async () => {
    const added = await call(files, "weigh", {
      values: { unit: "t" },
      inputs: { count: "first" },
      after: ["first"],
    });
    expect(added.files["main.ts"]).toContain('import { weigh } from "./lib/steps.js";');
    expect(edgesOf(added)).toEqual(["first data it"]);
    expect((await run(added.files)).tasks.it.returnValue).toBe("1t");
  });

  test.each([
    [
      "greeter",
      { values: { word: "hi" } },
      'const it = dag.task("it", greeter("hi"))();',
      ["first order it"],
    ],
    ["step", { values: { retries: 3 } }, 'const it = step(dag, "it", 3)();', ["first order it"]],
    [
      "pair",
      { inputs: { source: "first" } },
      'pair(dag, { name: "it", source: first });',
      ["first data it_a", "it_a order it_b"],
    ],
  ])("the factory %s is called", async (name, fields, code, edges) => {
    const added = await call(files, name, { ...fields, after: ["first"] });
    expect(added.files["main.ts"]).toContain(code);
    expect(edgesOf(added)).toEqual(edges);
  });

  test.each([
    ["meddle", { inputs: { source: "first" } }, "It would also do this"],
    ["idle", {}, "did not show the change"],
    ["weigh", {}, 'needs "count"'],
    ["weigh", { values: { count: 1, unit: "g" } }, "one of kg, t"],
    ["weigh", { inputs: { count: "none" } }, 'has no task "none"'],
    ["wiegh", {}, 'Did you mean "weigh"?'],
  ])("%s with %j is refused", async (name, fields, words) => {
    expect(await call(files, name, fields)).toMatchObject({
      ok: false,
      message: expect.stringContaining(words),
    });
  });
});

describe("in Python", () => {
  const files = {
    "dags/team/dag.py": STARTS.python["dag.py"],
    "dags/other.py": `from airflow.sdk import DAG, task
from airflow.providers.http.operators.http import HttpOperator
@task
def private(): ...
with DAG("e"):
    HttpOperator(task_id="a", endpoint="/a")
    from airflow.providers.standard.operators.python import PythonOperator
    from plain import triple
    PythonOperator(task_id="b", python_callable=triple, op_args=[1])
`,
    "dags/team/steps.py": `from airflow.sdk import BaseOperator, task, task_group
from airflow.providers.standard.operators.empty import EmptyOperator
@task
def double(count: int, ds=None): return count * 2
@task_group
def both(count): double(double(count))
def marker(task_id, note="", **kwargs): return EmptyOperator(task_id=task_id, doc=note, **kwargs)
def slug(text): return text
`,
    "plugins/greeting.py": `from airflow.sdk import BaseOperator
class GreetOperator(BaseOperator):
    def __init__(self, *, word: str, loud: bool = False, **kwargs):
        super().__init__(**kwargs)
        self.word = word
    def execute(self, context): return self.word
`,
    "dags/plain.py": "def triple(count): return count * 3\ndef unused(): ...\n",
    "dags/broken.py": "class XOperator(:",
  };
  const dagOf = ({ evaluation }) => evaluation.dags.find(({ id }) => id === "d");

  test("the project's tasks, factories and operators are offered, and those at hand", async () => {
    const offers = await offersIn(files);
    expect(offers).toMatchObject({
      "dags/team/steps.py": [
        "handler double(count: number)",
        "factory both(count: any)",
        "factory marker(note?: text)",
      ],
      "dags/plain.py": ["handler triple(count: any)"],
      "plugins/greeting.py": ["operator GreetOperator(word: text, loud?: boolean)"],
      "airflow.providers.http.operators.http": ["operator HttpOperator(endpoint?: text)"],
      "airflow.providers.standard.operators.empty": ["operator EmptyOperator()"],
    });
    for (const found of [offers, await offersIn(files, "dags/team/dag.py")])
      expect(Object.keys(found)).not.toContain("dags/other.py");
  });

  test.each([
    ["double", { inputs: { count: "first" } }, "from team.steps import double", { it: 2 }],
    ["triple", { inputs: { count: "first" } }, "python_callable=triple", { it: 3 }],
    ["both", { values: { count: 3 } }, 'both.override(group_id="it")(count=3)', { "it.double__1": 12 }],
    ["marker", { values: { note: "x" } }, 'it = marker(task_id="it", note="x")', { it: undefined }],
    ["GreetOperator", { values: { word: "hi" } }, "from greeting import GreetOperator", { it: "hi" }],
    ["TimeDeltaSensor", { values: { delta: 30 } }, "delta=timedelta(seconds=30)", { it: undefined }],
  ])("%s is called, and runs", async (name, fields, code, results) => {
    const added = await call(files, name, { ...fields, after: ["first"] });
    expect(added.files["dags/team/dag.py"]).toContain(code);
    expect(dagOf(added).edges.filter(({ from }) => from === "first")).toHaveLength(1);
    const { tasks } = await run(added.files);
    for (const [id, result] of Object.entries(results))
      expect([tasks[id].state, tasks[id].returnValue]).toEqual(["success", result]);
  });

  test("an operator that Airflow would refuse is not written", async () => {
    const { ok, message } = await call(files, "DayOfWeekSensor", { values: { week_day: "Caturday" } });
    expect([ok, message]).toEqual([false, expect.stringContaining("whole English name")]);
  });
});
