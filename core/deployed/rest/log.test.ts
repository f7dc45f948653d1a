import { expect, test } from "vitest";
import { LIMITS } from "../../limits.ts";
import { LogTail } from "./log.ts";

test("the error is kept, however much is logged after it", () => {
  const tail = new LogTail();
  tail.add({ event: "Starting" });
  tail.add({
    event: "Failed",
    level: "error",
    error_detail: [{ exc_type: "ValueError", exc_value: "no rows" }],
  });
  for (let at = 0; at < 3 * LIMITS.logLinesKept; at++) tail.add({ event: `Cleaning up ${at}` });
  const lines = tail.entries(true).map(({ line }) => line);
  expect(lines.slice(0, 2)).toMatchObject([
    { message: "4,001 earlier lines are left out." },
    { message: "ValueError: no rows", failure: true },
  ]);
});
