import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { evaluateSource } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { mostTelling } from "../../runs/states.ts";
import { withScripts } from "../scenario/edit.ts";
import { simulate } from "../session.ts";
import { anyDagCode, NOW, open, play } from "../testing/play.ts";
import { dagOfRun, RECORDED_TARGET, recordings, scenarioOfRun, sourceOf } from "../testing/recordings.ts";

const stateOf = (view, task) => mostTelling(view.instances(0, task).map(({ state }) => state));
const triesOf = (view, task) => Math.max(...view.instances(0, task).map(({ tryNumber }) => tryNumber));
const racesOf = async (session) => (await session.findRaces()).get(0);

/** Saves each other order, plays it, and holds it against all that was reported. */
async function expectPlayable(session, { races, otherOrders }, playScenario) {
  const { dagId } = session.view.run(0);
  const views = [session.view];
  for (const order of otherOrders) {
    const saved = JSON.stringify(withScripts(session.exportScenario(), dagId, order.tasks));
    const { view } = await playScenario(JSON.parse(saved));
    expect(view.run(0).state, dagId).toBe(order.state);
    for (const [task, ending] of Object.entries(order.endings))
      expect({ state: stateOf(view, task), tryNumber: triesOf(view, task) }, dagId).toEqual(ending);
    views.push(view);
  }
  for (const { task, states, tries } of races) {
    expect([...new Set(views.map((view) => stateOf(view, task)))], dagId).toEqual(states);
    if (tries) expect([...new Set(views.map((view) => triesOf(view, task)))], dagId).toEqual(tries);
  }
}

test("the recordings that depend on the order are flagged, and every race can be played", async () => {
  const outcome = { missed: [], unmarked: [], cut: [], flagged: 0 };
  for (const recording of ["dag-runs", "clears", "mapped"].flatMap(recordings)) {
    const { id, order_dependent: isMarked } = recording;
    const { dags } = await evaluateSource({ "main.ts": sourceOf([dagOfRun(recording)]), ...RECORDED_TARGET });
    const playScenario = (scenario) => simulate({ dags, scenario });
    const session = await playScenario({ now: NOW, dags: { [id]: scenarioOfRun(recording) } });
    const found = await racesOf(session);
    if (found) await expectPlayable(session, found, playScenario);
    if (found?.untriedRaces) outcome.cut.push(id);
    if (found?.races.length) isMarked ? outcome.flagged++ : outcome.unmarked.push(id);
    else if (isMarked) outcome.missed.push(id);
  }
  // The one that is missed races only before its Clear. An unmarked run was tried in a few orders, not in all.
  expect(outcome).toEqual({
    missed: ["clear-1-7"],
    unmarked: ["run-1-257", "mapped-1-54"],
    cut: [],
    flagged: 32,
  });
});

test.each([
  ["3.1", RECORDED_TARGET],
  ["the newest Airflow", {}],
])("for %s, a run that ends otherwise with other durations is flagged", async (_name, files) => {
  const anyRun = fc.record({
    code: anyDagCode,
    attempts: fc.array(fc.constantFrom("success", "success", "fail", "skip"), { minLength: 9, maxLength: 9 }),
    timings: fc.array(fc.array(fc.constantFrom(1, 4, 15, 60), { minLength: 9, maxLength: 9 }), {
      minLength: 6,
      maxLength: 6,
    }),
  });
  const outcome = { racy: 0, missed: [] };
  for (const { code, attempts, timings } of fc.sample(anyRun, {
    seed: 1,
    numRuns: 150,
  })) {
    const ids = code.match(/(?<=^const )t\d/gm);
    const scripts = (scriptOf) => Object.fromEntries(ids.map((id, at) => [id, scriptOf(at)]));
    const part = { skipHandlers: true, tasks: scripts((at) => ({ attempts: [attempts[at]] })) };
    const { session, view, start } = await play(code, part, { files });
    const endingOf = (source) => String(ids.map((id) => stateOf(source, id)));
    let isRacy = false;
    for (const seconds of timings) {
      const other = start(
        withScripts(
          session.exportScenario(),
          "d",
          scripts((at) => ({ seconds: seconds[at] })),
        ),
      );
      await other.play();
      isRacy ||= endingOf(other.view) !== endingOf(view);
    }
    outcome.racy += Number(isRacy);
    if (isRacy && !(await racesOf(session))?.races.length) outcome.missed.push(`${code} ${attempts}`);
  }
  expect(outcome.missed).toEqual([]);
  expect(outcome.racy).toBeGreaterThan(2);
});

/** `join` is skipped or upstream_failed, by whichever side ends first. */
const RACY = `const side = add("side");
  dag.if(async function pick() { return false; }).then(side);
  const load = dag.task("load", async () => { await sleep(5); throw new Error("no"); })();
  add("join").after(side, load);`;

test("a race names the task, its states and the order that gives the other", async () => {
  const { session, start } = await play(RACY);
  const found = await racesOf(session);
  expect(found).toEqual({
    races: [{ task: "join", states: ["skipped", "upstream_failed"] }],
    otherOrders: [
      {
        tasks: { pick: { seconds: 10 } },
        endings: { join: { state: "upstream_failed", tryNumber: 0 } },
        state: "failed",
        sentence: "If `pick` takes longer, `join` ends as upstream_failed, and the run fails.",
      },
    ],
  });
  await expectPlayable(session, found, async (scenario) => {
    const other = start(scenario);
    await other.play();
    return other;
  });
});

test("a task that runs only in the other order ends as its real handler does", async () => {
  const code = `const eager = dag.task("eager", async () => { throw new Error("no"); }, { triggerRule: "one_success" })();
    eager.after(dag.task("slow", () => sleep(5))());
    dag.if(async function pick() { return false; }).then(eager);`;
  const { races } = await racesOf((await play(code)).session);
  expect(races).toEqual([{ task: "eager", states: ["skipped", "failed"] }]);
});

test("failFast races with the tasks beside the failure", async () => {
  const tasks = { bad: { attempts: ["fail"] }, other: { seconds: 5 } };
  const code = 'add("bad").before(add("after")); add("other");';
  const { races } = await racesOf((await play(code, { tasks }, { dag: { failFast: true } })).session);
  expect(races).toEqual([{ task: "other", states: ["failed", "success"] }]);
});

test("nothing is played for a branch and its join", async () => {
  const code = `const [a, b] = [add("a").after(add("first")), add("b")];
    dag.if(async function pick() { return false; }).then(a).else(b);
    add("join", { triggerRule: "none_failed_min_one_success" }).after(a, b);`;
  expect(await racesOf((await play(code)).session)).toBeUndefined();
});

const UNTRIED = { races: [], otherOrders: [], untriedRaces: ["join"] };

test("live handlers are never run again: the suspects are only named", async () => {
  const { session, processes } = await play(RACY);
  const resume = vi.spyOn(processes, "resume");
  processes.isSandboxed = undefined;
  expect(await racesOf(session)).toEqual(UNTRIED);
  expect(resume).not.toHaveBeenCalled();
});

test("an order that runs into a timeout is no race, and is told as untried", async () => {
  expect(await racesOf((await play(RACY, {}, { dag: { dagrunTimeout: 8 } })).session)).toEqual(UNTRIED);
});

test("of many Dags, each is played by itself, so one's size does not hide another's race", async () => {
  const code = `${RACY} const big = new Dag("big"); bundle.register(big);
    for (let n = 0; n < 2000; n++) task("t" + n, big);`;
  const { dags, processes } = await open(code);
  const session = await simulate({ dags, processes, scenario: { dags: { big: { skipHandlers: true } } } });
  expect((await racesOf(session)).races).toEqual([{ task: "join", states: ["skipped", "upstream_failed"] }]);
});

test("a large run is not played again, and says so", async () => {
  const code = `${RACY} for (let n = 0; n < 2000; n++) add("t" + n);`;
  const tasks = { pick: { returns: false }, load: { attempts: ["fail"], seconds: 500 } };
  expect(await racesOf((await play(code, { skipHandlers: true, tasks })).session)).toEqual(UNTRIED);
});
