// Runs Python entries, and reads what each made.

import { metBy } from "../../core/checks/report/shared.ts";
import { unstableGraphs } from "../../core/checks/unstable-graph.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { readDotenv } from "../../core/project/dotenv.ts";
import { isPython } from "../../core/project/paths.ts";
import type { Files } from "../../core/project/project.ts";
import type { Targets } from "../../core/project/target.ts";
import { WatchedFiles } from "../../core/project/watched-files.ts";
import { type FileFindings, readPythonFile } from "../../core/python/read-file.ts";
import type { FileRecord } from "../../core/python/records.ts";
import { asSourceError, warningOf } from "../../core/source/own-failure.ts";
import { type EntryRun, type EntryRunner, failedRun } from "../guest/entry-runs.ts";
import type { Conditions } from "../guest/evaluate.ts";
import { tellRunning } from "../guest/progress.ts";
import type { DagReader } from "./reader.ts";

type Findings = FileFindings & Pick<EntryRun, "varies"> & { characters: number };

const dagsOf = ({ dags }: FileFindings): DagGraph[] => dags.map(({ dag }) => dag);

function parse(
  reader: DagReader,
  entry: string,
  files: Files,
  targets: Targets,
  conditions: Conditions,
): Findings {
  const request = { ...targets.requestFor(entry), variables: conditions.variables ?? {} };
  const env = { ...readDotenv(files), ...conditions.env };
  const watched = new WatchedFiles(files);
  let record: FileRecord;
  tellRunning(entry);
  try {
    record = reader.parse(request, { ...conditions, env, files: watched });
  } finally {
    tellRunning(null);
  }
  const ran = [...watched.texts].flatMap(([path, text]) =>
    isPython(path) && text !== undefined ? path : [],
  );
  const found = readPythonFile(entry, record, ran, files, targets.of(entry, record.installed));
  const characters = ran.reduce((sum, path) => sum + watched.texts.get(path)!.length, 0);
  return { ...found, characters, varies: record.drew || record.clockWasRead };
}

function runPythonEntry(
  reader: DagReader,
  entry: string,
  files: Files,
  targets: Targets,
  conditions: Conditions,
): EntryRun {
  const place = { file: entry, line: 1 };
  let found: Findings;
  try {
    found = parse(reader, entry, files, targets, conditions);
  } catch (error) {
    return failedRun(metBy(entry, [asSourceError(error, `read the Dags of ${entry}`, place).problem]));
  }
  const findUnstable = (present: Files): Promise<Problem[]> =>
    unstableGraphs({ ...found, dags: dagsOf(found), files: present }, conditions, async (moment) =>
      dagsOf(parse(reader, entry, present, targets, { ...conditions, ...moment })),
    ).catch((error) => [warningOf(error, `check ${entry} for unstable-graph`, place)]);
  return {
    ...found,
    handlers: [],
    mentions: [],
    problems: metBy(entry, found.problems),
    check: async (present) => ({
      ofDags: found.dags.map(({ warnings }) => warnings(present)),
      ofEntry: found.varies ? await findUnstable(present) : [],
    }),
  };
}

/** It lasts for one evaluation of `files`. */
export function pythonRunner(
  reader: DagReader,
  files: Files,
  targets: Targets,
  conditions: Conditions,
): EntryRunner {
  const key = JSON.stringify([conditions, reader.dataVersion(files), targets.settings.importPaths]);
  return {
    keyOf: (entry) => key + JSON.stringify(targets.of(entry)),
    run: async (entry, watched) => runPythonEntry(reader, entry, watched, targets, conditions),
  };
}
