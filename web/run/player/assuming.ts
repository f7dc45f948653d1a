// Finds the tasks that a limit of the sandbox stops, so that all of them can be assumed at once.

import type { Instance, RunSource } from "../../../core/runs/source.ts";
import { type Scenario, WHAT_IF, withScript } from "../../../core/simulator/public/scenario.ts";
import type { Session } from "../../../core/simulator/public/session.ts";
import { type Pace, rushTo } from "./pace.ts";

export function stoppedIn(source: RunSource): Instance[] {
  return source.runs().flatMap(({ id }) => source.instances(id).filter((row) => row.stoppedBySandbox));
}

export function assuming(scenario: Scenario, source: RunSource, rows: Instance[]): Scenario {
  return rows.reduce(
    (all, { run, taskId }) => withScript(all, source.run(run)!.dagId, taskId, WHAT_IF.assume),
    scenario,
  );
}

/** One such task hides those after it, so the session is played on past each. It is of no use afterwards. */
export async function findAllStopped(session: Session, pace: Pace): Promise<Instance[]> {
  const found = new Map<string, Instance>();
  for (let known = -1; found.size > known && pace.isWanted(); ) {
    known = found.size;
    await rushTo(session, pace, () => false);
    for (const row of stoppedIn(session.view)) {
      const { run, taskId: task } = row;
      if (found.has(`${run} ${task}`)) continue;
      found.set(`${run} ${task}`, row);
      await session.apply({ op: "clear", task, downstream: true, tasks: { [task]: WHAT_IF.assume } }, run);
    }
  }
  return [...found.values()];
}
