import * as v from "valibot";
import { expect, test } from "vitest";
import * as python from "../../worker-sandbox/python/testing/python.ts";
import { evaluateSource } from "../../worker-sandbox/testing/evaluate-source.ts";
import { intentSchema } from "./intent.ts";
import { editSource } from "./testing/edit-source.ts";
import { typeErrorsOf } from "./testing/type-check.ts";

// A case is a folder: before.ts (or before.py, or before/), intent.json, and after.ts (or after.py, or
// the changed files in after/) with any notes.txt, or else refusal.txt. One with both before.ts and
// before.py runs in both languages, and Python's words are in notes.py.txt or refusal.py.txt.
const texts = import.meta.glob("./fixtures/**/*", { query: "?raw", import: "default", eager: true });
const cases = new Map(
  Object.keys(texts).flatMap((path) => {
    const [start, name, ending] = /^\.\/fixtures\/([^/]+\/[^/]+)\/before(\.ts|\.py|\/)/.exec(path) ?? [];
    return start ? [[start, [name, ending]]] : [];
  }),
);

const SOLE_FILES = { ".ts": "main.ts", ".py": "dag.py" };

function filesUnder(start, ending) {
  const paths = Object.keys(texts).filter((path) => path.startsWith(start + ending));
  return Object.fromEntries(
    paths.map((path) => [SOLE_FILES[ending] ?? path.slice(start.length + 1), texts[path]]),
  );
}

test.each([...cases.values()])("%s, from before%s", async (name, ending) => {
  const folder = `./fixtures/${name}/`;
  const isTwin = ending === ".py" && `${folder}before.ts` in texts;
  const linesIn = (stem) => texts[`${folder}${stem}${isTwin ? ".py" : ""}.txt`]?.trimEnd().split("\n") ?? [];
  const before = filesUnder(`${folder}before`, ending);
  // An edit of one file may add others.
  const after = {
    ...(!isTwin && filesUnder(`${folder}after`, "/")),
    ...filesUnder(`${folder}after`, ending),
  };
  const isPython = Object.keys(before).some((path) => path.endsWith(".py"));
  const [editIn, evaluateIn] = isPython ? [python.edit, python.evaluate] : [editSource, evaluateSource];
  const result = await editIn(before, v.parse(intentSchema, JSON.parse(texts[`${folder}intent.json`])));
  expect(result.files).toEqual({ ...before, ...after });
  if (!result.ok) {
    const { code, at, message, changesWithAll = [] } = result;
    expect([at ? `${code} at ${at.file}:${at.line}` : code, message, ...changesWithAll]).toEqual(
      linesIn("refusal"),
    );
    return;
  }
  expect(result.notes).toEqual(linesIn("notes"));
  expect(result.edits).not.toEqual([]);
  expect(result.evaluation.dags).toEqual((await evaluateIn(result.files)).dags);
  if (!isPython) expect(typeErrorsOf(result.files, result.evaluation)).toEqual([]);
});
