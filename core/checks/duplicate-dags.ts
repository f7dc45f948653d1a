import type { DagGraph, Site } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { placeOfTrace } from "../graph/trace.ts";
import { areDeployedApart } from "../project/paths.ts";
import type { Place } from "../source/source-error.ts";

/** One Dag for each id. Several entries may import the same one; two different ones clash. */
export function oneForEachId<Found extends { dag: DagGraph }>(
  found: Found[],
  sites: Site[],
): { kept: Found[]; clashes: Problem[] } {
  const kept = new Map<string, Found>();
  const clashes: Problem[] = [];
  const placeOf = (dag: DagGraph): Place => placeOfTrace(sites, dag.declared, dag.entry);
  for (const next of found) {
    const first = kept.get(next.dag.id);
    if (!first || (next.dag.served && !first.dag.served)) kept.set(next.dag.id, next);
    if (!first) continue;
    const [a, b] = [placeOf(first.dag), placeOf(next.dag)];
    if (first.dag.entry !== next.dag.entry && a.file === b.file && a.start === b.start) continue;
    const areApart = areDeployedApart(a.file, b.file);
    const result = areApart
      ? "That matters only if both folders are deployed to one Airflow. Only one of the two was checked."
      : "Airflow keeps only one of them.";
    const message = `Dag id "${next.dag.id}" is also used at ${a.file}:${a.line}. ${result}`;
    const severity = areApart ? "info" : "warning";
    clashes.push({ code: "duplicate-dag", severity, message, ...b, dag: next.dag.id });
  }
  return { kept: [...kept.values()], clashes };
}
