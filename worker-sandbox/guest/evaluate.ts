import { checkAcrossDags } from "../../core/checks/across/across.ts";
import { oneForEachId } from "../../core/checks/duplicate-dags.ts";
import { distinctProblems } from "../../core/checks/report/shared.ts";
import { withTextFixes } from "../../core/checks/text-fixes.ts";
import type { Trial } from "../../core/edits/runner.ts";
import type { Evaluation, Site } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { withReads } from "../../core/mentions/mention.ts";
import { findEntries } from "../../core/project/entries.ts";
import type { Project } from "../../core/project/project.ts";
import { isOutsideProject, isScript } from "../../core/project/resolve.ts";
import { Targets } from "../../core/project/target.ts";
import { asSourceError } from "../../core/source/own-failure.ts";
import { type EntryRunner, type ProjectToRun, runEntries, warningsOf } from "./entry-runs.ts";
import { runScriptEntry } from "./script-entry.ts";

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
export async function tryProject(project: ProjectToRun, conditions: Conditions): Promise<Trial> {
  const { files } = project;
  let entries: string[];
  try {
    entries = findEntries(project);
  } catch (error) {
    const { problem } = asSourceError(error, "find the files to run", { file: ".", line: 1 });
    const evaluation = {
      dags: [],
      handlers: [],
      sites: [],
      problems: [problem],
      failedEntries: [problem.file],
    };
    return { evaluation, mentions: [], complete: async () => evaluation };
  }
  const targets = new Targets(files);
  const key = JSON.stringify(conditions);
  const runner: EntryRunner = {
    keyOf: (entry) => key + JSON.stringify(targets.of(entry)),
    run: (entry, watched) => runScriptEntry(entry, watched, conditions, targets.of(entry)),
  };
  const sites: Site[] = [];
  const runs = await runEntries(project, entries, runner, sites);
  const { kept, clashes } = oneForEachId(
    runs.flatMap(({ dags }) => dags),
    sites,
  );
  const mentions = [...runs, ...kept].flatMap((each) => each.mentions);
  const problems = [...runs, { problems: clashes }, ...kept].flatMap((each) => each.problems);
  const evaluation: Evaluation = {
    dags: withReads(
      kept.map(({ dag }) => dag),
      mentions,
    ),
    handlers: distinct(
      runs.flatMap(({ handlers }) => handlers),
      ({ dagId, taskId }) => [dagId, taskId],
    ),
    sites,
    problems: distinctProblems(problems),
    failedEntries: runs.filter(({ failed }) => failed).map(({ entry }) => entry),
  };
  if (kept.length + evaluation.handlers.length + evaluation.failedEntries.length === 0)
    evaluation.problems.push(nothingFound(project, entries));

  /** Adds what no proof reads: the checks that can find no error, and the fixes that edit text. */
  async function complete(): Promise<Evaluation> {
    const { ofEntries, ofDags } = await warningsOf(runs, kept, files);
    const all = distinctProblems(
      ofEntries.concat(evaluation.problems, ofDags, checkAcrossDags(evaluation, mentions, project)),
    );
    return { ...evaluation, problems: withTextFixes({ ...evaluation, problems: all }, files) };
  }
  return { evaluation, mentions, complete };
}
