import { expect, onTestFinished, test, vi } from "vitest";
import { simulate } from "../../core/simulator/session.ts";
import { createTaskWorkerApi } from "../guest/task-guest.ts";
import { evaluateSource, PRELUDE, projectOf } from "../testing/evaluate-source.ts";
import { tasksOf } from "../testing/run-source.ts";
import { TaskSandbox } from "./task-sandbox.ts";

const SOURCE = `${PRELUDE}for (const id of ["a", "b", "c"]) dag.task(id, async () => {
  const drawn = Math.random(); await getClient().getVariable("v"); console.log(id); return drawn })()`;

/** Plays the source in workers that pass their answers through `tamper`, which may throw to die. */
async function play(tamper) {
  const spawn = () => {
    const { load, resume } = createTaskWorkerApi();
    return { api: { load, resume: async (...args) => tamper(await resume(...args)) }, terminate() {} };
  };
  const processes = new TaskSandbox(spawn, projectOf(SOURCE).files);
  return tasksOf(await simulate({ dags: (await evaluateSource(SOURCE)).dags, processes }));
}

const printOfB = (reports) =>
  reports.flatMap(({ outputs }) => outputs).find(({ message }) => message === "b");

test("a try that takes the worker down fails alone, and the others go on where they were", async () => {
  const healthy = await play((reports) => reports);
  const { a, b, c } = await play((reports) => {
    if (printOfB(reports)) throw new Error("The code ran out of memory");
    return reports;
  });
  expect([a.returnValue, c.returnValue]).toEqual([healthy.a.returnValue, healthy.c.returnValue]);
  expect([a.state, b.state, c.state, b.why]).toEqual([
    "success",
    "failed",
    "success",
    expect.stringContaining("out of memory"),
  ]);
});

test("a report that breaks the protocol fails its own try", async () => {
  const { a, b } = await play((reports) => {
    Object.assign(printOfB(reports) ?? {}, {
      type: "frame",
      frame: [9, { type: "SkipDownstreamTasks", tasks: 1 }],
    });
    return reports;
  });
  expect([a.state, b.state, b.why]).toEqual([
    "success",
    "failed",
    expect.stringContaining("would not accept"),
  ]);
});

test("a try that the guards cannot stop is ended from outside, as stopped by the sandbox", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const { a, b } = await play((reports) =>
    printOfB(reports) ? new Promise(() => vi.advanceTimersByTime(14_000)) : reports,
  );
  expect([a.state, b.state, b.stoppedBySandbox]).toEqual(["success", "failed", true]);
});
