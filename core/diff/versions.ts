// The whole comparison of two versions of a project. The command and the page both call this.

import type { Survey, SurveyRequest } from "../code/survey.ts";
import type { DagGraph, Evaluation } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { filesThatMaySee } from "../project/importers.ts";
import type { Files } from "../project/project.ts";
import { listOf, quote } from "../words.ts";
import { CodeComparer } from "./code.ts";
import type { Untold } from "./compare.ts";
import { type DagDiff, type DiffOptions, diffDags } from "./diff.ts";
import { dagsInReach, sortOutFiles } from "./files.ts";
import { idleChanges } from "./statements.ts";

export interface Source {
  files: Files;
  /** Set if only one file was run. */
  entry?: string;
  survey(request: SurveyRequest): Promise<Survey>;
}

export interface Version {
  evaluation: Pick<Evaluation, "dags" | "problems" | "failedEntries"> & Partial<Pick<Evaluation, "sites">>;
  /** Absent if there is no text to read, as for a running Airflow. Code is then listed as unseen. */
  source?: Source;
  /** A fact that it does not tell is listed as unseen, and never as changed. */
  isUntold?: Untold;
}

/** Something that the code needs, and a running Airflow does not have. */
export interface Lack {
  kind: "pool" | "connection" | "variable";
  name: string;
  message: string;
}

export interface ProjectDiff {
  dags: DagDiff[];
  /** The changed files that no Dag was seen to change with. */
  unexplained: string[];
  /** What could not be compared, in sentences. */
  unseen: string[];
  /** Why Dags do not load. Those of the old version are only warnings. */
  problems: Problem[];
  /** Only where the old version is a running Airflow. */
  lacking?: Lack[];
}

export interface VersionOptions extends Pick<DiffOptions, "work" | "now"> {
  /** The files whose bytes differ, or that only one version has. */
  changedFiles?: string[];
  /** Keeps the result to one Dag. */
  dagId?: string;
}

function loadErrors(
  { dags, problems, failedEntries }: Version["evaluation"],
  dagId: string | undefined,
): Problem[] {
  const refused = dags.filter(({ id, loads }) => !loads && (dagId ?? id) === id);
  const mayBeLost = failedEntries.length > 0 && dags.every(({ id }) => id !== dagId);
  const isCause = ({ dag, file }: Problem): boolean =>
    dag === undefined
      ? mayBeLost || refused.some(({ entry }) => entry === file)
      : refused.some(({ id }) => id === dag);
  return problems.filter((each) => each.severity === "error" && each.code !== "no-dag" && isCause(each));
}

/** The Dags of `own` that `other` lacks, and may lack only because a file of it did not run. */
function uncertain(own: Version["evaluation"], other: Version["evaluation"]): DagGraph[] {
  const ids = new Set(other.dags.map(({ id }) => id));
  const known = new Set([...own.failedEntries, ...own.dags.map(({ entry }) => entry)]);
  // A Dag may have moved to a file that is new.
  const isAnyAtRisk = wasStopped(other) || other.failedEntries.some((entry) => !known.has(entry));
  return own.dags.filter(
    ({ id, entry }) => !ids.has(id) && (isAnyAtRisk || other.failedEntries.includes(entry)),
  );
}

const wasStopped = ({ problems }: Version["evaluation"]): boolean =>
  problems.some(({ code }) => code === "sandbox-stopped");

/** The files that may be reached by a change, and whose Dags were partly guessed at. */
function readInPart({ evaluation, source }: Version, changed: string[]): string[] {
  const files = evaluation.problems.filter(({ code }) => code === "incomplete-graph").map(({ file }) => file);
  const seeing = source && files.length > 0 ? filesThatMaySee(source.files, changed) : undefined;
  return files.filter((file) => seeing?.has(file) ?? true);
}

const NOTHING: SurveyRequest = { dags: [], files: [], statements: [] };

const named = (dags: { id: string }[]): string => listOf(dags.map(({ id }) => quote(id)));

export async function compareVersions(
  before: Version,
  after: Version,
  { changedFiles = [], dagId, ...options }: VersionOptions = {},
): Promise<ProjectDiff> {
  const [old, now] = [before.evaluation, after.evaluation];
  const isChosen = ({ id }: { id: string }): boolean => (dagId ?? id) === id;
  const unseen: string[] = [];
  const sources = before.source && after.source && ([before.source, after.source] as const);
  const inReach = new Set([before, after].flatMap((each) => dagsInReach(each, changedFiles)));
  let isReadable = !wasStopped(old) && !wasStopped(now);
  const survey = async (request: Partial<SurveyRequest>): Promise<Survey[]> =>
    Promise.all(
      (isReadable ? (sources ?? []) : []).map((source) => source.survey({ ...NOTHING, ...request })),
    ).catch((error: Error) => {
      isReadable = false;
      unseen.push(`Reading the code failed: ${error.message.replace(/\.$/, "")}.`);
      return [];
    });
  const surveys = await survey({ dags: [...inReach] });
  const [oldCode, newCode] = surveys.map((each, at) => ({ survey: each, files: sources![at]!.files }));
  const code = oldCode && new CodeComparer(oldCode, newCode!, new Set(changedFiles));
  if (!code && old.dags.length > 0 && now.dags.length > 0)
    unseen.push("The code of the tasks was not compared.");

  const lost = uncertain(old, now);
  const isUntold: Untold = (subject) => [before, after].some((each) => each.isUntold?.(subject));
  const kept = old.dags.filter((dag) => !lost.includes(dag));
  const all = diffDags(kept, wasStopped(old) ? [] : now.dags, { ...options, code, isUntold });
  const dags = all.filter(isChosen);

  const mended = wasStopped(old) ? [] : uncertain(now, old).filter(isChosen);
  const untold = [...new Set(dags.flatMap((diff) => diff.unseen))].sort();
  const { reworded, unexplained, explaining } = await sortOutFiles([before, after], changedFiles, {
    dags: all,
    inCode: code?.explained,
    surveyFiles: (files) => survey({ files }),
  });
  const failed = [...old.failedEntries, ...now.failedEntries];
  const explained = explaining.filter((path) => !failed.includes(path));
  const sides = (code && explained.length > 0 ? await survey({ statements: explained }) : []).map(
    (each, at) => ({
      evaluation: [old, now][at]!,
      source: sources![at]!,
      statements: new Map(each.statements.map(({ path, statements }) => [path, statements])),
      inCode: [...code!.differing[at]!],
    }),
  );
  unseen.push(...idleChanges(explained, sides, all));
  const guessed = [...new Set([before, after].flatMap((each) => readInPart(each, reworded)))];
  if (wasStopped(old)) unseen.push("No Dag was compared, since the old version did not run.");
  if (lost.some(isChosen))
    unseen.push(`The new version does not load far enough to compare ${named(lost.filter(isChosen))}.`);
  if (mended.length > 0)
    unseen.push(`The old version does not load in full, and may have had ${named(mended)} too.`);
  const broken = now.failedEntries.filter(
    (entry) => reworded.length > 0 && entry !== "." && old.failedEntries.includes(entry),
  );
  if (broken.length > 0) unseen.push(`Neither version loads ${listOf(broken.map(quote))}.`);
  if (untold.length > 0) unseen.push(`Only one version tells ${untold.map(quote).join(", ")}.`);
  if (guessed.length > 0)
    unseen.push(
      `${listOf(guessed.map(quote))} could be read only in part, for want of packages that the sandbox lacks.`,
    );

  const errors = loadErrors(now, dagId);
  const isStillThere = ({ file, message }: Problem): boolean =>
    errors.some((each) => each.file === file && each.message === message);
  const oldErrors = loadErrors(old, dagId)
    .filter((each) => !isStillThere(each))
    .map(
      (each): Problem => ({ ...each, severity: "warning", message: `In the old version: ${each.message}` }),
    );
  return { dags, unexplained, unseen, problems: [...oldErrors, ...errors] };
}
