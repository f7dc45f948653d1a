import { expect, test } from "vitest";
import { unseenParts } from "./unseen.ts";

test.each([
  ["load-error", []],
  ["sandbox-stopped", ["every other file, since the sandbox itself was stopped"]],
])("what is not seen after a %s", (code, more) => {
  const problems = [{ code, severity: "error", message: "", file: "b.ts", line: 1 }];
  const evaluation = { dags: [], handlers: [], sites: [], problems, failedEntries: ["b.ts"] };
  expect(unseenParts(evaluation, [], problems)).toEqual(["the Dags of 1 file that stopped", ...more]);
});
