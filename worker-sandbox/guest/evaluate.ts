import { checkAcrossDags } from "../../core/checks/across/across.ts";
import { checkDag, ERROR_CHECKS, OTHER_CHECKS } from "../../core/checks/checks.ts";
import { packedPaths } from "../../core/checks/packed-paths.ts";
import { distinctProblems, metBy } from "../../core/checks/report/shared.ts";
import { withTextFixes } from "../../core/checks/text-fixes.ts";
import { unstableGraphs } from "../../core/checks/unstable-graph.ts";
import type { Trial } from "../../core/edits/runner.ts";
import { buildDag } from "../../core/graph/build-dag.ts";
import type { DagGraph, Evaluation, HandlerInfo, Site } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { placeOfTrace } from "../../core/graph/trace.ts";
import { type Mention, withReads } from "../../core/mentions/mention.ts";
import { findEntries } from "../../core/project/entries.ts";
import type { Files, Project } from "../../core/project/project.ts";
import { isOutsideProject, isScript } from "../../core/project/resolve.ts";
import { Targets, withTarget } from "../../core/project/target.ts";
import { asSourceError, attempt, warningOf } from "../../core/source/own-failure.ts";
import type { Place } from "../../core/source/source-error.ts";
import { renamingOf } from "../../sdk/arg-names.ts";
import { createLocator } from "./locator.ts";
import { mentionsOfRun } from "./mentions.ts";
import { type ParseRun, runForParsing } from "./parse-run.ts";
import { standInProblems } from "./stand-in-problems.ts";

/** The same conditions give the same graph, even from code that reads the clock or draws at random. */
export interface Conditions {
  now: number;
  seed: number;
  /** Wins over the project's `.env`. */
  env?: Record<string, string>;
  /** What `Variable.get` finds while a Python file loads. */
  variables?: Record<string, string>;
  computeMs?: number;
}

interface Findings {
  dags: { dag: DagGraph; problems: Problem[]; mentions: Mention[] }[];
  handlers: HandlerInfo[];
  /** Those of the handlers. */
  mentions: Mention[];
}

function readRun(files: Files, { process, bundle }: ParseRun, sites: Site[]): Findings {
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
  return { dags, handlers, mentions: handlers.flatMap(mentionsOf.handler) };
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
  /** Its top-level code read the clock or drew at random. */
  varies: boolean;
  serves: boolean;
}

function findUnstable(
  files: Files,
  { entry, dags }: RanEntry,
  sites: Site[],
  conditions: Conditions,
): Promise<Problem[]> {
  return unstableGraphs({ dags, sites, files }, conditions, async (moment) => {
    const run = await runForParsing({ files, entry, ...conditions, ...moment });
    return run.failure ? [] : readRun(files, run, []).dags.map(({ dag }) => dag);
  }).catch((error) => [warningOf(error, `check ${entry} for unstable-graph`, { file: entry, line: 1 })]);
}

/** Adds what no proof reads: the checks that can find no error, and the fixes that edit text. */
async function completed(
  { evaluation, mentions }: Omit<Trial, "complete">,
  ran: RanEntry[],
  project: Project,
  conditions: Conditions,
): Promise<Evaluation> {
  const { files } = project;
  const { dags, sites } = evaluation;
  const found: Problem[] = [];
  for (const each of ran) {
    const { entry, varies, serves } = each;
    if (varies) found.push(...(await findUnstable(files, each, sites, conditions)));
    if (serves)
      attempt(`check ${entry} for breaks-when-packed`, { file: entry, line: 1 }, found, () =>
        found.push(...packedPaths(files, entry).problems),
      );
  }
  const ofDags = dags.flatMap((dag) => checkDag(dag, sites, files, OTHER_CHECKS));
  const problems = distinctProblems(
    found.concat(evaluation.problems, ofDags, checkAcrossDags(evaluation, mentions, project)),
  );
  return { ...evaluation, problems: withTextFixes({ ...evaluation, problems }, files) };
}

const dagsFolderOf = (path: string): string | undefined => /^(?:.*?\/)??dags\//.exec(path)?.[0];

/** One Dag for each id. Several entries may import the same one; two different ones clash. Gives the mentions of those kept. */
export function addDags(evaluation: Evaluation, found: Findings["dags"]): Mention[] {
  const kept = new Map<string, Findings["dags"][number]>();
  const placeOf = (dag: DagGraph): Place => placeOfTrace(evaluation.sites, dag.declared, dag.entry);
  for (const next of found) {
    const first = kept.get(next.dag.id);
    if (!first || (next.dag.served && !first.dag.served)) kept.set(next.dag.id, next);
    if (!first) continue;
    const [a, b] = [placeOf(first.dag), placeOf(next.dag)];
    if (first.dag.entry !== next.dag.entry && a.file === b.file && a.start === b.start) continue;
    const areApart =
      dagsFolderOf(a.file) !== dagsFolderOf(b.file) && dagsFolderOf(a.file) && dagsFolderOf(b.file);
    const result = areApart
      ? "That matters only if both folders are deployed to one Airflow. Only one of the two was checked."
      : "Airflow keeps only one of them.";
    const message = `Dag id "${next.dag.id}" is also used at ${a.file}:${a.line}. ${result}`;
    const severity = areApart ? "info" : "warning";
    evaluation.problems.push({ code: "duplicate-dag", severity, message, ...b, dag: next.dag.id });
  }
  evaluation.dags = Array.from(kept.values(), ({ dag }) => dag);
  evaluation.problems = evaluation.problems.concat([...kept.values()].flatMap(({ problems }) => problems));
  return [...kept.values()].flatMap(({ mentions }) => mentions);
}

function distinct<T>(items: T[], keyOf: (item: T) => unknown[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values()];
}

function nothingFound({ files, entry }: Project, entries: string[]): Problem {
  const paths = entry === undefined ? [...files.keys()].filter((path) => !isOutsideProject(path)) : [];
  const file = entry ?? entries[0] ?? paths.find(isScript) ?? paths[0] ?? ".";
  const what = entries.length === 1 ? file : "This project";
  const isEmpty = entries.length === 1 && files.get(file)?.trim() === "";
  const message = `${what} ${isEmpty ? "is empty" : "makes neither a Dag nor a TaskHandler"}. Start with new Dag("my_dag").`;
  return { code: "no-dag", severity: "error", message, file, line: 1 };
}

/** Runs every entry of a project and reads the Dags that it makes. It never throws for the user's faults. */
export async function evaluateProject(project: Project, conditions: Conditions): Promise<Evaluation> {
  return (await tryProject(project, conditions)).complete();
}

/** The first half of `evaluateProject`. */
export async function tryProject(project: Project, conditions: Conditions): Promise<Trial> {
  const { files } = project;
  const evaluation: Evaluation = { dags: [], handlers: [], sites: [], problems: [], failedEntries: [] };
  let dags: Findings["dags"] = [];
  let mentions: Mention[] = [];
  const ran: RanEntry[] = [];
  const complete = (): Promise<Evaluation> => completed({ evaluation, mentions }, ran, project, conditions);
  let entries: string[];
  try {
    entries = findEntries(project);
  } catch (error) {
    const { problem } = asSourceError(error, "find the files to run", { file: ".", line: 1 });
    evaluation.problems.push(problem);
    evaluation.failedEntries.push(problem.file);
    return { evaluation, mentions, complete };
  }
  for (const entry of entries) {
    const run = await runForParsing({ files, entry, ...conditions });
    for (const { message, place } of run.process.absences.values()) {
      evaluation.problems.push({ code: "absent-api", severity: "warning", message, ...place });
    }
    evaluation.problems.push(...metBy(entry, standInProblems(run.process)));
    let { failure } = run;
    try {
      const found = failure ? undefined : readRun(files, run, evaluation.sites);
      dags = dags.concat(found?.dags ?? []);
      mentions = mentions.concat(found?.mentions ?? []);
      const varies = run.process.clock.wasRead || run.process.drewAtRandom;
      if (found)
        ran.push({ entry, dags: found.dags.map(({ dag }) => dag), varies, serves: Boolean(run.bundle) });
      evaluation.handlers = evaluation.handlers.concat(found?.handlers ?? []);
    } catch (error) {
      failure = asSourceError(error, `read the Dags of ${entry}`, { file: entry, line: 1 }).problem;
    }
    if (!failure) continue;
    evaluation.problems.push(...metBy(entry, [failure]));
    evaluation.failedEntries.push(entry);
  }
  mentions = mentions.concat(addDags(evaluation, dags));
  const targets = new Targets(files);
  evaluation.dags = withReads(evaluation.dags, mentions).map((dag) => withTarget(dag, targets.of(dag.entry)));
  evaluation.handlers = distinct(evaluation.handlers, ({ dagId, taskId }) => [dagId, taskId]);
  evaluation.problems = distinctProblems(evaluation.problems);
  if (dags.length + evaluation.handlers.length + evaluation.failedEntries.length === 0) {
    evaluation.problems.push(nothingFound(project, entries));
  }
  return { evaluation, mentions, complete };
}
