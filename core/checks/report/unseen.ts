// What a verdict does not cover.

import type { DagGraph, Evaluation } from "../../graph/graph.ts";
import { linksOf } from "../../graph/links.ts";
import type { Problem } from "../../graph/problem.ts";
import { listOf, plural } from "../../words.ts";

/** Each part completes "Not seen:". `dags` and `problems` are those that the verdict is about, silenced ones too. */
export function unseenParts(evaluation: Evaluation, dags: DagGraph[], problems: Problem[]): string[] {
  const filesWith = (wanted: Problem["code"]): number =>
    new Set(problems.filter(({ code }) => code === wanted).map(({ file }) => file)).size;
  const stopped = new Set(problems.flatMap(({ entries, file }) => entries ?? file));
  const [known, chosen] = [evaluation.dags, dags].map((each) => new Set(each.map(({ id }) => id)));
  const links = linksOf(evaluation.dags).filter(
    ({ from, to }) => chosen!.has(from.dag) || chosen!.has(to.dag),
  );
  const outside = [...new Set(links.flatMap(({ from, to }) => [from.dag, to.dag]))].filter(
    (id) => !known!.has(id),
  );
  const updated = new Set(links.flatMap(({ kind, to }) => (kind === "asset" ? to.dag : [])));
  const unrecorded = dags.flatMap(({ tasks }) =>
    tasks.filter((task) => task.scripted && !task.opaque && !task.templateFields),
  );

  const parts: [count: number, words: (count: number) => string][] = [
    [
      evaluation.failedEntries.filter((entry) => stopped.has(entry) || dags.length === evaluation.dags.length)
        .length,
      (count) => `the Dags of ${plural(count, "file")} that stopped`,
    ],
    [
      evaluation.problems.filter(({ code }) => code === "sandbox-stopped").length,
      () => "every other file, since the sandbox itself was stopped",
    ],
    [filesWith("incomplete-graph"), (count) => `part of the graph in ${plural(count, "file")}`],
    [filesWith("stand-in"), (count) => `what stand-ins replace in ${plural(count, "file")}`],
    [
      new Set(unrecorded.map(({ operator }) => operator?.type)).size,
      (count) => `the arguments of ${plural(count, "kind")} of operator from providers`,
    ],
    [
      outside.length,
      () => `${outside.length > 1 ? "Dags" : "Dag"} ${listOf(outside.map((id) => `"${id}"`))}`,
    ],
    [
      dags.filter(({ id, assets }) => assets && !updated.has(id)).length,
      (count) => `what updates the assets of ${plural(count, "Dag")}`,
    ],
  ];
  return parts.flatMap(([count, words]) => (count > 0 ? words(count) : []));
}

/** The sentences that follow a verdict, or none. */
export function limitsOfVerdict(unseen: string[], silenced: number): string[] {
  return [
    ...(silenced > 0 ? [`Silenced: ${plural(silenced, "problem")}.`] : []),
    ...(unseen.length > 0 ? [`Not seen: ${unseen.join("; ")}.`] : []),
  ];
}
