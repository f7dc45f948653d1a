// The run views on a source that is not the simulator: a fixed list of runs, with no extras.

import "./testing/page.ts";
import { beforeAll, expect, test } from "vitest";
import { useRunOverlay } from "../state/run-overlay.ts";
import { select } from "../state/selection.ts";
import { useGraph } from "../state/workspace.ts";
import { showRun } from "./navigate.ts";
import { showSection, showSource } from "./store.ts";
import { TaskTab } from "./task/task-tab.tsx";
import { html, openDag } from "./testing/page.ts";
import { Grid } from "./views/grid.tsx";
import { Timeline } from "./views/timeline.tsx";

const RUNS = [
  { id: 7, runId: "monday", state: "success" },
  { id: 8, runId: "tuesday", state: "failed" },
].map((run) => ({ ...run, dagId: "d", type: "scheduled", startDate: 0, endDate: 9_000, triggeredBy: null }));

const INSTANCES = [
  [7, "extract", "success"],
  [7, "load", "success"],
  [8, "extract", "success"],
  [8, "load", "up_for_retry", "failed"],
].map(([run, taskId, ...outcomes], id) => {
  const tries = outcomes.map((outcome, at) => ({
    tryNumber: at + 1,
    startDate: at * 4_000,
    endDate: at * 4_000 + 3_000,
    outcome,
  }));
  return { id, run, taskId, mapIndex: -1, state: outcomes.at(-1), tryNumber: tries.length, tries };
});

const source = {
  now: 9_000,
  runs: () => RUNS,
  run: (id) => RUNS.find((run) => run.id === id),
  dagOf: () => useGraph.getState().dag,
  instances: (run, taskId) =>
    INSTANCES.filter((each) => each.run === run && (taskId ?? each.taskId) === each.taskId),
  instance: (id) => INSTANCES[id],
  logs: (id, tryNumber) =>
    id === 3
      ? [{ at: 0, line: { level: "error", logger: "task", message: `refused on try ${tryNumber}` } }]
      : undefined,
  xcoms: (id) => (id === 2 ? [{ key: "return_value", value: 42 }] : []),
  returnValue: (id) => source.xcoms(id)[0]?.value,
};

beforeAll(async () => {
  await openDag('task("extract").before(task("load"));');
  showSource(source);
});

test("the canvas has the latest run's states and results, until another is picked", () => {
  const tasks = () => Object.fromEntries(useRunOverlay.getState().tasks);
  expect(tasks()).toEqual({
    extract: { state: "success", tryNumber: 1, value: 42 },
    load: { state: "failed", tryNumber: 2 },
  });
  showRun(7);
  expect(tasks().load).toEqual({ state: "success", tryNumber: 1 });
  showRun(8);
});

test("the grid has each run, and the timeline each try but no critical path", () => {
  expect(html(Grid)).toMatch(/load in monday: success.*load in tuesday: failed/);
  expect(html(Timeline)).toMatch(/Try 1: success, 3 s.*Try 1: failed, 3 s.*Try 2: failed, 3 s/);
  expect(html(Timeline)).not.toContain("Critical path");
});

test("the Task tab has tries, logs and XComs, and no reasons, lifecycle or actions", () => {
  expect(html(TaskTab)).toContain("tuesday");
  select({ nodes: ["load"] });
  expect(html(TaskTab)).toMatch(/Try 1: up_for_retry.*refused on try 2/);
  expect(html(TaskTab)).not.toMatch(/Why|Lifecycle|Clear|What if/);
  select({ nodes: ["extract"] });
  expect(html(TaskTab)).toContain("Fetching the log");
  showSection("XCom");
  expect(html(TaskTab)).toMatch(/return_value.*42/);
  expect(html(TaskTab)).not.toContain("State store");
});
