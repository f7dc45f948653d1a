// What a user does to a run, in the page or through a scenario.

import type { Action, Script } from "../scenario/schema.ts";
import type { DagRun } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { clearInstances, markInstances, markRun, selectInstances, selectToClear } from "./clearing.ts";
import { switchComponent } from "./outages.ts";
import { loseWorker, sendSigterm } from "./supervisor.ts";
import { answerFromScript, respond } from "./triggerer.ts";

export function applyAction(world: World, dagId: string, action: Action): void {
  const run = action.run === undefined ? world.runsOf(dagId)[0] : world.findRun(dagId, action.run);
  if (action.op === "set-variable") {
    world.variables.set(
      action.key,
      action.value === null ? undefined : { value: action.value, description: null },
    );
  } else if (action.op === "set-connection") {
    world.connections.set(action.id, action.value ?? undefined);
  }
  world.emit({ at: world.now, type: "action", run: run?.id ?? null, action });
  if ("component" in action) switchComponent(world, action.component, action.op === "stop");
  if (!run) return;

  if (action.op === "mark-run") markRun(world, run, action.state);
  if ("tasks" in action) changeScripts(world, run, action.tasks ?? {});
  if (!("task" in action)) return;
  if (action.op === "mark") {
    markInstances(world, run, action, action.state);
    return;
  }
  if (action.op === "clear") {
    clearInstances(world, run, selectToClear(world, run, action), "user");
    return;
  }
  for (const row of selectInstances(world, run, action)) {
    const pid = world.pids.get(row.id);
    if (action.op === "respond") respond(world, row, action.response);
    else if (pid !== undefined && action.op === "kill") loseWorker(world, pid);
    else if (pid !== undefined) sendSigterm(world, pid, { kind: "sigterm" });
  }
}

/** Each key that is given replaces the script's own. New attempts count from the next try to start. */
function changeScripts(world: World, run: DagRun, changes: Record<string, Script>): void {
  for (const [taskId, change] of Object.entries(changes)) {
    const task = world.dag(run.dagId).byId.get(taskId)!;
    const slot = run.firstSlot + task.index;
    world.scripts.set(slot, { ...(world.scripts.get(slot) ?? task.script), ...change });
    for (const row of world.instancesOf(run, task.index)) {
      if (change.attempts || change.attemptsByIndex) {
        const unstarted = row.tries.at(-1)?.outcome !== null && ["scheduled", "queued"].includes(row.state);
        world.instances.set(row.id, { ...row, attemptsFrom: row.tryNumber - Number(unstarted) });
      }
      answerFromScript(world, row);
    }
  }
}
