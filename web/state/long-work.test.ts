import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { asLongWork } from "./long-work.ts";
import { dismissNotice, notify, useNotice } from "./notices.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  dismissNotice();
});

const shown = () => useNotice.getState().notice;

/** A second for each of three files. */
function start(done = []) {
  return asLongWork("Zipping", async ({ count }) => {
    for (const file of [0, 1, 2]) {
      count(file, 3);
      await new Promise((resolve) => setTimeout(resolve, 1_000));
      done.push(file);
    }
    return "zip";
  });
}

test("it is counted once it takes a while, and leaves no notice behind", async () => {
  const result = start();
  await vi.advanceTimersByTimeAsync(300);
  expect(shown()).toBeUndefined();
  await vi.advanceTimersByTimeAsync(1_000);
  expect(shown().message).toBe("Zipping… 1 of 3 files");
  await vi.runAllTimersAsync();
  expect([await result, shown()]).toEqual(["zip", undefined]);
});

test("Cancel answers at once, and the work ends at its next file", async () => {
  const done = [];
  const result = start(done);
  await vi.advanceTimersByTimeAsync(500);
  shown().action.perform();
  expect([await result, shown()]).toEqual([undefined, undefined]);
  await vi.runAllTimersAsync();
  expect(done).toEqual([0]);
});

test("a later notice stays", async () => {
  start();
  await vi.advanceTimersByTimeAsync(500);
  notify({ tone: "error", message: "Not saved." });
  await vi.runAllTimersAsync();
  expect(shown().message).toBe("Not saved.");
});
