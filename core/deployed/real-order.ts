// Gives a replay the real run's timing, and plays it on the deployed Dag to see that it ends as the run did.
// Where it does not, a race decided, and what stands for that race is added.

import { firstUpstreamEnd } from "../simulator/components/scheduler.ts";
import { SECOND } from "../simulator/config.ts";
import type { Action, DagScenario, Scenario } from "../simulator/scenario/schema.ts";
import { simulate } from "../simulator/session.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import { targetOf } from "../simulator/state/rows.ts";
import { nameOf } from "../simulator/why/words.ts";
import { listOf } from "../words.ts";
import type { Account } from "./account.ts";
import { keyOf } from "./seen-run.ts";
import { waitsOf } from "./waits.ts";

interface Setting {
  /** The real moments of the actions that wait for the replay to rest. */
  atRest: number[];
  scenarioOf(own: DagScenario): Scenario & { now: string };
}

interface Trial {
  own: DagScenario;
  /** `own` with its waits. */
  timed: DagScenario;
  /** The real instances that end otherwise in it, upstream first. */
  strays: TaskInstance[];
  /** Of those, and of the run if it does. */
  names: string[];
  secondsToEnd(row: TaskInstance): number;
}

async function tryOut(account: Account, own: DagScenario, { atRest, scenarioOf }: Setting): Promise<Trial> {
  const playable = (part: DagScenario) =>
    JSON.parse(JSON.stringify(scenarioOf({ ...part, skipHandlers: true })));
  const rows = [...account.courses.keys()].map((id) => account.world.instance(id));
  const waits = waitsOf(account, playable(own), atRest);
  const timed = structuredClone(own);
  for (const row of rows) {
    const wait = waits.get(keyOf(row));
    if (!wait || !Object.hasOwn(timed.tasks!, row.taskId)) continue;
    const script = timed.tasks![row.taskId]!;
    if (row.mapIndex < 0) script.queued = wait;
    else script.queuedByIndex = Object.assign(script.queuedByIndex ?? {}, { [row.mapIndex]: wait });
  }
  const scenario = playable(timed);
  const { view } = await simulate({ dags: [account.graph], scenario });
  const played = new Map(view.instances(0).map((row) => [keyOf(row), row]));
  const strays = rows.filter((row) => played.get(keyOf(row))?.state !== row.state);
  return {
    own,
    timed,
    strays,
    names: [...strays.map(nameOf), ...(view.run(0)?.state === account.seen.run.state ? [] : ["the run"])],
    secondsToEnd: (row) =>
      Math.max(0, (played.get(keyOf(row))?.endDate ?? 0) - Date.parse(scenario.now)) / SECOND,
  };
}

/** The real scheduler looks only now and then, and by then more of a task's upstream may have ended. */
function judgedLate({ world, courses }: Account, { own, strays }: Trial): DagScenario {
  const delays = new Map<string, number>();
  for (const row of strays) {
    const { seen, tries } = courses.get(row.id)!;
    const dates = [seen.row.queuedAt, tries[0]?.startDate, seen.row.endDate];
    const delay = Math.min(...dates.map((date) => date ?? Infinity)) - firstUpstreamEnd(world, row);
    if (delay > 0 && delay < (delays.get(row.taskId) ?? Infinity)) delays.set(row.taskId, delay);
  }
  const scripts = new Map(Object.entries(own.tasks!));
  for (const [id, delay] of delays) scripts.set(id, { ...scripts.get(id), judgedAfter: delay / SECOND });
  return { ...own, tasks: Object.fromEntries(scripts) };
}

/** Up to Airflow 3.1 a decider also skips a task that has started. A mark does that by any version's rules. */
function skippedLate(_: Account, { own, strays }: Trial): DagScenario {
  const marks = strays
    .filter(({ reason }) => reason.kind === "not-chosen")
    .map((row): Action => ({ op: "mark", ...targetOf(row), state: "skipped", keepDownstream: true }));
  return { ...own, actions: [...(own.actions ?? []), ...marks] };
}

/** The scheduler may write its verdict over failFast's skip. A Clear at that moment has it judge again. */
function overwritten({ courses }: Account, { own, strays, secondsToEnd }: Trial): DagScenario {
  const clears = strays
    .filter(
      ({ id, state }) => state === "upstream_failed" && courses.get(id)!.events.at(-1)?.op === "fail-fast",
    )
    .map((row): Action => ({ op: "clear", ...targetOf(row), at: secondsToEnd(row) }));
  return { ...own, actions: [...clears, ...(own.actions ?? [])] };
}

const RACES = [
  { standIn: skippedLate, note: "A mark stands for the skip of a task that had already started." },
  {
    standIn: overwritten,
    note: "A Clear stands for the verdict that the scheduler wrote over failFast's skip.",
  },
  {
    standIn: judgedLate,
    note: "A race was decided by when the scheduler looked, which `judgedAfter` keeps.",
  },
];

export async function inRealOrder(
  account: Account,
  own: DagScenario,
  setting: Setting,
): Promise<{ timed: DagScenario; notes: string[] }> {
  let best = await tryOut(account, own, setting);
  const notes: string[] = [];
  for (const { standIn, note } of RACES) {
    if (best.strays.length === 0) break;
    const other = await tryOut(account, standIn(account, best), setting);
    if (other.names.length >= best.names.length) continue;
    best = other;
    notes.push(note);
  }
  if (best.names.length > 0)
    notes.push(`Played on the deployed Dag, ${listOf(best.names)} will not end as in the real run.`);
  return { timed: best.timed, notes };
}
