import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inDag } from "../../worker-sandbox/python/testing/python.ts";
import { NO_CHANGE } from "./lines.ts";
import { diffMarkdown } from "./markdown.ts";
import { compareFiles, versionOf } from "./testing/compare-files.ts";
import { diffText } from "./text.ts";
import { compareVersions } from "./versions.ts";

function fixture(folder) {
  const url = new URL(`fixtures/${folder}/`, import.meta.url);
  return Object.fromEntries(readdirSync(url).map((name) => [name, readFileSync(new URL(name, url), "utf8")]));
}

const script = (code, options = "{}", id = "d") =>
  `import { Bundle, Dag } from "@apache-airflow/ts-sdk";
const dag = new Dag("${id}", ${options});
${code}
await new Bundle(dag).serve();`;
const dagFile = (id, code, options) => inDag(code, options).replace('DAG("d"', `DAG("${id}"`);
const BASH = "from airflow.providers.standard.operators.bash import BashOperator as Bash\n";

/** The comparison once `from` is replaced in each file. */
const afterEdit = (files, from, to) =>
  compareFiles(
    files,
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(from, to)])),
  );
const textOf = (result) => diffText(result).join("\n");
const changedIn = ({ dags }) => dags.flatMap(({ id, tasks }) => tasks.changed.map((task) => `${id}.${task}`));

describe("changes that leave the graph's shape alone", async () => {
  const result = await compareFiles(fixture("unnoticed/old"), fixture("unnoticed/new"));

  test.each([
    ["acl", [], 'access_control.y: (none) → ["can_read"]'],
    ["body", ["a"], "+ def a(): return 2"],
    ["callback", ["a"], 'on_failure_callback: "<keep>" → (default)'],
    ["dagcallback", [], 'on_failure_callback: "<keep>" → (default)'],
    ["email", ["a"], 'email: ["a@x"] → ["b@x"]'],
    ["execcfg", ["a"], 'executor_config.mem: "1G" → "64G"'],
    ["multi", [], '"0 10 * * *"'],
    ["obj", ["a"], '"64G"'],
    ["param_enum", [], "Param(1, enum=[1])"],
    ["sqlfile", ["a"], "+ drop table t"],
    ["taskbash", ["a"], '"rm x"'],
    ["ts_handler", ["a"], "now uses purge"],
    ["ts_unreg", [], "registered: true → false"],
  ])("%s is named", (id, tasks, words) => {
    const diff = result.dags.find((each) => each.id === id);
    expect([diff.status, diff.tasks.changed]).toEqual(["changed", tasks]);
    expect(textOf({ ...result, dags: [diff] })).toContain(words);
  });

  test("and nothing else is", () => {
    expect([
      result.dags.filter(({ status }) => status !== "changed").map(({ id }) => id),
      result.unexplained,
    ]).toEqual([["ts_reg"], []]);
  });
});

describe("code", () => {
  const shared = {
    "lib.py":
      "LIMIT = 5\ndef fetch():\n    return LIMIT\ndef alert(context):\n    print('oh')\ndef idle():\n    return 7\n",
    "a.py": `import lib\n${dagFile("a", "task(lambda: lib.fetch(), task_id='get')()\nadd('other')()")}`,
    "b.py": `from lib import *\n${dagFile("b", "task(fetch)()", "default_args={'on_failure_callback': alert}, on_success_callback=alert")}`,
    "README.md": "Notes",
  };

  test("a constant names the tasks that reach it, in every Dag, and shows its line", async () => {
    const result = await afterEdit(shared, "LIMIT = 5", "LIMIT = 6");
    expect([changedIn(result), result.unexplained]).toEqual([["a.get", "b.fetch"], []]);
    expect(result.dags[1].taskChanges[0].code).toMatchObject([
      { file: "lib.py", line: 1, removed: ["LIMIT = 5"], added: ["LIMIT = 6"] },
    ]);
  });

  test("a callback's body counts for the Dag, and for the tasks that have it by default", async () => {
    const result = await afterEdit(shared, "print('oh')", `"""Why\n    so."""\n    print('no')`);
    expect(changedIn(result)).toEqual(["b.fetch"]);
    expect(result.dags[1].code).toMatchObject([
      { name: "alert", argument: "on_success_callback", added: ["print('no')"] },
    ]);
  });

  test.each([
    ["return 7", "return 8", "lib.py"],
    ["Notes", "Other notes", "README.md"],
    ["import lib\n", "import lib, os\nos.environ['TZ'] = 'CET'\n", "a.py"],
  ])("%j to %j is listed, and is not called no change", async (from, to, file) => {
    const result = await afterEdit(shared, from, to);
    expect([changedIn(result), result.unexplained]).toEqual([[], [file]]);
    expect(textOf(result) + diffMarkdown(result)).not.toContain("No change");
  });

  test.each([
    ["a comment", "def fetch():", '# Why\ndef fetch( ):\n    """What."""'],
    ["a variable's name", " as dag:", " as whole:"],
    ["the order of declarations", /( +task\(lambda.*\n)(.*\n)/, "$2$1"],
  ])("%s is no change", async (_name, from, to) => {
    expect(textOf(await afterEdit(shared, from, to))).toBe(NO_CHANGE);
  });

  test("a query whose name is computed is listed, also beside a change to its Dag", async () => {
    const files = {
      "d.py": inDag("@task(retries=1)\ndef load(name='orders'): return open(f'{name}.sql').read()\nload()"),
      "orders.sql": "select 1",
    };
    const result = await afterEdit(files, /(?<=retries=|select )1/, "2");
    expect([changedIn(result), result.unexplained]).toEqual([["d.load"], ["orders.sql"]]);
  });

  test("a template is followed along the search path and through an include", async () => {
    const files = {
      "dags/d.py":
        BASH +
        inDag(
          "Bash(task_id='t', bash_command='run.sh')\nadd('u')()",
          "template_searchpath='/opt/airflow/include'",
        ),
      "include/run.sh": "{% include 'part.sh' %}",
      "include/part.sh": "echo one",
    };
    expect(changedIn(await afterEdit(files, "echo one", "echo two"))).toEqual(["d.t"]);
  });
});

test.each([
  [
    `"${"a ".repeat(200)}KEEP${" z".repeat(200)}"`,
    /bash_command: …(?:a ){12}KEEP(?: z){12}… → …(?:a ){12}drop/,
  ],
  [JSON.stringify(`${"echo same\n".repeat(50)}keep it\nexit`), /bash_command\n +- keep it\n +\+ drop it$/],
])("a long value shows the part that differs (%#)", async (value, shown) => {
  const files = { "d.py": BASH + inDag(`Bash(task_id="t", bash_command=${value})`) };
  expect(textOf(await afterEdit(files, /keep/i, "drop"))).toMatch(shown);
});

describe("renames", () => {
  const files = {
    "d.ts": script('dag.task("last", async () => 2)({ n: dag.task("first", async () => 1)() });'),
  };

  test("a task's is told with its cost, and its edges follow it", async () => {
    const result = await afterEdit(files, '"first"', '"start"');
    expect(result.dags[0].tasks).toEqual({ added: ["start"], removed: ["first"], changed: [] });
    expect(diffText(result)).toEqual([
      "d: changed",
      "  ~ task first is renamed to start",
      "  On deploy:",
      "    Airflow knows a task by its id, so the history of `first` (states, logs and XComs) does not pass to `start`.",
    ]);
  });

  test("other work in the same place is a removal and an addition", async () => {
    expect(
      (await afterEdit(files, '"first", async () => 1', '"start", async () => 3')).dags[0].renamed,
    ).toEqual([]);
  });

  test("so is a Dag's", async () => {
    expect(textOf(await afterEdit(files, 'Dag("d"', 'Dag("e"'))).toMatch(
      /e: added, as a rename of d.*none of the runs of `d`.*d: removed/s,
    );
  });
});

test("a renamed Dag is compared with its old self", async () => {
  const dag = (id, result, options) => ({
    "d.ts": script(
      `dag.task("b", async () => ${result}, ${options})().after(dag.task("a", async () => 1)());`,
      "{}",
      id,
    ),
  });
  const text = textOf(await compareFiles(dag("d", 1, "{}"), dag("e", 2, '{ triggerRule: "all_done" }')));
  expect(text).toMatch(
    /rename of d\n {2}~ task b: triggerRule: \(default\) → "all_done"\n {2}~ task b: code/,
  );
  expect(text).toContain("If `a` fails, `b` used to be blocked and now runs;");
});

describe("a file that explains one change", () => {
  const files = {
    "base.py": "DELAY = 1 # one\nUNUSED = 'two'\n",
    "lib.py":
      "from base import DELAY\nARGS = {'retries': DELAY}\ndef used():\n    return 1 # body\ndef idle():\n    return 'three'\n",
    "a.py": `import os, lib
from airflow.sdk import dag, task
${BASH}NAMES = ["x"]
NAMES.append("y")
@dag(default_args=lib.ARGS)
def a():
    task(lib.used)()
    for name in NAMES:
        if name == "none":
            continue
        Bash(task_id=name, bash_command="run")
    if os.environ.get("PROD"):
        Bash(task_id="publish", bash_command="four")
    Bash(task_id="last", bash_command="end", pool="five" if os.environ.get("PROD") else "p")
a()`,
    "d.ts": script(`const ids = ["x"];
ids.push("z");
for (const id of ids) dag.task(id, async () => 1)();
if (process.env.PROD) dag.task("publish", async () => "six")();`),
  };
  const unseenAfter = async (...edits) => {
    const edited = (text) => edits.reduce((all, [from, to]) => all.replace(from, to), text);
    const result = await afterEdit(files, /^[\s\S]*$/, edited);
    expect(result.dags.some(({ status }) => status === "changed")).toBe(true);
    return [...result.unexplained, ...result.unseen];
  };
  const CHANGES = {
    constant: ["1 # one", "2"],
    body: ["1 # body", "2"],
    row: ['append("y")', 'append("w")'],
    jump: ['"none"', '"y"'],
    push: ['push("z")', 'push("w")'],
  };

  test.each([
    ["constant", "two", "`base.py` also changed at line 2"],
    ["body", "three", "`lib.py` also changed at line 5"],
    ["row", "four", "`a.py` also changed at line 13"],
    ["jump", "five", "`a.py` also changed at line 15"],
    ["push", "six", "`d.ts` also changed at line 6"],
  ])("of a %s does not hide a second", async (change, word, told) => {
    expect(await unseenAfter(CHANGES[change])).toEqual([]);
    expect(await unseenAfter(CHANGES[change], [word, "other"])).toEqual([expect.stringContaining(told)]);
  });

  test("names a statement that went, and no comment or import", async () => {
    expect(await unseenAfter(CHANGES.constant, ["UNUSED = 'two'", "import os # why"])).toEqual([
      "`base.py` also changed at what was line 2, and no Dag was seen to change with that.",
    ]);
  });
});

describe("what a deploy sets off", () => {
  const START = "start_date=datetime(2027, 1, 1)";
  const scheduled = (options) => ({ "d.py": inDag("add('t')()", `${START}, ${options}`) });

  test.each([
    [
      "schedule='@daily'",
      "schedule='@hourly'",
      ["creates 1 run at once, for 2027-01-05 15:00 UTC. The next is due at 2027-01-05 16:00"],
    ],
    [
      "schedule='@daily'",
      "schedule='@hourly', catchup=True",
      ["creates 15 runs at once", "never run, catchup creates 112 runs"],
    ],
    [
      "schedule='@daily'",
      "schedule='@daily', catchup=True",
      ["creates no run at once", "never run, catchup creates 5 runs"],
    ],
    [
      "schedule=None",
      "schedule='@daily', catchup=True",
      ["creates 5 runs at once, for 2027-01-01 00:00 UTC to 2027-01-05"],
    ],
    ["schedule='@daily'", "schedule=None", ["No more runs"]],
    ["schedule='@daily'", "schedule='@daily', tags=['x']", []],
  ])("%s to %s", async (before, after, sentences) => {
    const [{ effects }] = (await compareFiles(scheduled(before), scheduled(after))).dags;
    expect(effects).toEqual(sentences.map((words) => expect.stringContaining(words)));
  });

  test("a deleted Dag names those that wait for it, trigger it or need its asset", async () => {
    const standard = "from airflow.providers.standard.";
    const others = {
      "b.py": `${standard}sensors.external_task import ExternalTaskSensor\n${dagFile("b", "ExternalTaskSensor(task_id='wait', external_dag_id='a', external_task_id='t')")}`,
      "c.py": `${standard}operators.trigger_dagrun import TriggerDagRunOperator\n${dagFile("c", "TriggerDagRunOperator(task_id='go', trigger_dag_id='a')", "schedule=[Asset('rows')]")}`,
    };
    const result = await compareFiles(
      { ...others, "a.py": dagFile("a", "add('t', outlets=[Asset('rows')])()") },
      others,
    );
    expect(result.dags.at(-1).effects).toEqual([
      "Airflow stops running it, and keeps its past runs.",
      "`wait` of Dag `b` still waits for `t` of Dag `a`, which is gone.",
      "`go` of Dag `c` still triggers Dag `a`, which is gone.",
      "Dag `c` still waits for the asset `rows`, which no task of the project updates any more.",
    ]);
  });
});

describe("a version that does not load", () => {
  test("is mended by the change", async () => {
    const { "old.ts": old, "new.ts": now } = fixture("mended");
    const { dags, problems } = await compareFiles({ "d.ts": old }, { "d.ts": now });
    expect([dags[0].effects, problems.map(({ severity }) => severity)]).toEqual([
      ["It did not load, and now does."],
      ["warning"],
    ]);
  });

  test("in both is named beside a real change, and not beside a comment", async () => {
    const files = { "a.py": dagFile("a", "add('t')()"), "b.py": dagFile("b", "add('t')(") };
    expect((await afterEdit(files, "'t'", "'u'")).unseen).toEqual(["Neither version loads `b.py`."]);
    expect(textOf(await afterEdit(files, "add('t')()", "add('t')()  # why"))).toBe(NO_CHANGE);
  });

  test("hides only the Dags of its own file", async () => {
    const [a, b] = ["a", "b"].map((id) => dagFile(id, "add('t')()"));
    const result = await compareFiles({ "a.py": a, "b.py": b }, { "a.py": `${a}(` });
    expect(result.dags.map(({ id, status }) => [id, status])).toEqual([["b", "removed"]]);
    expect(result.unseen).toEqual(["The new version does not load far enough to compare `a`."]);
  });
});

test("what one side does not tell is unseen, and never changed", async () => {
  const [old, now] = [
    await versionOf(
      new Map([["d.ts", script('dag.task("b", async () => 2)().after(dag.task("a", async () => 1)());')]]),
    ),
    await versionOf(
      new Map([
        [
          "d.ts",
          script(
            'dag.task("b", async () => 3, { retries: 1, pool: "p" })({ a: dag.task("a", async () => 1)() });',
          ),
        ],
      ]),
    ),
  ];
  const isUntold = ([kind, , name]) => kind === "input" || name === "pool";
  const { dags, unseen } = await compareVersions({ evaluation: old.evaluation, isUntold }, now);
  expect(dags[0]).toMatchObject({
    taskChanges: [{ changes: [{ name: "retries" }] }],
    edges: { added: [], removed: [] },
  });
  expect(unseen).toEqual(["The code of the tasks was not compared.", "Only one version tells `pool`."]);
});

test("behaviour is played for a Python branch's choices", async () => {
  const files = {
    "d.py": inDag(
      "@task.branch\ndef pick(ds): return 'a' if ds else 'b'\npick() >> [add('a')(), add('b')()] >> add('end')()",
    ),
  };
  const { dags } = await afterEdit(files, "add('end')", "add('end', trigger_rule='none_failed')");
  expect(dags[0].behaviour[0]).toBe("If `pick` chooses `a`, `end` used to be skipped and now runs.");
});
