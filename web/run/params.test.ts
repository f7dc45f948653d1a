import { expect, test } from "vitest";
import { readParams } from "./params.ts";

const read = (value, schema, text, rest) => readParams({ p: { value, schema, ...rest } }, () => text);

test.each([
  [[1], undefined, "[2, 3]", [2, 3]],
  ["a", undefined, "7", "7"],
  [null, undefined, "7", "7"],
  [3, { type: "integer" }, " 4 ", 4],
  [3, { type: ["integer", "null"] }, "", null],
  [true, undefined, "false", false],
  [null, { format: "time" }, "12:13:14", "12:13:14"],
  ["a", { enum: ["a", 2] }, "2", 2],
  ["a", { pattern: "(?P<only_python>b)" }, "b", "b"],
])("with the default %j and the schema %j, %j is read as %j", (value, schema, text, wanted) => {
  expect(read(value, schema, text)).toEqual({ p: wanted });
});

test("a value that is left as it was is not sent", () => {
  expect([read({ a: 1 }, undefined, '{ "a": 1 }'), read(null, undefined, "")]).toEqual([{}, {}]);
});

test.each([
  [[1], undefined, "7", "p: It must be an array"],
  [null, { type: "array" }, "7", "p: It must be an array"],
  [null, { type: "string" }, "", "p: It must be text"],
  [{}, undefined, "[1]", "p: It must be an object"],
  [3, { type: "integer" }, "1.5", "p: It must be a whole number"],
  [3, { type: "integer" }, "three", "p: This is not JSON. It must be a whole number"],
  [3, undefined, "1e999", "p: It must be a number"],
  [3, { maximum: 5 }, "6", "p: 6 is greater than 5"],
  [[], { items: { type: "string" } }, '["a", 1]', "p: At /1"],
  [null, { format: "time" }, "12:13", 'format "time"'],
  ["2027-01-01", { format: "date" }, "2027-13-01", 'format "date"'],
])("with the default %j and the schema %j, %j is refused", (value, schema, text, message) => {
  expect(() => read(value, schema, text)).toThrow(message);
});

test("a param with no default needs a value", () => {
  expect(() => read(null, undefined, "", { required: true })).toThrow("p: It needs a value.");
});
