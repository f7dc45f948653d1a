import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluateSource, PRELUDE } from "../../worker-sandbox/testing/evaluate-source.ts";
import { anyDagSource, everyOutcome } from "../checks/testing/any-dag.ts";
import { toSvg } from "../export/svg.ts";
import { diffDags } from "./diff.ts";
import { changeLines } from "./lines.ts";
import { diffMarkdown } from "./markdown.ts";

const ADD = "const add = (id, options, inputs) => dag.task(id, async () => 1, options)(inputs);";
const dagsOf = async (code) => (await evaluateSource(PRELUDE + ADD + code)).dags;
const diffsOf = async (before, after, work) => diffDags(await dagsOf(before), await dagsOf(after), { work });
const markdownOf = (dags) => diffMarkdown({ dags, unexplained: [], unseen: [], problems: [] });
const diffOf = async (...versions) => (await diffsOf(...versions))[0];
const linesOf = async (...versions) =>
  changeLines(await diffOf(...versions)).map(({ mark, text }) => `${mark} ${text}`);

describe("structure", () => {
  test.each([
    [
      "another way to draw an edge",
      'const a = add("a"); a.before(add("b"));',
      "const b = add('b')\r\n// why\r\nb.after(add('a'))",
    ],
    [
      "a default written out",
      'add("a");',
      'add("a", { retries: 0, triggerRule: "all_success", queue: "typescript" });',
    ],
    [
      "the order of keys",
      'add("a", {}, { x: { p: 1, q: 2 }, y: 1 });',
      'add("a", {}, { y: 1, x: { q: 2, p: 1 } });',
    ],
    [
      "a group edge spelled out",
      'const g = dag.taskGroup("g"); task("x", g); add("a").before(g);',
      'add("a").before(task("x", dag.taskGroup("g")));',
    ],
    ["the order of tags", 'new Dag("e", { tags: ["a", "b"] });', 'new Dag("e", { tags: ["b", "a", "b"] });'],
  ])("%s is no change", async (_name, before, after) => {
    expect(new Set((await diffsOf(before, after)).map(({ status }) => status))).toEqual(
      new Set(["unchanged"]),
    );
  });

  test("tasks, options, literals, edges and labels are each told", async () => {
    expect(
      await linesOf(
        'const a = add("a"); add("b", { retries: 1 }, { n: 1, a }).before(add("c")); add("constructor");',
        'const a = add("a"); add("b", { queue: "big" }, { n: 2 }).after(a).before(Label.of("ok").on(add("c"))); add("__proto__");',
      ),
    ).toEqual([
      "added task __proto__",
      "added edge a → b (order)",
      "removed task constructor",
      "removed edge a → b (input a)",
      "changed task b: retries: 1 → (default)",
      'changed task b: queue: "typescript" → "big"',
      "changed task b: input n: 1 → 2",
      'changed edge b → c: (order) → (order, labelled "ok")',
    ]);
  });

  test("Dags are matched by id, and a Dag's queue is its own change", async () => {
    const diffs = await diffsOf(
      'task("x", new Dag("old")); task("x", new Dag("kept", { queue: "p" }));',
      'task("x", new Dag("kept", { queue: "q" })); task("y", new Dag("new"));',
    );
    expect(diffs.map(({ id, status, tasks }) => [id, status, Object.values(tasks).flat()])).toEqual([
      ["d", "unchanged", []],
      ["kept", "changed", []],
      ["new", "added", ["y"]],
      ["old", "removed", ["x"]],
    ]);
  });

  test("the merged graph holds both versions and draws, also with an edge turned round", async () => {
    const { merged } = await diffOf(
      'add("b", {}, { a: add("a") }).before(task("x", dag.taskGroup("g")));',
      'add("b").before(add("a", { retries: 1 }), add("y"));',
    );
    expect(Object.fromEntries(merged.marks.tasks)).toEqual({ a: "changed", "g.x": "removed", y: "added" });
    expect(merged.tasks.find(({ id }) => id === "b").inputs).toEqual([
      { name: "a", kind: "task", from: "a" },
    ]);
    const drawn = toSvg([{ id: "d", ...merged }]).matchAll(/data-edge="(\w+)" data-change="(\w+)"/g);
    expect(Array.from(drawn, ([, kind, mark]) => `${mark} ${kind}`).sort()).toEqual([
      "added order",
      "added order",
      "removed data",
      "removed order",
    ]);
  });
});

describe("behaviour", () => {
  const chain = (options) => `add("validate").after(add("extract")).before(add("publish", ${options}));`;
  const sides = (first, second) =>
    `const a = add("a"), b = add("b"); dag.if(async function pick() { return true; }).then(${first}).else(${second});`;
  const cases = (order) =>
    `const a = add("a"), b = add("b"); dag.switch(async function pick() { return a; })${order};`;

  test.each([
    [
      chain("{}"),
      chain('{ triggerRule: "all_done" }'),
      [
        "If `validate` fails, `publish` used to be blocked and now runs; the run used to fail and now succeeds. The same goes for a failure of `extract`.",
      ],
    ],
    [
      'add("a").before(add("b"));',
      'add("a"); add("b");',
      ["If `a` fails, `b` used to be blocked and now runs."],
    ],
    [
      'add("a").before(add("b"));',
      'add("a").before(add("gate").before(add("b")));',
      ["If `gate` fails, `b` is now blocked."],
    ],
    [
      'add("gate").before(add("b"));',
      'add("b");',
      ["Before its removal, if `gate` failed, `b` was blocked."],
    ],
    [
      sides("a", "b"),
      sides("b", "a"),
      [
        "If `pick` returns true, `b` used to be skipped and now runs; `a` used to run and is now skipped.",
        "If `pick` returns false, `b` used to run and is now skipped; `a` used to be skipped and now runs.",
      ],
    ],
    [cases(".case(a).case(b)"), `${cases(".case(b).case(a)")} a.before(add("new"));`, []],
    [chain("{}"), chain("{ retries: 3 }"), []],
    [
      'add("a").before(add("b").before(add("c")));',
      'const c = add("c"); add("a").before(c, add("b").before(c));',
      [],
    ],
  ])("%s to %s", async (before, after, sentences) => {
    expect((await diffOf(before, after)).behaviour.slice(0, 2)).toEqual(sentences);
  });

  test("at its bound it has told what is nearest to the change, and says that it stopped", async () => {
    const long = (rule) =>
      `let last = add("t0"); for (let i = 1; i < 500; i++) last = add("t" + i).after(last); add("end", { triggerRule: "${rule}" }).after(last);`;
    expect(await diffOf(long("all_success"), long("all_done"), 10_000)).toMatchObject({
      behaviour: [expect.stringMatching(/^If `t499` fails, `end` used to be blocked and now runs/)],
      behaviourComplete: false,
    });
  });

  test("a change of rule has sentences exactly when some case with at most one failure ends differently", async () => {
    const endings = (dag) =>
      everyOutcome(dag)
        .filter(({ which }) => which.fails.length <= 1)
        .map(({ state, stateOf }) => [state, ...dag.tasks.map(({ id }) => stateOf(id))].join());
    const property = fc.asyncProperty(
      anyDagSource,
      fc.constantFrom("all_done", "none_failed", "one_success"),
      async (source, rule) => {
        const [before] = (await evaluateSource(source)).dags;
        const [after] = (
          await evaluateSource(source.replace(/(.*)"triggerRule":"\w+"/s, `$1"triggerRule":"${rule}"`))
        ).dags;
        const [{ behaviour }] = diffDags([before], [after]);
        expect(behaviour.length > 0).toBe(endings(before).join() !== endings(after).join());
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe("markdown", () => {
  test("a label cannot leave its code block", async () => {
    const label = "x\n```\n<img src=x> @everyone";
    const text = markdownOf(
      await diffsOf(
        'add("a"); add("b");',
        `add("a").before(Label.of(${JSON.stringify(label)}).on(add("b")));`,
      ),
    );
    expect(text.match(/^ *```.*/gm)).toEqual(["```diff", "```", "```mermaid", "```"]);
    expect(text.replace(/^```\w+$.*?^```$/gms, "")).not.toMatch(/img|everyone/);
  });

  test("a large change fits a comment, and its picture keeps to the change", async () => {
    const many = (more) =>
      `for (let d = 0; d < 60; d++) { const g = new Dag("d" + d); let last = task("t0", g); for (let i = 1; i < 120; i++) { last = task("t" + i, g).after(last); ${more} } }`;
    const text = markdownOf(
      await diffsOf(many(""), many('if (i > 100) task("new" + d + "_" + i, g).after(last);')),
    );
    expect(text.length).toBeLessThan(65_536);
    expect(text).toContain("The picture shows 39 of 139 tasks");
    expect(text).toMatch(/No room for \d+ more changed Dags/);
  });
});
