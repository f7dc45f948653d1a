import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { folderWith } from "../testing/run-command.ts";

const BUILD = dirname(inject("command"));
const { simulate } = await import(/* @vite-ignore */ pathToFileURL(join(BUILD, "library.js")).href);

const ETL = `import { Bundle, Dag, TaskHandler } from "@apache-airflow/ts-sdk";
const dag = new Dag("etl", { queue: "typescript" });
const rows = dag.task("extract", async () => (await fetch("https://shop.test/rows", { headers: { "X-Key": "k" } })).json())();
dag.task("total", async ({ rows }: { rows: number[] }) => {
  console.log("adding", rows.length);
  return rows.reduce((a, b) => a + b);
})({ rows });
await new Bundle(dag, new TaskHandler("in_python", "double", async ({ n }) => n * 2)).serve();
`;
const http = [{ url: "*/rows", json: [3, 4] }];

test("a Dag gives its states, results, logs and requests", async () => {
  const { ok, failures, state, tasks } = await simulate(folderWith({ "dag.ts": ETL }), {
    scenario: { http },
  });
  expect([ok, failures, state, tasks.total.returnValue]).toEqual([true, [], "success", 7]);
  expect(tasks.total.logs).toMatchObject([{ message: "adding 2" }]);
  expect(tasks.extract.requests).toMatchObject([{ headers: { "x-key": "k" }, response: { status: 200 } }]);
});

test("one task runs on the inputs that it is given, whatever the scenario pins or expects", async () => {
  const part = { tasks: { total: { returns: 0 } }, expect: { returns: { extract: [1] } } };
  const folder = folderWith({ "dag.ts": ETL, "s.json": JSON.stringify({ dags: { etl: part } }) });
  const run = (task, inputs) =>
    simulate(folder, { task, inputs, scenario: pathToFileURL(join(folder, "s.json")) });
  expect(await run("total", { rows: [1, 2] })).toMatchObject({
    ok: true,
    tasks: { total: { returnValue: 3 } },
  });
  expect((await run("total", { rows: [] })).failures.at(-1)).toMatch(/^total: Failed.*dag\.ts:6: TypeError/);
  expect((await run("double", { n: 4 })).tasks.double.returnValue).toBe(8);
});

test("one task runs whatever its trigger rule", async () => {
  const source = ETL.replace("})({ rows });", '}, { triggerRule: "one_failed" })({ rows });');
  const { tasks } = await simulate(folderWith({ "dag.ts": source }), {
    task: "total",
    inputs: { rows: [5] },
  });
  expect(tasks.total.returnValue).toBe(5);
});

test.each([
  [ETL, { senario: {} }, 'Did you mean "scenario"?'],
  [ETL, { task: "totl" }, 'Did you mean "total"?'],
  [ETL, { task: "total" }, 'needs its input "rows"'],
  [ETL, { task: "total", inputs: { row: [] } }, 'Did you mean "rows"?'],
  [ETL, { scenario: { http: [{}] } }, "http[0].url is missing"],
  [`${ETL}const = 1;`, {}, "dag.ts:9: error"],
])("what cannot be played rejects (%#)", async (source, options, message) => {
  await expect(simulate(folderWith({ "dag.ts": source }), options)).rejects.toThrow(message);
});

test("installed as a package, it has types and works under node:test", () => {
  const folder = folderWith({
    "dags/dag.ts": ETL,
    "etl.test.mjs": `import assert from "node:assert/strict";
      import test from "node:test";
      import { simulate } from "dagwright";
      test("total", async () => {
        const { tasks } = await simulate("dags", { scenario: { http: ${JSON.stringify(http)} } });
        assert.equal(tasks.total.returnValue, 7);
      });`,
    "typed.mts": `import { simulate } from "dagwright";
      export const total: number | undefined = (await simulate<{ total: number }>("dags")).tasks.total.returnValue;
      // @ts-expect-error
      await simulate("dags", { scenario: { varaibles: {} } });`,
  });
  const installed = join(folder, "node_modules/dagwright");
  cpSync(BUILD, join(installed, "dist/cli"), { recursive: true });
  copyFileSync("package.json", join(installed, "package.json"));
  symlinkSync(resolve("node_modules"), join(installed, "node_modules"), "junction");
  const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  expect(node("--test", "etl.test.mjs")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("pass 1"),
  });
  const strictly = "--noEmit --strict --skipDefaultLibCheck --module nodenext --lib es2022,webworker".split(
    " ",
  );
  expect(node(resolve("node_modules/typescript/bin/tsc"), ...strictly, "typed.mts")).toMatchObject({
    status: 0,
  });
});
