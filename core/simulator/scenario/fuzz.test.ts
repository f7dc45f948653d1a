import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { damagedText, damagedValue } from "../../testing/damage.ts";
import { reportRun } from "../report.ts";
import { open } from "../testing/play.ts";
import { checkExpectations } from "./expectations.ts";
import { lineOfIssue, parseScenario, ScenarioError } from "./parse.ts";

const SAMPLE = readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8");

const { dags, start } = await open(`add("list", { retries: 1 }).before(add("each"), add("unwanted"));
  add("sensor"); add("marker"); dag.task("ask", approval({ subject: "?" }))();
  const other = new Dag("other", { queue: "typescript" }); task("a", other); bundle.register(other);`);

/** The scenario, or undefined if it was refused with a sentence and a line for each fault. */
function read(text) {
  try {
    return parseScenario(text, dags);
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    for (const issue of error.issues) {
      expect(issue.message).not.toMatch(/undefined|\[object |Invalid type/);
      expect(text.split("\n")[lineOfIssue(text, issue) - 1]).toBeDefined();
    }
  }
}

test("damaged text is read, or refused with its line", () => {
  fc.assert(
    fc.property(damagedText(SAMPLE), (text) => void read(text)),
    { seed: 1, numRuns: 500 },
  );
});

test("a damaged scenario is refused with its line, or plays to a report", async () => {
  let played = 0;
  await fc.assert(
    fc.asyncProperty(damagedValue(JSON.parse(SAMPLE)), async (value) => {
      const scenario = read(JSON.stringify(value, null, 1));
      if (!scenario) return;
      const session = start(scenario);
      await session.play();
      const runs = session.view.runs().map((run) => reportRun(session.view, run));
      expect(JSON.stringify([runs, checkExpectations(scenario, runs)])).not.toMatch(/NaN|undefined/);
      await session.dispose();
      played++;
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(played).toBeGreaterThan(50);
});
