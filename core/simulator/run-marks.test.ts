import { expect, test } from "vitest";
import { play } from "./testing/play.ts";

const CHAIN = 'const [a, b, c] = ["a", "b", "c"].map((id) => add(id)); a.before(b); b.before(c);';

test.each([
  ["failed", { a: "success", b: "failed", c: "skipped" }],
  ["success", { a: "success", b: "success", c: "success" }],
])("a run that is marked as %s midway ends so", async (state, tasks) => {
  const actions = [{ op: "mark-run", state, at: 5 }];
  const { states, view, why } = await play(CHAIN, { tasks: { b: { attempts: ["hang"] } }, actions });
  expect([view.run(0).state, states()]).toEqual([state, tasks]);
  expect(why("c").sentence).toContain(`someone marked its run as ${state}`);
});

test("a run that is marked as failed after its end keeps its tasks' states", async () => {
  const { states, view } = await play(CHAIN, { actions: [{ op: "mark-run", state: "failed" }] });
  expect([view.runSentence(0), states().c]).toEqual(["Failed: someone marked it so.", "success"]);
});

test("a mark with keepDownstream clears nothing", async () => {
  const { states } = await play(CHAIN, {
    tasks: { a: { attempts: ["fail"] } },
    actions: [{ op: "mark", task: "a", state: "success", keepDownstream: true }],
  });
  expect(states()).toEqual({ a: "success", b: "upstream_failed", c: "upstream_failed" });
});

test("a task that is judged late is no deadlock meanwhile", async () => {
  const { course, view } = await play(CHAIN, { tasks: { b: { judgedAfter: 5 } } });
  expect([course("b")[0], view.run(0).state]).toEqual(["scheduled@6", "success"]);
});
