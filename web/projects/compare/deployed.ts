// Compares the present version with what a running Airflow has, as the text changes.

import {
  compareWithDeployed,
  type DeployedDiff,
  isUntoldByApi,
} from "../../../core/deployed/compare/compare.ts";
import { relayedAirflow } from "../../../core/deployed/relay.ts";
import { receivedFiles } from "../../../core/project/project.ts";
import { showSidebarTab } from "../../state/panels.ts";
import { projectRequest, useGraph } from "../../state/workspace.ts";
import { ask } from "../folder/server.ts";
import { showFault, showResult, startComparing } from "./comparison.ts";
import { followEdits, WORK } from "./follow-edits.ts";
import { showOnCanvas } from "./on-canvas.ts";

/** Each question is put once, so that typing does not load the deployment. */
function askingOnce(): (name: string, input: object) => Promise<unknown> {
  const answers = new Map<string, Promise<unknown>>();
  return (name, input) => {
    const key = JSON.stringify([name, input]);
    return answers.get(key) ?? answers.set(key, ask(name, input)).get(key)!;
  };
}

export function compareWithAirflow(url: string): void {
  const airflow = relayedAirflow(askingOnce());
  async function compareNow(): Promise<DeployedDiff> {
    const { api } = (await airflow)!;
    const [{ files, entry }, { evaluation }] = [projectRequest(), useGraph.getState()];
    return compareWithDeployed(api, { evaluation, files: receivedFiles(files), entry }, { work: WORK });
  }

  startComparing({ name: "the deployment", airflow: { url, askedAt: Date.now() } }, () => {
    let latest: DeployedDiff | undefined;
    // With no answer there is nothing to mark.
    const takeOffCanvas = showOnCanvas({
      dagFor: (dag) => (latest ? latest.deployedOf(dag) : dag),
      isUntold: isUntoldByApi,
      isFoundByResult: true,
    });
    const stopFollowing = followEdits(
      () => compareNow().catch((error: Error) => error),
      (result) => {
        latest = result instanceof Error ? undefined : result;
        if (result instanceof Error) showFault(result.message);
        else showResult(result);
      },
    );
    return () => {
      stopFollowing();
      takeOffCanvas();
    };
  });
  showSidebarTab("changes");
}
