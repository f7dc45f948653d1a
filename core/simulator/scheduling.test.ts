import { describe, expect, test } from "vitest";
import { open, play, secondsIn } from "./testing/play.ts";

const FAIL = { attempts: ["fail"] };
const CHAIN = 'add("b").after(add("a")).before(add("c"));';
const DAILY = { schedule: "@daily", startDate: "2027-01-03T00:00:00Z", catchup: true };
const starts = ({ view }, run = 0) => view.instances(run).map(({ startDate }) => secondsIn(startDate));

test("values travel by XCom, and an hour's sleep takes no real time", async () => {
  const { result, course } =
    await play(`const n = dag.task("n", async () => { await sleep(3600); return 20; })();
    dag.task("sum", async ({ n, more }) => n + more)({ n, more: 22 });`);
  expect(result("sum")).toBe(42);
  expect(course("n")).toEqual(["scheduled@0", "queued@0", "running@0", "success@3601"]);
});

test("a retry waits for its delay", async () => {
  const { course } = await play('add("a", { retries: 1, retryDelay: 30 });', {
    tasks: { a: { attempts: ["fail", "run"] } },
  });
  expect(course("a").slice(3)).toEqual([
    "up_for_retry@1",
    "scheduled@31",
    "queued@31",
    "running@31",
    "success@32",
  ]);
});

describe("limits", () => {
  const three = (options) =>
    ["a", "b", "c"].map((id) => `add("${id}", ${JSON.stringify(options)});`).join("");

  test.each([
    ["maxActiveTasks", {}, { dag: { maxActiveTasks: 2 } }, "maxActiveTasks is 2"],
    ["parallelism", {}, { parallelism: 2 }, "parallelism is 2"],
    [
      "a pool",
      { pool: "db", poolSlots: 2 },
      { pools: { db: 5 } },
      "2 slots of the pool `db`, which has 1 of 5 free",
    ],
  ])("%s keeps a task scheduled, and is named", async (_, options, scenario, words) => {
    const run = await open(three(options), {}, scenario);
    await run.playUntil(0.5);
    expect(run.states()).toEqual({ a: "running", b: "running", c: "scheduled" });
    expect(run.why("c").sentence).toContain(words);
    expect(run.why("c").fixes).toHaveLength(1);
    await run.session.play();
    expect(starts(run)).toEqual([0, 0, 1]);
  });

  test("a lighter task passes one that does not fit", async () => {
    const code =
      'add("a", { poolSlots: 2, priorityWeight: 9 }); add("b", { poolSlots: 2, priorityWeight: 5 }); add("c");';
    expect(starts(await play(code, {}, { pools: { default_pool: 3 } }))).toEqual([0, 1, 0]);
  });

  test("maxActiveRuns plays a catchup one run at a time", async () => {
    const { view } = await play(CHAIN, { scheduledRuns: 3 }, { dag: { ...DAILY, maxActiveRuns: 1 } });
    expect(view.runs().map(({ startDate }) => secondsIn(startDate))).toEqual([0, 3, 6]);
  });

  test("maxActiveTisPerDag holds across runs", async () => {
    const run = await play(
      'add("a", { maxActiveTisPerDag: 1 }); add("b");',
      { scheduledRuns: 3 },
      { dag: DAILY },
    );
    expect([0, 1, 2].map((id) => starts(run, id))).toEqual([
      [0, 0],
      [1, 0],
      [2, 0],
    ]);
  });
});

describe("the run before", () => {
  test("dependsOnPast waits for it, and is freed by Mark as success", async () => {
    const run = await play(
      'add("a", { dependsOnPast: true });',
      { scheduledRuns: 2, tasks: { a: FAIL } },
      { dag: DAILY },
    );
    expect(run.view.runs().map(({ state }) => state)).toEqual(["failed", "running"]);
    const { sentence, fixes } = run.why("a", 1);
    expect(sentence).toContain(
      "it has dependsOnPast, and in the run before (scheduled__2027-01-03T00:00:00+00:00) `a` failed",
    );

    const mark = fixes.find(({ action }) => action?.op === "mark");
    await run.session.apply(mark.action, mark.run);
    await run.session.play();
    expect(run.row("a", 1).tryNumber).toBe(1);
  });

  test("waitForDownstream also waits for what follows there", async () => {
    const code = 'add("a", { dependsOnPast: true, waitForDownstream: true }).before(add("b"));';
    expect(
      starts(await play(code, { scheduledRuns: 2, tasks: { b: { seconds: 10 } } }, { dag: DAILY }), 1)[0],
    ).toBe(11);
  });
});

test("failFast fails what runs and skips what waits", async () => {
  const tasks = { a: FAIL, slow: { seconds: 100 } };
  const { states, why } = await play(`${CHAIN} add("slow");`, { tasks }, { dag: { failFast: true } });
  expect(states()).toEqual({ a: "failed", b: "skipped", c: "skipped", slow: "failed" });
  expect(why("slow").sentence).toBe("Failed: the Dag has failFast and `a` failed.");
});

test("a script can keep a task queued", async () => {
  const { course } = await play(CHAIN, { tasks: { b: { queued: 30 } } });
  expect(course("b").slice(-3)).toEqual(["queued@1", "running@31", "success@32"]);
});

test("dagrunTimeout fails the run and skips what is under way", async () => {
  const { states, view } = await play(
    CHAIN,
    { tasks: { b: { seconds: 100 } } },
    { dag: { dagrunTimeout: 10 } },
  );
  expect(states()).toEqual({ a: "success", b: "skipped", c: "none" });
  expect(view.sentence(view.instances(0, "c")[0].id)).toBe(
    "No state yet: its run has ended: it passed its dagrunTimeout of 10 s.",
  );
  expect([view.run(0).state, secondsIn(view.run(0).endDate)]).toEqual(["failed", 10]);
});

describe("a try that goes wrong", () => {
  test("executionTimeout: SIGTERM comes a minute late, then SIGKILL, then a retry", async () => {
    const code =
      'dag.task("a", () => sleep(getContext().tryNumber > 1 ? 1 : 9999), { executionTimeout: 10, retries: 1 })();';
    const { course } = await play(code);
    expect([course("a")[3], course("a").at(-1)]).toEqual(["up_for_retry@75", "success@377"]);
  });

  test("a handler that returns on SIGTERM succeeds", async () => {
    const code =
      'dag.task("a", () => new Promise((done) => getContext().signal.addEventListener("abort", () => done("stopped"))))();';
    const { result, row } = await play(code, { actions: [{ op: "sigterm", task: "a", at: 7 }] });
    expect([row("a").state, result("a")]).toEqual(["success", "stopped"]);
  });

  test("a killed worker is noticed when its heartbeats are missed", async () => {
    const run = await open('add("a");', { tasks: { a: { attempts: ["kill"], seconds: 10 } } });
    await run.playUntil(100);
    expect(run.why("a")).toMatchObject({
      sentence: expect.stringContaining("worker is dead"),
      place: { part: "supervisor" },
    });
    await run.session.play();
    expect(run.course("a").at(-1)).toBe("failed@305");
  });

  test("a scripted hang stays running, with two ways out", async () => {
    const { why, view } = await play('add("a");', { tasks: { a: { attempts: ["hang"] } } });
    expect(view.run(0).state).toBe("running");
    expect(why("a").fixes.map(({ kind }) => kind)).toEqual(["intent", "action"]);
  });

  test.each([
    ["never settles", "await new Promise(() => {});", /never settles/],
    ["loops", "for (;;) {}", /comput|loop/],
    ["floods its log", 'for (;;) console.log("x".repeat(100));', /printed more than/],
    ["sets timers for ever", "for (;;) await sleep(1);", /limit for one try/],
    [
      "asks for ever",
      'for (;;) await Promise.all(Array(500).fill("v").map((key) => getClient().getVariable(key)));',
      /limit for one try/,
    ],
    ["crashes", "setTimeout(() => { throw new Error('stray'); }); await sleep(5);", /stray/],
  ])("a handler that %s ends its own try, and the run goes on", async (_, body, reason) => {
    const code = `dag.task("a", async () => { ${body} })().before(add("b", { triggerRule: "all_done" }));`;
    const { states, why } = await play(code, {}, { computeMs: body === "for (;;) {}" ? 200 : undefined });
    expect(states()).toEqual({ a: "failed", b: "success" });
    expect(why("a").sentence).toMatch(reason);
  });
});

describe("Clear and Mark as", () => {
  test("a running task restarts", async () => {
    const actions = [{ op: "clear", task: "a", at: 10 }];
    const { course, row } = await play('add("a");', { tasks: { a: { seconds: 100 } }, actions });
    expect(
      course("a")
        .slice(3)
        .map((step) => step.split("@")[0]),
    ).toEqual(["restarting", "none", "scheduled", "queued", "running", "success"]);
    expect(row("a").tryNumber).toBe(2);
  });

  test("Mark as success lets what had failed downstream run", async () => {
    const { states, view } = await play(CHAIN, {
      tasks: { a: FAIL },
      actions: [{ op: "mark", task: "a", state: "success" }],
    });
    expect([states(), view.run(0).state]).toEqual([{ a: "success", b: "success", c: "success" }, "success"]);
  });

  test("a task that is marked failed while it runs stays failed, and pushes no result", async () => {
    const actions = [{ op: "mark", task: "a", state: "failed", at: 8 }];
    const { states, result } = await play(CHAIN, { tasks: { a: { seconds: 10 } }, actions });
    expect([states().a, states().c, result("a")]).toEqual(["failed", "upstream_failed", undefined]);
  });
});

describe("mapped tasks", () => {
  const MAPPED = 'add("each", { maxActiveTisPerDagrun: 2 }).after(add("list"));';
  const rows = ({ view }) => view.instances(0, "each").map((row) => `${row.mapIndex} ${row.state}`);

  test("a shorter list after a Clear leaves instances removed", async () => {
    const tasks = { list: { returns: [1, 2, 3] }, each: { expandOver: "list" } };
    const actions = [{ op: "clear", task: "list", downstream: true, tasks: { list: { returns: [1] } } }];
    expect(rows(await play(MAPPED, { tasks, actions }))).toEqual(["0 success", "1 removed", "2 removed"]);
  });

  test("a list over the limit is not expanded, and the limit is named", async () => {
    const run = await play(MAPPED, {
      tasks: { list: { returns: Array(1025).fill(0) }, each: { expandOver: "list" } },
    });
    expect(rows(run)).toEqual(["-1 upstream_failed"]);
    expect(run.why("each").sentence).toContain("1,024");
  });
});

describe("triggerDagRun", () => {
  const parent = (spec) => `dag.task("go", triggerDagRun({ dagId: "child", ...${JSON.stringify(spec)} }))();
    const child = new Dag("child", { queue: "typescript" }); child.task("work", () => sleep(100))(); bundle.register(child);`;
  const childFails = { dags: { child: { tasks: { work: FAIL } } } };

  test("starts the other Dag's run and goes on", async () => {
    const { view, course } = await play(parent({ conf: { n: 1 } }));
    expect(view.run(1)).toMatchObject({ dagId: "child", state: "success", conf: { n: 1 } });
    expect(course("go").at(-1)).toBe("success@1");
  });

  test("waits in its slot, polling", async () => {
    const { course } = await play(parent({ waitForCompletion: true, pokeInterval: 30 }));
    expect(course("go").slice(2)).toEqual(["running@0", "success@121"]);
  });

  test("or defers, and resumes in the same try", async () => {
    const { course, row } = await play(parent({ waitForCompletion: true, deferrable: true }));
    expect(course("go").slice(3)).toEqual([
      "deferred@1",
      "scheduled@121",
      "queued@121",
      "running@121",
      "success@121",
    ]);
    expect(row("go").tryNumber).toBe(1);
  });

  test.each([false, true])(
    "fails with the other run, and why leads there (deferrable: %s)",
    async (deferrable) => {
      const { why } = await play(parent({ waitForCompletion: true, deferrable }), {}, childFails);
      expect(why("go").chain.map(({ instance }) => [instance.taskId, instance.state])).toEqual([
        ["go", "failed"],
        ["work", "failed"],
      ]);
    },
  );

  test("comes to rest when the other Dag is paused", async () => {
    const { why } = await play(
      parent({ waitForCompletion: true }),
      {},
      { dags: { child: { paused: true } } },
    );
    expect(why("go").chain.at(-1).sentence).toContain("the Dag is paused");
  });

  test("a run id that exists skips, if asked to", async () => {
    const { row } = await play(parent({ runId: "once", skipWhenAlreadyExists: true }), {
      actions: [{ op: "clear", task: "go" }],
    });
    expect(row("go")).toMatchObject({ state: "skipped", tryNumber: 2 });
  });

  test.each([
    {},
    { waitForCompletion: true, failWhenDagIsPaused: true },
    { waitForCompletion: true, deferrable: true },
  ])("the trigger of a Dag outside the project is assumed to succeed, with %j", async (spec) => {
    const { row, why, view } = await play(parent({ ...spec, dagId: "elsewhere" }));
    expect([row("go").state, row("go").assumed, view.runs().length]).toEqual(["success", true, 1]);
    expect(why("go").sentence).toContain("`elsewhere`, which is not in this project: it is assumed");
  });

  test("two tasks that trigger at one moment make two runs", async () => {
    const { view } = await play(`${parent({})} dag.task("again", triggerDagRun({ dagId: "child" }))();`);
    expect(view.runs().map(({ state }) => state)).toEqual(["success", "success", "success"]);
  });

  test("a Dag that triggers itself ends at the limit of runs", async () => {
    const { view, why } = await play('dag.task("go", triggerDagRun({ dagId: "d" }))();');
    expect(view.runs()).toHaveLength(1000);
    expect(why("go", 999).sentence).toContain("at most 1,000 Dag Runs");
  });
});

describe("approvals", () => {
  const ask = (spec = "") =>
    `dag.task("ask", approval({ subject: "Ship?", ${spec} }))().before(add("ship"));`;

  test("unanswered, it shows a form and the run stays running; an answer goes on", async () => {
    const { session, view, row, states, result } = await play(ask());
    expect([states(), view.run(0).state]).toEqual([{ ask: "awaiting_input", ship: "none" }, "running"]);
    expect(view.form(row("ask").id)).toMatchObject({ subject: "Ship?", options: ["Approve", "Reject"] });

    await session.apply({ op: "respond", task: "ask", response: { chosenOptions: ["Approve"] } });
    await session.play();
    expect(states()).toEqual({ ask: "success", ship: "success" });
    expect(result("ask")).toMatchObject({ chosenOptions: ["Approve"], timedout: false });
  });

  test("Reject skips what follows", async () => {
    const { why } = await play(ask(), { tasks: { ask: { response: { chosenOptions: ["Reject"] } } } });
    expect(why("ship").sentence).toBe("Skipped: `ask` was rejected.");
  });

  test("a timeout applies the defaults, or fails without them", async () => {
    expect((await play(ask('responseTimeout: 60, defaults: "Approve"'))).result("ask").timedout).toBe(true);
    expect((await play(ask("responseTimeout: 60"))).course("ask").at(-1)).toBe("failed@61");
  });
});

test("a selection runs alone, on pinned inputs", async () => {
  const code = `const n = dag.task("n", async () => { throw new Error("not to be run"); })().after(add("first"));
    dag.task("double", async ({ n }) => n * 2)({ n }).before(add("last"));`;
  const { result, states, view } = await play(code, { only: ["double"], tasks: { n: { returns: 21 } } });
  expect(result("double")).toBe(42);
  expect(states()).toEqual({ first: "skipped", n: "success", double: "success", last: "skipped" });
  expect(view.run(0).state).toBe("success");
});

test("Variables and Connections come from the scenario, and can change during a run", async () => {
  const code = `const read = async () => [await getClient().getVariable("__proto__"), (await getClient().getConnection("db")).host];
    dag.task("a", read)().before(dag.task("b", read)());`;
  const scenario = { variables: JSON.parse('{"__proto__": "north"}'), connections: { db: { host: "h" } } };
  const { result } = await play(
    code,
    { actions: [{ op: "set-variable", key: "__proto__", value: "south", at: 1 }] },
    scenario,
  );
  expect([result("a"), result("b")]).toEqual([
    ["north", "h"],
    ["south", "h"],
  ]);
});

test("the state store outlives a try, until its retention ends", async () => {
  const code = `dag.task("a", async () => {
    const store = getClient().taskStateStore;
    if (getContext().tryNumber > 1) return [await store.get("kept"), await store.get("brief"), await store.get("gone")];
    await store.set("kept", 1); await store.set("brief", 2, { retention: 60 });
    await store.set("gone", 3); await store.delete("gone");
    throw new Error("again");
  }, { retries: 1 })();`;
  const { result, view, row } = await play(code);
  expect(result("a")).toEqual([1, null, null]);
  expect(view.stateStore(row("a").id).map(({ key }) => key)).toEqual(["kept"]);
});

test("a retry that is due beyond the calendar never comes", async () => {
  const { why } = await play('add("a", { retries: 1, retryDelay: 1e18 });', { tasks: { a: FAIL } });
  expect(why("a").sentence).toContain("Try 2 of 2 is due at 9999-12-31");
});

test("endless retries stop at the limit, and the latest are listed", async () => {
  const { row, why } = await play('add("a", { retries: 1e9 });', { tasks: { a: FAIL } });
  const { tries } = row("a");
  expect(why("a").sentence).toContain("The simulator stops at 1,000 tries.");
  expect([tries.length, tries[0].tryNumber, tries.at(-1).tryNumber]).toEqual([100, 901, 1000]);
});

test("the critical path follows what was waited for longest", async () => {
  const { view } = await play('add("end").after(add("quick"), add("slow"));', {
    tasks: { slow: { seconds: 9 } },
  });
  expect(view.criticalPath(0).map(({ taskId }) => taskId)).toEqual(["slow", "end"]);
});

test("an option that is not simulated says so where it is set", async () => {
  const { problems } = await open(
    'add("a", { retries: 1 });\ndag.task("b", async () => 1, {\n executor: "K8s" })();',
  );
  expect(problems).toMatchObject([{ code: "not-simulated", severity: "info", task: "b", line: 4 }]);
});
