import { describe, expect, test } from "vitest";
import { LIMITS } from "../../core/limits.ts";
import { edgeList, evaluateSource, PRELUDE } from "../testing/evaluate-source.ts";
import { runTasks } from "../testing/run-source.ts";
import { hearStrayErrors } from "../testing/stray-errors.ts";

const idsOf = async (source, conditions) =>
  (await evaluateSource(source, conditions)).dags[0]?.tasks.map(({ id }) => id);

describe("bad input gets its cause and line", () => {
  test.each([
    ["const a = ;", "syntax-error", "Unexpected token"],
    ['task("a"', "syntax-error", 'expected ","'],
    ["const unused = () => /(/", "syntax-error", "Invalid regular expression"],
    ["function late(a, this) {}", "syntax-error", "must come first"],
    ["function late(a, this: Date) {}", "syntax-error", "must come first"],
    ["const dag = 1", "syntax-error", "already been declared"],
    ['throw new TypeError("no config")', "load-error", "TypeError: no config"],
    ['throw "text"', "load-error", 'threw "text"'],
    ["throw null", "load-error", "threw null"],
    ["missing()", "load-error", "missing is not defined"],
    ['(() => task("a").befor())()', "load-error", "(…).befor is not a function"],
    ['Promise.reject(new Error("stray"))', "load-error", "stray"],
    ['setTimeout(() => { throw new Error("late") }, 5)', "load-error", "late"],
    ["process.exit(3)", "load-error", "process.exit(3)"],
    ["while (true);", "limit", "endless loop"],
    ["for (;;) try { for (;;) {} } catch {}", "limit", "endless loop"],
    ["for (;;) await null", "limit", "endless loop"],
    ["const spin = () => Promise.resolve().then(spin); await spin()", "limit", "endless loop"],
    ["const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(99)", "limit", "endless loop"],
    ["function down() { down() } down()", "load-error", "endless recursion"],
    ["await new Promise(() => {})", "load-error", "never ends"],
    ["await new Promise(() => setInterval(() => {}, 1000))", "load-error", "never ends"],
  ])("%s", async (line, code, gist) => {
    hearStrayErrors();
    const evaluation = await evaluateSource(
      `${PRELUDE}\n${line}\n`,
      code === "limit" ? { computeMs: 40 } : {},
    );
    expect(evaluation).toMatchObject({ dags: [], failedEntries: ["main.ts"] });
    expect(evaluation.problems).toMatchObject([
      { code, file: "main.ts", line: 3, message: expect.stringContaining(gist) },
    ]);
  });

  test.each([
    ["", "is empty"],
    ["\uFEFF\r\n", "is empty"],
    ["export const a = 1", "neither a Dag nor a TaskHandler"],
  ])("a file of %j", async (text, gist) => {
    expect((await evaluateSource(text)).problems).toMatchObject([
      { code: "no-dag", line: 1, message: expect.stringContaining(gist) },
    ]);
  });

  test("a project with no Dag is marked in a script", async () => {
    const { problems } = await evaluateSource({ ".env": "", "a.ts": "", "b.ts": "" });
    expect(problems).toMatchObject([{ code: "no-dag", file: "a.ts" }]);
  });

  test("a throw in another file is marked there", async () => {
    const files = {
      "main.ts": `${PRELUDE}import "./a b/é.js"`,
      "a b/é.ts": "type T = {\n  a: 1\n}\nJSON.parse('{')",
    };
    expect((await evaluateSource(files)).problems).toMatchObject([
      { code: "load-error", file: "a b/é.ts", line: 4 },
    ]);
  });
});

describe("past a limit, it is named", () => {
  test.each([
    ['for (let n = 0; ; n++) try { dag.task("t" + n, () => 1)() } catch {}', "20,000 tasks"],
    ['const a = task("a"), b = task("b"); for (;;) a.before(b)', "200,000 edges"],
    [
      'const [g, h] = ["g", "h"].map((id) => dag.taskGroup(id)); for (let n = 0; n < 999; n++) task("t" + n, n % 2 ? g : h); g.before(h)',
      "200,000 edges",
    ],
    ['for (let g: any = dag; ; ) g = g.taskGroup("g", { prefixGroupId: true })', "50 nested groups"],
    ['for (let n = 0; ; n++) new Dag("d" + n)', "20,000 Dags"],
    ["for (;;) setTimeout(() => {})", "100,000 timers"],
  ])("%s", async (line, limit) => {
    expect((await evaluateSource(PRELUDE + line)).problems).toMatchObject([
      { code: "limit", line: 2, message: expect.stringContaining(limit) },
    ]);
  });

  test.each([
    [`//${"é".repeat(LIMITS.fileBytes / 2)}`, "5 MB a file"],
    [`${"[".repeat(50_000)}${"]".repeat(50_000)}`, "nested too deeply"],
  ])("a file (%#)", async (text, limit) => {
    expect((await evaluateSource(text)).problems).toMatchObject([
      { code: "limit", message: expect.stringContaining(limit) },
    ]);
  });
});

test("a file gives the same graph and lines however it was saved", async () => {
  const clean = `${PRELUDE}const a = task("größe"); // 😀\nconst b = dag.task("b", async ({ n }: {\n  n: number\n}) => n)({ n: a });\na.before(/* 😀 */ b,\n);\n`;
  const read = async (text) => {
    const { dags, sites } = await evaluateSource(text);
    return [edgeList(dags[0]), sites.map(({ line }) => line)];
  };
  const expected = await read(clean);
  expect(expected[0]).toEqual(["größe > b", "größe > b:n"]);
  const saved = [
    `\uFEFF${clean}`,
    clean.replaceAll("\n", "\r\n"),
    clean.replaceAll("\n", "\r"),
    clean.replaceAll(";\n", "\n").replaceAll("  ", "\t"),
  ];
  for (const text of saved) expect(await read(text)).toEqual(expected);
});

describe("the entries of a folder", () => {
  const made = (id) =>
    `import { Bundle, Dag } from "@apache-airflow/ts-sdk"; export const dag = new Dag("${id}", { queue: "q" });`;
  const serving = (from) =>
    `import { Bundle } from "@apache-airflow/ts-sdk"; import { dag } from "${from}"; await new Bundle(dag).serve();`;

  test("are the files that serve, and those that make a Dag and are not imported", async () => {
    const { dags, problems } = await evaluateSource({
      "main.ts": serving("./a.js"),
      "again.ts": serving("./a.js"),
      "a.ts": made("a"),
      "lone.ts": made("lone"),
      "script.ts": 'throw new Error("not run")',
      "a.test.ts": made("test"),
      "node_modules/p/index.js": made("package"),
    });
    expect(dags.map(({ id, entry, served }) => [id, entry, served])).toEqual([
      ["a", "again.ts", true],
      ["lone", "lone.ts", false],
    ]);
    expect(problems.map(({ code }) => code)).toEqual(["never-served"]);
  });

  test("fail one by one", async () => {
    const evaluation = await evaluateSource({
      "a.ts": `${made("a")} throw 1`,
      "b.ts": made("b"),
      "c.ts": `${made("c")} )`,
    });
    expect(evaluation).toMatchObject({ dags: [{ id: "b" }], failedEntries: ["a.ts", "c.ts"] });
  });
});

test("the same conditions give the same clock and randomness, and waiting takes no time", async () => {
  const source = `${PRELUDE}await new Promise((resolve) => setTimeout(resolve, 3_600_000));
    task("h" + new Date().getUTCHours()); task(crypto.randomUUID()); task(String(Math.random()).slice(2))`;
  const ids = await idsOf(source);
  expect(ids[0]).toBe("h16");
  expect(await idsOf(source)).toEqual(ids);
  expect((await idsOf(source, { seed: 2 })).filter((id) => ids.includes(id))).toEqual(["h16"]);
});

describe("no change to a built-in or a global outlives its process", () => {
  const CHANGES = [
    ["globalThis.seen = 1", 'typeof seen !== "undefined"'],
    ["(0, eval)('leaked = 1')", 'typeof leaked !== "undefined"'],
    ["process.env.SEEN = 'yes'", "process.env.SEEN"],
    ["Array.prototype.last = () => 1", "[].last"],
    ["Object.prototype.seen = 1", "({}).seen"],
    ['Object.defineProperty(String.prototype, "seen", { get: () => 1 })', '"".seen'],
    [
      "Object.defineProperties(Number.prototype, { seen: { value: 1 } }); Object.freeze(Number.prototype)",
      "(1).seen",
    ],
    ["JSON.rawParse = JSON.parse; JSON.parse = () => 7", 'JSON.parse("0")'],
    ["delete String.prototype.padEnd", '!"".padEnd'],
    ["Date.prototype.getDay = () => 7", "new Date().getDay() === 7"],
    ["Math.round = () => 7", "Math.round(0)"],
    ["structuredClone = () => 7", "structuredClone(0)"],
    ["Dag.prototype.seen = 1", "dag.seen"],
  ];

  test.each(CHANGES)("%s", async (change, isChanged) => {
    const source = `${PRELUDE}task(${isChanged} ? "leaked" : "clean"); ${change}; task(${isChanged} ? "changed" : "unchanged");`;
    for (const _ of [1, 2]) expect(await idsOf(source)).toEqual(["clean", "changed"]);
  });

  test.each(CHANGES)("nor reaches a try that runs beside it: %s", async (change, isChanged) => {
    const look = `await getClient().getVariable("v"); return Boolean(${isChanged})`;
    const { a, b } = await runTasks(
      `${PRELUDE}dag.task("a", async () => { ${change}; ${look} })(); dag.task("b", async () => { ${look} })();`,
    );
    expect([a.returnValue, b.returnValue]).toEqual([true, false]);
  });
});
