import { describe, expect, test } from "vitest";
import { PRELUDE } from "../../worker-sandbox/testing/evaluate-source.ts";
import { runTasks } from "../../worker-sandbox/testing/run-source.ts";
import { bindArguments } from "./arguments.ts";

const run = (text, scenario) => runTasks(PRELUDE + text, scenario);
const scripted = (tasks) => ({ dags: { d: { tasks } } });
const types = ({ sent }) => sent.map(({ type, key }) => (key ? `${type} ${key}` : type));
const handler = async (body, scenario, options = "{}") =>
  (
    await run(
      `import * as sdk from "@apache-airflow/ts-sdk"; dag.task("t", async () => { const client = getClient(), store = client.taskStateStore; ${body} }, ${options})();`,
      scenario,
    )
  ).t;

test("a try goes through the seven steps, and ends with one terminal message", async () => {
  const { b } = await run('dag.task("b", ({ n, unit }) => n + unit)({ n: task("a"), unit: "kg" })');
  expect(b.steps.map(({ step, detail }) => [step, detail])).toEqual([
    [1, undefined],
    [2, undefined],
    [3, { dagId: "d", taskId: "b", runId: expect.any(String), tryNumber: 1, mapIndex: -1 }],
    [4, { found: true }],
    [5, { n: 1, unit: "kg" }],
    [6, undefined],
    [7, { returned: "1kg" }],
  ]);
  expect(types(b)).toEqual(["GetXCom return_value", "SetXCom return_value", "SucceedTask"]);
});

describe("arguments", () => {
  const given = async (fn, inputs) => (await run(`dag.task("t", ${fn})(${inputs})`)).t;

  test.each([
    [
      '(a) => [a.netKg, a.NETKG, "netKg" in a, "x" in a, Object.keys(a), { ...a }]',
      [2, 2, true, false, ["net_kg"], { net_kg: 2 }],
    ],
    ["(a) => [Object.getPrototypeOf(a), a.toString]", [null, null]],
    ['withArgNames({ mass: "net_kg", netKg: "other" }, ({ mass, netKg }) => [mass, netKg])', [2, null]],
    ["(a) => a", { net_kg: 2 }],
  ])("%s", async (fn, expected) => {
    expect((await given(fn, "{ net_kg: 2 }")).returnValue).toEqual(expected);
  });

  test("are read-only", async () => {
    expect((await given("(a) => { a.n = 2 }", "{ n: 1 }")).failure.message).toContain("read-only");
  });

  test("warn of a miss, unless there are none at all", async () => {
    expect((await given("(a) => a.rows", "{ n: 1 }")).warnings).toEqual([
      expect.stringContaining('no argument "rows"'),
    ]);
    expect(await given("(a) => [a.rows, Object.isFrozen(a)]", "")).toMatchObject({
      returnValue: [null, true],
      warnings: [],
    });
  });

  test("that fold alike fail the task before its handler", async () => {
    const { failure, steps } = await given("() => 1", "{ net_kg: 1, netKg: 2 }");
    expect(failure.message).toContain('"net_kg" and "netKg"');
    expect(steps.map(({ step }) => step)).not.toContain(6);
  });

  test("from a task that returned nothing are null, with a warning", async () => {
    const t = await given("({ n }) => [n]", '{ n: dag.task("a", () => {})() }');
    expect(t).toMatchObject({
      returnValue: [null],
      warnings: [expect.stringContaining('"a" returned null or nothing')],
    });
  });

  test.each([
    [{ name: "n", kind: "asset" }, 'unknown kind "asset"'],
    [{ name: "n", kind: "literal", value: 2 ** 53, value_schema: { format: "int64" } }, "too large"],
    [{ name: "n", kind: "xcom", task_id: "a" }, "which has none"],
  ])("cannot be bound from %j", async (binding, gist) => {
    const context = { dagId: "d", taskId: "t", runId: "r", mapIndex: -1 };
    await expect(bindArguments([binding], {}, { lookUp: async () => null }, context)).rejects.toThrow(gist);
  });
});

describe("the client", () => {
  test("reads and writes Variables, Connections and XComs", async () => {
    const body = `await client.setVariable("b", "2"); await client.deleteVariable("a"); await client.deleteVariable("a");
      await client.setXCom({ key: "k", value: { n: 1 } });
      return Promise.all([client.getVariable("a"), client.getVariableOrThrow("b"), client.getConnection("none"),
        client.getConnectionOrThrow("db"), client.getXCom({ key: "k" }), client.getXCom({ key: "none" })])`;
    const { returnValue } = await handler(body, {
      variables: { a: "1" },
      connections: { db: { type: "postgres", host: "h" } },
    });
    const db = {
      id: "db",
      type: "postgres",
      host: "h",
      schema: null,
      login: null,
      password: null,
      port: null,
      extra: null,
    };
    expect(returnValue).toEqual([null, "2", null, db, { n: 1 }, null]);
  });

  test.each([
    ['client.getVariableOrThrow("v")', "VariableNotFoundError"],
    ['client.getConnectionOrThrow("c")', "ConnectionNotFoundError"],
    ['client.setXCom({ key: "k", value: 1, taskId: "none" })', "Error: SetXCom failed: API_SERVER_ERROR"],
    ['client.setVariable("v", 1)', "TypeError"],
    ["store.get(1)", "TypeError"],
    ['store.set("k", null)', "TypeError"],
    ['store.set("k", NaN)', "TypeError"],
    ['store.get("")', "RangeError"],
    ['store.delete("k".repeat(513))', "RangeError"],
    ['store.set("k", 1, { retention: -1 })', "RangeError"],
    ['store.set("k", 1, { retention: Infinity })', "RangeError"],
  ])("%s throws", async (call, start) => {
    expect((await handler(`await ${call}`)).failure.message).toMatch(new RegExp(`^${start}`));
  });

  test("keeps state across a retry, for as long as it was asked to", async () => {
    const body = `if (getContext().tryNumber === 2) return Promise.all(["usual", "ever", "minute", "now", "gone", "cleared"].map((key) => store.get(key)));
      await store.set("cleared", 0); await store.clear(); await store.set("usual", 1); await store.set("ever", 2, { retention: sdk.NEVER_EXPIRE });
      await store.set("minute", 3, { retention: 60 }); await store.set("now", 4, { retention: 0 }); await store.set("gone", 5); await store.delete("gone");
      throw new Error("again")`;
    expect((await handler(body, {}, "{ retries: 1 }")).returnValue).toEqual([1, 2, null, null, null, null]);
  });
});

describe("a result that is not JSON", () => {
  test.each([
    ["{ m: new Map([[1, 2]]), s: new Set([1]) }", { m: {}, s: {} }],
    ["[new Date(0), NaN]", ["1970-01-01T00:00:00.000Z", null]],
    ["new (class { n = 1; toJSON() { return 2 } })", { n: 1 }],
  ])("%s changes, with a warning", async (value, stored) => {
    const { returnValue, warnings } = await handler(`return ${value}`);
    expect([returnValue, warnings]).toEqual([stored, [expect.stringContaining("is not JSON")]]);
  });

  test.each(["1n", "{ f() {} }", "(() => { const a: any = {}; a.a = a.b = a; return a })()"])(
    "%s fails the task",
    async (value) => {
      expect(types(await handler(`return ${value}`, {}, "{ retries: 1 }"))).toEqual([
        "RetryTask",
        "TaskState",
      ]);
    },
  );

  test("keeps a key named __proto__ as data", async () => {
    expect(JSON.stringify((await handler(`return JSON.parse('{"__proto__":{"a":1}}')`)).returnValue)).toBe(
      '{"__proto__":{"a":1}}',
    );
  });
});

describe("a decider", () => {
  const states = (tasks, ...ids) => ids.map((id) => tasks[id].state);

  test("skips only the side that it did not choose, in the SDK's order of messages", async () => {
    const tasks = await run(
      'const c = dag.if(async function c() { return false }); c.then(task("a")).else(task("b")); c.before(task("other"))',
    );
    expect(states(tasks, "a", "b", "other")).toEqual(["skipped", "success", "success"]);
    expect(types(tasks.c)).toEqual([
      "SetXCom skipmixin_key",
      "SkipDownstreamTasks",
      "SetXCom return_value",
      "SucceedTask",
    ]);
    expect([tasks.c.sent[0].value, tasks.c.returnValue]).toEqual([{ skipped: ["a"] }, false]);
  });

  test("with no else skips nothing when true", async () => {
    expect(types((await run('dag.if(function c() { return true }).then(task("a"))')).c)).toEqual([
      "SetXCom return_value",
      "SucceedTask",
    ]);
  });

  test("of a switch returns the full id of its case", async () => {
    const tasks = await run(
      'const a = task("a", dag.taskGroup("g")); dag.switch(function c() { return a }).case(a).case(task("b")).case(task("e"))',
    );
    expect([tasks.c.returnValue, ...states(tasks, "g.a", "b", "e")]).toEqual([
      "g.a",
      "success",
      "skipped",
      "skipped",
    ]);
  });

  test.each([
    ['dag.if(function c() { return 1 }).then(task("a"))', "true or false, not a number"],
    ['dag.switch(function c() { return "a" }).case(task("a"))', "not a string"],
    ['const b = task("b"); dag.switch(function c() { return b }).case(task("a"))', 'not "b"'],
    [
      'dag.if(withArgNames({ go: "n" }, ({ go }) => go), { n: true }, { taskId: "c" }).then(task("a"))',
      "not undefined",
    ],
  ])("fails: %s", async (text, gist) => {
    expect((await run(text)).c.failure.message).toContain(gist);
  });
});

describe("a trigger", () => {
  const trigger = (spec, { child = "() => 1", more = "", ...scenario } = {}) =>
    runTasks(
      `${PRELUDE}new Dag("child", { queue: "q" }).task("work", ${child})(); const t = dag.task("t", triggerDagRun({ dagId: "child", ...${spec} }))(); ${more}`,
      scenario,
      { start: ["d"] },
    );

  test("starts the other Dag with its conf, and has no result", async () => {
    const { t, work } = await trigger('{ conf: { day: "{{ ds }}" } }', { child: "() => getContext().conf" });
    expect(types(t)).toEqual([
      "SetXCom _link_TriggerDagRunLink",
      "TriggerDagRun",
      "SetXCom trigger_run_id",
      "SucceedTask",
    ]);
    expect(t.sent[1].run_id).toMatch(/^manual__2027-01-05T15:00:00\.\d+\+00:00$/);
    expect(work).toMatchObject({
      returnValue: { day: "{{ ds }}" },
      warnings: [expect.stringContaining("1.0.0")],
    });
  });

  test.each([
    ["{}", "() => 1", "success", "GetDagRunState"],
    ["{}", "() => { throw new Error() }", "failed", "GetDagRunState"],
    [
      '{ allowedStates: ["failed"], failedStates: [] }',
      "() => { throw new Error() }",
      "success",
      "GetDagRunState",
    ],
    ["{ deferrable: true, allowedStates: [] }", "() => 1", "success", "DeferTask"],
    ["{ deferrable: true }", "() => { throw new Error() }", "failed", "DeferTask"],
  ])("waits with %s for %s", async (spec, child, state, how) => {
    const { t } = await trigger(`{ waitForCompletion: true, ...${spec} }`, { child });
    expect([t.state, t.tryNumber, types(t)[3]]).toEqual([state, 1, how]);
  });

  test.each([
    ["", "failed"],
    ["skipWhenAlreadyExists: true", "skipped"],
    ["resetDagRun: true", "success"],
  ])("meets a run that exists {%s}, and does not retry", async (option, state) => {
    const more = `dag.task("u", triggerDagRun({ dagId: "child", runId: "r", ${option} }), { retries: 2 })().after(t)`;
    expect((await trigger('{ runId: "r" }', { more })).u).toMatchObject({ state, tryNumber: 1 });
  });

  test("fails for a paused Dag if asked to, and assumes one that is outside the project", async () => {
    expect(
      (await trigger("{ failWhenDagIsPaused: true }", { dags: { child: { paused: true } } })).t.why,
    ).toContain("is paused");
    expect((await trigger('{ dagId: "none" }')).t).toMatchObject({
      state: "success",
      assumed: true,
      why: expect.stringContaining("not in this project"),
    });
  });
});

describe("a request to a person", () => {
  const ask = (operator, response) =>
    run(
      `const g = dag.taskGroup("g", { prefixGroupId: false }); dag.task("t", ${operator})({ n: task("a") }).before(g);
       dag.task("last", () => 1, { triggerRule: "all_done" })().after(task("next", g))`,
      response && scripted({ t: { response } }),
    );

  test("is made from the task's inputs, and frees its process", async () => {
    const { t } = await ask(
      'hitl({ subject: async ({ n }) => n + " rows?", body: "b", options: ["x"], params: { p: { value: 1 } } })',
    );
    expect(t.state).toBe("awaiting_input");
    expect(t.sent.slice(1)).toMatchObject([
      {
        type: "CreateHITLDetailPayload",
        subject: "1 rows?",
        body: "b",
        options: ["x"],
        defaults: null,
        params: { p: { value: 1 } },
      },
      { type: "AwaitInputTask", timeout: null, next_method: "execute_complete" },
    ]);
  });

  test.each([
    ['subject: "s", body: null', null],
    ['subject: "s", body: () => null', null],
    ['subject: withArgNames({ rows: "n" }, () => "s"), body: ({ rows }) => rows + " rows"', "1 rows"],
  ])("with %s has the body %j", async (texts, body) => {
    const { t } = await ask(`approval({ ${texts} })`);
    expect(t.sent[1]).toMatchObject({ type: "CreateHITLDetailPayload", body });
  });

  test.each([
    ['approval({ subject: "s" })', "Approve", ["success", "success", "success"], true],
    ['approval({ subject: "s" })', "Reject", ["success", "skipped", "success"], false],
    [
      'approval({ subject: "s", ignoreDownstreamTriggerRules: true })',
      "Reject",
      ["success", "skipped", "skipped"],
      false,
    ],
    [
      'approval({ subject: "s", failOnReject: true })',
      "Reject",
      ["failed", "upstream_failed", "success"],
      false,
    ],
    [
      'hitl({ subject: "s", options: ["Approve", "Reject"] })',
      "Reject",
      ["success", "success", "success"],
      true,
    ],
    [
      'approval({ subject: "s", responseTimeout: 30, defaults: "Approve" })',
      undefined,
      ["success", "success", "success"],
      true,
    ],
    [
      'approval({ subject: "s", responseTimeout: 30 })',
      undefined,
      ["failed", "upstream_failed", "success"],
      false,
    ],
  ])("%s answered %s", async (operator, choice, states, hasResult) => {
    const { t, next, last } = await ask(operator, choice && { chosenOptions: [choice] });
    expect([t.state, next.state, last.state]).toEqual(states);
    expect(t.returnValue?.timedout).toBe(hasResult ? !choice : undefined);
  });

  test("fails for an answer with params that it did not declare", async () => {
    const { t } = await ask('approval({ subject: "s" })', {
      chosenOptions: ["Approve"],
      paramsInput: { x: 1 },
    });
    expect(t.failure.message).toContain("params [x]");
  });
});
