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
  /** The files in which a task's code was seen to differ. */
  inCode?: ReadonlySet<string>;
  /** Of both versions, or of none. */
  surveyFiles(paths: string[]): Promise<Survey[]>;
}

/**
 * `reworded` are the changed files that differ in more than formatting. Of those, one is explained if it holds changed
 * code of a task, or if a Dag whose facts changed is declared in it or may have read it while it loaded.
 */
export async function sortOutFiles(
  versions: Version[],
  changed: string[],
  { dags, inCode, surveyFiles }: Found,
): Promise<{ reworded: string[]; unexplained: string[]; explaining: string[] }> {
  const redeclared = new Set(dags.filter(hasOtherFacts).map(({ id }) => id));
  const declarings = versions.map(({ evaluation }) => {
    const own = evaluation.dags.filter(({ id }) => redeclared.has(id));
    const sites = own.flatMap(({ declared, tasks }) => [
      ...declared,
      ...tasks.flatMap((task) => task.declared),
    ]);
    return new Set([
      ...own.map(({ entry }) => entry),
      ...sites.flatMap((at) => evaluation.sites?.[at]?.file ?? []),
    ]);
  });
  const doubtful = changed.filter((path) => !inCode?.has(path) && !declarings.some((some) => some.has(path)));
  const surveys = doubtful.length > 0 ? await surveyFiles(doubtful) : [];
  const sides = versions.map(({ evaluation, source }, at) => ({
    source,
    entries: new Set(evaluation.dags.map(({ entry }) => entry)),
    declaring: [...declarings[at]!],
    surveyed: new Map(surveys[at]?.files.map((file) => [file.path, file])),
  }));
  const meansTheSame = (path: string): boolean =>
    sides.some(({ surveyed, entries }, at) => {
      const [own = [], other] = [surveyed.get(path)?.fingerprints, sides[1 - at]!];
      // The file of a Dag may have moved.
      const twins = entries.has(path) && !other.entries.has(path) ? [path, ...other.entries] : [path];
      return twins.some((twin) => other.surveyed.get(twin)?.fingerprints.some((each) => own.includes(each)));
    });
  const same = new Set(doubtful.filter(meansTheSame));
  let open = doubtful.filter((path) => !same.has(path));
  // Of the files around one entry, only those that it may read are in question.
  const inQuestion = new Set(sides.some(({ source }) => source?.entry !== undefined) ? [] : open);
  for (const { source, declaring, entries, surveyed } of sides) {
    open = open.filter((path) => {
      const mayExplain = declaring.length > 0 && surveyed.get(path)?.wasRead && !entries.has(path);
      if (!source || (!mayExplain && source.entry === undefined)) return true;
      const seeing = filesThatMaySee(source.files, [path]);
      if (seeing.has(source.entry!) || isOutsideProject(path)) inQuestion.add(path);
      return !(mayExplain && declaring.some((file) => seeing.has(file)));
    });
  }
  return {
    reworded: changed.filter((path) => !same.has(path)),
    unexplained: open.filter((path) => inQuestion.has(path)).sort(),
    explaining: changed.filter((path) => !same.has(path) && !open.includes(path)).sort(),
  };
}
