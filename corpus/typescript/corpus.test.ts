import { delimiter } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { seededRandom } from "../../core/random.ts";
import { hearStrayErrors } from "../../worker-sandbox/testing/stray-errors.ts";
import { FUNCTION_COUNT, MODULE_COUNT, NO_TIME_LIMIT, SEED } from "../sampling.ts";
import { tryFunction } from "./dag-trial.ts";
import { tryModule } from "./module-trial.ts";
import { sampleFiles, sampleFunctions, treeOf } from "./samples.ts";

// See "Real code as a test" in docs/internals.md.
const FOLDERS = ["node_modules", ...(process.env.DAGWRIGHT_CORPUS_PACKAGES?.split(delimiter) ?? [])];

/** Tries samples until `goal` of them were counted as `kind`, and lists all that went wrong. */
async function faultsIn(kind, goal, samplesOf, trial) {
  hearStrayErrors();
  const random = seededRandom(SEED);
  const counts = { [kind]: 0 };
  const count = (what, more = 1) => {
    counts[what] = (counts[what] ?? 0) + more;
  };
  const faults = [];
  for (const file of sampleFiles(FOLDERS, random)) {
    for (const sample of samplesOf(file, random)) {
      await trial(sample, seededRandom(random() * 2 ** 32), count).catch((error) => {
        faults.push(`${sample.name}: ${String(error?.stack).slice(0, 900)}`);
      });
    }
    if (counts[kind] >= goal) break;
  }
  console.info(counts);
  expect(counts[kind]).toBeGreaterThanOrEqual(goal);
  return { faults, counts };
}

test("real functions serve as handlers", NO_TIME_LIMIT, async () => {
  const { faults, counts } = await faultsIn("functions", FUNCTION_COUNT, sampleFunctions, tryFunction);
  expect(faults).toEqual([]);
  expect(counts["edits made"]).toBeGreaterThan(counts.functions * 1.5);
});

test("real modules run as TypeScript's output does, and serve beside a Dag", NO_TIME_LIMIT, async () => {
  const modulesOf = (file) => (ts.isExternalModule(treeOf(file)) ? [file] : []);
  const { faults, counts } = await faultsIn("modules with a Dag", MODULE_COUNT, modulesOf, tryModule);
  expect(faults).toEqual([]);
  expect(counts["modules compared with TypeScript's output"]).toBeGreaterThan(counts.modules / 3);
});
