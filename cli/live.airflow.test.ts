import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { dagwright, folderWith } from "./testing/run-command.ts";

const PRELUDE = `import asyncio, logging, os, time
from datetime import timedelta
from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Asset, BaseHook, BaseOperator, Variable, asset, task, task_group
`;

/** Each task instance of each run, by its name as the command prints it. */
function play(files, scenario = {}, flags = ["--live"]) {
  const folder = folderWith({
    ...files,
    "s.json": JSON.stringify({ now: "2027-01-05T15:00:00Z", ...scenario }),
  });
  const { json } = dagwright(folder, "simulate", ".", "--scenario", "s.json", "--format", "json", ...flags);
  expect(json.message).toBeUndefined();
  expect(json.problems.filter(({ severity }) => severity === "error")).toEqual([]);
  const named = (task) => [task.mapIndex < 0 ? task.id : `${task.id}[${task.mapIndex}]`, task];
  return { folder, tasks: Object.fromEntries(json.runs.flatMap((run) => run.tasks.map(named))) };
}

const each = (tasks, field) =>
  Object.fromEntries(Object.entries(tasks).map(([id, task]) => [id, task[field]]));
const said = ({ logs }) => logs.map(({ message }) => message);

function isRunning(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

test("values pass between functions, operators and a TypeScript handler", () => {
  vi.stubEnv("AIRFLOW_VAR_REGION", "the shell's");
  vi.stubEnv("AIRFLOW_HOME", folderWith({}));
  onTestFinished(() => vi.unstubAllEnvs());
  const { tasks } = play(
    {
      "helper.py": "def double(n): return 2 * n",
      "greet.sh": "echo {{ ds_nodash }} {{ params.who | upper }} {{ var.value.region }}",
      "handlers.ts": `import { Bundle, TaskHandler, getClient } from "@apache-airflow/ts-sdk";
const bundle = new Bundle();
bundle.register(new TaskHandler("d", "in_node", async () => (await getClient().getXCom({ key: "return_value", taskId: "total" })) + 1));
await bundle.serve();`,
      "d.py": `${PRELUDE}from helper import double
sales = Asset("sales")
with DAG("d", params={"who": "ada"}):
    BashOperator(task_id="bash", bash_command="greet.sh")
    @task
    def looked_up():
        print("password", BaseHook.get_connection("db").password)
        logging.getLogger(__name__).info("logged %d", 1)
        os.system("echo from a child")
        Variable.set("made", "here")
        return [Variable.get("region"), Variable.get("absent", None), Variable.get("made")]
    looked_up()
    @task
    def numbers(): return [1, 2, 3]
    @task
    def twice(n): return double(n)
    @task(outlets=[sales])
    def total(values, outlet_events=None):
        outlet_events[sales].extra = {"rows": len(values)}
        return sum(values) + sum(values[1:2]) - values[-2]
    @task.stub(queue="typescript")
    def in_node(): ...
    @task
    def after(n): return n
    handled = in_node()
    total(twice.expand(n=numbers())) >> handled
    after(handled)
    @task_group
    def pair(n): return twice.override(task_id="second")(twice.override(task_id="first")(n))
    after.override(task_id="gathered")(pair.expand(n=[1, 5]))
    @task
    def exact(): return [2**62 + 1, 1.0]
    @task
    def shown(values): return repr(list(values))
    shown(after.override(task_id="kept").expand(n=exact()))
@asset(schedule=[sales], uri="s3://bucket/copy")
def copy(self): return self.uri
with DAG("consumer", schedule=[sales]):
    @task
    def consume(triggering_asset_events=None): return [e.extra for e in triggering_asset_events[sales]]
    consume()`,
    },
    { variables: { region: "north" }, connections: { db: { type: "postgres", password: "hunter22" } } },
    ["--live", "--dag", "d"],
  );
  expect(each(tasks, "returnValue")).toMatchObject({
    bash: "20270105 ADA north",
    looked_up: ["north", null, "here"],
    "twice[2]": 6,
    total: 12,
    after: 13,
    gathered: [4, 20],
    shown: "[4611686018427387905, 1.0]",
    copy: "s3://bucket/copy",
    consume: [{ rows: 3 }],
  });
  expect(tasks.bash.rendered.bash_command).toBe("echo 20270105 ADA north");
  expect(said(tasks.looked_up).slice(0, 3)).toEqual(["password ***", "logged 1", "from a child"]);
  expect(readdirSync(process.env.AIRFLOW_HOME)).toEqual([]);
});

test("tasks branch, skip, fail, retry and are stopped as in Airflow", () => {
  const { tasks } = play(
    {
      "e.py": `${PRELUDE}from airflow.sdk import get_parsing_context
if get_parsing_context().dag_id: raise ValueError("only in a task")
with DAG("e"): BashOperator(task_id="unloadable", bash_command="true")`,
      "d.py": `${PRELUDE}def divide(): return 1 / 0
with DAG("d"):
    @task
    def fails(): divide()
    @task(retries=1)
    def retries(ti=None):
        assert ti.try_number > 1
    @task(retries=1)
    def gives_up(): raise AirflowFailException("no use")
    @task
    def skips(): raise AirflowSkipException()
    @task(execution_timeout=timedelta(seconds=0.3))
    def overruns(): time.sleep(30)
    @task
    def crashes(): os.kill(os.getpid(), 9)
    @task
    def asks(ti=None): return ti.get_previous_dagrun()
    @task(on_success_callback=lambda _: print("then", Variable.get("region")))
    def calls_back(): pass
    @task.branch
    def branch(): return "left"
    @task.short_circuit
    def stop(): return False
    bash = lambda id, command="true": BashOperator(task_id=id, bash_command=command)
    fails(), retries(), gives_up(), skips(), overruns(), crashes(), asks(), calls_back()
    branch() >> [bash("left"), bash("right")]
    stop() >> bash("stopped")
    @task_group(prefix_group_id=False)
    def group(side): task.branch(task_id="picks")(lambda side: side)(side) >> [bash("x"), bash("y")]
    group.expand(side=["x", "y"])
    task(task_id="not_a_number")(lambda: float("nan"))()
    bash("exits", "exit 3"), bash("terminated", "sleep 30"), bash("template", "{{ absent }}"), bash("pinned", "exit 1")`,
    },
    {
      variables: { region: "north" },
      dags: { d: { tasks: { terminated: { attempts: ["sigterm"] }, pinned: { returns: 1 } } } },
    },
  );
  const inState = (state) =>
    Object.keys(tasks)
      .filter((id) => tasks[id].state === state)
      .sort();
  expect(inState("success")).toEqual([
    "branch",
    "calls_back",
    "left",
    "picks[0]",
    "picks[1]",
    "pinned",
    "retries",
    "stop",
    "x[0]",
    "y[1]",
  ]);
  expect(inState("skipped")).toEqual(["right", "skips", "stopped", "x[1]", "y[0]"]);
  expect(each(tasks, "tryNumber")).toMatchObject({ retries: 2, gives_up: 1 });
  expect(each(tasks, "why")).toMatchObject({
    fails: expect.stringContaining("ZeroDivisionError: division by zero"),
    overruns: expect.stringContaining("AirflowTaskTimeout"),
    crashes: expect.stringContaining("ended by SIGKILL"),
    asks: expect.stringContaining("does not simulate the request GetPreviousDagRun"),
    not_a_number: expect.stringContaining("not JSON compliant"),
    unloadable: expect.stringContaining("ValueError: only in a task"),
    exits: expect.stringContaining("exit code 3"),
    terminated: expect.stringContaining("SIGTERM"),
    template: expect.stringContaining("'absent' is undefined"),
  });
  expect(said(tasks.terminated)).toContain("Command exited with return code -15");
  expect(said(tasks.calls_back)).toContain("then north");
  expect(tasks.fails.logs.find(({ failure }) => failure).frames).toEqual([
    { file: "d.py", line: 6, name: "divide" },
    { file: "d.py", line: 9, name: "fails" },
  ]);
});

test("sensors and triggers wait for the real world", () => {
  const { tasks } = play(
    {
      "waiting.py": `import asyncio, os
from airflow.sdk import Variable
from airflow.triggers.base import BaseTrigger, TaskSuccessEvent, TriggerEvent
class Appears(BaseTrigger):
    def __init__(self, path, ends=False): self.path, self.ends = path, ends
    def serialize(self): return "waiting.Appears", {"path": self.path, "ends": self.ends}
    async def run(self):
        while not os.path.exists(self.path): await asyncio.sleep(0.1)
        yield TaskSuccessEvent(xcoms={"return_value": "ended"}) if self.ends else TriggerEvent(Variable.get("region"))`,
      "d.py": `${PRELUDE}from airflow.providers.standard.operators.hitl import HITLOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from waiting import Appears
class Defers(BaseOperator):
    def __init__(self, trigger, patience=None, **kwargs):
        super().__init__(**kwargs)
        self.trigger, self.patience = trigger, patience
    def execute(self, context):
        self.defer(trigger=self.trigger, method_name="resume", kwargs={"wait": timedelta(days=1)}, timeout=self.patience)
    def resume(self, context, event, wait): return [event, wait.days]
with DAG("d"):
    BashOperator(task_id="makes", bash_command="sleep 2; touch made", cwd=os.path.dirname(__file__))
    for mode in ("poke", "reschedule"):
        task.sensor(task_id=mode, mode=mode, poke_interval=1)(lambda: os.path.exists("made"))()
    task.sensor(task_id="never", mode="reschedule", poke_interval=1, timeout=0.9)(lambda: False)()
    Defers(task_id="defers", trigger=Appears("made"))
    Defers(task_id="ends", trigger=Appears("made", True))
    Defers(task_id="late", trigger=Appears("absent"), patience=timedelta(seconds=0.5))
    Defers(task_id="broken", trigger=Appears(None))
    HITLOperator(task_id="asks", subject="Go?", options=["yes", "no"])
    TriggerDagRunOperator(task_id="starts", trigger_dag_id="child", wait_for_completion=True, deferrable=True)
with DAG("child"):
    BashOperator(task_id="in_child", bash_command="echo hi")`,
    },
    {
      variables: { region: "north" },
      dags: { d: { actions: [{ op: "respond", task: "asks", response: { chosenOptions: ["no"] } }] } },
    },
    ["--live", "--dag", "d"],
  );
  expect(
    Object.keys(tasks)
      .filter((id) => tasks[id].state !== "success")
      .sort(),
  ).toEqual(["broken", "late", "never"]);
  expect(each(tasks, "returnValue")).toMatchObject({
    defers: ["north", 1],
    ends: "ended",
    asks: { chosen_options: ["no"] },
    in_child: "hi",
  });
  expect(tasks.never.why).toContain("AirflowSensorTimeout");
  expect(tasks.late.why).toContain("Trigger timeout");
  expect(said(tasks.broken).join("\n")).toMatch(/TypeError.*\nat waiting.py:8/);
});

const LEAVES = (then) => ({
  "d.py": `${PRELUDE}with DAG("d"):
    BashOperator(task_id="a", cwd=os.path.dirname(__file__), bash_command="(sleep 60 >/dev/null 2>&1 & echo $! >pid.new; mv pid.new pid); ${then}")`,
});

test("what a task leaves running ends with the command", () => {
  const { folder, tasks } = play(LEAVES("true"));
  expect(tasks.a.state).toBe("success");
  expect(isRunning(readFileSync(join(folder, "pid"), "utf8"))).toBe(false);
});

test("and also if the command is killed", async () => {
  const cwd = folderWith(LEAVES("sleep 60"));
  const command = spawn(process.execPath, [inject("command"), "simulate", ".", "--live"], { cwd });
  onTestFinished(() => command.kill());
  const pid = await vi.waitFor(() => readFileSync(join(cwd, "pid"), "utf8"), 60_000);
  expect(isRunning(pid)).toBe(true);
  command.kill("SIGKILL");
  await once(command, "exit");
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 10_000);
});

test("a task that ends the process which started it fails, and the next one runs", () => {
  const { folder, tasks } = play({
    "d.py": `${PRELUDE}with DAG("d"):
    @task(retries=1)
    def a(ti=None):
        if ti.try_number == 1:
            with open("pid", "w") as file: file.write(str(os.getpid()))
            os.kill(os.getppid(), 9)
            time.sleep(60)
    a()`,
  });
  expect(tasks.a).toMatchObject({ state: "success", tryNumber: 2 });
  expect(said(tasks.a)).toContain("The try ends: the process that starts Python tasks ended");
  expect(isRunning(readFileSync(join(folder, "pid"), "utf8"))).toBe(false);
});

test("without --live, an operator does not run", () => {
  const { folder, tasks } = play(LEAVES("true"), {}, []);
  expect(tasks.a.assumed).toBe(true);
  expect(existsSync(join(folder, "pid"))).toBe(false);
});

test("a task sees the other runs of the simulation, and their asset updates", () => {
  const { tasks } = play({
    "d.py": `${PRELUDE}from airflow.sdk import Metadata, TaskGroup
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
rows = Asset("rows")
with DAG("up"), TaskGroup("g"):
    @task(outlets=[rows])
    def write():
        time.sleep(1)
        yield Metadata(rows, {"count": 3})
    write()
with DAG("down", default_args={"external_dag_id": "up", "poke_interval": 2, "timeout": 60}):
    @task(inlets=[rows])
    def read(inlet_events): return [[each.extra, each.source_task_id] for each in inlet_events[rows]]
    ExternalTaskSensor(task_id="of_task", external_task_id="g.write") >> read()
    ExternalTaskSensor(task_id="of_group", external_task_group_id="g", mode="reschedule")
    ExternalTaskSensor(task_id="of_run", deferrable=True, execution_timeout=timedelta(seconds=60))
    ExternalTaskSensor(task_id="of_failure", external_task_id="g.write", allowed_states=["failed"], failed_states=["success"])
    ExternalTaskSensor(task_id="of_yesterday", execution_delta=timedelta(days=1))`,
  });
  expect(each(tasks, "state")).toEqual({
    "g.write": "success",
    read: "success",
    of_task: "success",
    of_group: "success",
    of_run: "success",
    of_failure: "failed",
    of_yesterday: "failed",
  });
  expect(tasks.read.returnValue).toEqual([[{ count: 3 }, "g.write"]]);
  expect(tasks.of_yesterday.why).toContain('has no run of "up" for 2027-01-04');
});
