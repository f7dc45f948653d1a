import { expect, test } from "vitest";
import { printProblems } from "./print.ts";

const many = (count, line) =>
  Array.from({ length: count }, (_, at) => ({
    file: "a.py",
    line,
    severity: "warning",
    code: "cycle",
    message: `t${at}`,
  }));

test("a flood of one problem on one line is cut, and hides no other", () => {
  const error = { ...many(1, 3)[0], severity: "error" };
  const lines = printProblems([...many(1_005, 3), error, ...many(6, 4)]).split("\n");
  expect(lines.slice(4, 7)).toEqual([
    "a.py:3: warning: t4 [cycle]",
    "a.py:3: warning: And 1,000 more on this line. check --format json lists them. [cycle]",
    "a.py:3: error: t0 [cycle]",
  ]);
  expect(lines.at(-1)).toBe("a.py:4: warning: t5 [cycle]");
});
