// Replays what Airflow 3.1.8 did with each value. `scripts/airflow/record_options.py` asks it again.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluateSource } from "../../worker-sandbox/testing/evaluate-source.ts";

const CASES = readFileSync(new URL("recordings/options.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const asCode = (options) => JSON.stringify(options).replace(/"\d{4}-[^"]+Z"/g, "new Date($&)");

const evaluate = (dag, task) =>
  evaluateSource(`import { Bundle, Dag } from "@apache-airflow/ts-sdk";
const dag = new Dag("d", ${asCode({ queue: "typescript", ...dag })});
dag.task("t", async () => 1, ${asCode(task)})();
await new Bundle(dag).serve();`);

/** Another deployment may have this plugin, pool, executor or number of slots. */
const dependsOnDeployment = ({ weightRule = "", pool, executor, poolSlots }) =>
  weightRule.includes(".") || Boolean(pool || executor) || poolSlots > 128;

test.each(CASES.map((each) => [JSON.stringify([each.dag, each.task]).slice(0, 120), each]))(
  "%s",
  async (_, { dag = {}, task = {}, airflow }) => {
    const { dags, problems } = await evaluate(dag, task);
    const found = problems.filter(({ severity }) => severity !== "info");
    if (dependsOnDeployment(task)) return expect(found).toEqual([]);

    const isHarmed = !airflow.outcome?.startsWith("runs");
    const isNegative = Object.entries({ ...dag, ...task }).some(
      ([name, value]) => value < 0 && name !== "priorityWeight",
    );
    expect(found.length).toBe(isHarmed || airflow.python || isNegative ? 1 : 0);
    expect(found.map(({ code }) => code)).not.toContain("internal-error");
    expect(dags[0].loads).toBe(!airflow.stored);
    if (airflow.stored || airflow.scheduler || /queued|scheduled/.test(airflow.outcome))
      expect(found[0]).toMatchObject({ code: "invalid-option", severity: "error" });
  },
);

test("a misspelt weightRule names its task, and offers the right one", async () => {
  expect((await evaluate({}, { weightRule: "downsteam" })).problems).toMatchObject([
    { task: "t", line: 3, fix: { intent: { name: "weightRule", value: "downstream" } } },
  ]);
});
