// Whether runs are what a scenario expects.

import { dequal } from "dequal";
import type { JsonValue } from "../../../sdk/api/json.ts";
import type { RunReport, TaskReport } from "../report.ts";
import { lookUp } from "./look-up.ts";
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
    const tasks = new Map<string, string[]>(run?.tasks.map(({ id }) => [id, []]));
    for (const { id, state } of run?.tasks ?? []) tasks.get(id)!.push(state ?? "none");
    return [
      ...(expect?.state ? [compare(undefined, expect.state, run ? [run.state] : [])] : []),
      ...Object.entries(expect?.tasks ?? {}).map(([id, state]) =>
        compare(id, state ?? "none", tasks.get(id) ?? []),
      ),
      ...Object.entries(expect?.returns ?? {}).map(([id, value]) => checkResult(dagId, id, value, run)),
    ];
  });
}

/** What a task gave, from its instances. A mapped task gives a list. Undefined unless all of them succeeded. */
export function resultOf(instances: TaskReport[]): JsonValue | undefined {
  if (instances.length === 0 || instances.some(({ state }) => state !== "success")) return undefined;
  const values = instances.map(({ returnValue = null }) => returnValue);
  return instances[0]!.mapIndex < 0 ? values[0] : values;
}

function checkResult(dagId: string, taskId: string, wanted: JsonValue, run?: RunReport): Expectation {
  const found = resultOf(run?.tasks.filter(({ id }) => id === taskId) ?? []);
  const met = dequal(found, wanted);
  const start = `Expected "${taskId}" in "${dagId}" to return`;
  const message = met
    ? `${start} ${shortJson(wanted)}.`
    : found === undefined
      ? `${start} ${shortJson(wanted)}, but it did not succeed.`
      : `${start} ${firstDifference(wanted, found)}.`;
  return { dagId, taskId, met, message };
}

const VALUE_WIDTH = 200;

function shortJson(value: JsonValue | undefined): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > VALUE_WIDTH ? `${json.slice(0, VALUE_WIDTH)}…` : json;
}

type Container = Record<string, JsonValue>;

/** Goes into the two values as far as they have the same shape, since a large one would hide the difference. */
function firstDifference(wanted: JsonValue | undefined, found: JsonValue | undefined, path = ""): string {
  const areContainers = [wanted, found].every((each) => typeof each === "object" && each !== null);
  if (!areContainers || Array.isArray(wanted) !== Array.isArray(found))
    return `${shortJson(wanted)}${path && ` at ${path}`}, but it returned ${shortJson(found)}`;
  const [left, right] = [wanted as Container, found as Container];
  const key = Object.keys({ ...left, ...right }).find(
    (each) => !dequal(lookUp(left, each), lookUp(right, each)),
  );
  const step = Array.isArray(wanted) ? `[${key}]` : `.${key}`;
  return firstDifference(lookUp(left, key!), lookUp(right, key!), path + step);
}
