import { expect, test } from "vitest";
import { evaluateSource } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { modelAfter } from "./model.ts";

const SOURCE = `import { Bundle, Dag, Label } from "@apache-airflow/ts-sdk";
const dag = new Dag("d", { queue: "typescript" });
const g = dag.taskGroup("g");
const a = g.task("a", async () => 1)();
g.task("b", async () => 2)();
g.before(Label.of("ok").on(dag.task("end", async ({ n }: { n: number }) => n)({ n: a })));
await new Bundle(dag).serve();
`;

test.each([
  [null, ["g.a>end:", "g.b>end:ok"]],
  ["new", ["g.a>end:new", "g.b>end:ok"]],
  ["ok", ["g>end:ok"]],
])("the label %j on one edge of a labelled group edge leaves the others theirs", async (label, expected) => {
  const { dags } = await evaluateSource({ "main.ts": SOURCE });
  const { links } = modelAfter(dags[0], { op: "set-label", from: "g.a", to: "end", label });
  expect(links.map(({ from, to, label = "" }) => `${from}>${to}:${label}`)).toEqual(expected);
});

test("an option that is removed falls back to default_args", async () => {
  const { dags } = await evaluateSource({ "main.ts": SOURCE });
  const dag = { ...dags[0], taskDefaults: { retries: 1 } };
  const { tasks } = modelAfter(dag, { op: "set-option", task: "end", name: "retries", value: null });
  expect(tasks.find(({ id }) => id === "end").options.retries).toBe(1);
});
