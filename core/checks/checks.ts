import type { DagGraph, Site } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import type { Files } from "../project/project.ts";
import { attempt } from "../source/own-failure.ts";
import type { Check } from "./check.ts";
import { DagSource } from "./dag-source.ts";
import { neverScheduled, noQueue, unwiredInput } from "./declarations.ts";
import { hiddenFailure } from "./hidden-failure.ts";
import { missingInput } from "./missing-input.ts";
import { neverRuns } from "./never-runs.ts";
import { notSimulated } from "./not-simulated.ts";
import { clashingOptions, refusedValue } from "./option-values.ts";
import { unknownTriggerRule } from "./unknown-trigger-rule.ts";

const CHECKS: Check[] = [
  unknownTriggerRule,
  refusedValue,
  unwiredInput,
  clashingOptions,
  noQueue,
  neverScheduled,
  neverRuns,
  missingInput,
  hiddenFailure,
  notSimulated,
];

/** The proof of an edit reads only errors, so its trial runs leave the other checks for later. */
export const ERROR_CHECKS = CHECKS.filter(({ severity }) => severity === "error");
export const OTHER_CHECKS = CHECKS.filter(({ severity }) => severity !== "error");

export function checkDag(dag: DagGraph, sites: Site[], files: Files, checks: Check[]): Problem[] {
  const source = new DagSource(dag, sites, files);
  const problems: Problem[] = [];
  const place = { ...source.placeOf(dag.declared), dag: dag.id };
  for (const { code, severity, find } of checks) {
    attempt(`check Dag "${dag.id}" for ${code}`, place, problems, () => {
      for (const { at, ...finding } of find(dag, source))
        problems.push({ code, severity, ...finding, ...at, dag: dag.id });
    });
  }
  return problems;
}
