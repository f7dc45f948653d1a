import { expect, test } from "vitest";
import {
  dagOfRun,
  RECORDED_TARGET,
  recordedLines,
  recordings,
  reportedLines,
  retryOptions,
  scenarioOfRun,
  sourceOf,
} from "../../core/simulator/testing/recordings.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const NOW = "2027-01-05T15:00:00Z";

const ETL = `import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";
const dag = new Dag("etl", { queue: "typescript" });
const rows = dag.task("extract", async () => ({ region: await getClient().getVariable("region") }))();
async function load({ rows }: { rows: { region: string | null } }) {
  console.log("loading", rows.region);
  if (!rows.region) throw new Error("no region");
}
dag.task(load)({ rows }).before(dag.task("report", async () => 1)());
await new Bundle(dag).serve();
`;

function simulate(source, scenario, ...args) {
  const folder = folderWith({
    ...RECORDED_TARGET,
    "dag.ts": source,
    "s.json": JSON.stringify(scenario, null, 2),
  });
  return dagwright(folder, "simulate", "dag.ts", "--scenario", "s.json", ...args);
}
const asJson = (source, scenario, ...args) => simulate(source, scenario, "--format", "json", ...args);

test("a run that succeeds gives exit 0, and each task's dates, result and reason", () => {
  const { status, json } = asJson(ETL, { now: NOW, variables: { region: "north" } });
  expect([status, json.problems, json.runs[0].dagId, json.runs[0].state]).toEqual([0, [], "etl", "success"]);
  expect(json.runs[0].tasks[0]).toMatchObject({
    id: "extract",
    mapIndex: -1,
    state: "success",
    tryNumber: 1,
    startDate: NOW,
    endDate: "2027-01-05T15:00:01Z",
    returnValue: { region: "north" },
    why: "Success: try 1 ran to its end.",
  });
  expect(json.runs[0].tasks[1]).not.toHaveProperty("returnValue");
});

test("a run that fails gives exit 1, and the text says where and why", () => {
  const { status, stdout } = simulate(ETL, { now: NOW });
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "etl manual__2027-01-05T15:00:00+00:00: failed after 2 s
      Failed: the leaf \`report\` is upstream_failed.

      extract  success          try 1  1 s  → {"region":null}
      load     failed           try 1  1 s
          Failed: try 1 failed at dag.ts:6: Error: no region. It has no retries left.
            at load (dag.ts:6)
      report   upstream_failed
          Upstream failed: its rule is all_success and \`load\` failed.
    "
  `);
  expect(simulate(ETL, {}, "--logs").stdout).toContain("try 1 info    loading null");
});

test("expect decides the exit code, whatever the run's state", () => {
  const expecting = (tasks) => simulate(ETL, { dags: { etl: { expect: { state: "failed", tasks } } } });
  expect(expecting({ load: "failed" }).status).toBe(0);
  const { status, stdout } = expecting({ report: "success" });
  expect(status).toBe(1);
  expect(stdout).toContain(
    'Expected "report" in "etl" to be success, but it is upstream_failed.\n1 of 2 expectations met.',
  );
});

test("a bad scenario gives exit 2, with its key, its line and the nearest valid key", () => {
  const { status, json } = asJson(ETL, { dags: { etl: { tasks: { lod: {} } } } });
  expect(status).toBe(2);
  expect(json.problems).toMatchObject([
    {
      code: "bad-scenario",
      file: "s.json",
      line: 5,
      message: expect.stringContaining('Did you mean "load"?'),
    },
  ]);
  expect(
    dagwright(folderWith({ "dag.ts": ETL }), "simulate", "dag.ts", "--scenario", "gone.json").status,
  ).toBe(2);
});

test("a file that does not run is reported as that, not as a bad scenario", () => {
  const { status, json } = asJson(`throw new Error("broken");\n${ETL}`, { dags: { etl: {} } });
  expect([status, json.runs, json.problems[0].line]).toEqual([1, [], 1]);
});

test("--dag runs one Dag, followed by the runs that it triggers", () => {
  const source = `import { Bundle, Dag, triggerDagRun } from "@apache-airflow/ts-sdk";
    const [child, parent] = ["child", "parent"].map((id) => new Dag(id, { queue: "typescript" }));
    child.task("work", async () => 1)();
    parent.task("go", triggerDagRun({ dagId: "child", waitForCompletion: true }))();
    await new Bundle(child, parent).serve();`;
  const runs = (...args) =>
    asJson(source, { now: NOW }, ...args).json.runs.map(({ dagId, state }) => `${dagId} ${state}`);
  expect(runs("--dag", "parent")).toEqual(["parent success", "child success"]);
  expect(runs()).toEqual(["child success", "parent success", "child success"]);
});

test.each(["dag-runs", "clears", "mapped"])("the recordings of %s pass, as Dags and a scenario", (name) => {
  const cases = recordings(name);
  const dags = Object.fromEntries(cases.map((recording) => [recording.id, scenarioOfRun(recording)]));
  // The Dags share one deployment, and were each recorded with one to themselves.
  const { json } = asJson(sourceOf(cases.map(dagOfRun)), {
    dags,
    parallelism: 10_000,
    pools: { default_pool: -1 },
  });
  expect(json.runs.map((run) => [run.dagId, run.state, ...reportedLines(run)])).toEqual(
    cases.map(({ id, expect: recorded }) => {
      const { run_state, tasks } = recorded.final ?? recorded;
      return [id, run_state, ...recordedLines(tasks)];
    }),
  );
  const missed = cases.filter(
    ({ order_dependent }, at) => order_dependent && json.runs[at].races.length === 0,
  );
  expect(missed.map(({ id }) => id)).toEqual(name === "clears" ? ["clear-1-7"] : []);
});

test("a race is reported, with a scenario that plays its other order", () => {
  const tasks = [{ id: "a" }, { id: "b" }, { id: "join", upstream: ["a", "b"] }];
  const source = sourceOf([{ id: "d", tasks }]);
  const scripts = { a: { attempts: ["skip"] }, b: { attempts: ["fail"] } };
  const scenarioOf = (b) => ({ dags: { d: { tasks: { ...scripts, b: { ...scripts.b, ...b } } } } });
  const [run] = asJson(source, scenarioOf()).json.runs;
  expect(run.races).toEqual([{ task: "join", states: ["upstream_failed", "skipped"] }]);
  const { status, stdout } = simulate(source, scenarioOf(run.otherOrders[0].tasks.b));
  expect([status, stdout]).toEqual([0, expect.stringContaining("A race. If `a` takes longer, `join` ends")]);
});

test("the recorded trigger rules pass, wherever a scenario can give the upstream states", () => {
  const ATTEMPTS = {
    success: "success",
    failed: "fail",
    skipped: "skip",
    running: "hang",
    upstream_failed: "success",
  };
  const cases = recordings("trigger-rules").filter(({ upstream }) =>
    upstream.every((state) => state in ATTEMPTS),
  );
  const dags = cases.map(({ rule, upstream }, index) => {
    const ups = upstream.map((state, at) => ({
      id: `up${at}`,
      upstream: state === "upstream_failed" ? ["root"] : [],
    }));
    const tasks = { root: { attempts: ["fail"] }, it: { attempts: ["success"] } };
    for (const [at, state] of upstream.entries()) tasks[`up${at}`] = { attempts: [ATTEMPTS[state]] };
    // Cleared at rest, so that it is judged on all of the states at once.
    const scenario = { tasks, actions: [{ op: "clear", task: "it", at: 60 }] };
    const it = { id: "it", upstream: ups.map(({ id }) => id), options: { triggerRule: rule } };
    return { id: `d${index}`, tasks: [{ id: "root" }, ...ups, it], scenario };
  });
  const scenario = { dags: Object.fromEntries(dags.map(({ id, scenario }) => [id, scenario])) };
  const { json } = asJson(sourceOf(dags), { ...scenario, parallelism: 10_000, pools: { default_pool: -1 } });
  const verdicts = json.runs.map(
    ({ tasks }) => ({ success: "ready", null: "wait" })[tasks.at(-1).state] ?? tasks.at(-1).state,
  );
  expect(cases.length).toBeGreaterThan(1500);
  expect(verdicts).toEqual(cases.map(({ outcome }) => outcome));
});

test("recorded retry delays pass", () => {
  for (const recording of recordings("retry-delays").filter((_, index) => index % 40 === 0)) {
    const { id, dag_id, task_id, try_number, logical_date } = recording;
    const dag = {
      id: dag_id,
      tasks: [{ id: task_id, options: { retries: try_number, ...retryOptions(recording) } }],
    };
    const scenario = {
      now: logical_date ?? undefined,
      logicalDate: logical_date,
      dags: { [dag_id]: { tasks: { [task_id]: { attempts: ["fail"] } } } },
    };
    const [failed, next] = asJson(sourceOf([dag]), scenario).json.runs[0].tasks[0].tries.slice(-2);
    expect((Date.parse(next.startDate) - Date.parse(failed.endDate)) / 1000, id).toBe(recording.expect.delay);
  }
});

test("each scenario that is offered for a task that the sandbox stops gets past it", () => {
  const source = ETL.replace('await getClient().getVariable("region")', '(await import("pg")).connect()');
  const offered = simulate(source, {}).stdout.match(/\{"dags".*/g);
  expect(offered).toHaveLength(2);
  for (const scenario of offered)
    expect(asJson(source, JSON.parse(scenario)).json.runs[0].tasks[0].state).toBe("success");
});
