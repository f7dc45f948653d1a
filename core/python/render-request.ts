// What the user's own Airflow is told of a simulated run, so that it can render the run's templates.

import type { JsonValue } from "../graph/graph.ts";
import type { WithHistory } from "../runs/extras.ts";
import type { Instance, Run } from "../runs/source.ts";

/** One of the three. `unseen` says why neither of the others can be told. */
export interface Rendering {
  rendered?: Record<string, JsonValue>;
  fault?: string;
  unseen?: string;
}

/** As `rendering.py` reads it. */
export interface RunToRender {
  starts: unknown[];
  scripted: string[];
  xcoms: Record<string, unknown[]>;
}

function startupOf(source: WithHistory, { id }: Instance): unknown {
  const bodies = source.history(id, "message").map(({ event }) => event.frame[1]);
  return bodies.findLast((body) => body?.type === "StartupDetails");
}

/** Those of `rows` that have been started, and have templates. */
export function renderable(source: WithHistory, run: Run, rows: readonly Instance[]): Instance[] {
  const rendering = new Set(source.dagOf(run).tasks.flatMap((task) => (task.rendersInputs ? task.id : [])));
  return rows.filter((row) => rendering.has(row.taskId) && startupOf(source, row));
}

/** Its `starts` are those of `rows`. */
export function runToRender(source: WithHistory, run: Run, rows: Instance[]): RunToRender {
  const { tasks } = source.dagOf(run);
  const xcoms = new Map<string, unknown[]>(tasks.map(({ id }) => [id, []]));
  for (const { id, taskId, mapIndex } of source.instances(run.id)) {
    const pushed = (source.xcoms(id) ?? []).map(({ key, value }) => [key, value]);
    xcoms.get(taskId)!.push([mapIndex, Object.fromEntries(pushed)]);
  }
  return {
    starts: rows.map((row) => startupOf(source, row)),
    scripted: tasks.filter((task) => task.scripted).map(({ id }) => id),
    xcoms: Object.fromEntries(xcoms),
  };
}
