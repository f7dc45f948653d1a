import {
  type Action,
  type DagScenario,
  lookUp,
  type Path,
  type Scenario,
} from "../../../core/simulator/public/scenario.ts";
import { inputsOfSelection } from "./selection.ts";

export const actionsOf = ({ dags = {} }: Scenario): Action[] =>
  Object.values(dags).flatMap(({ actions = [] }) => actions);

/** `dags.etl.tasks.load` is one entry, and so are `dags.etl.expect.tasks.load` and `variables.region`. */
function entryOf(path: Path): Path {
  return path.slice(0, path[2] === "expect" ? 5 : 4);
}

function without(value: object, paths: Path[]): object {
  const kept = Object.entries(value).flatMap(([key, inner]): [string, unknown][] => {
    const below = paths.filter(([first]) => `${first}` === key).map((path) => path.slice(1));
    if (below.length === 0) return [[key, inner]];
    if (below.some((path) => path.length === 0)) return [];
    const rest = without(inner, below);
    return Object.keys(rest).length > 0 ? [[key, rest]] : [];
  });
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
}

/** The Dags that had the key before, and no longer have it. */
function dagsThatLost(key: keyof DagScenario, before: Scenario, after: Scenario): string[] {
  return Object.entries(before.dags ?? {}).flatMap(([id, part]) =>
    part[key] && !lookUp(after.dags, id)?.[key] ? id : [],
  );
}

/** `after`, without the inputs that were pinned for a "Run only" that it no longer has. */
export function withoutLooseInputs(before: Scenario, after: Scenario): Scenario {
  return without(
    after,
    dagsThatLost("only", before, after).flatMap((dagId) => inputsOfSelection(after, dagId)),
  );
}

/**
 * The scenario without the entries that these paths lead into, and without what was set for their sake:
 * the inputs of "Run only", and the time from which a schedule is played.
 */
export function withoutEntries(scenario: Scenario, paths: Path[]): Scenario {
  const rest = withoutLooseInputs(scenario, without(scenario, paths.map(entryOf)));
  const playsSchedule = Object.values(rest.dags ?? {}).some(({ scheduledRuns }) => scheduledRuns);
  return !playsSchedule && dagsThatLost("scheduledRuns", scenario, rest).length > 0
    ? without(rest, [["now"]])
    : rest;
}
