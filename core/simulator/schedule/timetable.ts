// Which runs a schedule asks for, by the rules of Airflow's own timetables.

import { scheduleError } from "../../graph/cron.ts";
import type { Cadence, DagGraph, Options, PlannedRuns } from "../../graph/graph.ts";
import { BOUNDS, SECOND } from "../config.ts";
import { pythonDate, toMs } from "../time.ts";
import { type Beat, cronBeat, deltaBeat } from "./beats.ts";

export interface ScheduleSpec {
  schedule: string | null;
  timeZone: string;
  /** A Python Dag's `timedelta`, in place of `schedule`. */
  everyMs?: number;
  dataIntervals?: boolean;
  cadence?: Cadence;
  /** Both are inclusive. */
  earliest: number | null;
  latest: number | null;
  catchup: boolean;
}

/** What a run covers. A scheduled run's logical date is the start, and it is due at the end. */
export interface DataInterval {
  start: number;
  end: number;
  /** When it is due, if a timetable of the user's own says that this is not its end. */
  due?: number;
}

export const dueAt = ({ end, due = end }: DataInterval): number => due;

export interface Timetable {
  /** Whether it asks for one run at a time, as soon as the last has ended. */
  continuous: boolean;
  /** The run that follows `last`, the latest scheduled one, as worked out at `now`. */
  next(last: DataInterval | null, now: number): DataInterval | null;
  /** Of a run that is triggered for this date. */
  manual(date: number): DataInterval;
}

type Rules = Omit<Timetable, "continuous">;

const exact = (time: number): DataInterval => ({ start: time, end: time });
const isKnown = (run: DataInterval | null): run is DataInterval =>
  run !== null && !Number.isNaN(run.start + run.end);

function asPlanned({ askedAt, runs, manual }: PlannedRuns): Timetable {
  const following = (last: DataInterval): DataInterval | undefined => {
    // By halving, since a long catch-up asks for each run in turn.
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (runs[middle]!.start > last.start) high = middle;
      else low = middle + 1;
    }
    return runs[low];
  };
  return {
    continuous: false,
    next: (last) => (last ? following(last) : runs[0]) ?? null,
    manual(date) {
      const latest = runs.findLast(({ due }) => due <= date);
      return date >= askedAt && (!latest || latest.due <= askedAt) ? manual : (latest ?? exact(date));
    },
  };
}

/** A Dag whose schedule Airflow cannot read gets no runs. */
/** Whether time alone makes runs of it. */
export function hasTimetable({ options, every, cadence, timetable }: DagGraph): boolean {
  return typeof options.schedule === "string" || [every, cadence, timetable].some(Boolean);
}

export function timetableOf(dag: DagGraph): Timetable {
  if (dag.planned) return asPlanned(dag.planned);
  const { options, tasks, timeZone = "UTC", every, dataIntervals, cadence } = dag;
  const dates = (name: string, holders: Options[]): number[] =>
    holders.map((holder) => Date.parse(`${holder[name] ?? options[name]}`)).sort((a, b) => a - b);
  const holders = [options, ...tasks.map((task) => task.options)];
  const taskEnds = dates("endDate", holders.slice(1));
  const known = (times: number[]): number[] =>
    times.filter((time) => !Number.isNaN(time)).sort((a, b) => a - b);
  const { schedule } = options;
  return timetable({
    schedule: typeof schedule === "string" && !scheduleError(schedule) ? schedule : null,
    timeZone,
    everyMs: every && toMs(every),
    dataIntervals,
    cadence,
    earliest: known(dates("startDate", holders))[0] ?? null,
    latest: taskEnds.some(Number.isNaN) ? null : (known(dates("endDate", holders)).at(-1) ?? null),
    catchup: options.catchup === true,
  });
}

export function timetable(spec: ScheduleSpec): Timetable {
  const rules = rulesOf(spec);
  return {
    continuous: spec.schedule === "@continuous",
    next(last, now) {
      const run = rules.next(last, now);
      return isKnown(run) ? run : null;
    },
    manual: (date) => [rules.manual(date)].find(isKnown) ?? exact(date),
  };
}

function rulesOf(spec: ScheduleSpec): Rules {
  const { schedule, timeZone, everyMs, dataIntervals, cadence, earliest } = spec;
  if (cadence?.events) return byEvents(cadence.events.map(Date.parse), spec);
  if (cadence?.crons && !cadence.crons.some(scheduleError)) {
    const parts = cadence.crons.map((cron) => byTrigger(cronBeat(cron, timeZone), spec));
    return byAnyOf(parts, spec);
  }
  if (schedule === "@once")
    return {
      next: (last, now) => (last ? null : within(exact(earliest ?? now), "end", spec)),
      manual: exact,
    };
  if (schedule === "@continuous") return continuously(spec);
  const beat = everyMs ? deltaBeat(everyMs) : schedule !== null && cronBeat(schedule, timeZone);
  if (!beat) return { next: () => null, manual: exact };
  return dataIntervals ? byDataInterval(beat, spec) : byTrigger(beat, spec);
}

/** Timetables differ in which side of a run they hold against the end date. */
function within(run: DataInterval, side: "start" | "end", { latest }: ScheduleSpec): DataInterval | null {
  return latest !== null && run[side] > latest ? null : run;
}

/** A run is due at each tick, and covers the `interval` before it. */
function byTrigger({ step, align }: Beat, spec: ScheduleSpec): Rules {
  const { earliest, catchup, cadence: { interval = 0, runImmediately } = {} } = spec;
  const endingAt = (end: number): DataInterval => ({ start: end - toMs(interval), end });
  // With no start date, the last tick still runs if it was within five minutes or a tenth of the period.
  const first = (now: number): number => {
    const [past, coming] = [align(now, -1), align(now, 1)];
    if (runImmediately === true || Number.isNaN(past)) return past;
    const grace =
      runImmediately === undefined ? Math.max((coming - past) / 10, 300 * SECOND) : toMs(runImmediately);
    return now - past <= grace ? past : coming;
  };
  return {
    next(last, now) {
      const following = last ? step(last.end, 1) : earliest === null ? first(now) : align(earliest, 1);
      const due = catchup
        ? following
        : Math.max(following, align(now, -1), earliest === null ? following : align(earliest, 1));
      return within(endingAt(due), "end", spec);
    },
    manual: endingAt,
  };
}

/** A run covers the time from one tick to the next, and is due when that is over. */
function byDataInterval({ step, align, floor }: Beat, spec: ScheduleSpec): Rules {
  const { earliest, catchup } = spec;
  return {
    next(last, now) {
      const bounds = [
        earliest === null ? [] : align(earliest, 1),
        catchup ? [] : step(floor(now), -1),
        last ? align(last.end, -1) : [],
      ].flat();
      if (bounds.length === 0) return null;
      const start = Math.max(...bounds);
      return within({ start, end: step(start, 1) }, "start", spec);
    },
    manual: (date) => ({ start: step(align(date, -1), -1), end: align(date, -1) }),
  };
}

/** The earliest of their runs; without catchup, the latest of those whose date has come. */
function byAnyOf(parts: Rules[], { catchup }: ScheduleSpec): Rules {
  return {
    next(last, now) {
      const runs = parts.map((part) => part.next(last, now)).filter(isKnown);
      runs.sort((a, b) => a.start - b.start);
      return (catchup ? undefined : runs.findLast(({ start }) => start <= now)) ?? runs[0] ?? null;
    },
    manual: parts[0]?.manual ?? exact,
  };
}

function byEvents(events: number[], spec: ScheduleSpec): Rules {
  const { earliest, catchup, cadence } = spec;
  return {
    next(last, now) {
      const from = Math.max(earliest ?? -Infinity, catchup ? -Infinity : now, (last?.end ?? -Infinity) + 1);
      const event = events.find((time) => time >= from);
      return event === undefined ? null : within(exact(event), "end", spec);
    },
    manual: (date) =>
      exact(
        cadence?.restrictToEvents ? (events.findLast((time) => time <= date) ?? events[0] ?? date) : date,
      ),
  };
}

/** Each run covers the time since the last one was made. */
function continuously(spec: ScheduleSpec): Rules {
  const { earliest } = spec;
  return {
    next(last, now) {
      if (earliest === null) return null;
      const end = Math.max(now, last ? last.end + 1 : earliest);
      return within({ start: last?.end ?? earliest, end }, "end", spec);
    },
    manual: exact,
  };
}

export const scheduledRunId = (run: DataInterval): string => `scheduled__${pythonDate(dueAt(run))}`;

export interface ScheduledRuns {
  runs: { runId: string; logicalDate: number }[];
  /** The first run that is still to come. */
  next: DataInterval | null;
  /** There were more runs than are listed. */
  cut: boolean;
}

/** The runs that Airflow creates at once if it first sees the Dag, unpaused, at `now`. */
export function runsAt(table: Timetable, now: number, most: number = BOUNDS.listedRuns): ScheduledRuns {
  const runs: ScheduledRuns["runs"] = [];
  let next = table.next(null, now);
  while (next !== null && dueAt(next) <= now) {
    if (runs.length === most) return { runs, next: table.next(exact(now), now), cut: true };
    runs.push({ runId: scheduledRunId(next), logicalDate: next.start });
    next = table.continuous ? null : table.next(next, now);
  }
  return { runs, next, cut: false };
}
