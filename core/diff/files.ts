// Which Dags a changed file may reach, and which changed files no reported change accounts for.

import type { Survey } from "../code/survey.ts";
import type { DagGraph } from "../graph/graph.ts";
import { filesThatMaySee, isCode } from "../project/importers.ts";
import { isOutsideProject } from "../project/resolve.ts";
import { differs } from "./compare.ts";
import type { DagDiff } from "./diff.ts";
import type { Version } from "./versions.ts";

/** The ids of the Dags whose code is worth reading. Only imports within the folder can be told from the text. */
export function dagsInReach({ evaluation, source }: Version, changed: string[]): string[] {
  if (!source) return [];
  const isImported = (path: string): boolean => isCode(path) && !isOutsideProject(path);
  const seeing = changed.every(isImported) ? filesThatMaySee(source.files, changed) : undefined;
  const sees = ({ entry, tasks }: DagGraph): boolean =>
    !seeing || seeing.has(entry) || tasks.some((task) => task.entry && seeing.has(task.entry));
  return evaluation.dags.filter(sees).map(({ id }) => id);
}

function hasOtherFacts(diff: DagDiff): boolean {
  const changed = diff.taskChanges.filter(({ changes }) => changes.length > 0).map(({ task }) => task);
  return (
    diff.status === "added" ||
    diff.status === "removed" ||
    differs({ ...diff, tasks: { ...diff.tasks, changed } })
  );
}

interface Found {
  dags: DagDiff[];
  /** Of both versions, or of none. */
  surveys: Survey[];
  /** The files in which a task's code was seen to differ. */
  inCode?: ReadonlySet<string>;
}

/** A file is explained if it means the same, holds changed code of a task, or may be read by a Dag whose facts changed. */
export function unexplainedFiles(
  versions: Version[],
  changed: string[],
  { dags, surveys, inCode }: Found,
): string[] {
  const redeclared = new Set(dags.filter(hasOtherFacts).map(({ id }) => id));
  const sides = versions.map(({ evaluation, source }, at) => {
    const own = evaluation.dags.filter(({ id }) => redeclared.has(id));
    const traces = own.flatMap(({ declared, tasks }) => [declared, ...tasks.map((task) => task.declared)]);
    return {
      source,
      entries: new Set(evaluation.dags.map(({ entry }) => entry)),
      declaring: new Set([
        ...own.map(({ entry }) => entry),
        ...traces.flat().flatMap((site) => evaluation.sites?.[site]?.file ?? []),
      ]),
      prints: new Map(surveys[at]?.files.map(({ path, fingerprints }) => [path, fingerprints])),
    };
  });
  // The file of a Dag may have moved.
  const meansTheSame = (path: string): boolean =>
    sides.some(({ prints, entries }, at) => {
      const other = sides[1 - at]!;
      const twins = entries.has(path) && !other.entries.has(path) ? [path, ...other.entries] : [path];
      return twins.some((twin) => other.prints.get(twin)?.some((print) => prints.get(path)?.includes(print)));
    });
  let open = changed.filter(
    (path) =>
      !inCode?.has(path) && !sides.some(({ declaring }) => declaring.has(path)) && !meansTheSame(path),
  );
  // Of the files around one entry, only those that it may read are in question.
  const isInQuestion = new Set(sides.some(({ source }) => source?.entry !== undefined) ? [] : open);
  for (const { source, declaring, entries } of sides) {
    if (!source || (declaring.size === 0 && source.entry === undefined)) continue;
    open = open.filter((path) => {
      const seeing = filesThatMaySee(source.files, [path]);
      if (seeing.has(source.entry!) || isOutsideProject(path)) isInQuestion.add(path);
      return entries.has(path) || ![...declaring].some((file) => seeing.has(file));
    });
  }
  return open.filter((path) => isInQuestion.has(path)).sort();
}
