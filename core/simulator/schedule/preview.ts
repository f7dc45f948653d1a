import cronstrue from "cronstrue";
import type { AssetCondition } from "../../graph/assets.ts";
import { cronFields, scheduleError } from "../../graph/cron.ts";
import type { DagGraph } from "../../graph/graph.ts";
import { durationText, plural } from "../../words.ts";
import { toMs } from "../time.ts";
import { dueAt, runsAt, type ScheduledRuns, timetableOf } from "./timetable.ts";

export interface SchedulePreview extends Omit<ScheduledRuns, "next"> {
  /** The logical date of the first run to come. */
  next: number | null;
  /** The schedule in words. */
  description: string;
  /** Why Airflow cannot read it. */
  error?: string;
  /** Logical dates still to come, starting with `next`. */
  upcoming: number[];
  /** Why these are the runs, and why their dates are what they are. */
  notes: string[];
}

export function describeSchedule(schedule: string | undefined): string {
  if (schedule === undefined) return "Only when triggered";
  if (schedule === "@once") return "Once";
  if (schedule === "@continuous") return "Again as soon as the last run ends";
  if (scheduleError(schedule)) return "Not a valid schedule";

  const [minute, hour, day, month, weekday, second, year] = cronFields(schedule) as string[];
  // cronstrue wants seconds first, and `5L` for Airflow's `L5`.
  const inWords = (days: string, weekdays: string): string => {
    const fields = [second, minute, hour, days, month, weekdays.replace(/l(\d)/g, "$1l"), year];
    const options = { use24HourTimeFormat: true, verbose: false, throwExceptionOnParseError: false };
    return cronstrue.toString(fields.filter(Boolean).join(" ").toUpperCase(), options);
  };
  const isAny = (field: string): boolean => field === "*" || field === "?";
  const parts =
    isAny(day!) || isAny(weekday!) ? [inWords(day!, weekday!)] : [inWords(day!, "*"), inWords("*", weekday!)];
  if (parts.some((part) => part.startsWith("An error"))) return `At the times of "${schedule}" (UTC)`;
  return `${parts.join("; and also ").replace("also At", "also at")} (UTC)`;
}

function describeAssets(condition: AssetCondition, isInner = false): string {
  if (!("op" in condition)) return (condition.name ?? condition.uri ?? condition.alias)!;
  const text = condition.of
    .map((each) => describeAssets(each, true))
    .join(condition.op === "all" ? " and " : " or ");
  return isInner && condition.of.length > 1 ? `(${text})` : text;
}

/** The schedule in words, of whatever kind. */
export function describeTiming(
  { timeZone, every, timetable, planned, assets, cadence }: DagGraph,
  schedule: string | undefined,
): string {
  const parts = [
    ...(cadence?.crons ?? (schedule === undefined ? [] : [schedule])).map((cron) =>
      describeSchedule(cron).replace("(UTC)", () => `(${timeZone ?? "UTC"})`),
    ),
    cadence?.events && `At ${plural(cadence.events.length, "listed moment")}`,
    every && `Every ${durationText(toMs(every))}`,
    timetable && `By ${timetable}${planned ? "" : ", which is not simulated"}`,
    assets && `On an update of ${describeAssets(assets)}`,
  ];
  return parts.filter(Boolean).join(". ") || describeSchedule(undefined);
}

/** What Airflow would do with the Dag's schedule if it were unpaused at `now`. */
export function previewSchedule(dag: DagGraph, now: number, upcomingCount = 5): SchedulePreview {
  const schedule = typeof dag.options.schedule === "string" ? dag.options.schedule : undefined;
  const table = timetableOf(dag);
  const scheduled = runsAt(table, now);
  const upcoming: number[] = [];
  for (let run = scheduled.next; run && upcoming.length < upcomingCount; run = table.next(run, now)) {
    upcoming.push(run.start);
    if (table.continuous) break;
  }
  const error = schedule === undefined ? undefined : scheduleError(schedule);
  const isCron = schedule !== undefined && !error && schedule !== "@once" && !table.continuous;
  return {
    ...scheduled,
    cut: scheduled.cut || dag.planned?.isCut === true,
    next: upcoming[0] ?? null,
    description: describeTiming(dag, schedule),
    error,
    upcoming,
    notes: isCron ? [catchupNote(dag), datesNote(dag)] : [],
  };
}

/** When its first run after `now` is due. It lists no run of a catch-up, so it is quick for any Dag. */
export function nextDue(dag: DagGraph, now: number): number | undefined {
  if (dag.planned) return dag.planned.runs.find(({ due }) => due > now)?.due;
  const table = timetableOf(dag);
  const { next, cut } = runsAt(table, now, 1);
  if (!next) return undefined;
  if (!cut || !dag.every) return dueAt(next);
  // A `timedelta` has no ticks of its own: it counts from the first run.
  const [first, period] = [dueAt(table.next(null, now)!), toMs(dag.every)];
  return first + (Math.floor((now - first) / period) + 1) * period;
}

const SAME_DATES =
  "A run's logical date and both ends of its data interval are equal: a cron schedule triggers at a moment, and does not wait for a period to end.";

function datesNote({ dataIntervals, cadence }: DagGraph): string {
  if (!dataIntervals && !cadence?.interval) return SAME_DATES;
  const covered = cadence?.interval
    ? durationText(toMs(cadence.interval))
    : "the time from one tick to the next";
  return `A run covers ${covered}. Its logical date is the start of that data interval, and it is created at the end.`;
}

function catchupNote({ options, tasks, dataIntervals }: DagGraph): string {
  if (dataIntervals && !options.catchup)
    return "catchup is off, so of the data intervals that have ended only the latest gets a run.";
  if ([options, ...tasks.map((task) => task.options)].every(({ startDate }) => startDate === undefined))
    return "There is no start date, so a past tick runs only if it has just gone by.";
  return options.catchup
    ? "catchup is on, so every tick since the start date gets a run."
    : "catchup is off, so of the ticks that have passed only the latest gets a run.";
}
