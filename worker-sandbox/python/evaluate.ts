import { checkAcrossDags, isAcrossDags } from "../../core/checks/across/across.ts";
import { oneForEachId } from "../../core/checks/duplicate-dags.ts";
import { distinctProblems } from "../../core/checks/report/shared.ts";
import type { Trial } from "../../core/edits/runner.ts";
import type { Evaluation } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { placeOfTrace } from "../../core/graph/trace.ts";
import { withReads } from "../../core/mentions/mention.ts";
import { type Files, unlessUnreadable } from "../../core/project/project.ts";
import { isPackageFile, isScript } from "../../core/project/resolve.ts";
import { Targets } from "../../core/project/target.ts";
import { pythonEntries } from "../../core/python/entries.ts";
import { joinStubs } from "../../core/python/join-stubs.ts";
import { type EntryRun, type ProjectToRun, runEntries, warningsOf } from "../guest/entry-runs.ts";
import { type Conditions, tryProject } from "../guest/evaluate.ts";
import { pythonRunner } from "./python-entry.ts";
import type { DagReader } from "./reader.ts";

function emptyEvaluation(): Evaluation {
  return { dags: [], handlers: [], sites: [], problems: [], failedEntries: [] };
}

function mayHoldSdkCode(files: Files, pattern: RegExp): boolean {
  const mayHold = (path: string): boolean => {
    const text = unlessUnreadable(() => files.get(path));
    return text === undefined || pattern.test(text);
  };
  const paths = [...(unlessUnreadable(() => files.keys()) ?? [])];
  return paths.some((path) => isScript(path) && !isPackageFile(path) && mayHold(path));
}

function usedBothWays({ dags, sites }: Evaluation, found: EntryRun["dags"]): Problem[] {
  return found.flatMap(({ dag }): Problem[] => {
    const native = dags.find(({ id }) => id === dag.id);
    if (!native) return [];
    const { file, line } = placeOfTrace(sites, native.declared, native.entry);
    const message = `Dag id "${dag.id}" is also a TypeScript Dag's, at ${file}:${line}. Either Python owns the graph, and TypeScript has TaskHandlers, or TypeScript does.`;
    return [
      {
        code: "dag-both-ways",
        severity: "error",
        message,
        ...placeOfTrace(sites, dag.declared, dag.entry),
        dag: dag.id,
      },
    ];
  });
}

/** As `tryProject`, for a project that may have Python Dags. */
export async function tryMixedProject(
  reader: DagReader,
  project: ProjectToRun,
  conditions: Conditions,
): Promise<Trial> {
  const { files, entry, only } = project;
  const entries = pythonEntries(project);
  if (entries.length === 0) return tryProject(project, conditions);
  // One Python file needs of the TypeScript side only its handlers.
  const hasScripts = mayHoldSdkCode(files, (entry ?? only) ? /\bTaskHandler\b/ : /\b(?:Dag|TaskHandler)\b/);
  const scriptTrial = hasScripts
    ? await tryProject({ ...project, entry: undefined, only: undefined }, conditions)
    : undefined;
  const scripts = scriptTrial?.evaluation ?? emptyEvaluation();
  const sites = [...scripts.sites];
  const targets = new Targets(files);
  const runs = await runEntries(project, entries, pythonRunner(reader, files, targets, conditions), sites);
  const found = runs.flatMap(({ dags }) => dags);
  const { kept, clashes } = oneForEachId(found, sites);
  const mentions = kept.flatMap((each) => each.mentions).concat(scriptTrial?.mentions ?? []);

  const ours = new Set(kept.map(({ dag }) => dag.id));
  const natives = (entry ?? only) ? [] : scripts.dags.filter(({ id }) => !ours.has(id));
  const nativeIds = new Set(natives.map(({ id }) => id));
  const failed = runs.filter((run) => run.failed).map((run) => run.entry);
  const isShown = ({ code, dag }: Problem): boolean =>
    code !== "no-dag" && (dag === undefined || nativeIds.has(dag));
  const problems = [
    ...targets.settings.problems,
    ...runs.flatMap((run) => run.problems),
    ...clashes,
    ...kept.flatMap((each) => each.problems),
    ...usedBothWays({ ...scripts, sites }, found),
    ...scripts.problems.filter(isShown),
  ];
  const merged: Evaluation = {
    dags: [...kept.map(({ dag }) => dag), ...natives],
    handlers: scripts.handlers,
    sites,
    problems: distinctProblems(problems),
    failedEntries: [...failed, ...scripts.failedEntries],
  };
  const isPartial = problems.some(({ code }) => code === "incomplete-graph");
  if (
    !isPartial &&
    merged.dags.length + merged.failedEntries.length + (entry ? 0 : merged.handlers.length) === 0
  ) {
    const message = `${entries[0]} makes no Dag. Airflow finds one that is made in a with block or held by a global; a @dag function must be called.`;
    merged.problems.push({ code: "no-dag", severity: "error", message, file: entries[0]!, line: 1 });
  }
  const joined = joinStubs(merged, files, !entry && failed.length === 0);
  if (entry) joined.handlers = joined.handlers.filter(({ dagId }) => ours.has(dagId));
  joined.dags = withReads(joined.dags, mentions);
  const complete = async (): Promise<Evaluation> => {
    // A check may run a file again, and another trial may have shown the reader other files.
    if (runs.some((run) => run.varies)) reader.dataVersion(files);
    const { ofEntries, ofDags } = await warningsOf(runs, kept, files);
    const later = ofDags.concat(checkAcrossDags(joined, mentions, project), ofEntries);
    // Of two equal problems the later is kept, which has its fix.
    const ofScripts =
      (await scriptTrial?.complete())?.problems.filter((each) => isShown(each) && !isAcrossDags(each)) ?? [];
    return { ...joined, problems: distinctProblems(joined.problems.concat(later, ofScripts)) };
  };
  return { evaluation: joined, mentions, complete };
}
