import { expect, test } from "vitest";
import { textHarms } from "./text-harms.ts";

const BEFORE = "a = A(\n    1,  # in a\n)  # beside a\nb = B(\n    2,\n)\nc = C(1)\n";

test.each([
  [
    "go with their call, though another gains lines like theirs",
    "b = B(\n    2,\n)\nc = C(\n    1,\n)\n",
    [],
  ],
  [
    "may not go with another call",
    "a = A(\n    1,\n)\nc = C(\n    1,\n)\n",
    ["loses the comment # in a", "loses the comment # beside a"],
  ],
])("comments in and beside brackets %s", (_, after, harms) => {
  expect(textHarms({ "dag.py": BEFORE }, { "dag.py": after }, { op: "remove-task", id: "x" })).toEqual(harms);
});
