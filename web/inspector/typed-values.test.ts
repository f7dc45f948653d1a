import { expect, test } from "vitest";
import { literalOf, optionOf, textOfOption, withoutIndent } from "./typed-values.ts";

test.each([
  ["2027-01-31T00:00:00.000Z", "2027-01-31", "2027-01-31"],
  ["2027-01-31T06:00:00.000Z", "2027-01-31 06:00", "2027-01-31T06:00"],
  ["2027-01-31T06:00:05.250Z", "2027-01-31 06:00:05.250", "2027-01-31T06:00:05.250"],
])("the date %s is shown as %s, which is read back", (value, text, read) => {
  expect(textOfOption({ type: "date" }, value)).toBe(text);
  expect(optionOf({ type: "date" }, text)).toBe(read);
});

test.each(["3e", " ", "1e999", "1,5"])("%j is refused as a number, and removes nothing", (text) => {
  expect(() => optionOf({ type: "number" }, text)).toThrow("is not a number");
});

test.each([
  ["123", "abc", "string", "123"],
  ["123", "abc", undefined, "123"],
  ["true", undefined, "string | undefined", "true"],
  ["[draft]", "abc", "string", "[draft]"],
  ['"123"', "abc", "string", "123"],
  ["123", "abc", "string | number", 123],
  ["null", "abc", "string | null", null],
  ["123", 1, "number", 123],
  ["123", undefined, "unknown", 123],
])("%s over %j, of type %s, is %j", (text, old, type, value) => {
  expect(literalOf(text, old, type)).toBe(value);
});

test("long JSON is shown indented, and read back as the same value", () => {
  const value = { arguments: ["--project-id=moz-fx-data-shared-prod", "--date={{ ds }}", "a, b\nc", 10] };
  const text = textOfOption({ type: "json" }, value);
  expect(text.split("\n")).toHaveLength(8);
  expect(optionOf({ type: "json" }, text)).toEqual(value);
});

test.each([
  ["\n    # Title\n\n    - a\n      - b\n    ", "# Title\n\n- a\n  - b"],
  ["First\r\n\tsecond\r\n\t\tcode", "First\nsecond\n        code"],
  ["  One line", "One line"],
])("the documentation %j is read as %j", (text, read) => {
  expect(withoutIndent(text)).toBe(read);
});
