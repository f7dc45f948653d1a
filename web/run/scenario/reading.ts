import { dequal } from "dequal";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import { checkScenario, parseScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { useScenario } from "../../state/scenario.ts";
import { useGraph } from "../../state/workspace.ts";

/**
 * Throws a `ScenarioError` if the text is no scenario of this project. Its names are left for the run to check
 * where the code may make other tasks with it: by its environment, or in Python by its Variables.
 */
export function readScenario(text: string): Scenario {
  const [scenario, present] = [parseScenario(text), useScenario.getState().scenario];
  const { dags } = useGraph.getState();
  const readsVariables = dags.some(({ language }) => language === "python");
  const isAlike =
    dequal(scenario.env, present.env) && (!readsVariables || dequal(scenario.variables, present.variables));
  return isAlike ? checkScenario(scenario, dags) : scenario;
}
