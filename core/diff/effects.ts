// What a deploy would set off, in sentences: runs, lost history, and Dags that are left waiting.

import { canonical } from "../graph/canonical.ts";
import type { DagGraph } from "../graph/graph.ts";
import { type LinkEnd, linksOf } from "../graph/links.ts";
import { addUnder } from "../lists-by-key.ts";
import { type DataInterval, dueAt, type Timetable, timetableOf } from "../simulator/schedule/timetable.ts";
import { listOf, plural, quote } from "../words.ts";
import type { Rename } from "./renames.ts";

const MOST_RUNS = 1_000;

const isLive = (dag: DagGraph | undefined): boolean => Boolean(dag?.loads && dag.served);
const moment = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;

const cadenceOf = ({ options, timeZone, every, dataIntervals, cadence, timetable }: DagGraph): string =>
  canonical(
    [options.schedule, timeZone, every, dataIntervals, cadence, timetable].map((each) => each ?? null),
  );

const timingOf = (dag: DagGraph): string =>
  cadenceOf(dag) + JSON.stringify([dag.options.catchup === true, dag.options.startDate, dag.options.endDate]);

function runsAfter(table: Timetable, last: DataInterval | null, now: number) {
  const due: DataInterval[] = [];
  let next = table.next(last, now);
  while (next && dueAt(next) <= now && due.length <= MOST_RUNS && !(table.continuous && due.length > 0)) {
    due.push(next);
    next = table.next(next, now);
  }
  return { due, next: next && dueAt(next) > now ? next : null };
}

function runsText(due: DataInterval[]): string {
  if (due.length === 0) return "no run at once";
  if (due.length > MOST_RUNS)
    return `more than ${plural(MOST_RUNS, "run")} at once, from ${moment(due[0]!.start)} on`;
  const dates =
    due.length > 1 ? `${moment(due[0]!.start)} to ${moment(due.at(-1)!.start)}` : moment(due[0]!.start);
  return `${plural(due.length, "run")} at once, for ${dates}`;
}

/** The latest scheduled run of a Dag that has kept up. */
function lastRunOf(dag: DagGraph, now: number): DataInterval | null {
  const options = { startDate: new Date(0).toISOString(), ...dag.options, catchup: false };
  const end = Math.min(now, Date.parse(`${dag.options.endDate}`) || now);
  return runsAfter(timetableOf({ ...dag, options }), null, end).due.at(-1) ?? null;
}

function newRuns(old: DagGraph | undefined, dag: DagGraph, now: number): string[] {
  if (old && timingOf(old) === timingOf(dag)) return [];
  if (dag.timetable && !dag.planned)
    return [`Which runs ${quote(dag.timetable)} creates was not worked out.`];
  const table = timetableOf(dag);
  const last = old ? lastRunOf(old, now) : null;
  const { due, next } = runsAfter(table, last, now);
  if (due.length === 0 && !next)
    return old && runsAfter(timetableOf(old), last, now).next ? ["No more runs are scheduled."] : [];
  const later = next ? ` The next is due at ${moment(dueAt(next))}.` : "";
  if (!last)
    return [
      `${old ? "Unless it is paused" : "Once it is unpaused"}, Airflow creates ${runsText(due)}.${later}`,
    ];
  const fresh = runsAfter(table, null, now).due;
  return [
    `If it has kept up with its old schedule, Airflow creates ${runsText(due)}.${later}`,
    ...(fresh.length > Math.max(1, due.length)
      ? [`Where it has never run, catchup creates ${runsText(fresh)}.`]
      : []),
  ];
}

/** Of one Dag. A version is undefined if it lacks the Dag. */
export function ownEffects(
  old: DagGraph | undefined,
  dag: DagGraph | undefined,
  renamed: Rename[],
  now: number,
): string[] {
  if (!dag || !isLive(dag)) {
    const why = !dag ? "" : dag.served ? "It no longer loads. " : "No bundle serves it any more. ";
    return isLive(old) ? [`${why}Airflow stops running it, and keeps its past runs.`] : [];
  }
  const [olds, news] = [renamed.map(({ from }) => quote(from)), renamed.map(({ to }) => quote(to))];
  const history = `Airflow knows a task by its id, so the history of ${listOf(olds)} (states, logs and XComs) does not pass to ${listOf(news)}.`;
  return [
    ...(old && !isLive(old)
      ? [old.served ? "It did not load, and now does." : "A bundle now serves it."]
      : []),
    ...newRuns(old, dag, now),
    ...(old && renamed.length > 0 ? [history] : []),
  ];
}

/** By the id of the Dag whose change is the cause: the other Dags that wait for something now gone. */
export function effectsOnOthers(before: DagGraph[], after: DagGraph[]): Map<string, string[]> {
  const [olds, news] = [before, after].map(
    (dags) => new Map(dags.filter(isLive).map((dag) => [dag.id, dag])),
  );
  const has = (dag: DagGraph | undefined, id: string | undefined): boolean =>
    dag !== undefined &&
    (id === undefined || [dag.tasks, dag.groups].some((all) => all.some((each) => each.id === id)));
  const isGone = ({ dag, task }: LinkEnd): boolean => has(olds!.get(dag), task) && !has(news!.get(dag), task);
  const named = ({ dag, task }: LinkEnd): string =>
    task ? `${quote(task)} of Dag ${quote(dag)}` : `Dag ${quote(dag)}`;
  const effects = new Map<string, string[]>();
  const links = linksOf([...news!.values()]);
  for (const { kind, from, to } of links) {
    const [old, now] = [olds!.get(from.dag), news!.get(from.dag)];
    if (kind === "trigger" && isGone(to))
      addUnder(effects, to.dag, `${named(from)} still triggers ${named(to)}, which is gone.`);
    else if (kind === "sensor" && isGone(from))
      addUnder(effects, from.dag, `${named(to)} still waits for ${named(from)}, which is gone.`);
    else if (
      kind === "sensor" &&
      old &&
      now &&
      cadenceOf(old) !== cadenceOf(now) &&
      cadenceOf(now) !== cadenceOf(news!.get(to.dag)!)
    )
      addUnder(
        effects,
        from.dag,
        `${named(to)} waits for ${named(from)} by logical date, and those dates change.`,
      );
  }
  const fed = new Set(links.map(({ asset, to }) => `${asset} ${to.dag}`));
  // The old producers, with the schedules that wait now.
  const unfed = [...new Map([...news!, ...olds!]).values()].map((dag) => ({
    ...dag,
    assets: news!.get(dag.id)?.assets,
  }));
  for (const { kind, asset, from, to } of linksOf(unfed))
    if (kind === "asset" && !fed.has(`${asset} ${to.dag}`))
      addUnder(
        effects,
        from.dag,
        `${named(to)} still waits for the asset ${quote(asset!)}, which no task of the project updates any more.`,
      );
  return effects;
}
