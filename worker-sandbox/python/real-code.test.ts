// Ways of writing Python that the corpus and public repositories of Dags have shown.

import { describe, expect, test } from "vitest";
import { edgeList } from "../testing/evaluate-source.ts";
import { edit, evaluate, inDag } from "./testing/python.ts";

const PRELUDE = `from airflow.providers.standard.operators.bash import BashOperator as Bash
from airflow.providers.standard.operators.python import PythonOperator as Python
a = add("a")()
`;

async function dagOf(code) {
  const { dags, problems } = await evaluate(inDag(PRELUDE + code));
  expect(dags, problems[0]?.message).toHaveLength(1);
  return dags[0];
}

describe("an argument that is set after the task is made", () => {
  const bash = (command) => `o = Bash(task_id="o", bash_command=${command})`;
  const python = (x) => `o = Python(task_id="o", python_callable=body, op_kwargs={"x": ${x}})`;

  // The pairs of tasks are those of Airflow 3.1.8.
  test.each([
    [`${bash('"ls"')}; o.bash_command = a`, ["a > o:bash_command"]],
    [`${bash("a")}; o.bash_command = add("b")()`, ["a > o", "b > o:bash_command"]],
    [`${python("a")}; o.op_kwargs = {"x": 1}`, ["a > o"]],
    [`${python(1)}; o.op_kwargs["x"] = a`, []],
    [`${python("a")}; o.op_kwargs["x"] = 1`, ["a > o:x"]],
    [`${python(1)}; o.note = o.doc_md = a`, []],
    ['add("o")().operator.op_kwargs = {"x": a}', ["a > o:x"]],
    [
      `with TaskGroup("g") as g:\n    b = add("b")(); ${python(1)}; o.op_kwargs = {"x": b}\ng >> a`,
      ["g.b > g.o:x", "g.o > a"],
    ],
  ])("%s", async (code, edges) => expect(edgeList(await dagOf(code))).toEqual(edges));

  test("is the one that is shown", async () => {
    const { tasks } = await dagOf(`${bash('"ls"')}; o.bash_command = "pwd"`);
    expect(tasks[1].operator.arguments).toEqual({ bash_command: "pwd" });
  });
});

test("an operator as an argument brings the results that it was given", async () => {
  const dag = await dagOf('add("o")(Bash(task_id="b", bash_command=a))');
  expect(dag.edges.map(({ from, to }) => `${from} ${to}`)).toEqual(["a b", "a o"]);
});

test.each([
  "import abc\nclass Own(BaseOperator, abc.ABC): pass\nOwn(task_id='o')",
  "import abc\nclass Own(Python, metaclass=abc.ABCMeta): pass",
  "import msgspec\nclass Frame(msgspec.Struct, frozen=True): pass",
  "import absent\nclass Base(absent.Model): pass\nclass Own(Base[int]): pass",
  "Python(task_id='o', python_callable=dict)",
  "loop = {}\nloop.update(a=loop, b=loop, c=loop)\ndag.params['p'] = loop",
  "import subprocess\nclass Own(subprocess.Popen): pass\nOwn(['ls']).wait()",
  "import pluggy\npluggy.HookspecMarker('x')",
  "import enum, datetime\nadd('o')(enum.Enum('Span', {'DAY': datetime.timedelta(1)}).DAY)",
])("the Dag is drawn beside %j", dagOf);

test("a function that is only a docstring is found whole", async () => {
  const definition = '@task\ndef f():\n    """Does\n    nothing."""\n';
  const text = `from airflow.sdk import DAG, task\n${definition}with DAG("d"): f()\n`;
  const { dags, sites } = await evaluate(text);
  const { start, end } = sites[dags[0].tasks[0].handlers[0]];
  expect(text.slice(start, end)).toBe(definition.trim());
});

test.each([
  [
    'import sys, types; sys.modules["yaml"] = types.SimpleNamespace(x=1)',
    "import yaml; assert yaml.x is not 1",
  ],
  ['import sys, json; sys.modules["json"] = sys', "import json; json.dumps"],
  ["import os; os._exit(0)", "pass"],
  ["import math; math.floor = str", "import math; assert math.floor(1.5) == 1"],
  [
    "Bash.__init__ = None; Bash.__base__.extra = 1",
    "assert 'extra' not in dir(Bash(task_id='b', bash_command='x'))",
  ],
  ["from airflow.models import DAG as D; D.add_task = None", "add('b')()"],
  ["import sys; sys.setrecursionlimit(90)", "import sys; assert sys.getrecursionlimit() > 90"],
])("%s does not reach the next file", async (patch, proof) => {
  await dagOf(patch);
  await dagOf(proof);
});

test("an exception that cannot be printed is still the user's", async () => {
  const { problems } = await evaluate(inDag("class Odd(Exception):\n    __str__ = None\nraise Odd"));
  expect(problems).toMatchObject([{ code: "load-error", message: "Odd", line: 7 }]);
});

describe("an edit to the inputs of a function", () => {
  const connect = { op: "connect", from: "a", to: "f", input: "n" };
  const disconnect = { op: "disconnect", from: "a", to: "f", input: "x" };
  const python = (given) => `def f(x, y, z): return x\nPython(task_id="f", python_callable=f, ${given})`;

  test.each([
    [python("op_args=[a, 1, 2]"), disconnect, python('op_args=[], op_kwargs={"y": 1, "z": 2}')],
    [
      python('op_args=[a, 1], op_kwargs={"z": 2}'),
      disconnect,
      python('op_args=[], op_kwargs={"z": 2, "y": 1}'),
    ],
    ["@task\ndef f(w, /, x): return w\nf(1, a)", disconnect, "@task\ndef f(w, /): return w\nf(1)"],
    ["@task\ndef f(x, /): pass\nf(1)", connect, "@task\ndef f(x, /, n): pass\nf(1, n=a)"],
    ["@task\ndef f(x: (int)): pass\nf(1)", connect, "@task\ndef f(x: (int), n): pass\nf(1, n=a)"],
    ["@task\ndef f[T: (int, str)](): pass\nf()", connect, "@task\ndef f[T: (int, str)](n): pass\nf(n=a)"],
  ])("%j", async (before, intent, after) => {
    const outcome = await edit(inDag(PRELUDE + before), intent);
    expect(outcome.ok ? outcome.text : outcome.message).toBe(inDag(PRELUDE + after));
  });

  test("is refused where later arguments have no names to be given by", async () => {
    const { message } = await edit(inDag(`${PRELUDE}@task\ndef f(x, y, /): return x\nf(a, 1)`), disconnect);
    expect(message).toContain("can only be given by position");
  });
});

describe("a task with no task_id", () => {
  test.each([
    'Bash(bash_command="x", default_args={"task_id": "t"})',
    'dag.default_args["task_id"] = "t"; Bash(bash_command="x")',
  ])("takes it from default_args, as in Airflow 3.1.8: %s", async (code) => {
    expect((await dagOf(code)).tasks.map(({ id }) => id)).toEqual(["a", "t"]);
  });

  test.each([
    'Bash(bash_command="x")',
    'Bash.partial(default_args={"task_id": "t"}).expand(bash_command=["x"])',
  ])("is refused, as there: %s", async (code) => {
    const { problems } = await evaluate(inDag(PRELUDE + code));
    expect(problems).toMatchObject([{ code: "load-error", message: expect.stringContaining("'task_id'") }]);
  });

  test("may get it from a class that the sandbox lacks", async () => {
    const { dags, problems } = await evaluate(inDag("from acme import AutoOperator as A\nA() >> A()"));
    expect(dags[0].tasks.map(({ id }) => id)).toEqual(["AutoOperator", "AutoOperator__1"]);
    expect(new Set(problems.map(({ code }) => code))).toEqual(new Set(["stand-in", "incomplete-graph"]));
  });
});

test("classes that annotations name do not pile up from run to run", async () => {
  const source = inDag(`
    import dataclasses, typing
    @dataclasses.dataclass
    class Config(OSError): size: int = 1
    typing.List[Config]
    add(f"alive_{sum(each.__name__ == 'Config' for each in OSError.__subclasses__())}_{Config(2).size}")()`);
  for (let run = 0; run < 5; run++) await evaluate(source);
  // The run before this one is still there.
  expect((await evaluate(source)).dags[0].tasks[0].id).toMatch(/^alive_[12]_2$/);
});
