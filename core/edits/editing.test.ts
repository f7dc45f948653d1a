import { expect, test, vi } from "vitest";
import { findOptionSources } from "../../worker-sandbox/guest/edit.ts";
import {
  CONDITIONS,
  edgeList,
  evaluateSource,
  PRELUDE,
  projectOf,
} from "../../worker-sandbox/testing/evaluate-source.ts";
import { runSource } from "../../worker-sandbox/testing/run-source.ts";
import { hiddenFailure } from "../checks/hidden-failure.ts";
import { reportRun } from "../simulator/report.ts";
import { editAll, editSource } from "./testing/edit-source.ts";
import { typeErrorsOf } from "./testing/type-check.ts";

const edgesOf = ({ evaluation }, index = 0) => edgeList(evaluation.dags[index]);

test("a Dag built from an empty file reads as if written by hand, type-checks and runs", async () => {
  const add = (id, more) => ({ op: "add-task", id, ...more });
  const connect = (from, to, more) => ({ op: "connect", from, to, ...more });
  const { text, files, evaluation } = await editAll("", [
    { op: "new-dag", id: "orders" },
    add("start"),
    add("new_task"),
    { op: "rename-task", id: "new_task", to: "north" },
    add("south"),
    { op: "group", id: "new_group", members: ["north", "south"] },
    { op: "rename-group", id: "new_group", to: "extract" },
    connect("start", "extract"),
    { op: "batch", intents: [add("merge"), connect("extract.north", "merge", { input: "north" })] },
    connect("extract.south", "merge", { input: "south" }),
    add("has_rows", { kind: "if" }),
    connect("merge", "has_rows", { input: "rows" }),
    add("load"),
    add("report_empty"),
    connect("has_rows", "load", { side: "then" }),
    connect("has_rows", "report_empty", { side: "else" }),
    connect("merge", "load", { input: "rows" }),
    add("cleanup"),
    connect("load", "cleanup"),
    connect("report_empty", "cleanup"),
    { op: "set-option", task: "cleanup", name: "triggerRule", value: "none_failed_min_one_success" },
  ]);
  expect(text).toBe(`import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("orders", { queue: "typescript" });

const start = dag.task("start", async () => "done")();

const extract = dag.taskGroup("extract");
const north = extract.task("north", async () => "done")();
const south = extract.task("south", async () => "done")();

const merge = dag.task(
  "merge",
  async ({ north, south }: { north: string; south: string }) => "done",
)({ north, south });

const hasRows = dag.if(
  async ({ rows }: { rows: string }) => true,
  { rows: merge },
  { taskId: "has_rows" },
);

const load = dag.task("load", async ({ rows }: { rows: string }) => "done")({ rows: merge });
const reportEmpty = dag.task("report_empty", async () => "done")();
const cleanup = dag.task(
  "cleanup",
  async () => "done",
  { triggerRule: "none_failed_min_one_success" },
)();

start.before(extract);
hasRows.then(load).else(reportEmpty);
load.before(cleanup);
reportEmpty.before(cleanup);

await new Bundle(dag).serve();
`);
  expect([...evaluation.problems, ...typeErrorsOf(files, evaluation)]).toEqual([]);
  const { view } = await runSource(text);
  const run = reportRun(view, view.runs()[0]);
  expect(run.state).toBe("success");
  expect(run.tasks.filter(({ state }) => state !== "success")).toMatchObject([
    { id: "report_empty", state: "skipped" },
  ]);
});

test("an edit follows tabs, CRLF, single quotes and no semicolons, and its removal restores the bytes", async () => {
  const source = [
    "\uFEFFimport { Dag } from '@apache-airflow/ts-sdk'",
    "export function build() {",
    "\tconst dag = new Dag('d', { queue: 'typescript' })",
    ...["a", "b", "c", "e"].map((id) => `\tconst ${id} = dag.task('${id}', async () => 1)()`),
    "\tc.after(a, /* 🚚 first */ b)",
    "}",
    "build()",
  ].join("\r\n");
  const added = await editAll(source, [{ op: "connect", from: "a", to: "e" }]);
  expect(added.text).toBe(source.replace("*/ b)", "*/ b)\r\n\ta.before(e)"));
  expect((await editAll(added.text, [{ op: "disconnect", from: "a", to: "e" }])).text).toBe(source);

  const other = await editAll(source, [
    { op: "disconnect", from: "b", to: "c" },
    { op: "add-task", id: "f" },
  ]);
  expect(other.text).toContain(
    "\tconst f = dag.task('f', async () => 'done')()\r\n\tc.after(a /* 🚚 first */)\r\n",
  );
});

test("an edge of a loop over an imported list is offered for the whole line, never changed silently", async () => {
  const files = {
    "config.ts": 'export const PORTS = ["oslo", "lima", "suva"];',
    "main.ts": `${PRELUDE}import { PORTS } from "./config.js";
const start = task("start");
for (const port of PORTS) {
  start.before(task(port));
}`,
  };
  const intent = { op: "disconnect", from: "start", to: "lima" };
  expect(await editSource(files, intent)).toMatchObject({
    ok: false,
    code: "shared-site",
    at: { file: "main.ts", line: 5 },
    changesWithAll: ["Remove start → oslo", "Remove start → lima", "Remove start → suva"],
  });
  const all = await editAll(files, [{ ...intent, all: true }]);
  expect(edgesOf(all)).toEqual([]);
  expect(all.evaluation.dags[0].tasks).toHaveLength(4);
});

test("a function that builds several Dags offers the change for each of them", async () => {
  const source = `import { Dag } from "@apache-airflow/ts-sdk";
for (const id of ["x", "y"]) {
  const dag = new Dag(id, { queue: "typescript" });
  const a = dag.task("a", async () => 1)();
  const b = dag.task("b", async () => 1)();
}`;
  const intent = { op: "connect", from: "a", to: "b" };
  expect(await editSource(source, intent)).toMatchObject({ code: "which-dag" });
  expect(await editSource(source, intent, "y")).toMatchObject({
    changesWithAll: ["Add a → b in x", "Add a → b in y"],
  });
  const all = await editAll(source, [{ ...intent, all: true }], "y");
  expect([edgesOf(all, 0), edgesOf(all, 1)]).toEqual([["a > b"], ["a > b"]]);
});

test("ids that are keywords, start with a digit, name built-ins or join to the same text stay apart", async () => {
  const ids = [
    "class",
    "await",
    "1st",
    "1_st",
    "__proto__",
    "constructor",
    "Map",
    "dag",
    "_",
    "-",
    "a-b",
    "a_b",
    "c",
    "a",
    "b-c",
    "数据",
  ];
  const chain = ids.slice(1).map((to, index) => ({ op: "connect", from: ids[index], to, input: ids[index] }));
  const built = await editAll("", [
    { op: "new-dag", id: "d" },
    ...ids.map((id) => ({ op: "add-task", id })),
    ...chain,
    { op: "connect", from: "a-b", to: "c" },
    { op: "connect", from: "a", to: "b-c" },
    { op: "disconnect", from: "a-b", to: "c" },
  ]);
  expect(edgesOf(built)).toEqual(
    [...chain.map(({ from, to }) => `${from} > ${to}:${from}`), "a > b-c"].sort(),
  );
  expect(typeErrorsOf(built.files, built.evaluation)).toEqual([]);
});

test.each(["apache-airflow-ts-sdk", "@apache-airflow/ts-sdk"])(
  "a file that has no import of the SDK yet gets the project's, %s",
  async (sdk) => {
    const project = {
      "main.ts": `import { Bundle, Dag } from "${sdk}";
import { fill } from "./fill.js";
const dag = new Dag("d");
fill(dag);
await new Bundle(dag).serve();
`,
      "fill.js": `export function fill(dag) {
  const a = dag.task("a", async () => 1)();
  const b = dag.task("b", async () => 2)();
  a.before(b);
}
`,
    };
    const { files } = await editAll(project, [
      { op: "set-label", from: "a", to: "b", label: "then" },
      { op: "new-dag", id: "more", file: "more.ts" },
    ]);
    expect(files["fill.js"]).toContain(`import { Label } from "${sdk}";`);
    expect(files["more.ts"]).toContain(`import { Dag } from "${sdk}";`);
  },
);

test("code that reads the clock or draws at random is edited under one frozen run", async () => {
  const source = `${PRELUDE}const a = dag.task("a", async () => 1, { priorityWeight: Math.random(), startDate: new Date() })();
const b = task("b");`;
  expect(edgesOf(await editAll(source, [{ op: "connect", from: "a", to: "b" }]))).toEqual(["a > b"]);
});

test("code that does not run is refused with its own fault", async () => {
  expect(await editSource(`${PRELUDE}\nconst = 1;`, { op: "add-task", id: "a" })).toMatchObject({
    ok: false,
    code: "does-not-run",
    at: { line: 3 },
  });
});

test("an intent that already holds changes nothing", async () => {
  const source = `${PRELUDE}task("a").before(task("b"));`;
  expect(await editSource(source, { op: "connect", from: "a", to: "b" })).toMatchObject({
    ok: true,
    edits: [],
  });
});

test("removing a task with 300 consumers, or all of them at once, leaves the rest", async () => {
  const lines = Array.from(
    { length: 300 },
    (_, index) => `dag.task("t${index}", async ({ n }: { n: number }) => 1)({ n: hub });`,
  );
  const source = `${PRELUDE}const hub = task("hub");\n${lines.join("\n")}\n`;
  const one = await editAll(source, [{ op: "remove-task", id: "hub" }]);
  expect(one.text).toBe(
    source.replace('const hub = task("hub");\n', "").replaceAll(/\{ n(?: \}: \{ n)?: \w+ \}/g, ""),
  );
  const intents = lines.map((_, index) => ({ op: "remove-task", id: `t${index}` }));
  expect((await editAll(source, [{ op: "batch", intents }])).text).toBe(
    `${PRELUDE}const hub = task("hub");\n`,
  );
});

test("the forms from before version 1.0.0 are edited in place, and copied in today's form", async () => {
  const source = `${PRELUDE}const a = task("a");
const gate = dag.task("gate", async () => true)();
dag.if(gate);
dag.triggerDagRun({ taskId: "next", dagId: "other" });
`;
  const result = await editAll(source, [
    { op: "connect", from: "gate", to: "a", side: "then" },
    { op: "duplicate-task", id: "gate", to: "gate2" },
    { op: "duplicate-task", id: "next", to: "again" },
    { op: "rename-task", id: "next", to: "last" },
  ]);
  expect(result.text.slice(PRELUDE.length)).toBe(`const a = task("a");
const gate = dag.task("gate", async () => true)();
const gate2 = dag.if(async () => true, undefined, { taskId: "gate2" });
dag.if(gate).then(a);
dag.triggerDagRun({ taskId: "last", dagId: "other" });
const again = dag.task("again", triggerDagRun({ dagId: "other" }))();
`);
});

test("an option that is not a plain literal leads to where its value is written", async () => {
  const project = projectOf({
    "config.ts": 'export const careful = { retries: 2,\n  pool: "slow" };\nexport const OWNER = "ops";',
    "main.ts": `${PRELUDE}import { careful, OWNER } from "./config.js";
dag.task("a", async () => 1, { ...careful, owner: OWNER, poolSlots: 2,
  retryDelay: 5 * 60, startDate: new Date("2027-01-01") })();`,
  });
  const sources = await findOptionSources(project, CONDITIONS, "d", "a");
  expect(sources.map(({ name, place }) => `${name} ${place.file}:${place.line}`)).toEqual([
    "retries config.ts:1",
    "pool config.ts:2",
    "owner config.ts:3",
    "retryDelay main.ts:4",
  ]);
  expect(await findOptionSources(project, CONDITIONS, "d")).toEqual([]);
});

test("the graph that an edit hands back is that of its text, also when asked for twice", async () => {
  const source = `${PRELUDE}const a = task("a");\nconst b = task("b");`;
  for (const [from, to] of ["ab", "ba", "ab"]) {
    const { evaluation, text } = await editSource(source, { op: "connect", from, to });
    expect(edgesOf({ evaluation })).toEqual([`${from} > ${to}`]);
    expect(evaluation).toEqual(await evaluateSource(text));
  }
});

test("trials run only the checks that can refuse, and the accepted one gets all its problems and fixes", async () => {
  const find = vi.spyOn(hiddenFailure, "find");
  const { files, evaluation } = await editSource(
    `${PRELUDE}dag.task("a", async () => 1, { emailOnFailure: true, retries: Math.ceil(Math.random() * 1e6) })();\n`,
    { op: "batch", intents: ["b", "c", "d"].map((id) => ({ op: "add-task", id })) },
  );
  expect(find).toHaveBeenCalledTimes(1);
  find.mockRestore();
  expect(evaluation.problems.map(({ code, fix }) => [code, fix?.title]).sort()).toEqual([
    ["never-served", "Serve it in a Bundle"],
    ["not-simulated", undefined],
    ["unstable-graph", undefined],
  ]);
  expect(evaluation.problems).toEqual((await evaluateSource(files)).problems);
});
