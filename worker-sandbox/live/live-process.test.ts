import { expect, onTestFinished, test, vi } from "vitest";
import { simulate } from "../../core/simulator/session.ts";
import { evaluateSource, PRELUDE } from "../testing/evaluate-source.ts";
import { tasksOf } from "../testing/run-source.ts";
import { LiveProcess } from "./live-process.ts";

/** Asks for a Variable again and again, until it is signalled. */
class Poller extends LiveProcess {
  polls = 0;

  constructor(pauseMs) {
    super();
    this.pauseMs = pauseMs;
  }

  async launch() {
    this.reply();
  }

  reply() {
    setTimeout(() => this.heardFrame([++this.polls, { type: "GetVariable", key: "ready" }]), this.pauseMs);
  }

  signal(signal) {
    this.ended(1, signal);
  }
}

test.each([20, 300, 900, 2_500])(
  "the clock keeps pace with a task that polls every %i ms",
  async (pauseMs) => {
    const { dags } = await evaluateSource(`${PRELUDE}dag.task("a", () => {}, { executionTimeout: 10 })();`);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    vi.setTimerTickMode("nextTimerAsync");
    onTestFinished(() => vi.useRealTimers());
    const poller = new Poller(pauseMs);
    const resume = (commands) => Promise.all(commands.map((command) => poller.resume(command)));
    const { a } = tasksOf(await simulate({ dags, processes: { resume } }));
    expect([a.state, a.why]).toEqual(["failed", expect.stringMatching(/timeout/i)]);
    const simulatedMs = new Date(a.endDate) - new Date(a.startDate);
    expect(Math.abs(poller.polls * pauseMs - simulatedMs)).toBeLessThanOrEqual(2_500);
  },
);

/** Asks for the state of a run so many times, works for a while, and skips itself. */
class Asker extends LiveProcess {
  constructor(dagId, times) {
    super();
    Object.assign(this, { dagId, times });
  }

  async launch({ startup }) {
    this.runId = startup[1].ti.run_id;
    this.reply();
  }

  reply() {
    const request = { type: "GetDagRunState", dag_id: this.dagId, run_id: this.runId };
    if (this.times > 0) this.heardFrame([this.times--, request]);
    else setTimeout(() => this.end(), 3_500);
  }

  end() {
    this.heardFrame([0, { type: "TaskState", state: "skipped", end_date: new Date().toISOString() }, null]);
    this.ended(0);
  }

  signal() {}
}

test.each([
  ["other", 1],
  ["d", 3],
])("a task that asks about a run of %s %i times, and then works, is seen to end", async (dagId, times) => {
  const { dags } = await evaluateSource(
    `${PRELUDE}dag.task("a", () => {})();\nnew Dag("other").task("b", () => {})();`,
  );
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  vi.setTimerTickMode("nextTimerAsync");
  onTestFinished(() => vi.useRealTimers());
  const asker = new Asker(dagId, times);
  const resume = (commands) => Promise.all(commands.map((command) => asker.resume(command)));
  const scenario = { dags: { other: { paused: true } } };
  expect(tasksOf(await simulate({ dags, scenario, processes: { resume } })).a.state).toBe("skipped");
});
