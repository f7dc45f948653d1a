// Turns a real run into the scenario, and plays it on the code as it now stands.

import type { DeployedRuns } from "../../../core/deployed/source.ts";
import type { Run } from "../../../core/runs/source.ts";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import { notify } from "../../state/notices.ts";
import { askChoice } from "../../state/questions.ts";
import { useScenario } from "../../state/scenario.ts";
import { useDocuments } from "../../state/workspace.ts";
import { replaceScenario } from "../scenario/change.ts";
import { player, useRun } from "../store.ts";

/** Airflow tells none of these, and the code may need them to load and to run. */
const KEPT = ["env", "variables", "connections", "http"];

/** As long as it is the scenario, there is nothing of the user's in it to lose. */
let lastReplay: Scenario | undefined;

async function mayReplace(scenario: Scenario): Promise<boolean> {
  const isAllKept = Object.keys(scenario).every((key) => key === "format" || KEPT.includes(key));
  if (isAllKept || scenario === lastReplay) return true;
  const answer = await askChoice({
    title: "Replace your scenario?",
    message:
      "The replay takes the place of its what-ifs and settings. Its Variables, Connections, environment and HTTP answers stay. To keep all of it, save it from the Scenario tab first.",
    choices: ["Replace"],
  });
  return answer !== undefined;
}

export async function replayHere(source: DeployedRuns, run: Run): Promise<void> {
  try {
    const { scenario, notes } = await source.replay(run.id, useDocuments.getState().files);
    if (useRun.getState().source !== source || !(await mayReplace(useScenario.getState().scenario))) return;
    const kept = Object.entries(useScenario.getState().scenario).filter(([key]) => KEPT.includes(key));
    lastReplay = { ...Object.fromEntries(kept), ...scenario };
    const details = notes.map((note) => note.replaceAll("`", '"'));
    replaceScenario(lastReplay, `The scenario is now a replay of the run "${run.runId}".`, details);
    await (await player()).restart();
  } catch (error) {
    notify({ tone: "error", message: `The run was not replayed. ${(error as Error).message}` });
  }
}
