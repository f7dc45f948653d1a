// Writes the rows of a real run into a simulator's database.

import { formatCount } from "../limits.ts";
import { deleteInstance, insertInstance, newInstance } from "../simulator/components/database.ts";
import { type DagRun, IDS_PER_SLOT, instanceId } from "../simulator/state/rows.ts";
import type { World } from "../simulator/state/world.ts";
import { AirflowError } from "./api.ts";
import { type Course, coursesOf } from "./course.ts";
import type { SeenRun } from "./seen-run.ts";

/** Each run has this many slots to itself, so that an instance's id is unique over all runs. */
const SLOTS_PER_RUN = 2 ** 17;
export const runOfInstance = (id: number): number => Math.floor(id / IDS_PER_SLOT / SLOTS_PER_RUN);

/** Gives the course of each instance by its id, upstream first. No instance has a state yet. */
export function addRun(world: World, seen: SeenRun, id: number): Map<number, Course> {
  const { byId, tasks } = world.dag(seen.run.dagId);
  const { runAfter, versions: _, ...real } = seen.run;
  const firstSlot = id * SLOTS_PER_RUN;
  const run: DagRun = {
    ...real,
    id,
    triggeredBy: null,
    createdAt: runAfter,
    reason: { kind: "started" },
    since: -1,
    firstSlot,
  };
  world.runs.set(id, run);
  world.runsOfDag.set(run.dagId, [...(world.runsOfDag.get(run.dagId) ?? []), id]);

  const courses: [number, Course][] = [];
  /** By task index. 0 for a task that is not expanded. */
  const lengths = new Map<number, number>();
  for (const course of coursesOf(seen)) {
    const { taskId, mapIndex } = course.seen.row;
    const index = byId.get(taskId)?.index;
    if (index === undefined) continue;
    if (mapIndex >= IDS_PER_SLOT - 1)
      throw new AirflowError(
        `"${taskId}" has more than the limit of ${formatCount(IDS_PER_SLOT - 1)} mapped instances.`,
      );
    lengths.set(index, Math.max(lengths.get(index) ?? 0, mapIndex + 1));
    courses.push([instanceId(firstSlot + index, mapIndex), course]);
  }
  world.progress.set(id, { unfinished: tasks.length, stateless: tasks.length, underWay: 0, active: 0 });
  for (const task of tasks) {
    const [blank, length] = [newInstance(run, task, -1), lengths.get(task.index)];
    world.instances.set(blank.id, blank);
    if (length === 0) continue;
    deleteInstance(world, blank);
    world.mapLengths.set(firstSlot + task.index, length);
    for (let mapIndex = 0; mapIndex < (length ?? 0); mapIndex++)
      insertInstance(world, newInstance(run, task, mapIndex));
  }
  // A run that is read while a task expands may list both the task and its instances.
  return new Map(courses.filter(([each]) => world.instances.get(each)).sort(([a], [b]) => a - b));
}
