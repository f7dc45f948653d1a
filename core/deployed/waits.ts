// How long each instance of a replay stays queued. The simulator has none of Airflow's latency, which often
// decides a race, so the replay is played once and each instance is held back until it really started.

import { workMsOf } from "../simulator/components/scripted-process.ts";
import { SECOND } from "../simulator/config.ts";
import { retryDelay } from "../simulator/rules/retry-delay.ts";
import type { Scenario } from "../simulator/scenario/schema.ts";
import { requestLaunch } from "../simulator/state/agenda.ts";
import { slotOf, type TaskInstance } from "../simulator/state/rows.ts";
import { World } from "../simulator/state/world.ts";
import { nextInput, step } from "../simulator/step.ts";
import { toMs } from "../simulator/time.ts";
import type { Account } from "./account.ts";
import type { Course } from "./course.ts";
import { keyOf } from "./seen-run.ts";

/** The real moment that the start of the replay stands for. A Clear gives the run a later date. */
export function originOf({ seen: { run }, courses }: Account): number {
  let start = run.startDate ?? run.runAfter;
  for (const { tries } of courses.values()) start = Math.min(start, tries[0]?.startDate ?? start);
  return Math.max(start, run.logicalDate ?? 0);
}

/** All tries share one wait, so it is chosen for the last one before `until`. `now` is in real time. */
function waitOf(world: World, row: TaskInstance, course: Course, now: number, until: number): number {
  const tries = course.tries.filter(({ startDate }) => startDate < until);
  const { queuedAt, startDate } = course.seen.row;
  if (tries.length === 0) return queuedAt === null || startDate === null ? 0 : startDate - queuedAt;
  let left = tries.at(-1)!.startDate - now;
  for (const { tryNumber } of tries.slice(0, -1)) {
    const delay = retryDelay(world.taskOf(row).options, { ...world.run(row.run), ...row, tryNumber });
    left -= workMsOf(row, world.scriptOf(row)) + toMs(delay);
  }
  return Math.round(left / tries.length);
}

/** In seconds, by `keyOf`. `taken` has the real moments of the actions that wait for the replay to rest. */
export function waitsOf(
  account: Account,
  scenario: Scenario & { now: string },
  taken: number[],
): Map<string, number> {
  const world = new World([account.graph], [account.graph.id], scenario);
  const courses = new Map([...account.courses.values()].map((each) => [keyOf(each.seen.row), each]));
  const [waits, moments] = [new Map<string, number>(), [...taken]];
  let lag = originOf(account) - world.now;
  step(world, { type: "start" });
  for (let input = nextInput(world); input && input.type !== "exchange"; input = nextInput(world)) {
    if (input.type === "action" && input.from === "untimed" && moments.length > 0)
      lag = moments.shift()! - world.now;
    const before = world.events.length;
    step(world, input);
    for (const event of world.events.slice(before)) {
      if (event.type !== "task-state" || event.row.state !== "queued") continue;
      const { row } = event;
      const course = courses.get(keyOf(row));
      if (!course || waits.has(keyOf(row))) continue;
      const wait = Math.max(0, waitOf(world, row, course, world.now + lag, moments[0] ?? Infinity));
      waits.set(keyOf(row), wait / SECOND);
      const script = world.scriptOf(row);
      const queuedByIndex = { ...script.queuedByIndex, [row.mapIndex]: wait / SECOND };
      world.scripts.set(slotOf(row.id), { ...script, queuedByIndex });
      requestLaunch(world, world.now + wait);
    }
  }
  return waits;
}
