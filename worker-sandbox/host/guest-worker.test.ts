import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createGraphGuest } from "../guest/graph-guest.ts";
import { progress } from "../guest/progress.ts";
import { CONDITIONS, PRELUDE, projectOf } from "../testing/evaluate-source.ts";
import { GraphSandbox } from "./graph-sandbox.ts";

const FILES = Object.fromEntries(
  ["a", "b", "c"].map((id) => [`${id}.ts`, `${PRELUDE.replace('"d"', `"${id}"`)}task("t");`]),
);

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => {
  vi.useRealTimers();
  progress.tell = () => {};
});

/** Evaluates in a worker where, as its host sees it, each file takes so many seconds. */
async function evaluate(seconds, seed) {
  const api = { evaluate: (request) => Promise.resolve(request).then(createGraphGuest().evaluate) };
  const worker = { api, terminate: vi.fn() };
  let isEnded = false;
  progress.tell = (message) => {
    if (isEnded) return;
    worker.onMessage(message);
    vi.advanceTimersByTime((seconds[message.running] ?? 0) * 1000);
    isEnded = vi.getTimerCount() === 0;
  };
  const request = { files: projectOf(FILES).files, conditions: { ...CONDITIONS, seed }, withoutChecks: true };
  return { ...(await new GraphSandbox(() => worker).evaluate(request)), ...worker };
}

test("a project may take longer than any one file may", async () => {
  const { dags, terminate } = await evaluate({ "a.ts": 13, "b.ts": 13, "c.ts": 13 }, 1);
  expect(dags.map(({ entry }) => entry)).toEqual(["a.ts", "b.ts", "c.ts"]);
  expect(terminate).not.toHaveBeenCalled();
});

test("a file that stays silent is stopped, and named", async () => {
  const { problems, terminate } = await evaluate({ "a.ts": 13, "b.ts": 15 }, 2);
  expect(problems).toMatchObject([
    { code: "sandbox-stopped", file: "b.ts", message: expect.stringContaining("while it ran b.ts") },
  ]);
  expect(terminate).toHaveBeenCalledOnce();
});
