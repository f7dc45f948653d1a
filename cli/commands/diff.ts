import { existsSync } from "node:fs";
import type { DagDiff } from "../../core/diff/diff.ts";
import { diffMarkdown } from "../../core/diff/markdown.ts";
import { diffText } from "../../core/diff/text.ts";
import { compareVersions, type ProjectDiff } from "../../core/diff/versions.ts";
import { toSvg } from "../../core/export/svg.ts";
import type { Edge } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { didYouMean } from "../../sdk/nearest.ts";
import { type Command, DAG_OPTION, UsageError } from "../command.ts";
import { withDeletedAt, withProjectAt } from "../git.ts";
import { printable, printProblems } from "../print.ts";
import { withProgress } from "../progress.ts";
import { type DiskProject, locateProject } from "../project.ts";
import { type DiskVersion, filesThatDiffer, NO_VERSION, openVersion, secretsOf } from "../versions.ts";

/** A folder may gain its first Dag or lose its last, but a file that is named should hold one. */
function missingDag(before: DiskVersion, after: DiskVersion): Problem[] {
  const { dags, handlers } = before.evaluation;
  const isDue = after.source?.entry !== undefined || dags.length + handlers.length === 0;
  return isDue ? after.evaluation.problems.filter(({ code }) => code === "no-dag") : [];
}

async function compareProjects(
  old: DiskProject | undefined,
  project: DiskProject | undefined,
  changedFiles: string[],
  dagId: string | undefined,
): Promise<ProjectDiff> {
  // One clock and seed for both, so that a date taken from the clock is no change.
  const conditions = { now: Date.now(), seed: 1 };
  const open = (each: DiskProject | undefined) => (each ? openVersion(each, conditions) : NO_VERSION);
  const [before, after] = await withProgress("Running the Dag files", () =>
    Promise.all([open(old), open(project)]),
  );
  try {
    const result = await withProgress("Comparing", () =>
      compareVersions(before, after, { changedFiles, dagId, now: conditions.now }),
    );
    result.problems.push(...missingDag(before, after));
    const ids = [after, before].flatMap(({ evaluation }) => evaluation.dags.map(({ id }) => id));
    if (dagId !== undefined && result.problems.length === 0 && !ids.includes(dagId))
      throw new UsageError(`Neither version has a Dag "${dagId}".${didYouMean(dagId, ids)}`);
    return result;
  } finally {
    before.dispose();
    after.dispose();
  }
}

function compare(
  [first, second]: (string | undefined)[],
  ref: string | undefined,
  dagId: string | undefined,
): Promise<ProjectDiff> {
  if ((second === undefined) === (ref === undefined))
    throw new UsageError("diff takes either OLD NEW, or PATH --base REF.");
  if (ref !== undefined && !existsSync(first!))
    return withDeletedAt(first!, ref, (old) => compareProjects(old, undefined, [], dagId));
  const project = locateProject(second ?? first!);
  if (ref !== undefined)
    return withProjectAt(project, ref, (old, changed) => compareProjects(old, project, changed(), dagId));
  const old = { ...locateProject(first!), copyOf: project.root };
  return compareProjects(old, project, filesThatDiffer(old, project), dagId);
}

function diffJson({ merged: _, edges, ...diff }: DagDiff): object {
  const plain = (list: Edge[]): object[] => list.map(({ sources: _, ...edge }) => edge);
  return { ...diff, edges: { added: plain(edges.added), removed: plain(edges.removed) } };
}

export const diff: Command = {
  name: "diff",
  args: "OLD [NEW]",
  summary: "Say what a change does to tasks, edges, options, code and behaviour",
  formats: ["text", "json", "markdown", "svg"],
  options: {
    base: { value: "REF", help: "Compare one path with itself at this git ref, in place of OLD NEW" },
    ...DAG_OPTION,
  },
  async run({ args, option, format }) {
    const result = await compare(args, option("base"), option("dag"));
    const { dags, problems } = result;
    const changed = dags.filter(({ status }) => status !== "unchanged");
    return {
      exitCode: problems.some(({ severity }) => severity === "error") ? 1 : 0,
      json: { ...result, dags: dags.map(diffJson) },
      text() {
        if (format === "markdown") return diffMarkdown(result, secretsOf(args[1] ?? args[0]!));
        if (format === "svg")
          return toSvg((changed.length > 0 ? changed : dags).map(({ id, merged }) => ({ id, ...merged })));
        return diffText(result).map(printable).join("\n");
      },
      stderr: printProblems(problems),
    };
  },
};
