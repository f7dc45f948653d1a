import { describe, expect, test } from "vitest";
import { outsideFiles } from "../../../core/project/outside-files.ts";
import { diskFiles } from "../../node/disk-files.ts";
import { evaluateSource, PRELUDE, valueOfModule } from "../../testing/evaluate-source.ts";
import { runTasks } from "../../testing/run-source.ts";

function installed(name, manifest, files, folder = `node_modules/${name}`) {
  const entries = Object.entries({ "package.json": JSON.stringify(manifest), ...files });
  return Object.fromEntries(entries.map(([path, text]) => [`${folder}/${path}`, text]));
}

const codes = ({ problems }) =>
  problems.filter(({ code }) => code !== "never-served").map(({ code, line }) => `${code}:${line}`);

describe("an installed package", () => {
  test.each([
    [
      "CommonJS with a main",
      { main: "lib/main" },
      { "lib/main.js": 'exports.a = require("./b")', "lib/b/index.js": "module.exports = 1" },
    ],
    ["CommonJS with no main", {}, { "index.js": "#!/usr/bin/env node\nmodule.exports = { a: 1 } // end" }],
    [
      "ESM by exports",
      { exports: { ".": { require: "./c.js", import: "./e.js" } } },
      { "e.js": 'export * from "./a.js"', "a.js": "export const a = 1" },
    ],
    [
      "ESM over CommonJS",
      { exports: "./e.mjs" },
      {
        "e.mjs": 'export * from "./b.cjs"; export * from "./a.cjs"',
        "a.cjs": "exports.a = 1",
        "b.cjs": "exports.b = 2",
      },
    ],
    [
      "one that tries an absent one",
      {},
      {
        "index.js":
          'try { require("absent") } catch (error) { exports.a = +(error.code === "MODULE_NOT_FOUND") }',
      },
    ],
    [
      "one with its own copy of another",
      {},
      { "index.js": 'exports.a = require("q")', ...installed("q", {}, { "index.js": "module.exports = 1" }) },
    ],
  ])("loads: %s", async (_name, manifest, files) => {
    const project = {
      "main.ts": 'import { a } from "p"; export default a',
      ...installed("p", manifest, files),
      ...installed("q", {}, { "index.js": "" }),
    };
    expect(await valueOfModule(project)).toBe(1);
  });

  test("is found through a link, with its dependencies beside its real folder", async () => {
    const store = "node_modules/.store/p/node_modules";
    const project = {
      "main.ts": 'import a from "p"; export default a',
      ...installed("p", {}, { ".dagwright-link": `${store}/p` }),
      ...installed("p", {}, { "index.js": 'module.exports = require("q")' }, `${store}/p`),
      ...installed("q", {}, { "index.js": "module.exports = 1" }, `${store}/q`),
    };
    expect(await valueOfModule(project)).toBe(1);
  });

  test("may declare tasks, which are traced to the user's call", async () => {
    const factory =
      'import { Dag } from "@apache-airflow/ts-sdk"; export function make(id) { const d = new Dag(id, { queue: "q" }); d.task("t", () => 1)() }';
    const { dags, sites } = await evaluateSource({
      "main.ts": 'import { make } from "p";\nmake("made")',
      ...installed("p", {}, { "index.js": factory }),
    });
    expect(dags[0].tasks[0].declared.map((index) => sites[index])).toMatchObject([
      { file: "main.ts", line: 2 },
    ]);
  });

  test("that looks for fetch leaves the graph complete", async () => {
    const files = installed("p", {}, { "index.js": "export const get = globalThis.fetch || null" });
    expect(codes(await evaluateSource({ "main.ts": `${PRELUDE}import "p"; task("a")`, ...files }))).toEqual(
      [],
    );
  });

  test("that lacks a name or a path is a missing import", async () => {
    const files = installed("p", { exports: "./e.js" }, { "e.js": "export const rows = 1" });
    expect(codes(await evaluateSource({ "main.ts": 'import { rowz } from "p"; rowz', ...files }))).toEqual([
      "missing-import:1",
    ]);
    expect(codes(await evaluateSource({ "main.ts": 'import "p/e.js"', ...files }))).toEqual([
      "missing-import:1",
    ]);
  });

  test("runs from the files that were gathered for the browser", async () => {
    const text = `import * as v from "valibot"; import { distance } from "fastest-levenshtein"; import { join } from "pathe";
      import { encode } from "@msgpack/msgpack";
      export default [v.safeParse(v.number(), "1").success, distance("abc", "abd"), join("a", "../b"), [...encode(1)]]`;
    const disk = diskFiles(process.cwd());
    const gathered = outsideFiles({
      keys: () => ["main.ts"],
      get: (path) => (path === "main.ts" ? text : disk.get(path)),
    });
    expect(await valueOfModule({ "main.ts": text, ...Object.fromEntries(gathered) })).toEqual([
      false,
      1,
      "b",
      [1],
    ]);
  });

  test("gathering takes a file from outside the folder only if the code imports it", () => {
    const main = 'import "../used.json";\n// import "../secret.json";';
    const files = new Map(Object.entries({ "main.ts": main, "../used.json": "{}", "../secret.json": "{}" }));
    const gathered = outsideFiles({ keys: () => ["main.ts"], get: (path) => files.get(path) });
    expect([...gathered.keys()]).toEqual(["../used.json"]);
  });
});

describe("a stand-in", () => {
  const IMPORT = `${PRELUDE}import pg, { Pool } from "pg"; import * as all from "pg";\n`;

  test.each([
    [{}, '"pg" is not installed'],
    [
      {
        ...installed("pg", {}, { "index.js": 'require("wire")' }),
        ...installed("wire", {}, { "index.js": 'require("net")' }),
      },
      '"pg" needs "net"',
    ],
    [
      installed("pg", {}, { "index.js": 'import "node:tls"; export const Pool = 1' }),
      '"pg" needs "node:tls"',
    ],
    [
      installed("pg", {}, { "index.js": 'throw new Error("no binary")' }),
      "does not load in the sandbox (no binary)",
    ],
  ])("takes a package's place, and says why (%#)", async (files, why) => {
    const { dags, problems } = await evaluateSource({
      "main.ts": `${IMPORT}new Pool(); task("a");`,
      ...files,
    });
    expect(dags[0].loads).toBe(true);
    expect(problems).toContainEqual(
      expect.objectContaining({
        code: "stand-in",
        severity: "info",
        line: 2,
        message: expect.stringContaining(why),
      }),
    );
  });

  test("that top-level code only sets up leaves the graph complete", async () => {
    const setUp =
      'const pool = new Pool({ max: 1 }); pool.on("error", (e) => console.log(e)); await pool.connect(); class Mine extends Pool { a = 1 } new Mine(); const { types } = Pool;';
    expect(codes(await evaluateSource(`${IMPORT}${setUp} task("a");`))).toEqual(["stand-in:2"]);
  });

  test.each([
    "for (const { id } of await pg.query()) task(id);",
    "pg.tables().forEach((id) => task(id));",
    "pg.walk((id) => dag.task(id, () => 1)());",
    'if (pg.enabled) task("b");',
    'pg.mode === "full" && task("b");',
    "for (let i = 0; i < pg.rows.length; i++) task(String(i));",
    'task("load_" + pg.name());',
    "dag.task(pg.name(), () => 1)();",
    "Object.keys(all.tables).map((id) => task(id));",
    'dag.task("b", () => 1, { startDate: pg.day() })();',
    'dag.task("b", ({ a }) => a)({ a: [pg.limit] });',
    'task("b").after(pg.first());',
    'new Dag(pg.name(), { queue: "q", ...pg.options });',
    'for (const id of await (await fetch("/tables")).json()) task(id);',
  ])("that decides the graph makes it incomplete: %s", async (line) => {
    const evaluation = await evaluateSource(`${IMPORT}${line}\ntask("a");`);
    expect(codes(evaluation).filter((code) => !code.startsWith("stand-in"))).toEqual(["incomplete-graph:3"]);
    expect(evaluation.dags[0].loads).toBe(true);
  });

  test.each([
    ["async () => (await pool.query()).rows", "pg"],
    ["async () => { try { await pool.query() } catch { return 'a fallback' } }", "pg"],
    ["async () => pool", "pg"],
    ["async () => (pool ? 1 : 2)", "pg"],
    ["async () => (await import('redis')).createClient()", "redis"],
    ["async () => new WebSocket('wss://shop.test').url", "WebSocket"],
    ["async () => (await import('node:fs')).createReadStream('a')", "node:fs"],
    ["async () => (await import('child_process')).execSync('ls')", "node:child_process"],
  ])("fails the handler that uses it: %s", async (handler, standIn) => {
    const { a, b } = await runTasks(
      `${IMPORT}const pool = new Pool();\ndag.task("a", ${handler})(); task("b");`,
    );
    expect([a.state, a.returnValue, b.state]).toEqual(["failed", undefined, "success"]);
    expect(a.failure).toMatchObject({ standIn, message: expect.stringMatching(/Pin the task's result/) });
  });

  test("fails the task that it was to give an input", async () => {
    const { a } = await runTasks(`${IMPORT}dag.task("a", ({ n }) => n)({ n: pg.limit });`);
    expect([a.state, a.failure.standIn]).toEqual(["failed", "pg"]);
  });
});
