// A gesture changes what is shown, and says what it did.

import { describe, expect, test } from "vitest";
import { edgesMeant, removalOf } from "../edits/gestures.ts";
import { buildScene } from "../scene/scene.ts";
import { openWorkspace } from "./testing/open-workspace.ts";

const dagFile = (body) => `import { Bundle, Dag, Label } from "@apache-airflow/ts-sdk";

const dag = new Dag("d", { queue: "typescript" });
${body.trim()}

await new Bundle(dag).serve();
`;

const inWords = ({ from, to, input, label }) =>
  `${from}>${to}${input ? `(${input})` : ""}${label ? ` "${label}"` : ""}`;

/** The outcome, with the edges that are then shown. `intent` may be a function of the Dag. */
async function after(body, intent) {
  const workspace = openWorkspace(dagFile(body));
  const { dag } = await workspace.look();
  const outcome = await workspace.edit(typeof intent === "function" ? intent(dag) : intent);
  const { dag: shown, tasks, evaluation } = await workspace.look();
  const problems = evaluation.problems.map(({ code }) => code);
  return { ...outcome, tasks, problems, edges: shown.edges.map(inWords).sort(), text: workspace.text() };
}

const GROUP = `
const start = dag.task("start", async () => 0)();
const g = dag.taskGroup("g");
const a = g.task("a", async () => 1)();
const b = g.task("b", async () => 2)();
const end = dag.task("end", async () => 3)();
`;

describe("one edge of a group's edge", () => {
  const selected = (dag, collapsed = []) => {
    const { edges } = buildScene(dag, { collapsed: new Set(collapsed) }).edges[0];
    return edgesMeant(dag, edges).map(({ from, to }) => ({ from, to }))[0];
  };

  test.each([
    [{ op: "disconnect" }, ["g.b>end"]],
    [{ op: "move-edge", newTo: "start" }, ["g.a>start", "g.b>end"]],
    [{ op: "move-edge", newTo: "start", all: true }, ["g.a>start", "g.b>end"]],
    [{ op: "insert-task", id: "x" }, ["g.a>x", "g.b>end", "x>end"]],
    [{ op: "set-label", label: "ok" }, ['g.a>end "ok"', "g.b>end"]],
    [{ op: "to-data-edge", input: "n" }, ["g.a>end(n)", "g.b>end"]],
  ])("%j changes no other", async (intent, edges) => {
    const outcome = await after(`${GROUP}g.before(end);`, (dag) => ({ ...intent, ...selected(dag) }));
    expect(outcome).toMatchObject({ ok: true, edges });
  });

  test.each([
    [{ op: "set-label", label: "new" }, ['g.a>end "new"', 'g.b>end "old"']],
    [{ op: "set-label", label: null }, ["g.a>end", 'g.b>end "old"']],
    [{ op: "move-edge", newTo: "start" }, ['g.a>start "old"', 'g.b>end "old"']],
  ])("%j leaves the others their label", async (intent, edges) => {
    const body = `${GROUP}g.before(Label.of("old").on(end));`;
    expect(await after(body, { ...intent, from: "g.a", to: "end" })).toMatchObject({ ok: true, edges });
  });

  test("goes even if it is also drawn by itself", async () => {
    const body = `${GROUP}g.before(end);\na.before(end);`;
    expect((await after(body, (dag) => ({ op: "disconnect", ...selected(dag) }))).edges).toEqual(["g.b>end"]);
  });

  test("is the whole of it while the group is collapsed", async () => {
    const move = (dag) => ({ op: "move-edge", ...selected(dag, ["g"]), newTo: "start" });
    expect((await after(`${GROUP}g.before(end);`, move)).text).toContain("g.before(start);");
  });
});

describe("a task that is inserted inside a group", () => {
  const body = `${GROUP}start.before(g);\na.before(b);\ng.before(end);`;
  const insert = { op: "insert-task", id: "x", from: "g.a", to: "g.b" };

  test("lands inside, with no other edges", async () => {
    expect((await after(body, insert)).edges).toEqual(["g.a>g.x", "g.b>end", "g.x>g.b", "start>g.a"]);
  });

  test("can be asked to stay outside", async () => {
    expect((await after(body, { ...insert, group: null })).tasks).toContain("x");
  });
});

describe("one edge that a loop draws", () => {
  const body = `
const start = dag.task("start", async () => 0)();
const other = dag.task("other", async () => 0)();
for (const city of ["oslo", "lima", "pune"]) start.before(dag.task(city, async () => city)());`;
  const move = { op: "move-edge", from: "start", to: "lima" };

  test("moves with its siblings at the end that they share, once that is accepted", async () => {
    const asked = await after(body, { ...move, newFrom: "other" });
    expect(asked.changesWithAll).toHaveLength(6);
    expect(await after(body, { ...move, newFrom: "other", all: true })).toMatchObject({
      text: dagFile(body.replace("start.before", "other.before")),
      notes: ["The same code draws 2 more edges, which moved too."],
    });
  });

  test.each([
    [{ ...move, newTo: "other" }, ["start>oslo", "start>other", "start>pune"]],
    [{ ...move, op: "insert-task", id: "x" }, ["start>oslo", "start>pune", "start>x", "x>lima"]],
  ])("%j keeps its siblings", async (intent, edges) => {
    expect(await after(body, { ...intent, all: true })).toMatchObject({ ok: true, edges });
  });

  test("never leads its siblings into an inserted task that goes on to one end only", async () => {
    const pairs = `
for (const n of [1, 2]) {
  const b = dag.task("b" + n, async () => 1)();
  dag.task("a" + n, async () => 1)().before(b);
}`;
    const { edges } = await after(pairs, { op: "insert-task", id: "x", from: "a1", to: "b1", all: true });
    expect(edges).toContain("a2>b2");
  });

  test.each([false, true])("moves alone if it carries data, with all: %s", async (all) => {
    const fed = body.replace(
      /start\.before.*/,
      "dag.task(city, async ({ n }: { n: number }) => n)({ n: start });",
    );
    expect(await after(fed, { ...move, input: "n", newTo: "other", all })).toMatchObject({
      ok: true,
      edges: ["start>oslo(n)", "start>other(n)", "start>pune(n)"],
      // lima's handler still reads the input that lost its edge.
      problems: ["unwired-input"],
    });
  });
});

describe("remove and join", () => {
  test("passes the value through a data chain", async () => {
    const body = `
const a = dag.task("a", async () => 1)();
const b = dag.task("b", async ({ x }: { x: number }) => x * 2)({ x: a });
dag.task("c", async ({ y }: { y: number }) => y)({ y: b });`;
    const outcome = await after(body, { op: "remove-task", id: "b", join: true });
    expect(outcome).toMatchObject({ edges: ["a>c(y)"], problems: [], notes: [] });
  });

  test("joins neighbours that a group edge gave", async () => {
    const body = `${GROUP}start.before(g);\na.before(end);`;
    const { edges } = await after(body, { op: "remove-task", id: "g.a", join: true });
    expect(edges).toEqual(["start>end", "start>g.b"]);
  });
});

test("deleting a group names what went, and draws no edge in its place", async () => {
  expect(
    await after(`${GROUP}start.before(g);\ng.before(end);`, (dag) => removalOf(dag, ["g"])),
  ).toMatchObject({
    message: "Removed group g, and 2 tasks: g.a and g.b.",
    tasks: ["start", "end"],
    edges: [],
  });
});

test("a group that a helper makes can be deleted", async () => {
  const body = `
function ingest(source: string) {
  const group = dag.taskGroup(source);
  const rows = group.task("extract", async () => 1)();
  return group.task("load", async ({ rows }: { rows: number }) => rows)({ rows });
}
dag.task("publish", async (counts: { shop: number; crm: number }) => 1)({ shop: ingest("shop"), crm: ingest("crm") });`;
  const { tasks } = await after(body, (dag) => ({ ...removalOf(dag, ["shop"]), all: true }));
  expect(tasks).toEqual(["publish", "crm.extract", "crm.load"]);
});

test("an input cannot be given an empty name", async () => {
  const body = 'dag.task("a", async ({ x }: { x: number }) => x)({ x: 1 });';
  expect((await after(body, { op: "rename-input", task: "a", name: "x", to: "" })).code).toBe("invalid-id");
});

test.each([
  ["a shared object", 'export const shared = { triggerRule: "none_faild" } as const;', "shared"],
  ["a spread", 'export const shared = { triggerRule: "none_faild" };', "{ ...shared, retries: 1 }"],
  ["a constant", "export const shared = 'none_faild';", "{ triggerRule: shared }"],
])("a misspelt rule in %s is marked and mended there", async (_, definition, use) => {
  const tasks = ["a", "b"].map((id) => `dag.task("${id}", async () => 1, ${use})();`).join("\n");
  const main = `import { shared } from "./options.js";\n${dagFile(tasks)}`;
  const workspace = openWorkspace({ "main.ts": main, "options.ts": definition });
  const { problems } = (await workspace.look()).evaluation;
  expect(problems).toMatchObject([{ file: "options.ts", message: expect.stringContaining('"a" and "b"') }]);
  workspace.applyChange({ edits: problems[0].fix.edits }, "gesture");
  expect((await workspace.look()).evaluation.problems).toEqual([]);
  expect([workspace.text(), workspace.text("options.ts")]).toEqual([
    main,
    definition.replace("faild", "failed"),
  ]);
});

test.each([
  ["({ n }: { n: number }) => n", false],
  ["({ n: count }: { n: number }) => count", false],
  ["(inputs: { n: number }) => inputs.n", false],
  ["({ n }: { n: number }) => 1", true],
])("removing the unwired input of %s is offered only if it applies", async (handler, applies) => {
  const workspace = openWorkspace(dagFile(`dag.task("a", async ${handler})({});`));
  const [{ fix }] = (await workspace.look()).evaluation.problems;
  const { ok } = await workspace.plan({ op: "remove-input", task: "a", name: "n" });
  expect([fix !== undefined, ok]).toEqual([applies, applies]);
});

test("a fix that the code does not allow is not offered", async () => {
  const workspace = openWorkspace(
    dagFile(`
const a = dag.task("a", async () => {})();
dag.task("b", async ({ n }: { n: unknown }) => 1)(Object.fromEntries([["n", a]]));
dag.task("c", async ({ n }: { n: unknown }) => 1)({ n: a });`),
  );
  const { problems } = (await workspace.look()).evaluation;
  const { signal } = new AbortController();
  expect(await Promise.all(problems.map(({ fix }) => workspace.wouldApply(fix.intent, signal)))).toEqual([
    false,
    true,
  ]);
});

test("adding a task and naming it are one step, also under later typing", async () => {
  const workspace = openWorkspace(dagFile(GROUP));
  await workspace.look();
  await workspace.edit({ op: "add-task", id: "new_task" });
  const join = workspace.joinerToLastChange();
  await workspace.edit({ op: "rename-task", id: "new_task", to: "load" });
  expect(join()).toBe(true);
  const takeBack = workspace.undoOfLastChange();
  await workspace.type("//");
  await takeBack();
  expect(workspace.text()).toBe(`${dagFile(GROUP)}//`);
});
