import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Row } from "./suite.ts";
import { suites } from "./suites.ts";

const { values, positionals } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    quick: { type: "boolean", default: false },
    project: { type: "string", multiple: true, default: [] },
  },
  allowPositionals: true,
});

const names = suites.map((suite) => suite.name);
const seed = Number(values.seed);
if (!Number.isInteger(seed) || positionals.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench -- [--seed N] [--quick] [--project PATH]... [${names.join(" | ")}]...`);
  process.exit(2);
}

function figure(value: number | string | undefined, unit: string): string {
  if (typeof value !== "number") return value ?? "";
  return `${value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 })} ${unit}`.trim();
}

function cells({ measure, input, ours, unit = "ms", baseline, goal }: Row): string[] {
  const ratio = typeof baseline === "number" && ours > 0 ? `${(baseline / ours).toFixed(1)}×` : "";
  const verdict = goal ? `${goal.text}: ${goal.met ? "met" : "**missed**"}` : "";
  return [measure, input, figure(ours, unit), figure(baseline, unit), ratio, verdict];
}

console.log(`Seed ${seed}, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const suite of suites) {
  if (positionals.length > 0 && !positionals.includes(suite.name)) continue;
  console.log(
    `\n### ${suite.name}\n\n| Measure | Input | Ours | Baseline | Ratio | Goal |\n|---|---|--:|--:|--:|---|`,
  );
  for await (const row of suite.run({ seed, quick: values.quick, projects: values.project }))
    console.log(`| ${cells(row).join(" | ")} |`);
}
