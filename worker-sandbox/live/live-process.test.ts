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
