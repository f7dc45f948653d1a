// What a simulation was started from, and whether the project has left that behind.

import type { DagGraph } from "../../../core/graph/graph.ts";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";

export const SCENARIO_SUFFIX = ".scenario.json";

export interface RunInputs {
  dag: DagGraph;
  /** `dag` stands for one `TaskHandler`, and is not on the canvas. */
  isLoneHandler: boolean;
  /** Its tasks run outside the sandbox. */
  isReal?: boolean;
  files: Map<string, string>;
  /** The project's scenario, as far as the session has followed it. */
  scenario: Scenario;
}

export type Staleness = "code" | "scenario" | undefined;

/** Saving a scenario to a file changes no code. */
function sameCode(a: Map<string, string>, b: Map<string, string>): boolean {
  const agree = (path: string): boolean => path.endsWith(SCENARIO_SUFFIX) || a.get(path) === b.get(path);
  return a === b || [...a.keys(), ...b.keys()].every(agree);
}

/** What has changed since the start, if anything. */
export function stalenessOf(
  inputs: RunInputs | undefined,
  files: Map<string, string>,
  scenario: Scenario,
): Staleness {
  if (!inputs) return undefined;
  if (!sameCode(inputs.files, files)) return "code";
  return inputs.scenario === scenario ? undefined : "scenario";
}
