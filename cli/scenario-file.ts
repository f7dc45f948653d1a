import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { formatCount, LIMITS } from "../core/limits.ts";
import { parseScenario } from "../core/simulator/scenario/parse.ts";
import type { Scenario } from "../core/simulator/scenario/schema.ts";
import { decodeFile } from "../core/source/decode.ts";
import { writeAll } from "./atomic-write.ts";
import { UsageError } from "./command.ts";

export function readScenarioFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UsageError(`There is no scenario file ${path}.`);
  if (stats.size > LIMITS.fileBytes)
    throw new UsageError(`${path} is over the limit of ${formatCount(LIMITS.fileBytes)} bytes.`);
  return decodeFile(path, readFileSync(path));
}

/** Refuses a file that `option` should not write a scenario to. */
export function checkScenarioTarget(file: string, option: string): void {
  if (!/\.jsonc?$/.test(file))
    throw new UsageError(`${option} needs a file whose name ends in .json, not "${file}".`);
  try {
    if (existsSync(file)) parseScenario(readScenarioFile(file));
  } catch {
    throw new UsageError(`${file} is there already and is no scenario, so ${option} will not replace it.`);
  }
}

/** Answers with a sentence if the file is too large to be read back. */
export function writeScenarioFile(file: string, scenario: Scenario): string | undefined {
  const text = `${JSON.stringify(scenario, null, 2)}\n`;
  writeAll(dirname(resolve(file)), new Map([[basename(file), text]]));
  return Buffer.byteLength(text) > LIMITS.fileBytes
    ? `${file} is over the limit of ${formatCount(LIMITS.fileBytes)} bytes for a scenario.`
    : undefined;
}
