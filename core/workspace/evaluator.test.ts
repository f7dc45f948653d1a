// The order in which a project of several entries reaches the graph. The engine's answers are held back by hand.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openWorkspace } from "./testing/open-workspace.ts";

const dagOf = (id, version = 0) => ({ id, entry: `${id}.ts`, version, tasks: [], declared: [] });
const evaluationOf = (...dags) => ({ dags, handlers: [], sites: [], problems: [], failedEntries: [] });

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function open() {
  const asked = { glance: [], evaluate: [] };
  const held = (kind, ifAborted) => (request, signal, goesOn) =>
    new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve(ifAborted));
      asked[kind].push({ request, signal, goesOn, resolve });
    });
  const engine = { glance: held("glance", []), evaluate: held("evaluate", evaluationOf()), dispose() {} };
  const workspace = openWorkspace({ "main.ts": "", "other.ts": "" }, { engine });
  workspace.showFile("main.ts");
  await vi.advanceTimersByTimeAsync(0);
  const answer = (kind, value) => {
    asked[kind].shift().resolve(value);
    return vi.advanceTimersByTimeAsync(0);
  };
  return { ...workspace, asked, answer };
}

test("the shown Dag is drawn before the others are read, which is no verdict yet", async () => {
  const { graph, status, asked, answer, isCurrent } = await open();
  expect(asked).toMatchObject({ glance: [{ request: { first: "main.ts" } }], evaluate: [] });
  await answer("glance", [dagOf("main")]);
  expect(graph.getState()).toMatchObject({ dag: { id: "main" }, evaluated: undefined });
  expect(asked.evaluate[0].goesOn({ done: 1, all: 2 })).toBe(true);
  expect([status.getState().reading, isCurrent()]).toEqual([{ done: 1, all: 2 }, false]);
  await answer("evaluate", evaluationOf(dagOf("other"), dagOf("main")));
  expect([status.getState().reading, isCurrent(), graph.getState().dag.id]).toEqual([
    undefined,
    true,
    "main",
  ]);
});

test("a Dag that breaks keeps the graph of its last glance", async () => {
  const { graph, asked, answer, type } = await open();
  await answer("glance", [dagOf("main")]);
  await answer("evaluate", evaluationOf(dagOf("other"), dagOf("main")));
  await type("a");
  await answer("glance", [dagOf("main", 1)]);
  await type("(");
  expect(asked.evaluate[0].goesOn({ done: 1, all: 2 })).toBe(false);
  await answer("evaluate", evaluationOf());
  await answer("glance", []);
  await answer("evaluate", { ...evaluationOf(dagOf("other")), failedEntries: ["main.ts"] });
  expect(graph.getState().dag).toEqual(dagOf("main", 1));
});

test("another file that hangs holds up no keystroke, and is given up only when it may have been mended", async () => {
  const { graph, asked, answer, type, applyChange, replacement } = await open();
  await answer("glance", [dagOf("main")]);
  await vi.advanceTimersByTimeAsync(500);
  await type("a");
  await answer("glance", [dagOf("main", 1)]);
  expect(graph.getState().dag.version).toBe(1);
  expect(asked.evaluate.map(({ signal }) => signal.aborted)).toEqual([false]);
  applyChange({ edits: [replacement("other.ts", "mended")] }, "typing");
  await vi.advanceTimersByTimeAsync(0);
  expect(asked.evaluate[0].signal.aborted).toBe(true);
});

test.each([0, 1, 2, 3, 4])(
  "an answer is not taken for text that comes %i promise jobs after it",
  async (jobs) => {
    const { asked, answer, isCurrent, applyChange, replacement } = await open();
    await answer("glance", [dagOf("main")]);
    asked.evaluate.shift().resolve(evaluationOf(dagOf("main")));
    for (let job = 0; job < jobs; job++) await null;
    applyChange({ edits: [replacement("main.ts", "newer")] }, "typing");
    await vi.advanceTimersByTimeAsync(0);
    expect(isCurrent()).toBe(false);
  },
);
