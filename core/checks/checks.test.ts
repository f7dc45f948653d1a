import { describe, expect, test, vi } from "vitest";
import { editProject } from "../../worker-sandbox/guest/edit.ts";
import { CONDITIONS, evaluateSource, projectOf } from "../../worker-sandbox/testing/evaluate-source.ts";
import { applySplices } from "../source/text-edit.ts";
import { problemsOf } from "./testing/problems-of.ts";

const IMPORT = 'import { Bundle, Dag } from "@apache-airflow/ts-sdk";\n';
const withOptions = (options, id = '"d"') =>
  `${IMPORT}const dag = new Dag(${id}, {\n  queue: "typescript",\n  ${options} });\ndag.task("a", async () => 1)();\nawait new Bundle(dag).serve();`;

test("a misspelt rule is marked on its own line, with the nearest rule as the fix, and nothing follows from it", async () => {
  const code =
    'dag.task("a", async () => 1, {\n  triggerRule: "none_faild",\n})().after(task("up")).before(task("down"));';
  expect(await problemsOf(code)).toMatchObject([
    { code: "unknown-trigger-rule", severity: "error", line: 3, fix: { intent: { value: "none_failed" } } },
  ]);
});

test("a Dag without a queue is offered one", async () => {
  const { problems } = await evaluateSource(withOptions("queue: undefined"));
  expect(problems).toMatchObject([
    { code: "no-queue", fix: { intent: { name: "queue", value: "typescript" } } },
  ]);
});

test.each([
  ['schedule: "0 0 30 2 *"', ["never-scheduled"]],
  [
    'schedule: "@daily", startDate: new Date("2027-02-01"), endDate: new Date("2027-01-01")',
    ["never-scheduled"],
  ],
  ['schedule: "0 0 29 2 *"', []],
  ['schedule: "@once"', []],
  ['schedule: "@daily", endDate: new Date("2019-01-01")', []],
])("%s gives %j", async (options, codes) => {
  expect((await evaluateSource(withOptions(options))).problems.map(({ code }) => code)).toEqual(codes);
});

describe("unstable-graph", () => {
  test.each([
    ["task(crypto.randomUUID());", "is not always there"],
    ['task((await import("node:crypto")).randomBytes(4).toString("hex"));', "is not always there"],
    ['dag.task("t" + Date.now(), async () => 1)();', "is not always there"],
    ['if (new Date().getUTCDay() === 0) task("sunday");', 'task "sunday" is not always there'],
    ['dag.task("a", async () => 1, { retries: Math.round(Math.random() * 9) })();', 'retries in "a" changes'],
    [
      'dag.task("a", async () => 1)({ day: new Date().toISOString().slice(0, 10) });',
      'input day in "a" changes',
    ],
    [
      'const a = task("a"), b = task("b"); if (new Date().getUTCHours() > 12) a.before(b);',
      "its edges change",
    ],
  ])("%s", async (code, what) => {
    expect(await problemsOf(code)).toMatchObject([
      { code: "unstable-graph", message: expect.stringContaining(what) },
    ]);
  });

  test("an option or an id from the clock is marked where it is written", async () => {
    const { problems } = await evaluateSource(withOptions("startDate: new Date()"));
    expect(problems).toMatchObject([{ code: "unstable-graph", line: 4 }]);
    const byId = await evaluateSource(withOptions("", '"d" + new Date().getFullYear()'));
    expect(byId.problems).toMatchObject([{ code: "unstable-graph", dag: "d2027" }]);
  });

  test("reading the clock is fine while the Dag stays the same", async () => {
    expect(await problemsOf('console.log(Date.now()); dag.task("a", async () => Math.random())();')).toEqual(
      [],
    );
  });

  test("code that reads neither clock nor randomness runs once", async () => {
    const runs = async (code) => {
      const parsed = vi.fn();
      vi.stubGlobal("parsed", parsed);
      await problemsOf(`parsed(); task("a"); ${code}`);
      return parsed.mock.calls.length;
    };
    expect([await runs('new Date("2027-01-01");'), await runs("Date.now();")]).toEqual([1, 7]);
    vi.unstubAllGlobals();
  });
});

test.each([
  [
    "absent-api",
    `import { Bundle, Dag } from 'apache-airflow-ts-sdk'\nawait new Bundle(new Dag('d')).serve()`,
    `import { Bundle, Dag } from '@apache-airflow/ts-sdk'\nawait new Bundle(new Dag('d')).serve()`,
  ],
  [
    "never-served",
    `import { Dag } from '@apache-airflow/ts-sdk'\r\nexport const etl = new Dag('d')`,
    `import { Bundle, Dag } from '@apache-airflow/ts-sdk'\r\nexport const etl = new Dag('d')\r\n\r\nawait new Bundle(etl).serve()\r\n`,
  ],
  [
    "never-registered",
    `${IMPORT}const a = new Dag("a"), b = new Dag("b");\nawait new Bundle(a).serve();`,
    `${IMPORT}const a = new Dag("a"), b = new Dag("b");\nawait new Bundle(a, b).serve();`,
  ],
  ["never-called", withOptions("").replace("1)()", "1)"), withOptions("")],
])("the fix for %s leaves no problem", async (code, before, after) => {
  const [problem] = (await evaluateSource(before)).problems;
  expect(problem.code).toBe(code);
  expect(applySplices(before, problem.fix.edits)).toBe(after);
  expect((await evaluateSource(after)).problems).toEqual([]);
});

const SIDES = `const a = dag.task("a", async () => 1)();
const b = dag.task("b", async () => 2)();
dag.if(async function pick() { return true; }).then(a).else(b);`;

test.each([
  ["unknown-trigger-rule", 'dag.task("x", async () => 1, { triggerRule: "NONE_FAILED" })();'],
  ["unwired-input", 'dag.task("x", async ({ n }: { n: number }) => 1)({});'],
  ["never-runs", `${SIDES}\ndag.task("x", async () => 1)().after(a, b);`],
  [
    "missing-input",
    'const a = dag.task("a", async () => {})();\ndag.task("x", async ({ a }: { a: unknown }) => 1)({ a });',
  ],
  ["hidden-failure", `${SIDES}\ndag.task("x", async () => 1, { triggerRule: "all_done" })().after(a, b);`],
])("the intent that fixes %s is accepted, and leaves no problem", async (code, body) => {
  const source = withOptions("").replace('dag.task("a", async () => 1)();', body);
  const [problem] = (await evaluateSource(source)).problems;
  expect(problem.code).toBe(code);
  const outcome = await editProject(projectOf(source), CONDITIONS, problem.dag, problem.fix.intent);
  expect(outcome).toMatchObject({ ok: true, evaluation: { problems: [] } });
});
