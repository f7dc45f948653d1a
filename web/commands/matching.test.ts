import { expect, test } from "vitest";
import { matching } from "./matching.ts";

const ITEMS = [
  { label: "delete_old" },
  { label: "Remove a task…", words: "delete, delete task" },
  { label: "Delete…" },
  { label: "Set schedule…", words: "cron, interval" },
  { label: "the_end" },
];

test.each([
  ["delete", ["Delete…", "Remove a task…", "delete_old"]],
  ["How do I delete a task", ["Remove a task…"]],
  ["change the cro", ["Set schedule…"]],
  ["ron", []],
  ["the", ["the_end"]],
])("%j finds %j", (query, labels) => {
  expect(matching(ITEMS, query).map(({ label }) => label)).toEqual(labels);
});
