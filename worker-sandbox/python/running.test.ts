import { describe, expect, test, vi } from "vitest";
import { recordings } from "../../core/simulator/testing/recordings.ts";
import { Interpreter } from "./interpreter.ts";
import { inDag, run } from "./testing/python.ts";

const play = (code, scenario, options) => run(inDag(code), scenario, options);
const scripts = (tasks) => ({ dags: { d: { tasks } } });
const secondsOf = ({ startDate, endDate }) => (endDate - startDate) / 1000;
const courseOf = (view, row) => view.history(row.id, "task-state").map(({ event }) => event.row.state);

test("setups, teardowns and mapped groups end as they did in Airflow 3.1.8", async () => {
  for (const { code, tasks, state, states, clear, cleared } of recordings("python-runs")) {
    const { view } = await play(code, { dags: { d: { tasks, skipHandlers: true } } });
    const lines = view.instances(0).map((row) => `${row.taskId}[${row.mapIndex}] ${row.state}`);
    expect([view.runs()[0].state, lines.sort()], code + JSON.stringify(tasks)).toEqual([state, states]);
    if (clear)
      expect(
        view
          .selection(0, clear, "clear")
          .map((row) => row.taskId)
          .sort(),
        code + JSON.stringify(clear),
      ).toEqual(cleared);
  }
});

describe("bodies", () => {
  test("a run's conf is laid over params, for bodies and for templates", async () => {
    const code = `
      @task(params={"day": 1, "zone": "north"})
      def f(text, params, dag_run):
          return [text, params, dag_run.conf]
      f("{{ params.day }} {{ params.zone }} {{ dag_run.conf['day'] }}")`;
    const { view } = await play(code, { dags: { d: { conf: { day: 7 } } } });
    const [{ id }] = view.instances(0);
    expect(view.returnValue(id)).toEqual(["7 north 7", { day: 7, zone: "north" }, { day: 7 }]);
    expect(view.rendered(id).op_args).toEqual(["7 north 7"]);
  });

  test("values pass by argument, by key and by xcom_pull, and keep their Python types", async () => {
    const { tasks } = await play(`
      @task
      def extract(ti) -> dict:
          ti.xcom_push(key="count", value=(1, datetime(2027, 1, 2)))
          print("read", 2, "rows")
          return {"rows": [1, 2], "from": "api"}
      @task
      def load(rows, whole, day, **context):
          count = context["ti"].xcom_pull(task_ids="extract", key="count")
          return [sum(rows), whole["from"], day, type(count).__name__, count[1].day, context["params"]]
      data = extract()
      load(data["rows"], data, "{{ ds }} {{ macros.ds_add(ds, 1) }}")`);
    expect(tasks.load.returnValue).toEqual([3, "api", "2027-01-05 2027-01-06", "tuple", 2, {}]);
    expect(tasks.extract.logs).toMatchObject([
      { message: "read 2 rows", frames: [{ file: "dag.py", line: 8 }] },
    ]);
  });

  test("Variables and Connections come from the supervisor, once, and a body's output is not repeated", async () => {
    const { tasks } = await play(
      `
      @task
      def read():
          print("before")
          try: first = Variable.get("region")
          except: print("never")
          finally: print("after")
          Variable.set("region", "south")
          return [first, Variable.get("region"), Variable.get("none", default=3), Connection.get("db").host]
      read()`,
      { variables: { region: "north" }, connections: { db: { type: "postgres", host: "h" } } },
    );
    expect(tasks.read.returnValue).toEqual(["north", "south", 3, "h"]);
    expect(tasks.read.logs.map(({ message }) => message)).toEqual(["before", "after"]);
    expect(tasks.read.sent.map(({ type }) => type).join(" ")).toBe(
      "GetVariable PutVariable GetVariable GetVariable GetConnection SetXCom SucceedTask",
    );
  });

  test("time is virtual, and a body that polls sees a change when it is made", async () => {
    const code = `
      @task
      def poll():
          while not Variable.get("go", default=""): time.sleep(600)
          return datetime.now().isoformat()
      @task(execution_timeout=timedelta(minutes=1))
      def slow(): time.sleep(3600)
      poll(), slow()`;
    const { tasks } = await play(code, {
      dags: { d: { actions: [{ op: "set-variable", key: "go", value: "1", at: 3000.5 }] } },
    });
    expect(tasks.poll.returnValue).toBe("2027-01-05T16:00:00");
    expect([tasks.slow.state, secondsOf(tasks.slow)]).toEqual(["failed", 61]);
  });

  test("a failure is retried and names its own line; some are final, and a task may skip itself", async () => {
    const { tasks } = await play(`
      @task(retries=2, on_failure_callback=lambda context: print("sorry", context["ti"].try_number))
      def flaky(): return {}["k"]
      @task(retries=2)
      def final(): raise AirflowFailException("no")
      @task
      def skips(): raise AirflowSkipException()
      flaky(), final(), skips()`);
    expect(tasks.flaky).toMatchObject({
      state: "failed",
      tryNumber: 3,
      failure: { frames: [{ file: "dag.py", line: 6, name: "flaky" }] },
    });
    expect(tasks.flaky.why).toContain("dag.py:6: KeyError: 'k'");
    expect(tasks.flaky.logs.at(-1).message).toBe("sorry 3");
    expect([tasks.final.state, tasks.final.tryNumber, tasks.skips.state]).toEqual(["failed", 1, "skipped"]);
  });

  test.each([
    ["try: return requests.get('x').json()\n    except BaseException: return 1", "requests"],
    ["import subprocess; subprocess.run(['ls'])", "subprocess"],
    ["import http.client; http.client.HTTPConnection('example.com').connect()", "socket"],
  ])("a body that needs what the sandbox lacks fails, and offers to be pinned: %s", async (code, standIn) => {
    const { tasks } = await play(`import requests\n@task\ndef f():\n    ${code}\nf()`);
    expect(tasks.f).toMatchObject({ state: "failed", failure: { standIn } });
  });

  test("an endless body is stopped, and tasks share no memory", async () => {
    const code =
      "seen = []\n@task\ndef spin():\n    while True: pass\n@task\ndef count(): seen.append(1); return len(seen)\nspin(), count() >> count()";
    const { tasks } = await play(code, {}, { computeMs: 500 });
    expect(tasks.spin.why).toMatch(/dag.py:8.*endless loop/);
    expect(tasks.spin.stoppedBySandbox).toBe(true);
    expect(tasks.count__1.returnValue).toBe(1);
  });

  test("a daily Dag has its date with no time in the scenario", async () => {
    const code = '@task\ndef f(day): return day\nf("{{ ds }}")';
    expect((await play(code, { now: undefined })).tasks.f.returnValue).toMatch(/^\d{4}-\d\d-\d\d$/);
  });

  test("a try loads its file once where its replies can be foreseen, and again where they differ", async () => {
    const code = `
      @task
      def step(total, ti=None): return total + (ti.xcom_pull("step") or 0) + int(Variable.get("k"))
      @task
      def change(): Variable.set("k", "100")
      before = step(step(step(0)))
      before >> change() >> step(before)`;
    const runs = vi.spyOn(Interpreter.prototype, "run");
    const { tasks } = await play(code, { variables: { k: "1" } });
    const loads = (id) => runs.mock.calls.filter(([, { startup }]) => startup?.ti.task_id === id).length;
    const steps = ["step", "step__1", "step__2", "step__3"];
    expect(steps.map((id) => tasks[id].returnValue)).toEqual([1, 3, 5, 106]);
    expect(steps.map(loads)).toEqual([3, 1, 1, 2]);
    runs.mockRestore();
  });

  test("a try writes once, also when it is run again for a reply", async () => {
    const code = `
      @task
      def write():
          with open("/tmp/notes", "a") as file: file.write("x")
          Variable.get("k", default=0)
          return open("/tmp/notes").read()
      write() >> write()`;
    const { write, write__1 } = (await play(code)).tasks;
    expect([write.returnValue, write__1.returnValue]).toEqual(["x", "xx"]);
  });

  test("another operator is visibly scripted", async () => {
    const code =
      'from airflow.providers.standard.operators.bash import BashOperator\nadd("b")(BashOperator(task_id="a", bash_command="ls").output)';
    expect((await play(code)).tasks.a.why).toContain(
      "assumed to succeed, as the sandbox cannot run a BashOperator",
    );
    expect((await play(code, scripts({ a: { returns: "x" } }))).tasks.b.returnValue).toBe("x");
  });
});

describe("branches", () => {
  const BRANCH = `
    @task.branch
    def pick(): return "a"
    join = add("join", trigger_rule="none_failed")()
    pick() >> [add("a")() >> join, add("b")(), dag.get_task("a")]`;

  test("a branch skips the children that do not follow its choice, whether it runs or is scripted", async () => {
    const expected = { pick: "success", a: "success", b: "skipped", join: "success" };
    expect((await play(BRANCH)).states).toEqual(expected);
    expect((await play(BRANCH, scripts({ pick: { returns: "a" } }))).states).toEqual(expected);
  });

  test("a short circuit skips all that follows, but a teardown", async () => {
    const code =
      '@task.short_circuit\ndef gate(): return []\ngate() >> add("a")() >> add("b", trigger_rule="all_done")() >> add("c")().as_teardown()';
    for (const scenario of [{}, scripts({ gate: { returns: [] } })])
      expect((await play(code, scenario)).states).toEqual({
        gate: "success",
        a: "skipped",
        b: "skipped",
        c: "success",
      });
  });
});

describe("mapping", () => {
  test("each instance has its own argument, state and log, and the results come back as a list", async () => {
    const { view, states, tasks } = await play(`
      @task
      def scale(n, by, unit):
          print(n * by, unit)
          if n * by == 20: raise AirflowSkipException()
          return n * by
      each = scale.partial(unit="kg").expand(n=add("ns")((1, 2)), by=[10, 100])
      task(lambda x: list(x), task_id="total", trigger_rule="none_failed")(each)`);
    expect(states).toMatchObject({ "scale[0]": "success", "scale[2]": "skipped", "scale[3]": "success" });
    expect(tasks.total.returnValue).toEqual([10, 100, 200]);
    expect(view.history(view.instances(0, "scale")[1].id, "log")[0].event.line.message).toBe("100 kg");
  });

  test("operators, groups, dicts and transformed results are mapped too", async () => {
    const { tasks } = await play(`
      class Twice(BaseOperator):
          def __init__(self, *, n, plus, **kwargs):
              super().__init__(**kwargs)
              self.value = 2 * n + plus
          def execute(self, context): return self.value
      @task_group
      def g(x): return add("two")(add("one")(x))
      twice = Twice.partial(task_id="twice", plus=1).expand(n=add("ns")([1, 2]).map(lambda n: n * 10))
      task(lambda lists: [list(each) for each in lists], task_id="end")([g.expand(x=twice.output), add("rows").expand_kwargs([{"x": 7}]), add("pairs").expand(x={"k": 1})])`);
    expect(tasks.end.returnValue).toMatchObject([[21, 41], [7], [{ __data__: ["k", 1] }]]);
  });
});

describe("waiting", () => {
  const deferring = (trigger, more = "") => `
    from airflow.providers.standard.triggers.file import FileTrigger
    from airflow.providers.standard.triggers.temporal import TimeDeltaTrigger
    from airflow.triggers.base import BaseTrigger, TriggerEvent
    import asyncio
    class Own(BaseTrigger):
        def serialize(self): return "dag.Own", {}
        async def run(self):
            await asyncio.sleep(90)
            yield TriggerEvent({"ok": 1})
    class Wait(BaseSensorOperator):
        def execute(self, context): self.defer(trigger=${trigger}, method_name="resume", kwargs={"n": 2}${more})
        def resume(self, context, event, n): return [event, n]
    Wait(task_id="w")`;

  test.each([
    ["TimeDeltaTrigger(timedelta(hours=1))", "2027-01-05T16:00:00+00:00", 3600],
    ["Own()", { ok: 1 }, 90],
    ['FileTrigger("/data/ready")', true, 61],
  ])("a task deferred to %s is woken with its event", async (trigger, event, seconds) => {
    const { view, tasks } = await play(deferring(trigger));
    expect(courseOf(view, tasks.w).join(" ")).toBe(
      "scheduled queued running deferred scheduled queued running success",
    );
    expect([tasks.w.returnValue, tasks.w.tryNumber, secondsOf(tasks.w)]).toEqual([[event, 2], 1, seconds]);
  });

  test("a deferral times out", async () => {
    const { tasks } = await play(deferring("Own()", ", timeout=timedelta(seconds=30)"));
    expect([tasks.w.state, secondsOf(tasks.w)]).toEqual(["failed", 31]);
  });

  test("a sensor pokes, is rescheduled, or gives up", async () => {
    const { view, tasks } = await play(`
      def ready(): return PokeReturnValue(datetime.now().minute >= 2, "seen")
      task.sensor(ready, task_id="pokes")()
      task.sensor(ready, task_id="frees", mode="reschedule")()
      task.sensor(ready, task_id="soft", timeout=30, poke_interval=20, soft_fail=True)()`);
    expect([tasks.pokes.returnValue, secondsOf(tasks.pokes), tasks.soft.state]).toEqual([
      "seen",
      121,
      "skipped",
    ]);
    expect(courseOf(view, tasks.frees).filter((state) => state === "up_for_reschedule")).toHaveLength(2);
  });
});

test("an asset update starts the Dags whose condition it meets, and tells them of it", async () => {
  const { view, tasks } = await run(`${inDag(`
      @task(outlets=[Asset("a")])
      def write(): yield Metadata(Asset("a"), {"rows": 5})
      write() >> add("fails", outlets=[Asset("b")])("{{ nothing }}")`)}
@task
def read(triggering_asset_events): return triggering_asset_events[Asset("a")][0].extra
for id, schedule in {"either": Asset("a") | Asset("b"), "both": [Asset("a"), Asset("b")]}.items():
    with DAG(id, schedule=schedule): read()
`);
  expect(view.runs().map(({ dagId, type }) => `${dagId} ${type}`)).toEqual([
    "d manual",
    "either asset_triggered",
  ]);
  expect(tasks.read.returnValue).toEqual({ rows: 5 });
});

test.each(["False", "True"])(
  "TriggerDagRunOperator starts a run and waits for it (deferrable=%s)",
  async (deferrable) => {
    const { tasks } = await run(`${inDag(`
      from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
      TriggerDagRunOperator(task_id="t", trigger_dag_id="e", conf={"n": 4}, wait_for_completion=True, deferrable=${deferrable})`)}
@__import__("airflow.sdk").sdk.dag
def e(n=1): add("echo")(n)
e()
`);
    expect([tasks.t.state, tasks.echo.returnValue]).toEqual(["success", 4]);
  },
);
