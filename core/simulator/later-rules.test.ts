// Rules that the recordings do not hold, and those that depend on the target.

import { describe, expect, test } from "vitest";
import { playCase } from "./analysis/explore.ts";
import { NOW, open, play, secondsIn } from "./testing/play.ts";

const TARGETS = {
  "no target": [{}, true],
  "3.2": [{ "dagwright.json": '{ "airflow": "3.2" }' }, true],
  "3.1": [{ "dagwright.json": '{ "airflow": "3.1" }' }, false],
  "a pin of 2.10": [{ "requirements.txt": "apache-airflow==2.10.5" }, false],
};
const DAILY = { schedule: "@daily", catchup: true, startDate: "2027-01-01" };

describe.each(Object.entries(TARGETS))("with %s", (_name, [files, isNew]) => {
  const ifStarted = isNew ? "success" : "skipped";

  test.each([
    ["has succeeded", 1],
    ["is running", 100],
  ])("a decider and a side that %s", async (_state, seconds) => {
    const code = `const early = add("early", { triggerRule: "one_success" }).after(add("seed"));
      dag.if(async function slow() { await sleep(60); return false; }).then(early);`;
    const { states } = await play(code, { tasks: { early: { seconds } } }, { files });
    expect(states().early).toBe(ifStarted);
  });

  test("a decider that chooses otherwise after a Clear", async () => {
    const code = 'dag.if(async function pick() { return true; }).then(add("a")).else(add("b"));';
    const actions = [{ op: "clear", task: "pick", tasks: { pick: { returns: false } } }];
    const { states } = await play(code, { actions }, { files });
    expect(states()).toEqual({ pick: "success", a: ifStarted, b: "skipped" });
  });

  test("the explorer's runs follow the same rule", async () => {
    const code = 'dag.if(async function pick() { return true; }).then(add("a", { triggerRule: "always" }));';
    const { dags } = await open(code, {}, { files });
    const { tasks } = playCase(dags[0], { choices: [{ task: "pick", returns: false }], fails: [] });
    expect(tasks.get("a")).toBe(ifStarted);
  });

  test("a deferred instance and maxActiveTisPerDag", async () => {
    const part = { scheduledRuns: 2, tasks: { go: { defers: 600 } } };
    const { row } = await play('add("go", { maxActiveTisPerDag: 1 });', part, { files, dag: DAILY });
    expect([row("go", 1).state, secondsIn(row("go", 1).startDate)]).toEqual(["success", isNew ? 601 : 1]);
  });
});

test("waitForPastDependsBeforeSkipping holds back no skip", async () => {
  const code = `const options = { dependsOnPast: true, waitForPastDependsBeforeSkipping: true };
    const up = add("up").before(dag.task("t", async () => { throw new Error("no"); }, options)());
    dag.if(async function first() { return getContext().runId.includes("01-01"); }).then(up);`;
  const { states, view } = await play(code, { scheduledRuns: 2 }, { dag: DAILY });
  expect([states(0).t, states(1).t, view.run(1).state]).toEqual(["failed", "skipped", "success"]);
});

test("a run whose logical date lies ahead waits for it", async () => {
  const logicalDate = "2027-01-09T00:00:00Z";
  const { session, playUntil, why, row, view } = await open('add("t");', {}, { now: NOW, logicalDate });
  await playUntil(60);
  expect([view.run(0).state, why("t").sentence]).toEqual([
    "running",
    `No state yet: no task starts before the run's logical date, ${logicalDate}.`,
  ]);
  await session.play();
  expect(row("t")).toMatchObject({ state: "success", startDate: Date.parse(logicalDate) });
});

test("with no time given, a Dag that has yet to begin does not time out while it waits", async () => {
  const dag = { startDate: "2999-01-01", dagrunTimeout: 60 };
  expect((await play('add("t");', {}, { dag, now: undefined })).states()).toEqual({ t: "success" });
});
