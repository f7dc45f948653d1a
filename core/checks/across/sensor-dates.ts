// A sensor looks for the one run whose logical date is its own, less its `execution_delta`.

import { cached } from "../../cached.ts";
import type { DagGraph } from "../../graph/graph.ts";
import { awaitedDelta } from "../../graph/links.ts";
import { topologyOf } from "../../graph/topology.ts";
import { type Calendar, calendarOf, datesOf } from "../../simulator/schedule/logical-dates.ts";
import { toMs } from "../../simulator/time.ts";
import { durationText } from "../../words.ts";
import type { ProjectCheck } from "./project-check.ts";

/** A winter and a summer, since two zones may agree in only one of them. */
const SEARCH_STARTS = [Date.UTC(2027, 0), Date.UTC(2027, 6)];
const LEAPS = 100;
const MOST_REMEMBERED = 5_000;

/** Of the dates that the sensor's own Dag has, one that shows the miss, and the target's latest up to it. */
type Miss = { own: number; latest: number } | undefined;

function findMiss(own: Calendar, target: Calendar, delta: number): Miss {
  const [ours, theirs] = [datesOf(own), datesOf(target)];
  for (const start of SEARCH_STARTS) {
    let date = ours(start, 1);
    for (let leap = 0; leap < LEAPS && Number.isFinite(date); leap++) {
      const found = theirs(date - delta, 1);
      if (found === date - delta) return undefined;
      date = Number.isFinite(found) ? ours(found + delta, 1) : found;
    }
  }
  const date = ours(SEARCH_STARTS[0]!, 1);
  const latest = Number.isFinite(date) ? theirs(date, -1) : date;
  return Number.isFinite(latest) ? { own: date, latest } : undefined;
}

/** A miss takes milliseconds to prove, and typing seldom changes a schedule. */
const misses = new Map<string, Miss>();

function recallMiss(...question: Parameters<typeof findMiss>): Miss {
  const key = JSON.stringify(question);
  if (misses.size > MOST_REMEMBERED) misses.clear();
  return cached(misses, key, () => findMiss(...question));
}

const clockOf = (time: number): string => new Date(time).toISOString().slice(11, 16);

export const datesNeverMeet: ProjectCheck = {
  code: "dates-never-meet",
  *find(project) {
    const { links, whole } = project;
    // A triggered run can have any date.
    const triggered = new Set(links.flatMap(({ kind, to }) => (kind === "trigger" ? to.dag : [])));
    const calendarFor = (dag: DagGraph | undefined): Calendar | undefined =>
      dag && !triggered.has(dag.id) ? calendarOf(dag) : undefined;

    for (const { kind, from, to } of links) {
      const [own, target] = [to, from].map(({ dag }) => kind === "sensor" && calendarFor(whole.get(dag)));
      if (!own || !target) continue;
      const seconds = awaitedDelta(topologyOf(whole.get(to.dag)!).tasks.get(to.task!)!);
      const miss = seconds === undefined ? undefined : recallMiss(own, target, toMs(seconds));
      if (!miss) continue;
      const gap = miss.own - miss.latest;
      const dates = `A run with the logical date ${clockOf(miss.own)} UTC looks for one with ${clockOf(miss.own - toMs(seconds!))}`;
      const latest = gap === 0 ? "the same date" : `${clockOf(miss.latest)}, ${durationText(gap)} before it`;
      yield {
        severity: "warning",
        message: `"${to.task}" waits for a run of Dag "${from.dag}" that its schedule never makes. ${dates}, and the latest there has ${latest}. Change execution_delta or a schedule.`,
        ...project.placeOf(to),
      };
    }
  },
};
