// Runs one TypeScript entry, and reads what it made.

import { checkDag, ERROR_CHECKS, OTHER_CHECKS } from "../../core/checks/checks.ts";
import { packedPaths } from "../../core/checks/packed-paths.ts";
import { metBy } from "../../core/checks/report/shared.ts";
import { unstableGraphs } from "../../core/checks/unstable-graph.ts";
import { buildDag } from "../../core/graph/build-dag.ts";
import type { DagGraph, HandlerInfo, Site } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { placeOfTrace } from "../../core/graph/trace.ts";
import type { Files } from "../../core/project/project.ts";
import { type Target, withTarget } from "../../core/project/target.ts";
import { asSourceError, attempt, warningOf } from "../../core/source/own-failure.ts";
import { renamingOf } from "../../sdk/arg-names.ts";
import { type EntryRun, failedRun } from "./entry-runs.ts";
import type { Conditions } from "./evaluate.ts";
import { createLocator } from "./locator.ts";
import { mentionsOfRun } from "./mentions.ts";
import { type ParseRun, runForParsing } from "./parse-run.ts";
import { standInProblems } from "./stand-in-problems.ts";

type Findings = Pick<EntryRun, "dags" | "handlers" | "mentions" | "sites">;

function readRun(files: Files, { process, bundle }: ParseRun): Findings {
  const sites: Site[] = [];
  const { entry } = process;
  const locator = createLocator(files, process.tracer, sites);
  const mentionsOf = mentionsOfRun(files, process.tracer, locator);
  const dags = process.dags.map((record) => {
    const served = bundle?.dags.get(record.id) === record;
    const { dag, problems } = buildDag(record, { entry, served }, locator);
    if (!served) problems.push(unservedProblem(dag, sites, bundle !== undefined));
    const errors = checkDag(dag, sites, files, ERROR_CHECKS);
    return { dag, problems: problems.concat(errors), mentions: mentionsOf.dag(dag) };
  });
  const handlers = process.handlers.map(({ dagId, taskId, body, origin }): HandlerInfo => {
    const renaming = renamingOf(body);
    const fn = locator.functionOf(renaming?.handler ?? body);
    const params = Array.from(fn?.inputs.keys() ?? [], (name) => renaming?.names.get(name) ?? name);
    const optional = [...(fn?.inputs.values() ?? [])];
    return {
      dagId,
      taskId,
      entry,
      params,
      optionalParams: params.filter((_, at) => optional[at]),
      renamed: [...(renaming?.names.values() ?? [])],
      declared: locator.traceOf(origin),
      handlers: fn ? [fn.site] : [],
    };
  });
  return { dags, handlers, sites, mentions: handlers.flatMap(mentionsOf.handler) };
}

function unservedProblem(dag: DagGraph, sites: Site[], othersAreServed: boolean): Problem {
  const place = { ...placeOfTrace(sites, dag.declared, dag.entry), dag: dag.id };
  if (othersAreServed) {
    const message = `Dag "${dag.id}" is not registered in the bundle that ${dag.entry} serves, so Airflow will not see it.`;
    return { code: "never-registered", severity: "warning", message, ...place };
  }
  const message = `Nothing here serves Dag "${dag.id}". To deploy it, end the entry file with await new Bundle(dag).serve().`;
  return { code: "never-served", severity: "info", message, ...place };
}

/** What the later checks need to know of an entry that ran to its end. */
interface RanEntry {
  entry: string;
  dags: DagGraph[];
  sites: Site[];
  target: Target;
  varies: boolean;
  serves: boolean;
}

function checkOf(
  { entry, dags, sites, target, varies, serves }: RanEntry,
  conditions: Conditions,
): EntryRun["check"] {
  const place = { file: entry, line: 1 };
  const findUnstable = (files: Files): Promise<Problem[]> =>
    unstableGraphs({ dags, sites, files }, conditions, async (moment) => {
      const run = await runForParsing({ files, entry, ...conditions, ...moment });
      return run.failure ? [] : readRun(files, run).dags.map(({ dag }) => dag);
    }).catch((error) => [warningOf(error, `check ${entry} for unstable-graph`, place)]);
  return async (files) => {
    const ofEntry = varies ? await findUnstable(files) : [];
    if (serves)
      attempt(`check ${entry} for breaks-when-packed`, place, ofEntry, () =>
        ofEntry.push(...packedPaths(files, entry).problems),
      );
    return {
      ofEntry,
      ofDags: dags.map((dag) => checkDag(withTarget(dag, target), sites, files, OTHER_CHECKS)),
    };
  };
}

export async function runScriptEntry(
  entry: string,
  files: Files,
  conditions: Conditions,
  target: Target,
): Promise<EntryRun> {
  const run = await runForParsing({ files, entry, ...conditions });
  const { absences, clock, drewAtRandom } = run.process;
  const problems = Array.from(
    absences.values(),
    ({ message, place }): Problem => ({ code: "absent-api", severity: "warning", message, ...place }),
  );
  problems.push(...metBy(entry, standInProblems(run.process)));
  const failedBy = (failure: Problem): EntryRun => failedRun(problems.concat(metBy(entry, [failure])));
  if (run.failure) return failedBy(run.failure);
  try {
    const found = readRun(files, run);
    const [dags, varies] = [found.dags.map(({ dag }) => dag), clock.wasRead || drewAtRandom];
    return {
      ...found,
      dags: found.dags.map((each) => ({ ...each, dag: withTarget(each.dag, target) })),
      problems,
      failed: false,
      varies,
      check: checkOf(
        { entry, dags, sites: found.sites, target, varies, serves: Boolean(run.bundle) },
        conditions,
      ),
    };
  } catch (error) {
    return failedBy(asSourceError(error, `read the Dags of ${entry}`, { file: entry, line: 1 }).problem);
  }
}
