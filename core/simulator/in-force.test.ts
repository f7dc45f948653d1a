// What is shown at a moment is what holds at that moment.

import { expect, test } from "vitest";
import { open, play } from "./testing/play.ts";

const READS = 'dag.task("a", async () => getClient().getVariableOrThrow("v"))();';

async function expectReplay({ session, start }) {
  const replay = start(JSON.parse(JSON.stringify(session.exportScenario())));
  await replay.play();
  expect(replay.events).toEqual(session.events);
}

const momentOf = ({ events }, isIt) => events.findIndex(isIt) + 1;

test.each([1, 4, 6])("a Variable that is changed at step %i of a process is the one read", async (step) => {
  const run = await open(READS, {}, { variables: { v: "old" } });
  const { session, result } = run;
  while (session.events[session.moment - 1].step !== step) await session.step("lifecycle");
  const before = session.events.slice(0, session.moment);
  await session.apply({ op: "set-variable", key: "v", value: "new" });
  expect(session.events.slice(0, -1)).toEqual(before);
  await session.play();
  expect(result("a")).toBe("new");
  await expectReplay(run);
});

test("an action within a step makes no process start twice", async () => {
  const { session, processes, result } = await open(READS, {}, { variables: { v: "old" } });
  const [resume, commands] = [processes.resume.bind(processes), []];
  processes.resume = (batch) => {
    commands.push(...batch.map(({ type }) => type));
    return resume(batch);
  };
  while (session.events[session.moment - 1].step !== 1) await session.step("lifecycle");
  await session.apply({ op: "set-variable", key: "v", value: "new" });
  await session.play();
  expect([result("a"), commands.filter((type) => type !== "frames")]).toEqual(["new", ["start"]]);
});

test.each([
  [{ returns: 7 }, "success", 7],
  [{ attempts: ["fail"] }, "failed", undefined],
])("a queued task takes %j while its sibling runs", async (b, state, value) => {
  const run = await open('add("a"); add("b");');
  const { session, states, result } = run;
  while (states().a !== "running") await session.step();
  expect(states().b).toBe("queued");
  await session.apply({ op: "script", tasks: { b } });
  await session.play();
  expect([states(), result("b")]).toEqual([{ a: "success", b: state }, value]);
  await expectReplay(run);
});

test.each([0, 5000])("an action that replaces one within a step, %i ms later, is replayed", async (later) => {
  const run = await open('add("a"); add("b"); add("c");');
  const { session, states, view } = run;
  while (states().a !== "running") await session.step();
  await session.apply({ op: "script", tasks: { b: { attempts: ["fail"] } } });
  session.stepBack("event");
  await session.apply({ op: "mark", task: "c", state: "skipped" }, 0, view.now + later);
  await session.play();
  expect(states()).toEqual({ a: "success", b: "success", c: "skipped" });
  await expectReplay(run);
});

test("a missing Variable that is added after the run lets a Clear succeed", async () => {
  const { session, why, view, result } = await play(READS);
  const clear = why("a").fixes.find(({ action }) => action?.op === "clear");
  await session.apply({ op: "set-variable", key: "v", value: "added" });
  await session.apply(clear.action, clear.run);
  await session.play();
  expect([view.run(0).state, result("a")]).toEqual(["success", "added"]);
});

test("a Variable has its value of the moment, whoever set it", async () => {
  const code = 'dag.task("a", async () => getClient().setVariable("v", "handler"))();';
  const actions = [{ op: "set-variable", key: "v", value: "user" }];
  const { session, view } = await play(code, { actions }, { variables: { v: "first" } });
  const asked = momentOf(session, ({ frame }) => frame?.[1]?.type === "PutVariable");
  const values = [asked, asked + 1, session.events.length].map((moment) => {
    session.seek(moment);
    return view.variables()[0][1].value;
  });
  expect(values).toEqual(["first", "handler", "user"]);
});

test("a leaf that is marked after the end leaves the run as it was, and Why tells both", async () => {
  const { session, view } = await play('add("a").before(add("leaf"));', {
    tasks: { leaf: { attempts: ["fail", "success"] } },
  });
  await session.apply({ op: "mark", task: "leaf", state: "success" });
  await session.play();
  const { sentence, chain, fixes } = view.whyRun(0);
  expect(sentence).toMatch(/^Failed: the leaf `leaf` failed\. .*since marked `leaf` as success/);
  expect(chain.map(({ instance }) => instance.state)).toEqual(["success"]);
  await session.apply(fixes[0].action);
  await session.play();
  expect(view.runSentence(0)).toBe("Success: every leaf succeeded or was skipped.");
});

test("the critical path goes through a pool that sets the run's length", async () => {
  const code = `const pooled = ["a", "b", "c"].map((id) => add(id, { pool: "one" }));
    add("end").after(...pooled, add("other"));`;
  const tasks = { a: { seconds: 10 }, b: { seconds: 10 }, c: { seconds: 10 }, other: { seconds: 20 } };
  const { view } = await play(code, { tasks }, { pools: { one: 1 } });
  expect(view.criticalPath(0).map(({ taskId }) => taskId)).toEqual(["a", "b", "c", "end"]);
});

test("a local task that dies with the scheduler blames the scheduler, after its restart too", async () => {
  const actions = [
    { op: "stop", component: "scheduler", at: 5 },
    { op: "start", component: "scheduler", at: 10 },
  ];
  const { session, playUntil, why } = await open('add("a");', { tasks: { a: { seconds: 60 } }, actions });
  for (const goOn of [() => playUntil(20), () => session.play()]) {
    await goOn();
    expect(why("a")).toMatchObject({
      sentence: expect.stringContaining("died with the scheduler"),
      place: { part: "scheduler" },
    });
  }
});
