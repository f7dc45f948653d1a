import { afterEach, describe, expect, test, vi } from "vitest";
import { evaluate } from "../../worker-sandbox/python/testing/python.ts";
import { simulate } from "../simulator/session.ts";
import { AirflowError } from "./api.ts";
import { runsOf } from "./source.ts";
import { checkNight, DAG_FILES, NIGHTS, nameOf, statesOf, withoutHandlers } from "./testing/nights.ts";
import { readReplies, recordedApi } from "./testing/recorded.ts";

const replies = readReplies();
const { dags } = await evaluate(DAG_FILES);

async function open(dagId, runId, change) {
  const { api, asked } = recordedApi(change, replies);
  const source = await runsOf(api, dagId);
  const { id } = await source.open(runId);
  const idOf = (name) => source.instances(id).find((row) => nameOf(row) === name).id;
  return { source, id, asked, idOf, sentence: (name) => source.sentence(idOf(name)) };
}

const isList = (target) => target.includes("/taskInstances?");
const changing = (task, fields) => (target, body) => {
  if (isList(target))
    Object.assign(
      body.task_instances.find(({ task_id }) => task_id === task),
      fields,
    );
};
const refusing = (part) => (target) => {
  if (target.includes(part)) throw new AirflowError("No permission.", 403);
};

test.each(NIGHTS)("$dagId $runId is explained and replayed", (night) =>
  checkNight(recordedApi(undefined, replies).api, dags, night),
);

describe("why", () => {
  test.each([
    [
      "branching gloss both",
      "Skipped: its rule is all_success and `polish` was skipped, because `pick` chose `gloss`.",
    ],
    ["gate shut tidy", "Skipped: `has_rows` returned a false value."],
    ["etl fatal load", "AirflowFailException: the schema has changed. Such a failure is never retried."],
    ["etl marked extract", "Success: someone marked it so."],
    [
      "etl cleared_alone load",
      "`extract` failed. Since then `extract` succeeded, but this task was not cleared.",
    ],
    ["mapped empty work", "Skipped: it is mapped over `files`, which gave nothing to map."],
    ["mapped shrunk total", "its rule is all_success and `work[2]` was removed, so it can never start."],
    ["grouped one_fails each.second[0]", "its rule is all_success and `each.first[0]` failed."],
    ["cluster no_setup delete", "Upstream failed: it needs its setup, and `create` failed."],
    ["hasty stopped long", "the Dag has failFast and `quick` failed."],
    ["late timed_out long", "Skipped: the run passed its dagrunTimeout before this task had finished."],
    ["starved waiting export", "Scheduled: its pool `warehouse` does not exist, so it is never queued."],
    ["daily second sum", "it has dependsOnPast, and in the run before (first) `sum` failed."],
    ["hidden given_up notify", "Skipped: someone marked its run as failed."],
  ])("%s", async (names, ending) => {
    const [dagId, runId, task] = names.split(" ");
    expect((await open(dagId, runId)).sentence(task).slice(-ending.length)).toBe(ending);
  });

  test("the chain ends at the line that threw, and offers only fixes to the code", async () => {
    const { source, id } = await open("branching", "undecided");
    const { chain, fixes } = source.whyRun(id);
    expect(chain.at(-1)).toMatchObject({
      instance: { taskId: "pick" },
      sentence: expect.stringMatching(/failed at nights\.py:\d+: ValueError: pick found no rows/),
      frames: [{ file: "nights.py", name: "act" }, { name: "pick" }],
    });
    expect(fixes.map(({ label }) => label)).toEqual(["Set retries to 2 on `pick`"]);
  });

  test("a state that the rules do not give is called so", async () => {
    const skipped = await open("etl", "broken", (target, body) =>
      target.includes("skipmixin_key")
        ? { total_entries: 0 }
        : changing("report", { state: "skipped" })(target, body),
    );
    expect(skipped.sentence("report")).toBe(
      "Skipped: our rules do not account for this state. By them, it would be upstream_failed.",
    );
    expect(skipped.source.runSentence(skipped.id)).toMatch(/do not account .* it would be success/);

    const later = "2099-01-01T00:00:00Z";
    const fields = {
      state: "success",
      try_number: 1,
      queued_when: later,
      start_date: later,
      end_date: later,
    };
    const { source, idOf, sentence } = await open("etl", "broken", changing("report", fields));
    expect(sentence("report")).toMatch(
      /do not account for its running: its rule is all_success, and `load` failed/,
    );
    expect(["load", "report"].map((name) => source.isAccountedFor(idOf(name)))).toEqual([true, false]);
  });

  test("a mark on a task that never ran leaves the run's end accounted for", async () => {
    const { source, id } = await open("branching", "marked_join");
    expect(source.runSentence(id)).toMatch(/^Success: every leaf .* since marked `polish` as success/);
  });

  test("a run of another version says so, and keeps the task that the Dag has lost", async () => {
    const { source, id } = await open("changing", "old");
    expect(source.unseen(id)).toEqual([expect.stringMatching(/^This run is of version 1 .* which is 2/)]);
    expect(statesOf(source, id)).toEqual({ "the run": "success", start: "success", old_name: "success" });
  });

  test.each([
    ["/logs/", "Logs", "load", /failed: its log was not seen/],
    ["/eventLogs", "Clears and marks", "report", /`load` failed/],
    ["/xcomEntries", "Results", "report", /`load` failed/],
  ])("without permission for %s, the rest is still told", async (part, subject, task, said) => {
    const { source, id, sentence } = await open("etl", "broken", refusing(part));
    expect(source.unseen(id)).toEqual([`${subject} could not be read. No permission.`]);
    expect(sentence(task)).toMatch(said);
  });
});

test("tries, their logs and the critical path are the real ones", async () => {
  const { source, id, idOf } = await open("etl", "cleared");
  const load = source.instance(idOf("load"));
  expect(load.tries.map(({ outcome }) => outcome)).toEqual(["up_for_retry", "failed", "success"]);
  await source.readLog(load.id, 1);
  expect(source.logs(load.id, 1).map(({ line }) => line.message)).toContain("load: fail");
  expect(source.instance(load.id)).toBe(load);
  expect(source.criticalPath(id).map(nameOf)).toEqual(["extract", "load", "report"]);
});

test("a run of 1,000 tasks opens with a request for each page, even if every task failed twice", async () => {
  const plain = await open("wide", "thousand");
  expect([plain.source.instances(plain.id).length, plain.asked.length]).toEqual([1_000, 15]);

  const { source, id, asked } = await open("wide", "thousand", (target, body) => {
    if (isList(target))
      for (const row of body.task_instances) Object.assign(row, { state: "failed", try_number: 2, pid: 1 });
    if (target.includes("/tries")) return { task_instances: [] };
    return target.includes("/logs/") ? [] : undefined;
  });
  expect(asked.length).toBe(45);
  expect(source.unseen(id)).toContain("Logs of failures: only 10 of 1,000 were read.");
});

describe("a replay", () => {
  test("has the run's outcomes, results and durations, and no secret", async () => {
    const { source, id, idOf } = await open("etl", "retried", (target, body) => {
      if (target.includes("/load/xcomEntries/")) body.value = "it was hunter2-not-real";
      if (target.endsWith("/retried")) body.conf.api_key = "abc";
    });
    const { scenario, notes } = await source.replay(id);
    const { startDate, endDate } = source.instance(idOf("load"));
    expect(scenario.dags.etl).toMatchObject({
      conf: { api_key: "***" },
      tasks: {
        extract: { returns: { rows: 3, password: "***" } },
        load: { attempts: ["fail", "success"], returns: "it was ***", seconds: (endDate - startDate) / 1000 },
      },
    });
    expect(notes).toEqual([expect.stringMatching(/^What looks secret is masked in the run's conf, /)]);
  });

  test("has each mapped instance's own", async () => {
    const { source, id } = await open("mapped", "one_fails");
    const { work } = (await source.replay(id)).scenario.dags.mapped.tasks;
    expect(work.attemptsByIndex).toEqual({ 1: ["fail", "fail"], 2: ["fail", "success"] });
    expect([work.returnsByIndex, Object.keys(work.secondsByIndex)]).toEqual([
      { 0: 0, 2: 20 },
      ["0", "1", "2"],
    ]);
  });

  test.each(["mapped one_fails", "rules one_fails", "etl retried"])(
    "of %s ends each task when it really ended",
    async (night) => {
      const [dagId, runId] = night.split(" ");
      const { source, id } = await open(dagId, runId);
      const scenario = withoutHandlers((await source.replay(id)).scenario, dagId);
      const { view } = await simulate({ dags: [source.dagOf(source.run(id))], scenario });
      const ends = (from, run) =>
        from
          .instances(run)
          .flatMap(({ tries, endDate }) => (tries.length > 0 ? endDate - from.run(run).startDate : []));
      // A retried task's wait is rounded to a millisecond.
      expect(ends(view, 0)).toEqual(ends(source, id).map((ms) => expect.closeTo(ms, -1)));
    },
  );

  test("marks the run when it was marked", async () => {
    const { source, id } = await open("hidden", "given_up");
    const { actions } = (await source.replay(id)).scenario.dags.hidden;
    expect(actions).toEqual([{ op: "mark-run", state: "failed", at: expect.any(Number) }]);
  });

  test("keeps a race that the scheduler's next look decided", async () => {
    const { source, id } = await open("rules", "one_fails", (target, body) => {
      const rows = target.includes("/taskInstances?") ? body.task_instances : [];
      const at = (seconds) => new Date(Date.parse(rows[0].run_after) + seconds * 1000).toISOString();
      // `b` skips first, but the scheduler sees that only with the failure of `a`.
      for (const row of rows) {
        const end = { b: 60, a: 61 }[row.task_id] ?? 62;
        Object.assign(row, { end_date: at(end) }, row.task_id === "b" && { state: "skipped" });
      }
    });
    const { scenario, notes } = await source.replay(id);
    const { view } = await simulate({
      dags: [source.dagOf(source.run(id))],
      scenario: withoutHandlers(scenario, "rules"),
    });
    expect([statesOf(view, 0).all_success, notes[0]]).toEqual([
      "upstream_failed",
      expect.stringContaining("judgedAfter"),
    ]);
  });

  test("goes another way on mended code", async () => {
    const { source, id } = await open("branching", "gloss");
    const { scenario } = await source.replay(id);
    const mended = DAG_FILES["nights.py"].replace(
      'task_id="both"',
      'task_id="both", trigger_rule="none_failed"',
    );
    const { view } = await simulate({
      dags: (await evaluate(mended)).dags,
      start: ["branching"],
      scenario: withoutHandlers(scenario, "branching"),
    });
    expect(statesOf(view, 0)).toEqual({ ...statesOf(source, id), both: "success" });
  });

  test("skips a task that had started when its decider ended, as Airflow 3.1 did", async () => {
    const { source, id } = await open("gate", "shut", (_, body) => {
      for (const task of body.tasks ?? []) if (task.task_id === "tidy") task.trigger_rule = "always";
    });
    const { scenario, notes } = await source.replay(id);
    expect([scenario.dags.gate.actions, notes]).toEqual([
      [{ op: "mark", task: "tidy", state: "skipped", keepDownstream: true }],
      [expect.stringMatching(/^A mark stands for/)],
    ]);
  });

  test("without the audit log, plays what came after the Clear", async () => {
    const { source, id } = await open("etl", "cleared", refusing("/eventLogs"));
    const { scenario, notes } = await source.replay(id);
    expect(scenario.dags.etl.tasks.load.attempts).toEqual(["success"]);
    expect(notes.join()).not.toContain("will not end");
  });
});

describe("following", () => {
  afterEach(() => vi.useRealTimers());

  test("reads fetch what they lack, a run under way moves on, and a fault passes", async () => {
    vi.useFakeTimers();
    let change = () => {};
    const { api, asked } = recordedApi((...reply) => change(...reply), replies);
    const source = await runsOf(api, "starved");
    const stop = source.follow(() => {});
    const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
    await pass(0);
    const [{ id }] = source.runs();
    expect(source.instances(id)).toEqual([]);
    await pass(0);
    const [first, after] = source.instances(id);
    expect([first.state, source.xcoms(first.id)]).toEqual(["scheduled", undefined]);
    await pass(0);
    expect(source.xcoms(first.id)).toEqual([]);

    change = refusing("/dagRuns");
    await pass(3);
    expect([source.fault, source.instance(first.id)]).toEqual(["No permission.", first]);
    change = changing("export", { state: "queued" });
    await pass(15);
    expect([source.fault, source.instance(first.id).state]).toEqual([undefined, "queued"]);
    expect(source.instance(after.id)).toBe(after);

    stop();
    const count = asked.length;
    await pass(60);
    expect(asked.length).toBe(count);
  });
});
