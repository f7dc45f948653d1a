import { expect, test } from "vitest";
import { loadGrammar } from "./grammars.ts";

/** The text of each run of one token. */
async function runsOf(name, text, wanted) {
  const grammar = await loadGrammar(name);
  let state = grammar.getInitialState();
  return text.split("\n").flatMap((line) => {
    const { tokens, endState } = grammar.tokenize(line, state);
    state = endState;
    const kept = tokens.map(({ startIndex, scopes }, at) =>
      scopes === wanted ? line.slice(startIndex, tokens[at + 1]?.startIndex) : "\0",
    );
    return kept.join("").split("\0").filter(Boolean);
  });
}

test.each([
  ['f"""\nSELECT {a}\n"""', ['f"""', "SELECT ", '"""']],
  ["rf'''a\n'b' {c}'''", ["rf'''a", "'b' ", "'''"]],
  ['f"{row["id"]} {{x}}"', ['f"', '"id"', " ", "x", '"']],
  [String.raw`rb'\'"' + B"#"`, [String.raw`rb'\'"'`, 'B"#"']],
  ['"a \\\nb"', ['"a \\', 'b"']],
  ['"{{ ds }} %s {a}" # it\'s', ['"{{ ds }} %s {a}"']],
])("the strings of %j end where Python ends them", async (value, strings) => {
  expect(await runsOf("python", `x = ${value}\nafter = 1`, "string")).toEqual(strings);
});

test("a decorator and a keyword argument stand out, and matrix multiplication does not", async () => {
  const text = "@task.branch(retries=2)\ndef pick(): return a @b";
  expect(await runsOf("python", text, "decorator")).toEqual(["@task.branch"]);
  expect(await runsOf("python", text, "argument")).toEqual(["retries"]);
});

test("keys differ from values in JSON and TOML", async () => {
  expect(await runsOf("json", '{ "a": "b" }', "key")).toEqual(['"a"']);
  expect(await runsOf("toml", 'a = "b"', "key")).toEqual(["a"]);
});
