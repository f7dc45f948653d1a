// Carries out the fixes that come with a reason.

import { withScript } from "../../core/simulator/public/scenario.ts";
import type { Fix } from "../../core/simulator/public/session.ts";
import { perform } from "../state/gestures.ts";
import { isDeployedShown } from "./deployed/store.ts";
import { showInstance } from "./navigate.ts";
import { editAnswer } from "./scenario/answer-dialog.tsx";
import { setStopped } from "./scenario/deployment.ts";
import { pinResult } from "./scenario/what-if.ts";
import { player, useRun } from "./store.ts";

export async function applyFix(fix: Fix): Promise<void> {
  const { apply, changeScenario, restart } = await player();
  if (fix.kind === "action")
    return fix.action.op === "start" ? setStopped(fix.action.component, false) : apply(fix.action, fix.run);
  if (fix.kind === "intent") {
    // A run of the present scenario would say nothing of the real run that the fix is for.
    if ((await perform(fix.intent, fix.dagId)) && !isDeployedShown()) await restart();
  } else if (fix.kind === "scenario") {
    await changeScenario((scenario) => ({ ...scenario, ...fix.scenario }));
    await restart();
  } else if (fix.kind === "script") {
    await changeScenario((scenario) => withScript(scenario, fix.dagId, fix.taskId, fix.script));
    await restart();
  } else if (fix.kind === "answer") {
    editAnswer({ method: fix.method, url: fix.url }, undefined, () => restart());
  } else {
    const row = useRun.getState().source!.instance(fix.instance)!;
    showInstance(row, "Why");
    if (fix.kind === "pin-result" && (await pinResult(row.taskId))) await restart();
  }
}
