// What the page says is in force, is in force.

import "./testing/page.ts";
import { describe, expect, test } from "vitest";
import { useNotice } from "../state/notices.ts";
import { useScenario } from "../state/scenario.ts";
import { select } from "../state/selection.ts";
import { showDag } from "../state/workspace.ts";
import { RunControls } from "./controls.tsx";
import { sourcesSideBySide, visit } from "./earlier-runs.ts";
import { applyFix } from "./fixes.ts";
import { RunOnCanvas, RunWarning } from "./on-canvas.tsx";
import { changeScenario } from "./scenario/change.ts";
import { withoutEntries } from "./scenario/entries.ts";
import { ScenarioTab } from "./scenario/scenario-tab.tsx";
import { setVariable } from "./scenario/values.ts";
import { shownRun, staleness, useRun } from "./store.ts";
import { TaskTab } from "./task/task-tab.tsx";
import {
  badges,
  cardStates,
  cardsUnseen,
  cardValues,
  command,
  dagCode,
  editCode,
  html,
  loadScenario,
  openDag,
  openFiles,
  openForm,
  played,
  saveScenario,
  textIn,
} from "./testing/page.ts";
import { replay } from "./testing/replay.ts";
import { Grid } from "./views/grid.tsx";
import { Timeline } from "./views/timeline.tsx";

const READS = 'dag.task("a", async () => getClient().getVariableOrThrow("k"))();';
const PAIR = 'const a = dag.task("a", async () => 20)(); dag.task("b", async ({ n }) => n + 1)({ n: a });';
const ASKS = 'dag.task("ask", approval({ subject: "Ship?" }))().before(task("b"));';

const scenario = () => useScenario.getState().scenario;
const answer = (option) => ({ op: "respond", task: "ask", response: { chosenOptions: [option] } });
const remove = (...path) => changeScenario((before) => withoutEntries(before, [path]));
const whyOf = (taskId) => {
  const { source } = useRun.getState();
  return source.why(source.instances(shownRun().id, taskId)[0].id);
};
const clearFromWhy = (taskId) => applyFix(whyOf(taskId).fixes.find(({ action }) => action?.op === "clear"));

async function stepBackUntil(player, taskId, state) {
  while (cardStates()[taskId] !== state) await player.stepBack();
}

describe("Variables", () => {
  test("one that is changed at the start of a process is read with its new value", async () => {
    const player = await openDag(READS, { variables: { k: "old" } });
    await player.walkThrough("a");
    await setVariable("k", "new");
    await player.play();
    expect(cardValues()).toEqual({ a: "new" });
  });

  test("a missing one is added, and a Clear from Why succeeds in the same run", async () => {
    const player = await openDag(READS);
    await player.play();
    const { session } = useRun.getState();
    await setVariable("k", "there");
    await clearFromWhy("a");
    expect([cardValues(), staleness()]).toEqual([{ a: "there" }, undefined]);
    expect(useRun.getState().session).toBe(session);
  });

  test("the list has the value at this moment, whoever set it", async () => {
    const code = 'dag.task("a", async () => getClient().setVariable("k", "theirs"))().before(task("b"));';
    const player = await openDag(code, { variables: { k: "first" } });
    await player.play();
    expect(textIn(ScenarioTab)).toContain("k theirs at this moment");
    await stepBackUntil(player, "a", "queued");
    expect(textIn(ScenarioTab)).toContain("k first Connections");
    await setVariable("k", "mine");
    expect(textIn(ScenarioTab)).toContain("k mine Connections");
    await player.seek(1);
    expect(textIn(ScenarioTab)).toContain("k first at this moment");
  });

  test("one that is removed is gone from the run under way", async () => {
    const player = await openDag(READS, { variables: { k: "old" } });
    await player.step();
    await setVariable("k", null);
    expect(staleness()).toBeUndefined();
    await player.play();
    expect([cardStates(), scenario()]).toEqual([{ a: "failed" }, {}]);
  });
});

describe("what-ifs", () => {
  test.each([
    ["what-if.failAlways", undefined, "failed", undefined, "always fails"],
    ["what-if.pinResult", '{"rows": [1, 2]}', "success", { rows: [1, 2] }, "result pinned"],
  ])("%s takes a queued task while its sibling runs", async (id, typed, state, value, badge) => {
    const player = await openDag('task("a"); task("b");');
    while (cardStates().a !== "running") await player.step();
    expect(cardStates().b).toBe("queued");
    await command(id, ["b"], typed);
    expect([staleness(), badges()]).toEqual([undefined, { b: badge }]);
    await player.play();
    expect([cardStates().b, cardValues().b]).toEqual([state, value]);
  });

  test("one that was set in a run is on its card once the file is loaded, and can be changed and removed", async () => {
    const player = await openDag(PAIR);
    await player.step();
    await command("what-if.failAlways", ["b"]);
    await saveScenario("d", { test: false });
    for (const [id, badge, state] of [
      ["what-if.hang", "hangs", "running"],
      ["what-if.forget", undefined, "success"],
    ]) {
      await loadScenario("d");
      expect(badges()).toEqual({ b: "always fails" });
      await command(id, ["b"]);
      await player.play();
      expect([badges().b, cardStates().b]).toEqual([badge, state]);
    }
  });

  test("one from a file says from when it holds, and still reaches a task that a selection starts sooner", async () => {
    const actions = [{ op: "script", tasks: { b: { attempts: ["fail"] } }, at: 1, step: 1 }];
    await openDag(PAIR, { dags: { d: { actions } } });
    expect(badges()).toEqual({ b: "always fails, from 1 s in" });
    await command("what-if.runSelection", ["b"], "1");
    expect([badges().b, cardStates().b]).toEqual(["always fails", "failed"]);
  });

  test("a Clear from Why, once the what-if is gone, plays the scenario as it now is", async () => {
    const player = await openDag(PAIR, { dags: { d: { tasks: { a: { attempts: ["fail"] } } } } });
    await player.play();
    await command("what-if.forget", ["a"]);
    await clearFromWhy("a");
    expect(cardValues()).toEqual({ a: 20, b: 21 });
    expect(useNotice.getState().notice.message).toMatch(/scenario has changed/);
  });
});

describe("Run only", () => {
  test("its pins go when another selection is run, so edited code runs", async () => {
    await (await openDag(PAIR)).play();
    await command("what-if.runSelection", ["b"]);
    expect([cardValues().b, badges()]).toEqual([21, { a: "returns 20" }]);
    await editCode("=> 20", "=> 30");
    await command("what-if.runSelection", ["a", "b"]);
    expect([cardValues(), badges()]).toEqual([{ a: 30, b: 31 }, {}]);
  });

  test("its pins go when it is taken out of the JSON", async () => {
    await (await openDag(PAIR)).play();
    await command("what-if.runSelection", ["b"]);
    await command("scenario.edit");
    openForm().submit({ text: JSON.stringify(scenario()).replace('"only":["b"],', "") });
    expect(scenario()).toEqual({});
  });

  test.each([
    [{}],
    [{ dags: { d: { tasks: { a: { returns: 5 } } } } }],
    [{ dags: { d: { tasks: { a: { seconds: 5 } } } } }],
  ])("removing it leaves what there was before: %j", async (before) => {
    await (await openDag(PAIR, before)).play();
    await command("what-if.runSelection", ["b"]);
    await command("what-if.runSelection", ["b"]);
    await remove("dags", "d", "only");
    expect(scenario()).toEqual(before);
  });
});

describe("saved files", () => {
  test("another answer, after stepping back in a loaded run, replaces what came later", async () => {
    const player = await openDag(ASKS);
    await player.play();
    await player.apply(answer("Approve"));
    await player.apply({ op: "mark", task: "b", state: "failed" });
    await saveScenario("first", { test: true });
    await loadScenario("first");
    await player.play();
    await stepBackUntil(player, "ask", "awaiting_input");
    await player.apply(answer("Reject"));
    await player.play();
    expect(cardStates()).toEqual({ ask: "success", b: "skipped" });
    expect(textIn(ScenarioTab)).toMatch(
      /Approve[^A-Z]* not in this run .* failed[^A-Z]* not in this run .* Reject/,
    );
    const text = await saveScenario("second", { test: true });
    expect(JSON.parse(text).dags.d.actions).toMatchObject([answer("Reject")]);
    expect((await replay(text)).unmet).toEqual([]);
  });

  test("one that is not made a test expects nothing, and one that is renews the results that it expects", async () => {
    const old = { state: "failed", returns: { b: 1 } };
    await (await openDag(PAIR, { dags: { d: { expect: old } } })).play();
    expect(await saveScenario("plain", { test: false })).not.toContain("expect");
    expect(JSON.parse(await saveScenario("test", { test: true })).dags.d.expect).toEqual({
      state: "success",
      tasks: { a: "success", b: "success" },
      returns: { b: 21 },
    });
  });

  test("of tests for two Dags, only that of the Dag that ran is judged", async () => {
    const code = `${PAIR} const e = new Dag("e", { queue: "q" }); task("x", e); bundle.register(e);`;
    const player = await openDag(code, {
      dags: { d: { expect: { state: "success" } }, e: { expect: { state: "failed" } } },
    });
    await player.play();
    expect(textIn(ScenarioTab)).toContain("All as expected. Run e to check the rest.");
    showDag("e");
    await player.play();
    expect(textIn(ScenarioTab)).toMatch(/1 not as expected.* Run d to check the rest/);
  });
});

test("the canvas has the tasks that the scenario's environment makes, as the command has", async () => {
  const code = dagCode('for (const id of (process.env.SHOPS ?? "a").split(",")) task(id);');
  const file = JSON.stringify({
    env: { SHOPS: "x,y" },
    dags: { d: { tasks: { y: { attempts: ["fail"] } } } },
  });
  const player = await openFiles([
    ["main.ts", code],
    ["shops.scenario.json", file],
  ]);
  await loadScenario("shops");
  await player.play();
  expect(cardStates()).toEqual({ x: "success", y: "failed" });
  await command("scenario.empty");
  await player.play();
  expect(cardStates()).toEqual({ a: "success" });
});

describe("Play them", () => {
  const SCHEDULE = 'schedule: "@daily", ';
  const PLAYS = { now: "2019-06-01T00:00:00Z", dags: { d: { scheduledRuns: 2 } } };

  test.each([
    ["its entry", () => remove("dags", "d", "scheduledRuns")],
    ["the schedule", () => editCode(SCHEDULE, "")],
  ])("gives way to an ordinary run once %s is removed", async (_, takeOut) => {
    const player = await openDag(PAIR, PLAYS);
    await editCode("{ queue", `{ ${SCHEDULE}startDate: new Date("2020-01-01"), queue`);
    await player.play();
    expect(useRun.getState().source.runs()).toMatchObject([{ type: "scheduled" }, { type: "scheduled" }]);
    await takeOut();
    await player.play();
    expect(useRun.getState().source.runs()).toMatchObject([{ type: "manual" }]);
    expect(cardValues()).toEqual({ a: 20, b: 21 });
    expect(textIn(ScenarioTab)).not.toMatch(/scheduled runs(?! not in this run)/);
  });
});

test("Why agrees with the cards when a leaf is marked after the end", async () => {
  const player = await openDag(PAIR);
  await player.play();
  await player.apply({ op: "mark", task: "b", state: "failed" });
  expect(cardStates()).toEqual({ a: "success", b: "failed" });
  select({});
  expect(textIn(TaskTab)).toMatch(/ b .*marked/);
  expect(textIn(RunControls)).toContain(shownRun().state);
});

test("the timeline's critical path goes through a pool that sets the length", async () => {
  const code = `for (const id of ["a", "b", "c"]) dag.task(id, async () => 1, { pool: "one" })(); task("free");`;
  const tasks = { a: { seconds: 10 }, b: { seconds: 10 }, c: { seconds: 10 }, free: { seconds: 15 } };
  await (await openDag(code, { pools: { one: 1 }, dags: { d: { tasks } } })).play();
  const critical = html(Timeline).matchAll(/On the critical path.*?title="(\w+)"/g);
  expect(Array.from(critical, ([, id]) => id)).toEqual(["a", "b", "c"]);
});

test("the grid keeps the runs before this one, which can be looked at and not changed", async () => {
  const player = await openDag(PAIR);
  await command("what-if.failAlways", ["b"]);
  await player.play();
  await command("what-if.forget", ["b"]);
  await player.play();
  await player.play();
  expect(Array.from(html(Grid).matchAll(/aria-label="b in [^"]*: (\w+)"/g), ([, state]) => state)).toEqual([
    "failed",
    "success",
    "success",
  ]);
  await visit(sourcesSideBySide()[0]);
  expect([cardStates().b, whyOf("b").fixes, badges()]).toEqual(["failed", [], { b: "always fails" }]);
  expect(textIn(RunControls)).toContain("earlier run");
  await visit(sourcesSideBySide()[2]);
  expect([cardStates().b, useRun.getState().session.atRest]).toEqual(["success", true]);
  await openDag(PAIR);
  expect(textIn(Grid)).toContain("Press Run");
});

test("an answer that is sent twice is taken once", async () => {
  const player = await openDag(ASKS);
  await player.play();
  await Promise.all([player.apply(answer("Approve")), player.apply(answer("Approve"))]);
  expect(cardStates()).toEqual({ ask: "success", b: "success" });
  expect(useRun.getState().session.exportScenario().dags.d.actions).toHaveLength(1);
});

test("one click assumes every task that the sandbox stops, those behind the first too", async () => {
  const io = (id) => `dag.task("${id}", async () => { await new pg.Client().connect(); })()`;
  const player = await openDag(
    `import pg from "pg"; const b = ${io("b")}; ${io("a")}.before(b); b.before(task("c"));`,
  );
  await player.play();
  expect(cardsUnseen()).toEqual({ a: "stopped" });
  expect(textIn(RunWarning)).toContain("A limit of the sandbox stopped a");
  await player.assumeStopped();
  expect([cardsUnseen(), cardValues()]).toEqual([{ a: "assumed", b: "assumed" }, { c: 1 }]);
  expect(textIn(RunControls)).toContain("success 2 assumed");
  expect([textIn(RunWarning), textIn(RunOnCanvas), sourcesSideBySide().length]).toEqual(["", "", 2]);
});

describe("Trigger", () => {
  const CODE = 'task("a");';

  test("gives the run its logical date and conf, in place of the schedule's runs", async () => {
    await openDag(CODE, { now: "2019-06-01T00:00:00Z", dags: { d: { scheduledRuns: 2 } } });
    await command("run.trigger");
    openForm().submit({ date: "2026-03-04 05:06", conf: '{"region": "north"}' });
    await played();
    expect(shownRun()).toMatchObject({ logicalDate: Date.UTC(2026, 2, 4, 5, 6), conf: { region: "north" } });
    await command("run.trigger");
    expect(openForm().html).toMatch(/value="2026-03-04 05:06".*north/s);
    openForm().submit({});
    await played();
    expect([shownRun().conf, scenario()]).toEqual([null, {}]);
  });

  test.each([
    [{ date: "2026-02-30" }, "Logical date: Write a date"],
    [{ date: "2019-12-31" }, "The Dag starts later, at 2020-01-01"],
    [{ conf: "[1]" }, "conf: Write a JSON object"],
    [{ conf: "{region: 1}" }, "conf: Write a JSON object"],
  ])("refuses %j", async (fields, message) => {
    await openDag(CODE);
    await editCode("{ queue", '{ startDate: new Date("2020-01-01"), queue');
    await command("run.trigger");
    expect(() => openForm().submit(fields)).toThrow(message);
    expect(scenario()).toEqual({});
  });
});
