import { expect, test } from "vitest";
import { evaluateSource } from "../../worker-sandbox/testing/evaluate-source.ts";
import { scheduleError } from "../graph/cron.ts";
import { reportRun } from "./report.ts";
import { retryDelay } from "./rules/retry-delay.ts";
import { judgeRule, NO_UPSTREAM } from "./rules/trigger-rules.ts";
import { runsAt, timetable } from "./schedule/timetable.ts";
import { simulate } from "./session.ts";
import {
  dagOfRun,
  RECORDED_TARGET,
  readRecording,
  recordedLines,
  recordings,
  reportedLines,
  retryOptions,
  scenarioOfRun,
  sourceOf,
} from "./testing/recordings.ts";
import { isoDate } from "./time.ts";

const NOW = "2027-01-05T15:00:00Z";

async function playDag(dag, dagScenario, rest = {}) {
  const { dags } = await evaluateSource({ "main.ts": sourceOf([dag]), ...RECORDED_TARGET });
  return simulate({ dags, scenario: { now: NOW, ...rest, dags: { [dag.id]: dagScenario } } });
}

const playRun = (recording) => playDag(dagOfRun(recording), scenarioOfRun(recording));

function expectRun({ view }, { run_state, tasks }, id) {
  const run = reportRun(view, view.run(0));
  expect([run.state, ...reportedLines(run)], id).toEqual([run_state, ...recordedLines(tasks)]);
  for (const { why } of [run, ...run.tasks]) expect(why, id).not.toMatch(/undefined|null|NaN/);
  for (const row of view.instances(0)) {
    const recorded = tasks[row.taskId].max_tries;
    if (recorded !== undefined) expect(row.maxTries, id).toBe(recorded);
  }
}

/** The tasks that start together, in the order of time. */
function wavesOf({ events }) {
  const waves = new Map();
  for (const { type, at, row } of events) {
    if (type !== "task-state" || row.state !== "running") continue;
    waves.set(at, [...(waves.get(at) ?? []), row.taskId]);
  }
  return [...waves.values()].map((wave) => wave.sort());
}

test("trigger rules", () => {
  const cases = recordings("trigger-rules");
  expect(cases).toHaveLength(2730);
  for (const { rule, upstream, outcome } of cases) {
    const tally = { ...NO_UPSTREAM, total: upstream.length };
    for (const state of upstream) if (state in tally) tally[state]++;
    expect(judgeRule(rule, tally), `${rule}: ${upstream}`).toBe(outcome);
  }
});

test("Dag runs, with the order in which tasks start", async () => {
  for (const recording of recordings("dag-runs")) {
    const session = await playRun(recording);
    expectRun(session, recording.expect, recording.id);
    const waves = recording.waves.filter((wave) => wave.length > 0).map((wave) => wave.sort());
    expect(wavesOf(session), recording.id).toEqual(waves);
  }
});

test("mapped tasks", async () => {
  for (const recording of recordings("mapped"))
    expectRun(await playRun(recording), recording.expect, recording.id);
});

test("clears: before, just after and at the end", async () => {
  for (const recording of recordings("clears")) {
    const { id, expect: recorded } = recording;
    const session = await playRun(recording);
    expectRun(session, recorded.final, id);

    const { events } = session;
    const action = events.findIndex(({ type }) => type === "action");
    session.seek(action);
    expectRun(session, recorded.before, id);

    const byUser = events.slice(action + 1).filter(({ by }) => by === "user");
    const cleared = byUser.filter(({ type }) => type === "task-state").map(({ row }) => row.taskId);
    expect(cleared.sort(), id).toEqual(recorded.cleared.sort());
    session.seek(action + 1 + byUser.length);
    expectRun(session, recorded.after_clear, id);
  }
});

test("marks after a run has ended", async () => {
  const attemptsFor = (state) => ({ attempts: [state === "failed" ? "fail" : "success"] });
  for (const { before, mark, after } of recordings("marks")) {
    const tasks = { a: attemptsFor(before.tasks.a), leaf: attemptsFor(before.tasks.leaf) };
    const dag = { id: "d", tasks: [{ id: "a" }, { id: "leaf", upstream: ["a"] }] };
    const session = await playDag(dag, { tasks });
    const { view } = session;
    const statesOf = () => {
      const run = reportRun(view, view.run(0));
      return {
        run_state: run.state,
        tasks: Object.fromEntries(run.tasks.map(({ id, state }) => [id, state])),
      };
    };
    expect(statesOf()).toEqual(before);
    // The recording is from before the scheduler's next look.
    await session.apply({ op: "stop", component: "scheduler" });
    await session.apply({ op: "mark", ...mark });
    expect(statesOf(), JSON.stringify(mark)).toEqual(after);
  }
});

test("retry delays", () => {
  for (const recording of recordings("retry-delays")) {
    const { dag_id: dagId, task_id: taskId, try_number: tryNumber, logical_date } = recording;
    const failed = { dagId, taskId, tryNumber, logicalDate: logical_date && Date.parse(logical_date) };
    expect(retryDelay(retryOptions(recording), failed), recording.id).toBe(recording.expect.delay);
  }
});

test("schedules, in every time zone", () => {
  const date = (text) => text && Date.parse(text);
  for (const { id, schedule, timezone, start_date, end_date, catchup, now, expect: recorded } of recordings(
    "schedules",
  )) {
    if (recorded === "error") {
      expect(schedule === null || scheduleError(schedule), id).toBeTruthy();
      continue;
    }
    const spec = {
      schedule,
      timeZone: timezone,
      earliest: date(start_date),
      latest: date(end_date),
      catchup,
    };
    const { runs, next } = runsAt(timetable(spec), date(now));
    expect(
      [runs.map((run) => [run.runId, isoDate(run.logicalDate)]), next && isoDate(next.start)],
      id,
    ).toEqual([
      recorded.runs.map((run) => [run.run_id, run.logical_date]),
      recorded.next?.logical_date ?? null,
    ]);
  }
});

const lifecycle = JSON.parse(readRecording("lifecycle.json"));

test("the states that a task instance goes through", async () => {
  const tasks = {
    plain: { attempts: ["success"] },
    retried: { attempts: ["fail", "success"] },
    fails: { attempts: ["fail"] },
    deferred: { defers: 10 },
    rescheduled: { reschedules: [10] },
    empty: { empty: true },
    blocked: {},
  };
  const extras = { retried: { options: { retries: 1 } }, blocked: { upstream: ["fails"] } };
  const { view } = await playDag(
    { id: "d", tasks: Object.keys(tasks).map((id) => ({ id, ...extras[id] })) },
    { tasks },
  );
  for (const row of view.instances(0)) {
    const states = view
      .history(row.id, "task-state")
      .map(({ event }) => `${event.row.state} (try ${event.tryNumber})`);
    expect(states).toEqual(lifecycle.tasks[row.taskId].filter((line) => !line.startsWith("xcom")));
  }
});

function queueOrder({ events }, recorded) {
  const queued = events.filter(({ type, row }) => type === "task-state" && row.state === "queued");
  return queued.map(({ row }) => row.taskId).filter((id) => recorded.some(({ task }) => task === id));
}

test("the order of the queue for a pool", async () => {
  const recorded = lifecycle.queue_order.queue_by_pool;
  const pooled = (id, priorityWeight = 1) => ({ id, options: { pool: "one", priorityWeight } });
  const tasks = [
    ...[pooled("a_weight_1"), pooled("b_weight_5", 5), pooled("c_weight_1_two_below")],
    ...[pooled("d_weight_1_one_below"), pooled("e_weight_1")],
    { id: "c1", upstream: ["c_weight_1_two_below"] },
    { id: "c2", upstream: ["c1"] },
    { id: "d1", upstream: ["d_weight_1_one_below"] },
  ];
  const scripts = Object.fromEntries(tasks.map(({ id }) => [id, { returns: 1 }]));
  const session = await playDag({ id: "d", tasks }, { tasks: scripts }, { pools: { one: 1 } });
  expect(queueOrder(session, recorded)).toEqual(recorded.map(({ task }) => task));
});

test("the order of the queue under maxActiveTasks", async () => {
  const recorded = lifecycle.queue_order.queue_by_max_active_tasks;
  const tasks = [2, 9, 4].map((weight) => ({ id: `weight_${weight}`, options: { priorityWeight: weight } }));
  const scripts = Object.fromEntries(tasks.map(({ id }) => [id, { returns: 1 }]));
  const session = await playDag({ id: "d", options: { maxActiveTasks: 1 }, tasks }, { tasks: scripts });
  expect(queueOrder(session, recorded)).toEqual(recorded.map(({ task }) => task));
});
