// Whether runs are what a scenario expects.

import type { JsonValue } from "../../../sdk/api/json.ts";
import { groupBy } from "../../lists-by-key.ts";
import type { RunReport, TaskReport } from "../report.ts";
import { lookUp } from "./look-up.ts";
import { fits } from "./pattern.ts";
import type { Scenario } from "./schema.ts";

export interface Expectation {
  dagId: string;
  /** Absent for the state of the run. */
  taskId?: string;
  met: boolean;
  message: string;
}

/** Holds each Dag's `expect` against its first run. A mapped task meets it if all its instances do. */
export function checkExpectations(scenario: Scenario, runs: readonly RunReport[]): Expectation[] {
  return Object.entries(scenario.dags ?? {}).flatMap(([dagId, { expect }]) => {
    const run = runs.find((candidate) => candidate.dagId === dagId);
    const compare = (taskId: string | undefined, wanted: string, found: string[]): Expectation => {
      const subject = taskId === undefined ? `the run of "${dagId}"` : `"${taskId}" in "${dagId}"`;
      const met = found.length > 0 && found.every((state) => state === wanted);
      const actual = found.length ? `it is ${[...new Set(found)].join(" and ")}` : "there is none";
      return {
        dagId,
        taskId,
        met,
        message: `Expected ${subject} to be ${wanted}${met ? "" : `, but ${actual}`}.`,
      };
    };
    const tasks = groupBy(run?.tasks ?? [], ({ id }) => id);
    return [
      ...(expect?.state ? [compare(undefined, expect.state, run ? [run.state] : [])] : []),
      ...Object.entries(expect?.tasks ?? {}).map(([id, state]) =>
        compare(id, state ?? "none", tasks.get(id)?.map((each) => each.state ?? "none") ?? []),
      ),
      ...Object.entries(expect?.returns ?? {}).map(([id, value]) =>
        checkResult(dagId, id, value, resultOf(tasks.get(id) ?? [])),
      ),
    ];
  });
}

/** What a task gave, from its instances. A mapped task gives a list. Undefined unless all of them succeeded. */
export function resultOf(instances: TaskReport[]): JsonValue | undefined {
  if (instances.length === 0 || instances.some(({ state }) => state !== "success")) return undefined;
  const values = instances.map(({ returnValue = null }) => returnValue);
  return instances[0]!.mapIndex < 0 ? values[0] : values;
}

type Found = JsonValue | undefined;

function checkResult(dagId: string, taskId: string, wanted: JsonValue, found: Found): Expectation {
  const difference =
    found === undefined ? `${shortJson(wanted)}, but it did not succeed` : firstDifference(wanted, found);
  const message = `Expected "${taskId}" in "${dagId}" to return ${difference ?? shortJson(wanted)}.`;
  return { dagId, taskId, met: difference === undefined, message };
}

const VALUE_WIDTH = 200;
/** In an expected string it stands for any text, as it does for a secret in a recording. */
const ANY = "***";

function shortJson(value: Found): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > VALUE_WIDTH ? `${json.slice(0, VALUE_WIDTH)}…` : json;
}

/** Goes into the two values as far as they have the same shape, since a large one would hide the difference. */
function firstDifference(wanted: Found, found: Found, path = ""): string | undefined {
  if (wanted === found || (wanted === ANY && typeof found === "number")) return undefined;
  if (typeof wanted === "string" && typeof found === "string" && fits(wanted, found, ANY)) return undefined;
  const areContainers = [wanted, found].every((each) => typeof each === "object" && each !== null);
  if (!areContainers || Array.isArray(wanted) !== Array.isArray(found))
    return `${shortJson(wanted)}${path && ` at ${path}`}, but it returned ${shortJson(found)}`;
  const [left, right] = [wanted, found] as Record<string, JsonValue>[];
  for (const key of Object.keys({ ...left, ...right })) {
    const step = Array.isArray(wanted) ? `[${key}]` : `.${key}`;
    const difference = firstDifference(lookUp(left, key), lookUp(right, key), path + step);
    if (difference) return difference;
  }
  return undefined;
}
