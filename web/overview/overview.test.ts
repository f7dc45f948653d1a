import { expect, test } from "vitest";
import { around, clustersOf, networkOf } from "./network.ts";
import { describeDag, failedFiles, filterRows, sortRows, withProblems } from "./rows.ts";
import { NO_FILTER } from "./store.ts";

const task = (id, more = {}) => ({ id, options: {}, declared: [], handlers: [], ...more });
const dag = (id, more = {}) => ({ id, entry: `${id}.py`, options: {}, tasks: [], declared: [], ...more });
const operator = (given) => ({ operator: { type: "Operator", arguments: given } });
const arrows = ({ edges }) => edges.map(({ kind, from, to }) => `${from} -${kind}-> ${to}`);

const LINKED = [
  dag("load", { tasks: [task("a", { outlets: [{ name: "sales", uri: "s3://sales" }, { name: "load" }] })] }),
  dag("report", { assets: { op: "all", of: [{ uri: "s3://sales" }, { name: "rates" }] } }),
  dag("export", { assets: { name: "sales" } }),
  dag("watch", { tasks: ["a", "b"].map((id) => task(id, operator({ external_dag_id: "elsewhere" }))) }),
  dag("again", { tasks: [task("a", operator({ trigger_dag_id: "again" }))] }),
];

test("an asset is one node by its name or its URI, and shows without a producer or a consumer", () => {
  const network = networkOf(LINKED);
  expect(arrows(network)).toEqual([
    "dag elsewhere -sensor-> dag watch",
    "dag load -asset-> asset sales",
    "dag load -asset-> asset load",
    "asset sales -asset-> dag report",
    "asset rates -asset-> dag report",
    "asset sales -asset-> dag export",
  ]);
  expect(network.edges[0].reasons).toEqual([
    "a in watch waits for elsewhere",
    "b in watch waits for elsewhere",
  ]);
  expect(clustersOf(network).map(({ nodes }) => nodes.length)).toEqual([6, 2]);
});

test("a filtered map keeps who updates a Dag's assets, and not who else awaits them", () => {
  expect(arrows(around(networkOf(LINKED), ["export"]))).toEqual([
    "dag load -asset-> asset sales",
    "asset sales -asset-> dag export",
  ]);
});

const DAGS = [
  dag("job_10", { options: { schedule: "@daily", tags: ["b", "a"] }, declared: [0] }),
  dag("job_9", { options: { schedule: "@hourly" }, tasks: [task("t", { options: { owner: "Zoë, ada" } })] }),
  dag("manual"),
];
const PROBLEMS = [
  { severity: "error", file: "settings.py", entries: ["gone.py"] },
  { severity: "error", file: "factory.py" },
  { severity: "warning", file: "unused.py" },
  { severity: "info", file: "manual.py", dag: "manual" },
];
const EVALUATION = { dags: DAGS, sites: [{ file: "factory.py" }], failedEntries: ["gone.py"] };
const described = DAGS.map((each) => describeDag(each, Date.parse("2027-01-05T10:30:00Z")));
const ROWS = withProblems(described, EVALUATION, PROBLEMS);
const ids = (rows) => rows.map((row) => row.dag.id);

test("a row counts the problems of its own code, and a failed file names its cause", () => {
  expect(ROWS.map(({ problems }) => problems)).toEqual([[PROBLEMS[1]], [], [PROBLEMS[3]]]);
  expect(failedFiles(EVALUATION, PROBLEMS)).toEqual([{ file: "gone.py", error: PROBLEMS[0] }]);
});

test.each([
  [{ text: "ZOË hour" }, ["job_9"]],
  [{ owner: "ada" }, ["job_9"]],
  [{ tag: "b" }, ["job_10"]],
  [{ starts: "trigger" }, ["manual"]],
  [{ onlyTroubled: true }, ["job_10"]],
])("the filter %j", (filter, expected) => {
  expect(ids(filterRows(ROWS, { ...NO_FILTER, ...filter }))).toEqual(expected);
});

test.each([
  ["Dag", false, ["job_9", "job_10", "manual"]],
  ["Next run", false, ["job_9", "job_10", "manual"]],
  ["Next run", true, ["job_10", "job_9", "manual"]],
  ["Problems", true, ["job_10", "manual", "job_9"]],
])("sorted by %s, descending: %s", (column, descends, expected) => {
  expect(ids(sortRows(ROWS, { column, descends }))).toEqual(expected);
});
