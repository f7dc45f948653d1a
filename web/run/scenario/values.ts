// Variables and Connections: as they stand at this moment of the run, or else as the next run will find them.

import type { Connection } from "../../../core/simulator/public/scenario.ts";
import { variablesOf } from "../../../core/simulator/public/variables.ts";
import { useScenario } from "../../state/scenario.ts";
import { presentSession } from "../store.ts";
import { changeScenario } from "./change.ts";
import { withoutEntries } from "./entries.ts";

export function variablesToCome(): Map<string, string> {
  return new Map(Object.entries(variablesOf(useScenario.getState().scenario)));
}

export function variablesNow(): Map<string, string> {
  const rows = presentSession()?.view.variables();
  return rows ? new Map(rows.map(([key, { value }]) => [key, value])) : variablesToCome();
}

export function connectionsToCome(): Map<string, Connection> {
  return new Map(Object.entries(useScenario.getState().scenario.connections ?? {}));
}

export function connectionsNow(): Map<string, Connection> {
  const rows = presentSession()?.view.connections();
  return rows ? new Map(rows) : connectionsToCome();
}

/** From this moment on, and for the runs to come. Null deletes it. */
export function setVariable(key: string, value: string | null): Promise<void> {
  return changeScenario(
    (scenario) =>
      value === null
        ? withoutEntries(scenario, [["variables", key]])
        : { ...scenario, variables: { ...scenario.variables, [key]: value } },
    { op: "set-variable", key, value },
  );
}

/** As `setVariable`. */
export function setConnection(id: string, value: Connection | null): Promise<void> {
  return changeScenario(
    (scenario) =>
      value === null
        ? withoutEntries(scenario, [["connections", id]])
        : { ...scenario, connections: { ...scenario.connections, [id]: value } },
    { op: "set-connection", id, value },
  );
}
