import { describe, expect, test } from "vitest";
import { LIMITS } from "../../core/limits.ts";
import { PRELUDE } from "../testing/evaluate-source.ts";
import { runTasks } from "../testing/run-source.ts";
import { hearStrayErrors } from "../testing/stray-errors.ts";

const SLEEP = 'import { setTimeout as sleep } from "node:timers/promises";';
const seconds = ({ startDate, endDate }) => (endDate - startDate) / 1000;
const beside = (body, scenario, options) =>
  runTasks(`${PRELUDE}${SLEEP} task("other");\ndag.task("t", async () => { ${body} })();`, scenario, options);

test("each try has fresh modules, and its own context across awaits", async () => {
  const { a, b } = await runTasks(`${PRELUDE}${SLEEP} let calls = 0;
    async function who() { calls++; await sleep(5); return [getContext().taskId, calls] }
    dag.task("a", who)(); dag.task("b", who)();`);
  expect([a.returnValue, b.returnValue]).toEqual([
    ["a", 1],
    ["b", 1],
  ]);
});

test("what a try changes in imported JSON, the next does not see", async () => {
  const { a, b } = await runTasks({
    "main.ts": `${PRELUDE}import data from "./data.json"; for (const id of ["a", "b"]) dag.task(id, () => data.rows[0].seen.push(id))()`,
    "data.json": '{ "rows": [{ "seen": [], "gap": null }] }',
  });
  expect([a.returnValue, b.returnValue]).toEqual([1, 1]);
});

test("a Dag that the served bundle leaves out has no handlers", async () => {
  expect((await runTasks(`${PRELUDE}task("a"); await new Bundle().serve()`)).a.state).toBe("removed");
});

test("randomness follows the scenario's seed, and differs between tasks", async () => {
  const draw = async (seed) => {
    const { a, b } = await runTasks(
      `${PRELUDE}for (const id of ["a", "b"]) dag.task(id, () => Math.random())()`,
      { seed },
    );
    return [a.returnValue, b.returnValue];
  };
  const first = await draw(1);
  expect(await draw(1)).toEqual(first);
  expect(new Set([...first, ...(await draw(2))]).size).toBe(4);
});

describe("time is virtual", () => {
  test.each([
    ["await sleep(3_600_000); return new Date().toISOString()", "2027-01-05T16:00:00.000Z", 3601],
    [
      "let n = 0; const tick = setInterval(() => n++, 1000); await sleep(3500); clearInterval(tick); return n",
      3,
      4.5,
    ],
    [
      "return sleep(9e6, 0, { signal: AbortSignal.timeout(2000) }).catch((error) => error.cause.name)",
      "TimeoutError",
      3,
    ],
    [
      "const seen = []; setTimeout(() => seen.push(3)); setImmediate(() => seen.push(2)); queueMicrotask(() => seen.push(1)); await sleep(1000); return seen",
      [1, 2, 3],
      2,
    ],
    ["const end = Date.now() + 20; while (Date.now() < end); return true", true, 1],
  ])("%s", async (body, result, taken) => {
    const { t } = await beside(body);
    expect([t.returnValue, seconds(t)]).toEqual([result, taken]);
  });
});

test("output and errors lead to their source lines, in any file", async () => {
  const { t } = await runTasks({
    "main.ts": `${PRELUDE}import { load } from "./lib/load.js";\ndag.task("t", async () => {\n  console.log("rows: %d", 3);\n  await load();\n})();\nawait new Bundle(dag).serve();`,
    "lib/load.ts":
      'interface Row {\n  id: 1\n}\nexport async function load() {\n  await null; console.warn({ a: [1] });\n  throw new Error("no rows");\n}',
  });
  expect(t.logs.filter(({ logger }) => logger.startsWith("task."))).toMatchObject([
    { level: "info", message: "rows: 3", frames: [{ file: "main.ts", line: 4 }] },
    {
      level: "error",
      message: "{ a: [ 1 ] }",
      frames: [
        { file: "lib/load.ts", line: 5 },
        { file: "main.ts", line: 5 },
      ],
    },
  ]);
  expect(t.failure).toMatchObject({
    message: "Error: no rows",
    frames: [
      { file: "lib/load.ts", line: 6, name: "load" },
      { file: "main.ts", line: 5 },
    ],
  });
});

describe("a handler ends only its own try, with the reason", () => {
  test.each([
    ["for (;;);", "endless loop"],
    ["for (;;) try { while (true); } catch {}", "endless loop"],
    ["try { while (true); } catch { return 1 }", "endless loop"],
    ["const spin = () => Promise.resolve().then(spin); await spin()", "endless loop"],
    ["for (;;) await new Promise(setImmediate)", "endless loop"],
    ["const down = () => down(); down()", "endless recursion"],
    ['for (;;) console.log("row")', "limit of 100,000 lines"],
    ['for (;;) getClient().getVariable("v")', "limit of 10,000 requests"],
    ["for (;;) setTimeout(() => {}, 5)", "limit of 100,000 timers"],
    ['Promise.reject(new Error("stray")); await sleep(5)', "stray"],
    ['setTimeout(() => { throw new Error("late") }); await sleep(5)', "late"],
    ["throw null", "threw null"],
    ['throw "text"', 'threw "text"'],
    ["try { process.exit(3) } catch { return 1 }", "process.exit(3)"],
  ])("%s", async (body, gist) => {
    hearStrayErrors();
    const { t, other } = await beside(body, {}, gist === "endless loop" ? { computeMs: 200 } : {});
    expect([t.state, t.returnValue, other.state]).toEqual(["failed", undefined, "success"]);
    expect(t.why).toContain(gist);
    expect(t.stoppedBySandbox ?? false).toBe(/^(endless loop|limit of)/.test(gist));
    expect(t.failure.frames[0]).toMatchObject({ file: "main.ts", line: 3 });
  });

  test("a promise that never settles", async () => {
    expect((await beside("await new Promise(() => {})")).t.why).toContain("never settles");
  });
});

test("a long log is cut, says so, and still tells why the try failed", async () => {
  const { t } = await beside(
    'console.log("x".repeat(1e6)); for (let n = 0; n < 5000; n++) console.log(n); throw new Error("at last")',
  );
  expect(t.logs).toHaveLength(LIMITS.logLinesKept + 2);
  expect(t.logs[2].message).toMatch(/990,000 more characters are cut\)$/);
  expect([t.warnings, t.failure.message]).toEqual([
    ["The log is cut here, after 2,000 lines."],
    "Error: at last",
  ]);
});

describe("after SIGTERM, the handler decides", () => {
  const ABORTED =
    'const { signal } = getContext(); await new Promise((resolve) => signal.addEventListener("abort", resolve));';

  test.each([
    [
      `${ABORTED} return signal.reason.message`,
      { state: "success", returnValue: "Task aborted by SIGTERM", exitCode: 0 },
    ],
    [`${ABORTED} signal.throwIfAborted()`, { state: "failed", exitCode: 0 }],
    [
      'return new Promise((resolve) => process.once("SIGTERM", resolve))',
      { state: "success", returnValue: "SIGTERM" },
    ],
    ["await sleep(3_600_000)", { state: "failed", exitCode: 1, sent: [] }],
  ])("%s", async (body, outcome) => {
    const { t } = await beside(body, { dags: { d: { tasks: { t: { attempts: ["sigterm"] } } } } });
    expect(t).toMatchObject(outcome);
    expect(seconds(t)).toBeLessThan(32);
  });
});
