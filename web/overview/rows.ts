// What the overview says of each Dag, and how those rows are filtered and sorted.

import { belongingTo } from "../../core/graph/concerns.ts";
import type { DagGraph, Evaluation } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { describeTiming, hasTimetable, nextDue } from "../../core/simulator/public/schedule.ts";
import { countOf, SEVERITIES } from "../ui/severity.tsx";
import { wordSearch } from "../ui/word-search.ts";
import type { DagFilter } from "./store.ts";

export const STARTS = { time: "On a schedule", assets: "On assets", trigger: "Only when triggered" };

export interface DagRow {
  dag: DagGraph;
  /** Its display name and description. */
  about: string;
  tags: string[];
  owners: string[];
  starts: (keyof typeof STARTS)[];
  /** As written, where it is a cron schedule or a preset. */
  cron: string | undefined;
  schedule: string;
  next: number | undefined;
  problems: Problem[];
  /** Its code is broken, and this is its last good graph. */
  isStale: boolean;
}

const textsIn = (values: unknown[]): string[] => [
  ...new Set(values.filter((value): value is string => typeof value === "string" && value !== "")),
];

/** All but the problems, which change more often. */
export function describeDag(dag: DagGraph, now: number): Omit<DagRow, "problems" | "isStale"> {
  const { options, tasks, assets, taskDefaults } = dag;
  const [cron] = textsIn([options.schedule]);
  const starts: DagRow["starts"] = [];
  if (hasTimetable(dag)) starts.push("time");
  if (assets) starts.push("assets");
  // As in Airflow, a Dag's owners are its tasks'. The default, "airflow", is nobody.
  const owners = textsIn([taskDefaults?.owner, ...tasks.map((task) => task.options.owner)]);
  return {
    dag,
    about: textsIn([options.dagDisplayName, options.description])
      .filter((text) => text !== dag.id)
      .join(": "),
    tags: textsIn([options.tags].flat()).sort(),
    owners: textsIn(owners.flatMap((owner) => owner.split(",").map((each) => each.trim()))).sort(),
    starts: starts.length > 0 ? starts : ["trigger"],
    cron,
    schedule: describeTiming(dag, cron),
    next: nextDue(dag, now),
  };
}

export function withProblems(
  described: ReturnType<typeof describeDag>[],
  evaluation: Evaluation,
  problems: Problem[],
): DagRow[] {
  const current = new Set(evaluation.dags);
  return described.map((row) => ({
    ...row,
    problems: problems.length > 0 ? problems.filter(belongingTo(row.dag, evaluation)) : problems,
    isStale: !current.has(row.dag),
  }));
}

/** The files whose Dags are missing, each with the error that stopped it, unless that is silenced. */
export function failedFiles(
  { failedEntries }: Evaluation,
  problems: Problem[],
): { file: string; error: Problem | undefined }[] {
  const causes = problems.filter(({ dag }) => dag === undefined);
  return failedEntries.map((file) => ({
    file,
    error: causes.find((problem) => problem.entries?.includes(file) || problem.file === file),
  }));
}

export const isTroubled = ({ problems }: DagRow): boolean =>
  problems.some(({ severity }) => severity !== "info");

export function filterRows(rows: DagRow[], { text, tag, owner, starts, onlyTroubled }: DagFilter): DagRow[] {
  const holdsText = wordSearch(text);
  const allows = (wanted: string, values: string[]): boolean => wanted === "" || values.includes(wanted);
  return rows.filter(
    (row) =>
      allows(tag, row.tags) &&
      allows(owner, row.owners) &&
      allows(starts, row.starts) &&
      (!onlyTroubled || isTroubled(row)) &&
      holdsText([row.dag.id, row.dag.entry, row.about, row.schedule, row.cron, ...row.tags, ...row.owners]),
  );
}

/** More of one severity than any Dag has. */
const MANY = 100_000;

/** Undefined comes last, in either direction. */
const SORT_KEYS = {
  Dag: ({ dag }) => dag.id,
  Schedule: ({ schedule }) => schedule,
  "Next run": ({ next }) => next,
  Tasks: ({ dag }) => dag.tasks.length,
  Owners: ({ owners }) => owners[0],
  Tags: ({ tags }) => tags[0],
  Problems: ({ problems }) => SEVERITIES.reduce((weight, each) => weight * MANY + countOf(each, problems), 0),
} satisfies Record<string, (row: DagRow) => string | number | undefined>;

export type Column = keyof typeof SORT_KEYS;
export const COLUMNS = Object.keys(SORT_KEYS) as Column[];

/** Those that no Dag fills, whose room is better given to the names. */
export function unusedColumns(rows: DagRow[]): Column[] {
  return (["Owners", "Tags"] as const).filter((column) => !rows.some(SORT_KEYS[column]));
}

export interface Sorting {
  column: Column;
  descends: boolean;
}

export const compareNames = new Intl.Collator("en", { numeric: true }).compare;

export function sortRows(rows: DagRow[], { column, descends }: Sorting): DagRow[] {
  const compare = (a: string | number | undefined, b: string | number | undefined): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "string" ? compareNames(a, b as string) : a - (b as number);
    return descends ? -order : order;
  };
  return rows
    .map((row) => ({ row, key: SORT_KEYS[column](row) }))
    .sort((a, b) => compare(a.key, b.key) || compareNames(a.row.dag.id, b.row.dag.id))
    .map(({ row }) => row);
}
