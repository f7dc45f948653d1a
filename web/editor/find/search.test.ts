import { expect, test } from "vitest";
import { MOST_MATCHES, search } from "./search.ts";

const find = (files, text, more) => search(new Map(Object.entries(files)), { text, ...more });
const found = (source, text, more) =>
  find({ a: source }, text, more).files.flatMap(({ matches }) =>
    matches.map(({ line, start, end }) => `${line}:${source.slice(start, end)}`),
  );

test.each([
  ["Load load", "load", {}, ["1:Load", "1:load"]],
  ["Load load", "load", { matchCase: true }, ["1:load"]],
  ["load_all éload (load)", "load", { wholeWord: true }, ["1:load"]],
  ["a>>b", ">>", { wholeWord: true }, ["1:>>"]],
  ["a.b axb {{ ds }}", "a.b", {}, ["1:a.b"]],
  ["x {{ ds }}", "{{ \\w+ }}", { isPattern: true }, ["1:{{ ds }}"]],
  ["ЗАДАЧА", "\\p{L}+", { isPattern: true }, ["1:ЗАДАЧА"]],
  ["\uFEFFone\r\ntwo\r\n", "^\\w+$", { isPattern: true }, ["1:one", "2:two"]],
  ["abc", "x*", { isPattern: true }, []],
])("in %j, %j with %j", (source, text, more, expected) => {
  expect(found(source, text, more)).toEqual(expected);
});

test("results are grouped by file in the order of paths, with a little of their line", () => {
  const { files } = find(
    { b: "async function hit after\nnext", c: "none", a: "    a hit", d: `${"x".repeat(99)}hit` },
    "hit",
  );
  expect(files.map(({ path, matches }) => [path, ...matches[0].preview])).toEqual([
    ["a", "a ", "hit", ""],
    ["b", "…function ", "hit", " after"],
    ["d", `…${"x".repeat(14)}`, "hit", ""],
  ]);
});

test("a search says that it stopped only if there was more", () => {
  expect(find({ a: "x".repeat(MOST_MATCHES) }, "x").hasMore).toBe(false);
  expect(find({ a: "x".repeat(MOST_MATCHES), b: "x" }, "x")).toMatchObject({
    hasMore: true,
    files: [{ path: "a" }],
  });
});

test("a bad pattern is named", () => {
  expect(() => find({}, "(a", { isPattern: true })).toThrow("Unterminated group");
});
