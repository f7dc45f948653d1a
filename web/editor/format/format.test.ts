import fc from "fast-check";
import { expect, test } from "vitest";
import "../../../scripts/ruff.js";
import { applySplices } from "../../../core/source/text-edit.ts";
import { answerWith } from "./answer.ts";
import { formatterOf, mayHoldSettings } from "./formatters.ts";
import { formatWithPrettier } from "./prettier.ts";
import { formatWithRuff } from "./ruff.ts";

function answerFor(path, text, files = {}) {
  const settingFiles = new Map(Object.entries(files).filter(([each]) => mayHoldSettings(each)));
  return { Ruff: formatWithRuff, Prettier: formatWithPrettier }[formatterOf(path)]({
    path,
    text,
    settingFiles,
  });
}

const formatted = async (path, text, files) =>
  applySplices(text, (await answerFor(path, text, files)).splices);

test.each([
  ["a.ts", "const a:number=1\nf( `x\ny` )", "const a: number = 1;\nf(`x\ny`);\n"],
  ["a.mjs", "f( 'é😀' )\n", 'f("é😀");\n'],
  ["a.py", "x=f'''a\n{b}'''\n", 'x = f"""a\n{b}"""\n'],
  ["a.json", '{"a":1}\n', '{ "a": 1 }\n'],
  ["a.yml", "a:   [1,2]\n", "a: [1, 2]\n"],
  ["a.md", "* a\n", "- a\n"],
])("%s is formatted, and keeps its BOM and line ends", async (path, before, after) => {
  const onWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(await formatted(path, before)).toBe(after);
  expect(await formatted(path, onWindows(before))).toBe(onWindows(after));
  expect((await answerFor(path, onWindows(after))).splices).toEqual([]);
});

test.each([
  { ".prettierrc": '\uFEFF{ "semi": false, "singleQuote": true }' },
  { ".prettierrc": "# ours\r\nsemi: false\r\nsingleQuote: true\r\n" },
  { ".prettierrc.toml": "semi = false\nsingleQuote = true" },
  { ".prettierrc.json5": "// ours\n{ semi: false, singleQuote: true, }" },
  { "package.json": '{ "prettier": { "semi": false, "singleQuote": true } }' },
  { ".prettierrc": '{ "semi": true }', "dags/.prettierrc": '{ "semi": false, "singleQuote": true }' },
  { ".prettierrc.yml": "semi: false\noverrides:\n- files: '*.ts'\n  options: { singleQuote: true }" },
  { "biome.json": '{ "javascript": { "formatter": { "quoteStyle": "single", "semicolons": "asNeeded" } } }' },
])("Prettier follows %j", async (files) => {
  expect(await formatted("dags/a.ts", 'f("a");', files)).toBe("f('a')\n");
});

test("Prettier follows .editorconfig where its own settings are silent", async () => {
  const files = { ".editorconfig": "[*]\nindent_size = 4\nmax_line_length = 12" };
  expect(await formatted("a.ts", "f(first, second)", files)).toBe("f(\n    first,\n    second,\n);\n");
  expect(await formatted("a.ts", "f(first, second)", { ...files, ".prettierrc": "printWidth: 80" })).toBe(
    "f(first, second);\n",
  );
});

test("settings that are a program are not run, and the answer says so", async () => {
  const { notes } = await answerFor("a.ts", "f()", {
    "prettier.config.js": "export default { semi: false }",
  });
  expect(notes).toEqual([expect.stringContaining("prettier.config.js is a program")]);
});

test.each([
  [{ "ruff.toml": 'unknown = 1\n[format]\nquote-style = "single"' }, "f('a', 1)\n"],
  [{ "pyproject.toml": "\uFEFF[tool.ruff]\r\nline-length = 8" }, 'f(\n    "a",\n    1,\n)\n'],
  [{ "pyproject.toml": "[tool.black]\nline-length = 8" }, 'f(\n    "a",\n    1,\n)\n'],
  [{ ".ruff.toml": 'format.quote-style = "single"', "dags/pyproject.toml": "[project]" }, "f('a', 1)\n"],
  [
    { "base.toml": 'format.quote-style = "single"', "dags/ruff.toml": 'extend = "../base.toml"' },
    "f('a', 1)\n",
  ],
  [{ "ruff.toml": 'extend = "ruff.toml"' }, 'f("a", 1)\n'],
])("Ruff follows %j", async (files, after) => {
  expect(await formatted("dags/a.py", 'f("a",1)', files)).toBe(after);
});

test.each([
  ["a.ts", "\uFEFFf();\r\nconst = 1;", {}, "a.ts", 2, "Variable declaration expected."],
  ["a.py", "x = (1\ny = 2", {}, "a.py", 2, "Expected `)`, found identifier."],
  ["a.ts", "f()", { ".prettierrc": "semi: false\nsemi: true" }, ".prettierrc", 2, "must be unique."],
  ["a.py", "x", { "ruff.toml": "a = 1\nb = = 2" }, "ruff.toml", 2, "Invalid TOML"],
  ["a.py", "x", { "ruff.toml": 'line-length = "wide"' }, "ruff.toml", 1, "Ruff refuses a setting"],
])("a fault is named with its place: %s, %j, %j", async (path, text, files, file, line, words) => {
  const message = expect.stringContaining(words);
  expect(await answerFor(path, text, files)).toEqual({ ok: false, message, at: { file, line } });
});

test("the splices give just the formatter's text", async () => {
  const text = fc.stringOf(fc.constantFrom("a", "b", " ", "\n", "😀", "😁"));
  const law = fc.asyncProperty(text, text, async (before, after) => {
    expect(applySplices(before, (await answerWith(before, () => after)).splices)).toBe(after);
  });
  await fc.assert(law, { seed: 1, numRuns: 300 });
});
