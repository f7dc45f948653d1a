// What the project's runs are played under, as plain data. `web/run` plays it; nothing here loads the simulator.

import { createStore } from "zustand/vanilla";
import type { Scenario } from "../../core/simulator/public/scenario.ts";
import { variablesOf } from "../../core/simulator/public/variables.ts";
import { readOnly } from "./store.ts";
import { workspace } from "./workspace.ts";

const store = createStore<{ scenario: Scenario }>(() => ({ scenario: {} }));

/** Replaced on every change and never mutated. Whoever opens a project sets it. */
export const useScenario = readOnly(store);

/** As in the command, the code is read with the scenario's environment and Variables. */
export function setScenario(scenario: Scenario): void {
  const { env, variables } = scenario;
  workspace.setSurroundings({ ...(env && { env }), ...(variables && { variables: variablesOf(scenario) }) });
  store.setState({ scenario });
}
