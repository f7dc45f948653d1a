import type { DagGraph, Site, Trace } from "../graph/graph.ts";
import type { Problem, Severity } from "../graph/problem.ts";
import { topologyOf } from "../graph/topology.ts";
import { placeOfTrace } from "../graph/trace.ts";
import type { Mention } from "../mentions/mention.ts";
import type { Files } from "../project/project.ts";
import { type Target, withTarget } from "../project/target.ts";
import { asSourceError, attempt } from "../source/own-failure.ts";
import { buildPythonDag } from "./build-dag.ts";
import { checkPythonDag, warnOfPythonDag } from "./checks.ts";
import { pythonMentions } from "./mentions.ts";
import type { FileRecord } from "./records.ts";
import { removedHelpers } from "./removed-helpers.ts";
import { OLD_SPELLING, removedArgument, spellingProblems } from "./spellings.ts";
import { pythonText } from "./text.ts";

export interface FileFindings {
  /** `warnings` runs the checks that can find no error. */
  dags: { dag: DagGraph; problems: Problem[]; mentions: Mention[]; warnings(files: Files): Problem[] }[];
  sites: Site[];
  /** Those that concern no one Dag. */
  problems: Problem[];
  failed: boolean;
}

const isError = ({ severity }: Problem): boolean => severity === "error";

function brokenTemplates(dag: DagGraph, { templateFaults = [] }: FileRecord, sites: Site[]): Problem[] {
  return templateFaults.flatMap((fault): Problem[] => {
    const task = fault.dag === dag.id && topologyOf(dag).tasks.get(fault.task);
    if (!task) return [];
    return [
      {
        code: "broken-template",
        severity: "warning",
        ...fault,
        ...placeOfTrace(sites, task.declared, dag.entry),
      },
    ];
  });
}

/** Reads the record of one entry's run. `sources` are the Python files that it ran. */
export function readPythonFile(
  entry: string,
  record: FileRecord,
  sources: string[],
  files: Files,
  target: Target,
): FileFindings {
  const textOf = (path: string) => pythonText(path, files.get(path));
  const sites: Site[] = [];
  for (const [file, line, column, endLine, endColumn, runs] of record.sites) {
    const { start, end } = textOf(file).spanOf([line, column, endLine, endColumn]);
    sites.push({ file, start, end, head: start, line, runs });
  }

  const problems: Problem[] = [];
  for (const file of sources)
    attempt(`check ${file} for ${OLD_SPELLING}`, { file, line: 1 }, problems, () =>
      problems.push(
        ...spellingProblems(textOf(file), target),
        ...(target.major > 2 ? removedHelpers(textOf(file)) : []),
      ),
    );
  for (const { code, message, trace } of record.notes) {
    if ((code === "removed-argument" || code === "refused-since-3") && target.major === 2) continue;
    const place = placeOfTrace(sites, trace, entry);
    // A file whose Dags all hang on a package that is not here would otherwise just look empty.
    const isIncomplete =
      code === "incomplete-graph" || (code === "absent-package" && record.dags.length === 0);
    const severity: Severity = isIncomplete ? "warning" : "info";
    if (code === "removed-argument")
      attempt(`check the argument ${message}`, place, problems, () =>
        problems.push(removedArgument(textOf(place.file), message, place.start ?? 0)),
      );
    else if (code === "mapped-argument")
      problems.push({ code: "invalid-option", severity: "warning", message, ...place });
    else if (code === "refused" || code === "refused-since-3") {
      const isExplained = (other: Problem): boolean =>
        other.code === OLD_SPELLING &&
        isError(other) &&
        other.file === place.file &&
        other.line === place.line;
      if (!problems.some(isExplained))
        problems.push({ code: "load-error", severity: "error", message, ...place });
    } else
      problems.push({ code: isIncomplete ? "incomplete-graph" : "stand-in", severity, message, ...place });
  }
  if (record.fault) {
    const { code, message, site, file = entry, line = 1 } = record.fault;
    const place = site === undefined ? { file, line } : placeOfTrace(sites, [site], entry);
    problems.unshift({ code, severity: "error", message, ...place });
  }

  const isRefused = problems.some(
    (each) => isError(each) && [OLD_SPELLING, "load-error"].includes(each.code),
  );
  const lose = (id: string, trace: Trace, cause: unknown): void => {
    const place = placeOfTrace(sites, trace, entry);
    problems.push(asSourceError(cause, `read Dag "${id}"`, place).problem);
  };
  for (const { dag, trace, message } of record.failures) lose(dag, trace, message);
  const dags = record.dags.flatMap((each) => {
    try {
      const built = buildPythonDag(each, entry, sites);
      const refusals = checkPythonDag(built.dag, sites, files);
      const found = built.problems.concat(refusals, brokenTemplates(built.dag, record, sites));
      const warnings = (present: Files): Problem[] =>
        refusals.some(isError) ? [] : warnOfPythonDag(built.dag, sites, present);
      const loads = !isRefused && !found.some(isError);
      const mentions = pythonMentions(each, built.dag, { files, sites, sources });
      return { dag: withTarget({ ...built.dag, loads }, target), problems: found, mentions, warnings };
    } catch (error) {
      lose(each.id, each.trace, error);
      return [];
    }
  });
  const failed = record.fault !== undefined || dags.length < record.dags.length + record.failures.length;
  return { dags, sites, problems, failed };
}
