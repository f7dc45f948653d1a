// Puts a Dag of a known shape among real code, and takes it through the graph, the checks, edits, diff and typing.

import { deepStrictEqual, equal, ok } from "node:assert";
import { transformSync } from "esbuild";
import { diffDags } from "../../core/diff/diff.ts";
import { overlay } from "../../core/project/project.ts";
import { OWN_FAILURE } from "../../core/source/own-failure.ts";
import { applyEdits } from "../../core/source/text-edit.ts";
import { editProject } from "../../worker-sandbox/guest/edit.ts";
import { evaluateProject } from "../../worker-sandbox/guest/evaluate.ts";
import { CONDITIONS, edgeList } from "../../worker-sandbox/testing/evaluate-source.ts";
import { shuffled } from "../sampling.ts";
import { pick } from "./samples.ts";

const EDITS = 2;
const KEYS = 6;
const LONG_ENOUGH = { ...CONDITIONS, computeMs: 10_000 };

export const SDK_IMPORT = 'import { Bundle as TheBundle, Dag as TheDag } from "@apache-airflow/ts-sdk";\n';

export const dagAround = (handler) => `
const theDag = new TheDag("d", { queue: "typescript" });
const theFirst = theDag.task("first", async () => 1)();
const theReal = theDag.task("real", ${handler})();
theDag.task("last", async ({ value }) => value)({ value: theReal });
await new TheBundle(theDag).serve();
`;

const EDGE = "real > last:value";

/** Each intent, with the tasks and edges that it must leave, and whether the real handler must stay as it is. */
const intentsFor = ([input]) => [
  [{ op: "connect", from: "first", to: "real" }, "first last real", ["first > real", EDGE], true],
  [
    { op: "connect", from: "first", to: "real", input: "more" },
    "first last real",
    ["first > real:more", EDGE],
  ],
  [
    { op: "connect", from: "real", to: "first", input: "more" },
    "first last real",
    ["real > first:more", EDGE],
    true,
  ],
  [{ op: "rename-task", id: "real", to: "next" }, "first last next", ["next > last:value"], true],
  [{ op: "remove-task", id: "real" }, "first last", []],
  [{ op: "duplicate-task", id: "real", to: "twin" }, "first last real twin", [EDGE], true],
  [
    { op: "to-order-edge", from: "real", to: "last", input: "value" },
    "first last real",
    ["real > last"],
    true,
  ],
  [{ op: "set-option", task: "real", name: "retries", value: 2 }, "first last real", [EDGE], true],
  [{ op: "add-input", task: "real", name: "more", value: 1 }, "first last real", [EDGE]],
  [{ op: "group", id: "g", members: ["real"] }, "first g.real last", [`g.${EDGE}`]],
  ...(input
    ? [
        [{ op: "rename-input", task: "real", name: input, to: "renamed" }, "first last real", [EDGE]],
        [{ op: "remove-input", task: "real", name: input }, "first last real", [EDGE]],
      ]
    : []),
];

function packerAccepts(path, text) {
  try {
    return Boolean(transformSync(text, { loader: path.slice(-2), format: "esm", logLevel: "silent" }));
  } catch {
    return false;
  }
}

/** A failure of ours that was caught is still a crash here. */
export async function evaluate(project) {
  const evaluation = await evaluateProject(project, LONG_ENOUGH);
  for (const { code, message } of evaluation.problems) ok(code !== OWN_FAILURE, message);
  return evaluation;
}

function assertShape({ dags, problems }, tasks, edges) {
  equal(dags.length, 1, problems[0]?.message);
  deepStrictEqual(
    [
      dags[0].tasks
        .map(({ id }) => id)
        .sort()
        .join(" "),
      edgeList(dags[0]),
    ],
    [tasks, edges],
  );
}

function assertPlaces({ dags: [dag], sites }, text, { files }, handler) {
  for (const { id, declared } of dag.tasks) {
    const start = text.indexOf(`theDag.task("${id}"`);
    const { start: found, line } = sites[declared[0]];
    deepStrictEqual([id, found, line], [id, start, text.slice(0, start).split(/\r\n?|\n/).length]);
  }
  const { handlers, inputs } = dag.tasks.find(({ id }) => id === "real");
  const { file, start, end } = sites[handlers[0]];
  equal(files.get(file).slice(start, end), handler.code);
  for (const name of handler.inputs)
    ok(
      inputs.some((each) => each.name === name),
      `Input ${name} is missing.`,
    );
}

async function tryEdits(project, before, handler, random, count) {
  for (const [intent, tasks, edges, keepsHandler] of shuffled(intentsFor(handler.inputs), random).slice(
    0,
    EDITS,
  )) {
    const outcome = await editProject(project, LONG_ENOUGH, "d", intent);
    ok(outcome.code !== OWN_FAILURE, `${intent.op}: ${outcome.message}`);
    count(outcome.ok ? "edits made" : `edits refused (${intent.op}, ${outcome.code})`);
    if (!outcome.ok) continue;
    const files = overlay(project.files, applyEdits(project.files, outcome.edits));
    const after = await evaluate({ ...project, files });
    assertShape(after, tasks, edges);
    if (keepsHandler) ok(files.get(handler.file).includes(handler.code), `${intent.op} changed the handler.`);
    if (intent.op === "rename-input" || intent.op === "remove-input") {
      const names = after.dags[0].tasks.find(({ id }) => id === "real").inputs.map(({ name }) => name);
      deepStrictEqual([names.includes(intent.name), names.includes("renamed")], [false, "to" in intent]);
    } else equal(diffDags(before.dags, after.dags)[0].status, "changed", intent.op);
  }
}

/** Takes a few characters out of the real code, and types them again. */
async function tryTyping(project, before, { file, code }, random, count) {
  const text = project.files.get(file);
  const start = text.indexOf(code) + Math.floor(random() * code.length);
  const end = Math.min(start + KEYS, text.length);
  let last = before;
  for (let at = start; at <= end; at++) {
    const typed = text.slice(0, at) + text.slice(end);
    last = await evaluate({ ...project, files: overlay(project.files, new Map([[file, typed]])) });
    count("keystrokes");
  }
  deepStrictEqual(last, before);
  equal(diffDags(before.dags, last.dags)[0].status, "unchanged");
}

/** Throws at the first thing that is wrong. `typedIn` is the real code, and the file that has it. */
export async function tryDag(project, evaluation, handler, typedIn, random, count) {
  assertShape(evaluation, "first last real", [EDGE]);
  assertPlaces(evaluation, project.files.get(project.entry), project, handler);
  await tryEdits(project, evaluation, handler, random, count);
  await tryTyping(project, evaluation, typedIn, random, count);
}

/** Whether the code is at fault, as a method that uses `super` is once it stands alone. */
export function isInvalid({ problems }, files) {
  const error = problems.find(({ code }) => code === "syntax-error");
  return error !== undefined && !packerAccepts(error.file, files.get(error.file));
}

/** Makes a real function a task's handler: in the call, under a name, or imported. */
export async function tryFunction({ code, extension, inputs }, random, count) {
  const [entry, library] = [`main.${extension}`, `library.${extension}`];
  const texts = pick(
    [
      { [entry]: SDK_IMPORT + dagAround(code) },
      { [entry]: `${SDK_IMPORT}const theHandler = ${code};\n${dagAround("theHandler")}` },
      {
        [entry]: `${SDK_IMPORT}import { theHandler } from "./library.js";\n${dagAround("theHandler")}`,
        [library]: `export const theHandler = ${code};\n`,
      },
    ],
    random,
  );
  const project = { files: new Map(Object.entries(texts)), entry };
  const evaluation = await evaluate(project);
  if (isInvalid(evaluation, project.files)) return count("functions that cannot stand alone");
  const handler = { code, inputs, file: library in texts ? library : entry };
  count("functions");
  await tryDag(project, evaluation, handler, handler, random, count);
}
