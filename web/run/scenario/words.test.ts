import { expect, test } from "vitest";
import { badgeWords, entriesOf } from "./words.ts";

test.each([
  [["fail", "run"], "fails once"],
  [["fail", "fail", "run"], "fails twice"],
  [["kill", "kill", "kill", "run"], "is killed 3 times"],
  [["fail", "hang", "run"], "fails, then hangs, then runs"],
  [["fail"], "always fails"],
])("the tries %j are worded %j", (attempts, words) => {
  expect(badgeWords({ attempts })).toBe(words);
});

test("a setting of several values is a sentence", () => {
  expect(entriesOf({ pools: { warehouse: 1 } })[0].text).toBe("In `pools`, `warehouse` is 1");
});
