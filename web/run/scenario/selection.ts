// "Run only" and the inputs that are pinned for it, which come and go together.

import type { Options } from "../../../core/graph/graph.ts";
import {
  lookUp,
  type Path,
  type Scenario,
  type Script,
  withDag,
  withScript,
} from "../../../core/simulator/public/scenario.ts";

/** It is marked done with its result, and never starts. That tells it from a result that the user pinned. */
export const isGivenInput = ({ empty, returns }: Script): boolean => empty === true && returns !== undefined;

/** The keys that hold them. */
export function inputsOfSelection(scenario: Scenario, dagId: string): Path[] {
  const given = Object.entries(lookUp(scenario.dags, dagId)?.tasks ?? {}).filter(([, script]) =>
    isGivenInput(script),
  );
  return given.flatMap(([id]) => ["returns", "empty"].map((key) => ["dags", dagId, "tasks", id, key]));
}

/** `scenario` has no selection. `inputs` are by the task that would have given each. */
export function withSelection(scenario: Scenario, dagId: string, only: string[], inputs: Options): Scenario {
  return Object.entries(inputs).reduce(
    (all, [id, returns]) => withScript(all, dagId, id, { returns, empty: true }),
    withDag(scenario, dagId, (part) => ({ ...part, only })),
  );
}
