import { expect, test } from "vitest";
import { textHarms } from "./text-harms.ts";

test.each([
  ["goes with its call, though another call is wrapped", "b = B(\n    2\n)\nc = C(\n    3\n)\n", []],
  ["may not go with another call", "a = A(\n    1\n)\nc = C(3)\n", ["loses the comment # about a"]],
])("a comment beside a closing bracket %s", (_, after, harms) => {
  const before = "a = A(\n    1\n)  # about a\nb = B(\n    2\n)\nc = C(3)\n";
  expect(textHarms({ "dag.py": before }, { "dag.py": after }, { op: "remove-task", id: "x" })).toEqual(harms);
});
