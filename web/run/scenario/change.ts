import { type Action, type Scenario, withDag } from "../../../core/simulator/public/scenario.ts";
import { notify } from "../../state/notices.ts";
import { setScenario, useScenario } from "../../state/scenario.ts";
import { player, useRun } from "../store.ts";

/** As `Player.changeScenario`, but it loads no simulator while there is no run. */
export async function changeScenario(
  change: (scenario: Scenario) => Scenario,
  action?: Action,
): Promise<void> {
  if (useRun.getState().session) await (await player()).changeScenario(change, action);
  else setScenario(change(useScenario.getState().scenario));
}

/** For a change that may throw away what the user had set. */
export function replaceScenario(scenario: Scenario, message: string, details?: string[]): void {
  const before = useScenario.getState().scenario;
  setScenario(scenario);
  const perform = (): void =>
    useScenario.getState().scenario === scenario
      ? setScenario(before)
      : notify({ tone: "error", message: "Cannot undo. The scenario has been changed since." });
  notify({ tone: "done", message, details, action: { label: "Undo", perform } });
}

export async function runWithoutHandlers(dagId: string): Promise<void> {
  const scenario = withDag(useScenario.getState().scenario, dagId, (part) => ({
    ...part,
    skipHandlers: true,
  }));
  replaceScenario(scenario, "No handler will run, until you take that out of the scenario.");
  await (await player()).restart();
}
