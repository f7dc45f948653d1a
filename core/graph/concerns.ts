import { isPython } from "../project/paths.ts";
import type { DagGraph, Evaluation } from "./graph.ts";
import type { Problem } from "./problem.ts";

/** Tells a Dag's own problems, its files' and the whole project's from those of other Dags and their files. */
export function concerning(
  { id, entry, tasks }: DagGraph,
  { dags, failedEntries }: Evaluation,
): (problem: Problem) => boolean {
  const allEntries = new Set([...dags.map((dag) => dag.entry), ...failedEntries]);
  // A stub's handler may be in any script.
  const hasStubs = tasks.some(({ stub }) => stub);
  const isOwn = (path: string): boolean => path === entry || (hasStubs && !isPython(path));
  return ({ dag, dags: all, entries, file }) => {
    if (dag !== undefined) return dag === id || Boolean(all?.includes(id));
    return entries ? entries.some(isOwn) : isOwn(file) || !allEntries.has(file);
  };
}

/** As `concerning`, without the project's: those in a file that no Dag is known to use, and that holds none of this one. */
export function belongingTo(dag: DagGraph, evaluation: Evaluation): (problem: Problem) => boolean {
  const concerns = concerning(dag, evaluation);
  const traces = [dag.declared, ...dag.tasks.flatMap(({ declared, handlers }) => [declared, handlers])];
  const files = new Set([dag.entry, ...traces.flat().map((site) => evaluation.sites[site]?.file)]);
  return (problem) =>
    concerns(problem) &&
    (problem.dag !== undefined || problem.entries !== undefined || files.has(problem.file));
}
