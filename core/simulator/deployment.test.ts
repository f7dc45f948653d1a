import { describe, expect, test } from "vitest";
import { open, play } from "./testing/play.ts";

const PAIR = 'add("a").before(add("b"));';
const SLOW = { a: { seconds: 100 } };
const stop = (component, at = 0) => ({ op: "stop", component, at });

/** Takes the first fix that "why" offers for a task, and plays on. */
async function mend({ why, session }, id) {
  const [{ action, run }] = why(id).fixes;
  await session.apply(action, run);
  await session.play();
}

describe("executors", () => {
  test("sequential runs one task at a time", async () => {
    const { course } = await play('add("a"); add("b");', {}, { executor: "sequential" });
    expect(course("b")).toEqual(["scheduled@0", "queued@1", "running@1", "success@2"]);
  });

  test("kubernetes keeps each task queued while its own pod starts", async () => {
    const run = await open(PAIR, {}, { executor: "kubernetes", podStartSeconds: 20 });
    await run.playUntil(5);
    expect(run.why("a")).toMatchObject({
      sentence: expect.stringContaining("pod is not ready"),
      place: { part: "executor" },
    });
    await run.session.play();
    expect(run.course("b")).toEqual(["scheduled@21", "queued@21", "running@41", "success@42"]);
    expect([run.row("a").worker, run.row("b").worker]).toEqual(["pod-a-1", "pod-b-1"]);
  });

  test("celery routes by queue, and a full worker leaves tasks queued", async () => {
    const workers = { small: { queues: ["typescript"], concurrency: 1 }, gpu: { queues: ["gpu"] } };
    const run = await open(
      'add("a"); add("b"); add("c", { queue: "gpu" });',
      {},
      { executor: "celery", workers },
    );
    await run.playUntil(0.5);
    const ids = (...names) => names.map((name) => run.row(name).id);
    expect(run.view.deployment()).toMatchObject({
      queued: ids("b"),
      workers: [{ instances: ids("a") }, { instances: ids("c") }],
    });
    expect(run.why("b").sentence).toContain("every worker that takes from the queue `typescript` is full");
    await run.session.play();
    expect(run.course("b").slice(2)).toEqual(["running@1", "success@2"]);
  });

  test.each([
    { workers: { w: {} }, states: { a: "success", b: "failed", c: "failed" } },
    { workers: undefined, states: { a: "success", b: "success", c: "failed" } },
  ])("no celery worker takes from a queue that it was not given: $workers", async ({ workers, states }) => {
    const body = 'add("a", { queue: "default" }); add("b"); add("c", { queue: "gpu" });';
    expect((await play(body, {}, { executor: "celery", ...(workers && { workers }) })).states()).toEqual(
      states,
    );
  });

  test("a queue that no worker takes from is tried three times; a new worker is the fix", async () => {
    const scenario = { executor: "celery", workers: { w: { queues: ["default"] } } };
    const { course, why } = await play('add("a", { retries: 5 });', {}, scenario);
    expect(course("a")).toEqual([
      "scheduled@0",
      "queued@0",
      "scheduled@600",
      "queued@600",
      "scheduled@1200",
      "queued@1200",
      "failed@1800",
    ]);
    expect(why("a").sentence).toContain("no worker takes from the queue `typescript`");
    expect((await play('add("a");', {}, { ...scenario, ...why("a").fixes[0].scenario })).states().a).toBe(
      "success",
    );
  });
});

describe("a stopped component", () => {
  test("scheduler: a Celery task finishes, and nothing follows it", async () => {
    const run = await play(PAIR, { tasks: SLOW, actions: [stop("scheduler", 5)] }, { executor: "celery" });
    expect(run.states()).toEqual({ a: "success", b: "none" });
    expect(run.why("b").place.part).toBe("scheduler");
    await mend(run, "b");
    expect(run.view.run(0).state).toBe("success");
  });

  test("scheduler: local tasks die with it", async () => {
    const run = await play(PAIR, { tasks: SLOW, actions: [stop("scheduler", 5)] });
    expect(run.why("a").sentence).toMatch(/died with the scheduler.*the scheduler is stopped/);
    await mend(run, "a");
    expect(run.states()).toEqual({ a: "failed", b: "upstream_failed" });
  });

  test("scheduler: a new run stays queued", async () => {
    const run = await play(PAIR, {}, { stopped: ["scheduler"] });
    expect([run.view.run(0).state, run.view.whyRun(0).place.part]).toEqual(["queued", "scheduler"]);
    await mend(run, "a");
    expect(run.view.run(0).state).toBe("success");
  });

  test("triggerer: a deferred task stays deferred", async () => {
    const run = await play(PAIR, { tasks: { a: { defers: 10 } } }, { stopped: ["triggerer"] });
    expect([run.states().a, run.why("b").place.part]).toEqual(["deferred", "triggerer"]);
    await mend(run, "b");
    expect(run.view.run(0).state).toBe("success");
  });

  test("Dag processor: no run until the file is parsed, and no effect afterwards", async () => {
    const { view, session } = await play(PAIR, {}, { stopped: ["dag-processor"] });
    expect([view.runs(), view.whyNoRun()]).toEqual([
      [],
      expect.stringContaining("the Dag processor is stopped"),
    ]);
    await session.apply({ op: "start", component: "dag-processor" });
    await session.play();
    expect(view.run(0).state).toBe("success");
    expect((await play(PAIR, { actions: [stop("dag-processor")] })).view.run(0).state).toBe("success");
  });

  test("API server: a task outlasts a short outage, and not a long one", async () => {
    const outage = (until) => [stop("api-server", 90), { op: "start", component: "api-server", at: until }];
    expect((await play(PAIR, { tasks: SLOW, actions: outage(120) })).course("a").at(-1)).toBe("success@120");
    const long = await play(PAIR, { tasks: SLOW, actions: outage(500) });
    expect([long.course("a").at(-1), long.why("b").place.part]).toEqual(["failed@150", "api-server"]);
  });

  test("API server: a queued task cannot start", async () => {
    const { course, why } = await play(PAIR, {}, { stopped: ["api-server"] });
    expect(course("a")).toEqual(["scheduled@0", "queued@0", "failed@15"]);
    expect(why("a").fixes[0].label).toBe("Start the API server");
  });

  test("database: nothing changes until it is back", async () => {
    const run = await play(PAIR, { tasks: SLOW, actions: [stop("database", 5)] });
    expect([run.states(), run.why("b").place.part]).toEqual([{ a: "running", b: "none" }, "database"]);
    await mend(run, "b");
    expect(run.view.run(0).state).toBe("failed");
  });

  test("broker: tasks stay queued", async () => {
    const run = await open(PAIR, {}, { executor: "celery", stopped: ["broker"] });
    await run.playUntil(60);
    expect([run.states().a, run.why("a").place.part]).toEqual(["queued", "broker"]);
    await mend(run, "a");
    expect(run.view.run(0).state).toBe("success");
  });

  test("worker: its task is lost, and the retry goes to another", async () => {
    const { row } = await play(
      'add("a", { retries: 1 });',
      { tasks: SLOW, actions: [stop("worker-1", 5)] },
      { executor: "celery" },
    );
    expect(row("a")).toMatchObject({ state: "success", tryNumber: 2, worker: "worker-2" });
  });
});

test.each([
  ["local", ["scheduler>executor", "executor>supervisor"]],
  ["celery", ["scheduler>executor", "executor>broker", "broker>supervisor"]],
])(
  "with %s, events say who sent what to whom, and no worker touches the database",
  async (executor, dispatch) => {
    const { session, view } = await play('add("a");', {}, { executor });
    const hops = session.events.flatMap((event) => view.hops(event));
    const route = (label) => hops.filter((hop) => hop.label === label).map(({ from, to }) => `${from}>${to}`);
    expect(route("main.ts")).toEqual(["dag-folder>dag-processor"]);
    expect(route("Run a")).toEqual(dispatch);
    expect(route("StartupDetails")).toEqual(["supervisor>task"]);
    expect(route("SetXCom")).toEqual(["task>supervisor", "supervisor>api-server", "api-server>database"]);
    const writers = new Set(hops.filter(({ to }) => to === "database").map(({ from }) => from));
    expect(writers).toEqual(new Set(["dag-processor", "api-server", "scheduler"]));
  },
);
