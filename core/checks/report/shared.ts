// A problem in a file that several Dags use is told once, with the Dags that it costs.

import type { Evaluation } from "../../graph/graph.ts";
import type { Problem } from "../../graph/problem.ts";
import { addUnder, groupBy } from "../../lists-by-key.ts";
import { type Files, unlessUnreadable } from "../../project/project.ts";
import { listOf } from "../../words.ts";

/** Notes which entry's run met the problems that lie in other files and belong to no one Dag. */
export function metBy(entry: string, problems: Problem[]): Problem[] {
  return problems.map((each) => (each.file === entry || each.dag ? each : { ...each, entries: [entry] }));
}

/** Of equal problems the last is kept, and speaks for the Dags and entries of all. */
export function distinctProblems(problems: Problem[]): Problem[] {
  const alike = groupBy(problems, (each) => JSON.stringify([each.file, each.line, each.start, each.message]));
  return Array.from(alike.values(), (all) => {
    const last = all.at(-1)!;
    if (all.length === 1) return last;
    const dags = [...new Set(all.flatMap(({ dags, dag }) => dags ?? dag ?? []))];
    const entries = [...new Set(all.flatMap(({ entries, file }) => entries ?? file))];
    return {
      ...last,
      ...(dags.length > 1 && { dags }),
      ...(all.some((each) => each.entries) && { entries }),
    };
  });
}

/** A file that stopped has made no Dag, so its text is all that there is to go by. */
const DAG_ID = /(?:\bDAG|@dag|\bnew Dag)\(\s*["']([\w.-]+)["']|(?<![\w.])dag_id\s*=\s*["']([\w.-]+)["']/g;
const COST = /\.?(?: It (?:costs|is in) (?:Dags? "|the Dags of ).*)?$/s;

export const withoutCost = (message: string): string => message.replace(COST, "");

function dagsNamed(ids: string[]): string {
  return `${ids.length > 1 ? "Dags" : "Dag"} ${listOf(ids.map((id) => `"${id}"`))}`;
}

export function withCosts({ problems, dags: made }: Evaluation, files: Files): Problem[] {
  const idsByEntry = new Map<string, string[]>();
  for (const { id, entry } of made) addUnder(idsByEntry, entry, id);
  const idsOf = (entry: string): string[] =>
    idsByEntry.get(entry) ??
    Array.from(
      (unlessUnreadable(() => files.get(entry)) ?? "").matchAll(DAG_ID),
      ([, first, named]) => (first ?? named)!,
    );
  return problems.map((problem) => {
    const { message, severity, entries, dags } = problem;
    const isError = severity === "error";
    const say = (cost: string): string =>
      `${message}${/[.?!]$/.test(message) ? "" : "."} It ${isError ? "costs" : "is in"} ${cost}.`;
    if (dags) return { ...problem, message: say(dagsNamed(dags)) };
    if (!entries || !isError) return problem;
    const ids = [...new Set(entries.flatMap(idsOf))];
    const unnamed = entries.filter((entry) => idsOf(entry).length === 0);
    const costs = [ids.length > 0 && dagsNamed(ids), unnamed.length > 0 && `the Dags of ${listOf(unnamed)}`];
    return {
      ...problem,
      message: say(costs.filter(Boolean).join(", and ")),
      ...(ids.length > 0 && { dags: ids }),
    };
  });
}
