// The logical dates of a Dag's scheduled runs, where they do not depend on when it was unpaused.

import { scheduleError } from "../../graph/cron.ts";
import type { DagGraph } from "../../graph/graph.ts";
import { toMs } from "../time.ts";
import { cronBeat } from "./beats.ts";
import type { Direction } from "./ticks.ts";

/** Plain data, so that it can be a key. Times are in milliseconds. */
export type Calendar =
  { crons: string[]; timeZone: string; interval: number } | { start: number; every: number };

export function calendarOf(dag: DagGraph): Calendar | undefined {
  const { options, timeZone = "UTC", every, cadence } = dag;
  if (dag.assets || dag.timetable !== undefined) return undefined;
  const interval = toMs(cadence?.interval ?? 0);
  if (every) {
    const start = Date.parse(`${options.startDate}`) - interval;
    return options.catchup && !Number.isNaN(start) ? { start, every: toMs(every) } : undefined;
  }
  const crons = cadence?.crons ?? [options.schedule];
  const isCron = (cron: unknown): cron is string =>
    typeof cron === "string" && cron !== "@once" && cron !== "@continuous";
  return crons.every(isCron) ? { crons, timeZone, interval } : undefined;
}

/** Gives the nearest date at or after a time, or at or before it, whatever the Dag's start and end. NaN if none. */
export function datesOf(calendar: Calendar): (time: number, direction: Direction) => number {
  if ("every" in calendar) {
    const { start, every } = calendar;
    return (time, direction) =>
      start + (direction > 0 ? Math.ceil : Math.floor)((time - start) / every) * every;
  }
  const { crons, timeZone, interval } = calendar;
  if (crons.some(scheduleError)) return () => Number.NaN;
  const beats = crons.map((cron) => cronBeat(cron, timeZone));
  return (time, direction) => {
    const ticks = beats.map(({ step }) => step(time + interval - direction, direction));
    return (direction > 0 ? Math.min : Math.max)(...ticks) - interval;
  };
}
