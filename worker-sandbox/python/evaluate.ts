import { checkAcrossDags, isAcrossDags } from "../../core/checks/across/across.ts";
import { distinctProblems, metBy } from "../../core/checks/report/shared.ts";
import { unstableGraphs } from "../../core/checks/unstable-graph.ts";
import type { Trial } from "../../core/edits/runner.ts";
import type { Evaluation, Site } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { placeOfTrace } from "../../core/graph/trace.ts";
import { withReads } from "../../core/mentions/mention.ts";
import { readDotenv } from "../../core/project/dotenv.ts";
import { isPython } from "../../core/project/paths.ts";
import { type Files, type Project, stateOf, unlessUnreadable } from "../../core/project/project.ts";
import { isPackageFile, isScript } from "../../core/project/resolve.ts";
import { Targets } from "../../core/project/target.ts";
import { pythonEntries } from "../../core/python/entries.ts";
import { joinStubs } from "../../core/python/join-stubs.ts";
import { type FileFindings, readPythonFile } from "../../core/python/read-file.ts";
import type { FileRecord } from "../../core/python/records.ts";
import { asSourceError, warningOf } from "../../core/source/own-failure.ts";
import { addDags, type Conditions, tryProject } from "../guest/evaluate.ts";
import { progress } from "../guest/progress.ts";
import { recallOrRun } from "../guest/recent-evaluations.ts";
import type { DagReader } from "./reader.ts";

interface Parse {
  key: string;
  /** Each file that the run asked for, and what it got. */
  texts: Map<string, string | undefined>;
  record: FileRecord;
  /** Whether another moment or seed could give another result. */
  varies: boolean;
}

interface Entry {
  entry: string;
  files: Files;
  /** See `DagReader.dataVersion`. */
  version: number;
  targets: Targets;
}

interface EntryFindings extends FileFindings {
  /** Runs a file that read the clock or drew at random again, to see whether its Dags change. */
  findUnstable?(): Promise<Problem[]>;
}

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

function usedBothWays({ dags, sites }: Evaluation, found: FileFindings["dags"]): Problem[] {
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

/** Evaluates projects that have Python Dags. A file runs again only if something that it read has changed. */
export class MixedEvaluator {
  readonly #reader: DagReader;
  readonly #parses = new Map<string, Parse>();

  constructor(reader: DagReader) {
    this.#reader = reader;
  }

  async trial(project: Project, conditions: Conditions): Promise<Trial> {
    const { files, entry } = project;
    const entries = pythonEntries(project);
    if (entries.length === 0) return tryProject(project, conditions);
    // One Python file needs of the TypeScript side only its handlers.
    const hasScripts = mayHoldSdkCode(files, entry ? /\bTaskHandler\b/ : /\b(?:Dag|TaskHandler)\b/);
    const scriptTrial = hasScripts ? await recallOrRun({ files }, conditions) : undefined;
    const scripts = scriptTrial?.evaluation ?? emptyEvaluation();
    const evaluation = { ...emptyEvaluation(), sites: [...scripts.sites] };
    const version = this.#reader.dataVersion(files);
    const targets = new Targets(files);
    const findings = entries.map((each) =>
      this.#read({ entry: each, files, version, targets }, conditions, evaluation.sites),
    );
    const found = findings.flatMap(({ dags }) => dags);
    const mentions = addDags(evaluation, found).concat(scriptTrial?.mentions ?? []);

    const isOurs = (id: string | undefined): boolean => evaluation.dags.some((dag) => dag.id === id);
    const natives = entry ? [] : scripts.dags.filter(({ id }) => !isOurs(id));
    const failed = entries.filter((_, at) => findings[at]!.failed);
    const isShown = ({ code, dag }: Problem): boolean =>
      code !== "no-dag" && (dag === undefined || natives.some(({ id }) => id === dag));
    const problems = [
      ...targets.settings.problems,
      ...findings.flatMap((each, at) => metBy(entries[at]!, each.problems)),
      ...evaluation.problems,
      ...usedBothWays({ ...scripts, sites: evaluation.sites }, found),
      ...scripts.problems.filter(isShown),
    ];
    const merged: Evaluation = {
      dags: [...evaluation.dags, ...natives],
      handlers: scripts.handlers,
      sites: evaluation.sites,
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
    if (entry) joined.handlers = joined.handlers.filter(({ dagId }) => isOurs(dagId));
    joined.dags = withReads(joined.dags, mentions);
    const complete = async (): Promise<Evaluation> => {
      const later = found.flatMap(({ dag, warnings }) => (evaluation.dags.includes(dag) ? warnings() : []));
      later.push(...checkAcrossDags(joined, mentions, project));
      for (const { findUnstable } of findings) later.push(...((await findUnstable?.()) ?? []));
      // Of two equal problems the later is kept, which has its fix.
      const ofScripts =
        (await scriptTrial?.complete())?.problems.filter((each) => isShown(each) && !isAcrossDags(each)) ??
        [];
      return { ...joined, problems: distinctProblems(joined.problems.concat(later, ofScripts)) };
    };
    return { evaluation: joined, mentions, complete };
  }

  #read(source: Entry, conditions: Conditions, sites: Site[]): EntryFindings {
    const { entry, files, targets } = source;
    const findingsOf = ({ record, texts }: Parse, into: Site[]): FileFindings => {
      const ran = [...texts.keys()].filter((path) => isPython(path) && texts.get(path) !== undefined);
      return readPythonFile(entry, record, ran, files, into, targets.of(entry, record.installed));
    };
    const dagsOf = ({ dags }: FileFindings) => dags.map(({ dag }) => dag);
    const place = { file: entry, line: 1 };
    try {
      const parse = this.#recallOrParse(source, conditions);
      const found = findingsOf(parse, sites);
      if (!parse.varies) return found;
      const findUnstable = (): Promise<Problem[]> =>
        unstableGraphs({ dags: dagsOf(found), sites, files }, conditions, async (moment) =>
          dagsOf(
            findingsOf(
              this.#recallOrParse(
                { ...source, version: this.#reader.dataVersion(files) },
                { ...conditions, ...moment },
              ),
              [],
            ),
          ),
        ).catch((error) => [warningOf(error, `check ${entry} for unstable-graph`, place)]);
      return { ...found, findUnstable };
    } catch (error) {
      const { problem } = asSourceError(error, `read the Dags of ${entry}`, place);
      return { dags: [], problems: [problem], failed: true };
    }
  }

  #recallOrParse({ entry, files, version, targets }: Entry, conditions: Conditions): Parse {
    const request = { ...targets.requestFor(entry), variables: conditions.variables ?? {} };
    const env = { ...readDotenv(files), ...conditions.env };
    const [slot, key] = [`${conditions.seed} ${entry}`, JSON.stringify([conditions, env, version, request])];
    const known = this.#parses.get(slot);
    if (known?.key === key && [...known.texts].every(([path, text]) => stateOf(files, path) === text))
      return known;
    const texts: Parse["texts"] = new Map();
    const watched: Files = {
      get(path) {
        texts.set(path, stateOf(files, path));
        return files.get(path);
      },
      keys: () => files.keys(),
    };
    progress.tell({ running: entry });
    const record = this.#reader.parse(request, { ...conditions, env, files: watched });
    progress.tell({ running: null });
    const parse = { key, texts, record, varies: record.drew || record.clockWasRead };
    // Being stopped is no property of the text.
    if (record.fault?.code !== "limit" && record.fault?.code !== "python-stopped")
      this.#parses.set(slot, parse);
    return parse;
  }
}
