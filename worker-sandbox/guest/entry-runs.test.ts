import { afterEach, expect, test, vi } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { GraphSandbox } from "../host/graph-sandbox.ts";
import { python } from "../python/testing/python.ts";
import { CONDITIONS } from "../testing/evaluate-source.ts";
import { Decoder } from "../wire/decode.ts";
import { encodeEvaluation } from "../wire/encode.ts";
import { forTheUser } from "./for-the-user.ts";
import { createGraphGuest } from "./graph-guest.ts";
import { progress } from "./progress.ts";

const script = (id, code) => `import { Bundle, Dag, TaskHandler, getClient } from "@apache-airflow/ts-sdk";
import fs from "node:fs";
const dag = new Dag("${id}", { queue: "typescript" });
const add = (id, body = async () => 1) => dag.task(id, body)();
${code}
await new Bundle(dag).serve();`;

const dagFile = (id, code) => `import json, os, time
from airflow.sdk import DAG, Variable, task
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
def add(id, command="true"): return BashOperator(task_id=id, bash_command=command)
HERE = os.path.dirname(__file__)
with DAG("${id}"):
    ${code}`;

/** Each depends on something else. */
const SCRIPTS = [
  'add("x").before(add("y"));',
  'import { names } from "./lib.js"; for (const name of names) add(name);',
  'import names from "./names.json"; names.map((name) => add(name));',
  'add(fs.existsSync("data/one.txt") ? fs.readFileSync("data/one.txt", "utf8") : "none");',
  'for (const name of fs.readdirSync("data")) add(name);',
  'add(process.env.STAGE ?? "unset");',
  'add("at" + Date.now());',
  'add("x"); add("y", async () => getClient().getXCom({ taskId: "x", key: "return_value" }));',
  'const group = dag.taskGroup("g"); group.task("in", async () => 1)(); add("out").after(group);',
  'new TaskHandler("p", "stub", async () => 1); add("x");',
  'throw new Error("no");',
  "add(",
];
const DAG_FILES = [
  'add("x") >> add("y")',
  "from lib import NAMES; [add(name) for name in NAMES]",
  '[add(name) for name in json.load(open(f"{HERE}/names.json"))]',
  'add(open(f"{HERE}/data/one.txt").read() if os.path.exists(f"{HERE}/data/one.txt") else "none")',
  '[add(name) for name in sorted(os.listdir(f"{HERE}/data"))]',
  'add(os.environ.get("STAGE", "unset")); add("v" + Variable.get("v", "0"))',
  'add(f"at{int(time.time())}")',
  'add("x"); add("y", "run.sh")',
  'TriggerDagRunOperator(task_id="go", trigger_dag_id="q")',
  '@task.stub(queue="typescript")\n    def stub(): ...\n    stub()',
  "raise ValueError()",
  "add(",
];
const OTHERS = {
  "lib.ts": ['export const names = ["l"];', 'export const names = ["l", "m"];', "export const"],
  "lib.py": ['NAMES = ["l"]', 'NAMES = ["l", "m"]', "NAMES ="],
  "names.json": ['["j"]', '["j", "k"]'],
  "data/one.txt": ["one", "uno"],
  "data/two.txt": ["two"],
  "run.sh": ["echo {{ ti.xcom_pull(task_ids='x') }}", "echo {{ ti.xcom_pull(task_ids='z') }}", "{{"],
  ".env": ["STAGE=dev", "STAGE=prod"],
  ".airflowignore": ["a.*", "c.*"],
  "requirements.txt": ["apache-airflow==2.10.0", "apache-airflow==3.1.0"],
  "dagwright.json": ['{"airflow": "3.0"}', "{"],
};

const textsOf = (ending, write, codes, ids) =>
  Object.fromEntries(
    ["a", "b", "c"].map((name, at) => [
      name + ending,
      codes.flatMap((code) => [ids[at], ids[at], ids[0]].map((id) => write(id, code))),
    ]),
  );
const TYPESCRIPT = textsOf(".ts", script, SCRIPTS, "tuv");
const PYTHON = textsOf(".py", dagFile, DAG_FILES, "pqr");

const newSandbox = () =>
  new GraphSandbox(() => ({ api: createGraphGuest(undefined, python), terminate() {} }));

/** With every trace spelled out as its sites, so that their numbers do not matter. */
function spelledOut({ sites, ...evaluation }) {
  const isTrace = (key, value) =>
    /^(?:declared|called|handlers|\d+)$/.test(key) && typeof value?.[0] === "number";
  return JSON.parse(
    JSON.stringify(evaluation, (key, value) => (isTrace(key, value) ? value.map((at) => sites[at]) : value)),
  );
}

/** Every entry runs, and nothing is kept. */
async function fromScratch({ files, entry, conditions }) {
  const evaluation = await (await python.trial({ files, entry }, conditions)).complete();
  return spelledOut(new Decoder().evaluation(encodeEvaluation(forTheUser(evaluation, { files, entry }))));
}

function watchRuns() {
  const ran = [];
  progress.tell = ({ running }) => running && ran.push(running);
  return () => ran.splice(0);
}

/** So that a slice ends after each entry that runs. */
function hurryClock() {
  const now = performance.now.bind(performance);
  let ahead = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now() + ahead);
  const { tell } = progress;
  progress.tell = (message) => {
    if (message.running === null) ahead += 100;
    tell(message);
  };
}

afterEach(() => {
  progress.tell = () => {};
  vi.restoreAllMocks();
});

test.each([
  ["TypeScript", TYPESCRIPT, 1],
  ["Python", PYTHON, 2],
  ["both", { ...TYPESCRIPT, ...PYTHON }, 3],
])(
  "%s: after any edits, the result is that of running everything",
  { timeout: 120_000 },
  async (_, dagFiles, seed) => {
    const random = seededRandom(seed + Number(process.env.DAGWRIGHT_CORPUS_SEED ?? 0));
    const pick = (list) => list[Math.floor(random() * list.length)];
    const choices = { ...dagFiles, ...OTHERS };
    const sandbox = newSandbox();
    let files = new Map(Object.entries(dagFiles).map(([path, texts]) => [path, pick(texts)]));
    let conditions = CONDITIONS;
    hurryClock();
    for (let step = 0; step < 150; step++) {
      const path = pick(Object.keys(random() < 0.3 ? dagFiles : OTHERS));
      files = new Map(files);
      if (random() < 0.1)
        conditions = { ...CONDITIONS, ...pick([{}, { env: { STAGE: "x" } }, { variables: { v: "1" } }]) };
      else if (random() < 0.15) files.delete(path);
      else files.set(path, pick(choices[path]));
      const request = { files, conditions, first: pick(Object.keys(dagFiles)) };
      if (random() < 0.5) await sandbox.glance(request);
      // Some are broken off, as by the next keystroke.
      if (random() < 0.2) await sandbox.evaluate(request, undefined, () => false);
      else {
        const evaluation = await sandbox.evaluate(request, undefined, pick([undefined, () => true]));
        expect(spelledOut(evaluation), `step ${step}`).toEqual(await fromScratch(request));
      }
    }
  },
);

const LANGUAGES = [
  { ending: ".ts", write: script, codes: SCRIPTS, endless: "for (;;) {}" },
  { ending: ".py", write: dagFile, codes: DAG_FILES, endless: "while True: pass" },
];

test.each(LANGUAGES)(
  "$ending: a change runs only the entries that can see it",
  async ({ ending, write, codes, endless }) => {
    const [a, b, c, d, lib] = ["a", "b", "c", "d", "lib"].map((name) => name + ending);
    const files = new Map([
      [a, write("a", codes[0])],
      [b, write("b", codes[1])],
      [c, write("c", codes[2])],
      [d, write("d", endless)],
      [lib, OTHERS[lib][0]],
      ["names.json", '["j"]'],
    ]);
    const request = { files, first: b, conditions: { ...CONDITIONS, computeMs: 1_000 } };
    const [sandbox, takeRuns] = [newSandbox(), watchRuns()];
    const before = await sandbox.evaluate(request);
    expect(takeRuns()).toEqual([b, a, c, d]);
    expect(before.problems.filter(({ severity }) => severity === "error")).toMatchObject([
      { code: "limit", file: d },
    ]);
    for (const { id, entry } of before.dags)
      expect(spelledOut(before).dags.find((dag) => dag.id === id)).toEqual(
        (await fromScratch({ ...request, entry })).dags[0],
      );
    takeRuns();

    files.set(b, write("b", `${codes[1]}; add("more")`));
    const [glanced] = await sandbox.glance(request);
    const after = await sandbox.evaluate(request);
    expect(takeRuns()).toEqual([b]);
    // Nothing is laid out or rendered again for an object that is the same.
    expect(after.dags.map((dag, at) => dag === [before.dags[0], glanced, before.dags[2]][at])).toEqual([
      true,
      true,
      true,
    ]);

    for (const [path, text, seenBy] of [
      [lib, OTHERS[lib][1], b],
      ["names.json", '["k"]', c],
    ]) {
      await sandbox.evaluate({ ...request, files: files.set(path, text) });
      expect(takeRuns()).toEqual([seenBy]);
    }
    expect(await sandbox.edit(request, "a", { op: "rename-task", id: "x", to: "z" })).toMatchObject({
      ok: true,
    });
    expect(new Set(takeRuns())).toEqual(new Set([a]));
  },
);

test.each(LANGUAGES)(
  "$ending: a glance runs no file that is not an entry",
  async ({ ending, write, codes }) => {
    const lib = `lib${ending}`;
    const files = new Map([
      [`a${ending}`, write("a", codes[0])],
      [lib, OTHERS[lib][0]],
    ]);
    const takeRuns = watchRuns();
    expect(await newSandbox().glance({ files, first: lib, conditions: CONDITIONS })).toEqual([]);
    expect(takeRuns()).toEqual([]);
  },
);
