// Lets a run under way follow changes to the scenario, so that what is listed as in force is so.

import type { TaskState } from "../../../core/runs/states.ts";
import type { Action } from "../../../core/simulator/public/scenario.ts";
import type { Session } from "../../../core/simulator/public/session.ts";

const YET_TO_START: TaskState[] = ["none", "scheduled", "queued", "up_for_retry"];

/** Whether the action, if taken now, does for the run what the change does for those to come. */
export function isInTime(action: Action, { view }: Session, runId?: number): boolean {
  // These can matter to a run that is over, too: it may be cleared, or have been ended by an outage.
  if (action.op === "start" || action.op === "set-variable" || action.op === "set-connection") return true;
  const run = runId === undefined ? undefined : view.run(runId);
  if (run?.endDate !== null) return false;
  if (action.op !== "script") return true;
  // An action reaches one run, and a schedule or a trigger may make more.
  if (run.type !== "manual" || run.triggeredBy !== null) return false;
  return Object.keys(action.tasks).every((taskId) => {
    const instances = view.instances(run.id, taskId);
    return instances.length > 0 && instances.every(({ state }) => YET_TO_START.includes(state));
  });
}

export interface Deed {
  action: Action;
  run?: number;
  /** It makes a change to the scenario, which stays there whatever is done to the past. */
  follows?: boolean;
}

/** A form's second submission finds the question answered. */
function isAnswered({ action, run = 0 }: Deed, { view }: Session): boolean {
  if (action.op !== "respond") return false;
  const asked = view
    .instances(run, action.task)
    .filter((row) => row.mapIndex === (action.mapIndex ?? row.mapIndex));
  return !asked.some(({ state }) => state === "awaiting_input");
}

/** With the moment after each. */
const followed = new WeakMap<Session, (Deed & { moment: number })[]>();

/**
 * Does the deed at the present moment, after those that had followed the scenario at a later one.
 * Answers false if one that follows it came too late, so that the run is no longer the scenario's.
 */
export async function take(session: Session, deed: Deed): Promise<boolean> {
  if (isAnswered(deed, session)) return true;
  const earlier = followed.get(session) ?? [];
  const kept = earlier.filter(({ moment }) => moment <= session.moment);
  followed.set(session, kept);
  let keepsUp = true;
  for (const each of [...earlier.slice(kept.length), deed]) {
    if (each.follows && !isInTime(each.action, session, each.run)) {
      keepsUp = false;
      continue;
    }
    await session.apply(each.action, each.run);
    if (each.follows) kept.push({ ...each, moment: session.moment });
  }
  return keepsUp;
}
