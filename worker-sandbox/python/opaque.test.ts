import { describe, expect, test } from "vitest";
import { evaluate, inDag, problemsOf, run } from "./testing/python.ts";

const edgesOf = ({ edges }) => edges.map(({ from, to }) => `${from} > ${to}`);
const opaqueOf = ({ tasks }) => tasks.flatMap(({ id, opaque }) => (opaque ? `${id}: ${opaque}` : []));

/** The file's one Dag, which must load with no error. */
async function drawn(source) {
  const { dags, problems } = await evaluate(source);
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(dags).toMatchObject([{ loads: true }]);
  return dags[0];
}

describe("what an absent package builds", () => {
  const WAREHOUSE = inDag(`
    from cosmos import DbtTaskGroup, ProjectConfig
    EmptyOperator(task_id="pre") >> DbtTaskGroup(group_id="dbt", project_config=ProjectConfig("shop")) >> EmptyOperator(task_id="post")`);

  test("a group is opaque, and keeps its edges", async () => {
    const dag = await drawn(WAREHOUSE);
    expect(dag.groups).toMatchObject([{ id: "dbt", tasks: ["dbt.unseen"] }]);
    expect(opaqueOf(dag)).toEqual(["dbt.unseen: cosmos.DbtTaskGroup"]);
    expect(edgesOf(dag)).toEqual(["pre > dbt.unseen", "dbt.unseen > post"]);
    expect(await problemsOf(WAREHOUSE)).toContainEqual(
      expect.stringMatching(/^warning incomplete-graph dag.py:6 .*cosmos.DbtTaskGroup/),
    );
  });

  test("a run says that a part was unseen", async () => {
    const { view } = await run(WAREHOUSE);
    expect(view.runSentence(view.runs()[0].id)).toMatch(/unseen and did not run.*cosmos.DbtTaskGroup/);
  });

  test.each([
    ['a >> acme.load(task_id="l") >> b', ["a > l", "l > b"]],
    ["made = acme.load(); a >> made; made >> b", ["a > load", "load > b"]],
    ["acme.load() >> [a, b]", ["load > a", "load > b"]],
    ["chain(a, acme.load(), acme.load(), b)", ["a > load", "load > load__1", "load__1 > b"]],
    ["made = acme.load(); made.start >> a >> made.end", ["load_start > a", "a > load_end"]],
    ["acme.load(a).set_downstream(b)", ["a > load", "load > b"]],
    ["a >> acme.sql(body)() >> b", ["a > body", "body > b"]],
    ["a >> task_group(body).loop(max_iterations=3) >> b", ["a > body.unseen", "body.unseen > b"]],
    [
      'with TaskGroup("g") as g:\n  for n in acme.names(): add(n)()\na >> g >> b',
      ["a > g.unseen", "g.unseen > b"],
    ],
    ['class Mine(acme.DbtTaskGroup): pass\na >> Mine("m") >> b', ["a > m.unseen", "m.unseen > b"]],
  ])("%s", async (code, edges) => {
    const dag = await drawn(inDag(`import acme\na, b = add("a")(), add("b")()\n${code}`));
    expect(edgesOf(dag)).toEqual(edges);
  });

  test.each([
    ['from cosmos import DbtDag\nshop = DbtDag(dag_id="shop", schedule="@daily", profile=1)', "shop"],
    ["import dagfactory\ndagfactory.load_yaml_dags(globals_dict=globals())", "dag"],
    ['from gusty import create_dag\nmade = create_dag("folder")', "dag"],
    [inDag('for name in Variable.get("names"): add(name)()'), "d"],
    [inDag("import acme; acme.add_tasks()"), "d"],
  ])("a Dag is opaque, and not empty or missing: %s", async (source, id) => {
    const dag = await drawn(source);
    expect([dag.id, opaqueOf(dag).length]).toEqual([id, 1]);
  });

  test("a helper that takes a task_id is no task", async () => {
    const dag = await drawn(
      inDag(`
        from airflow.providers.google.cloud.operators.dataproc import DataProcJobBuilder, DataprocSubmitJobOperator
        job = DataProcJobBuilder(project_id="p", task_id="t")
        job.set_job_name("j")
        DataprocSubmitJobOperator(task_id="submit", job=job.build())`),
    );
    expect(dag.tasks.map(({ id }) => id)).toEqual(["submit"]);
  });
});

describe("an error that a stand-in causes is not the user's", () => {
  test.each([
    'wait = timedelta(minutes=Variable.get("wait"))',
    'import json; names = json.loads(Variable.get("names"))["all"]',
    'import os; os.environ["KEY"] = acme.KEY',
    "host, port = acme.address()",
    "import getpass; getpass.getuser()",
    'missing = "id" not in Variable.get("tables")\nif missing:\n  raise KeyError("No id")',
    'def size():\n  if acme.BIG == 1: return [9]\n  raise ValueError("No size")\nsize()[0]',
    'open(f"{acme.HOME}/settings.json")',
    'size = (int\n  (str(acme.SIZE)))\nparts = ("a"\n  .split(acme.SEPARATOR))',
    "first = [name for name in acme.names()][0]",
    "from typing import Generic\nclass Box(Generic[acme.T]): pass",
    "from typing import Protocol\nclass Reader(acme.Base, Protocol[acme.T]): pass",
    "from typing import Protocol\nclass Reader(acme.Base, Protocol): pass",
    'from typing_extensions import Generic, TypeVar\nclass Box(Generic[TypeVar("T")]): pass',
    "class Feed(acme.BaseModel):\n  url: str\nFeed.update_forward_refs()",
    "class Feed(acme.Base):\n  def load(self): return super().load()\nFeed().load()",
  ])("%s", async (code) => {
    const dag = await drawn(inDag(`import acme\n${code}\nadd("a")()`));
    expect(dag.tasks.map(({ id }) => id)).toEqual(["a"]);
  });

  test("the warning names the stand-in, and the tasks still run", async () => {
    const source = inDag(
      'import acme\nwait = acme.WAIT\nacme.other\nadd("a", retry_delay=timedelta(wait))()',
    );
    expect(await problemsOf(source)).toContainEqual(
      expect.stringMatching(/^warning incomplete-graph dag.py:8 This depends on acme.WAIT/),
    );
    expect((await run(source)).states).toEqual({ a: "success" });
  });

  test("a file that cannot go on keeps what it has declared", async () => {
    const dag = await drawn(inDag('import acme\nadd("a")()\ndel {}[f"{acme.KEY}"]'));
    expect(dag.tasks.map(({ id }) => id)).toEqual(["a", "unseen"]);
  });

  test("a raise that no condition guards is the user's", async () => {
    expect(await problemsOf(inDag('import acme\nbool(acme.ON)\nraise ValueError("mine")'))).toContainEqual(
      expect.stringMatching(/^error load-error dag.py:7/),
    );
  });

  test("ids from one stand-in are told apart, and their groups keep their tasks", async () => {
    const dag = await drawn(
      inDag(`
        import acme
        with TaskGroup("top"):
            for _ in range(3):
                with TaskGroup(acme.name()): EmptyOperator(task_id="run")
                EmptyOperator(task_id=f"t{acme.N}")`),
    );
    expect(dag.tasks.map(({ id }) => id)).toEqual(
      ["", "__1", "__2"].flatMap((end) => [`top._acme_name_${end}.run`, `top.t_acme_N_${end}`]),
    );
  });

  test("they are told apart also when an edge brings their tasks into the Dag", async () => {
    const made = 'late = [EmptyOperator(task_id=f"t{acme.N}".upper()) for _ in "ab"]';
    const dag = await drawn(`${inDag('import acme\na = add("a")()')}${made}\na >> late`);
    expect(edgesOf(dag)).toEqual(["a > T_ACME_N_", "a > T_ACME_N___1"]);
  });

  test.each(['f"*/{acme.N} * * * *"', 'CronTriggerTimetable(f"0 {acme.N} * * *", timezone="UTC")'])(
    "the schedule %s is unknown, and not faulty",
    async (schedule) => {
      const imports = "import acme; from airflow.timetables.trigger import CronTriggerTimetable\n";
      const dag = await drawn(imports + inDag('add("a")()', `schedule=${schedule}`));
      expect(dag.timetable).toMatch(/N|CronTriggerTimetable/);
    },
  );

  test("a Dag whose helper guessed at an id may have the task that a sensor waits for", async () => {
    const sensor = "from airflow.providers.standard.sensors.external_task import ExternalTaskSensor as S";
    const codesWith = async (id) => {
      const { problems } = await evaluate({
        "helper.py": `import acme\ndef make(add): add(${id})()`,
        "a.py": inDag("import helper\nhelper.make(add)"),
        "b.py": inDag(`${sensor}\nS(task_id="s", external_dag_id="d", external_task_id="load_x")`).replace(
          'DAG("d"',
          'DAG("e"',
        ),
      });
      return problems.map(({ code }) => code);
    };
    expect(await codesWith('"load_y"')).toContain("unknown-task-id");
    expect(await codesWith('f"load_{acme.TABLE}"')).not.toContain("unknown-task-id");
  });

  test("a repository may import itself by its own name, and a like name alone is no sign of that", async () => {
    const code = "from pipes.config import A\nfrom pipes.sales.ids import B\nfrom requests.config import C";
    const files = {
      "name.txt": "b",
      "config.py": 'A = "a"\nHOME = "/opt/airflow/dags/"',
      "sales/ids.py": 'from pipes.config import A, HOME\nB = A + open(HOME + "pipes/name.txt").read()',
      "sales/dag.py": inDag(`${code}\nadd(A)() >> add(B)()`),
    };
    const { dags, problems } = await evaluate(files);
    expect((await run(files)).tasks.ab.state).toBe("success");
    expect(edgesOf(dags[0])).toEqual(["a > ab"]);
    expect(problems).toMatchObject([{ code: "stand-in", message: expect.stringContaining("requests") }]);
  });

  test("a member of a provider's operator stops a subclass's task as a limit of the sandbox", async () => {
    const { tasks } = await run(
      inDag(`
        from airflow.providers.amazon.aws.operators.ecs import EcsRunTaskOperator
        class Mine(EcsRunTaskOperator):
            def execute(self, context): self.client.describe()
        Mine(task_id="a")`),
    );
    expect(tasks.a).toMatchObject({
      stoppedBySandbox: true,
      why: expect.stringContaining("EcsRunTaskOperator.client"),
    });
  });

  test("a part of a Variable is called by the Variable's name", async () => {
    expect(
      await problemsOf(inDag('import ast\nast.literal_eval(Variable.get("on"))\nadd("a")()')),
    ).toContainEqual(expect.stringContaining("This depends on the Variable on, which"));
  });

  test.each([
    "from airflow.providers.slack.notifications.slack import send_slack_notification as say\nsay(text='x')",
    "from airflow.configuration import conf\nconf.get('core', 'executor')",
    "from absl import logging\nlogging.info('building')",
    "from airflow.version import version\nassert version.split('.') == ['3', '4', '0']",
    "from airflow.models import DagRun\nassert DagRun.__name__ == 'DagRun'",
  ])("the graph is complete beside %j", async (code) => {
    const problems = await problemsOf(inDag(`${code}\nadd("a")()`));
    expect(problems.filter((each) => /incomplete-graph|^error/.test(each))).toEqual([]);
  });

  test("a folder above the Dag file does not hide a package from a module elsewhere", async () => {
    await drawn({
      "teams/torch/dag.py": inDag('import tools.metrics\nadd("a")()'),
      "teams/torch/__init__.py": "# Licensed to you.\n",
      "tools/metrics.py": "from torch.nn import Module",
    });
  });

  test.each(["1 / 0", "nowhere", 'timedelta(minutes="5")', '{}["key"]', 'add("a")().nothing()'])(
    "the user's own mistake beside a stand-in is still an error: %s",
    async (code) => {
      expect(await problemsOf(inDag(`import acme\nacme.Client(acme.KEY)\n${code}`))).toContainEqual(
        expect.stringMatching(/^error load-error dag.py:7/),
      );
    },
  );
});

describe("an environment variable that is not set here", () => {
  test.each([
    'bucket = os.environ["BUCKET"]',
    'wait = timedelta(minutes=int(os.environ["BUCKET"]))',
    'url = os.getenv("BUCKET") + "/raw"',
    'port = int(os.environ.get("BUCKET")); os.getenv("OTHER")',
  ])("is a stand-in as the file loads: %s", async (code) => {
    const source = inDag(`import os\n${code}\nadd("a")()`);
    const problems = await problemsOf(source);
    expect(problems.filter((each) => each.startsWith("error"))).toEqual([]);
    expect(problems).toContainEqual(expect.stringMatching(/^info stand-in dag.py:6 .*BUCKET.*\.env/));
    expect((await run(source)).states).toEqual({ a: "success" });
  });

  test.each([
    'assert os.getenv("X") is None and "X" not in os.environ and os.environ.get("X", 1) == 1',
    'try: os.environ["X"]\nexcept KeyError: pass\nelse: 1 / 0',
    'assert os.environ["SET"] == "yes"',
  ])("stays unset for code that allows for that: %s", async (code) => {
    const files = { "dag.py": inDag(`import os\n${code}\nadd("a")()`), ".env": "SET=yes" };
    expect(await problemsOf(files)).toEqual([]);
  });

  test("hides no other mistake, and fails a body that reads it", async () => {
    expect(await problemsOf(inDag('import os\nos.getenv("X")\nNone + 1'))).toContainEqual(
      expect.stringMatching(/^error load-error dag.py:7/),
    );
    const { states } = await run(inDag('import os\ntask(lambda: os.environ["X"], task_id="a")()'));
    expect(states).toEqual({ a: "failed" });
  });
});

test("a task is placed at the user's own call, and not inside their operator class", async () => {
  const { dags, sites } = await evaluate(
    inDag(`
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      class TeamPod(KubernetesPodOperator):
          def __init__(self, **kwargs):
              super().__init__(namespace="data", **kwargs)
      TeamPod(task_id="a", image="i")
      TeamPod(task_id="b", image="i")`),
  );
  expect(dags[0].tasks.map(({ declared }) => sites[declared[0]].line)).toEqual([9, 10]);
});
