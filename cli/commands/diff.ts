import { existsSync } from "node:fs";
import type { DagDiff } from "../../core/diff/diff.ts";
import { diffMarkdown } from "../../core/diff/markdown.ts";
import { masked } from "../../core/diff/masked.ts";
import { diffText } from "../../core/diff/text.ts";
import { compareVersions, type ProjectDiff } from "../../core/diff/versions.ts";
import { toSvg } from "../../core/export/svg.ts";
import type { Edge } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import type { SecretFilter } from "../../core/share/secrets.ts";
import { didYouMean } from "../../sdk/nearest.ts";
import { AIRFLOW_OPTION, type Command, DAG_OPTION, type Invocation, UsageError } from "../command.ts";
import { withDeletedAt, withProjectAt } from "../git.ts";
import { printable, printProblems } from "../print.ts";
import { withProgress } from "../progress.ts";
import { type DiskProject, locateProject } from "../project.ts";
import { secretsOf } from "../secrets.ts";
import { type DiskVersion, filesThatDiffer, NO_VERSION, openVersion } from "../versions.ts";

interface Compared {
  found: ProjectDiff;
  /** It knows the secrets of both versions. */
  filter: SecretFilter;
}

/** A folder may gain its first Dag or lose its last, but a file that is named should hold one. */
function missingDag(before: DiskVersion, after: DiskVersion): Problem[] {
  const { dags, handlers } = before.evaluation;
  const isDue = after.source?.entry !== undefined || dags.length + handlers.length === 0;
  return isDue ? after.evaluation.problems.filter(({ code }) => code === "no-dag") : [];
}

function assertKnown(dagId: string | undefined, { problems }: ProjectDiff, dags: { id: string }[]): void {
  const ids = dags.map(({ id }) => id);
  if (dagId !== undefined && problems.length === 0 && !ids.includes(dagId))
    throw new UsageError(`Neither version has a Dag "${dagId}".${didYouMean(dagId, ids)}`);
}

async function compareProjects(
  old: DiskProject | undefined,
  project: DiskProject | undefined,
  changedFiles: string[],
  dagId: string | undefined,
): Promise<Compared> {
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
    assertKnown(dagId, result, [...after.evaluation.dags, ...before.evaluation.dags]);
    return { found: result, filter: await secretsOf(...[old, project].flatMap((each) => each ?? [])) };
  } finally {
    before.dispose();
    after.dispose();
  }
}

async function compareWithAirflow(
  project: DiskProject,
  address: string,
  dagId: string | undefined,
): Promise<Compared> {
  const [{ connect, orUsageError }, { compareWithDeployed }] = await Promise.all([
    import("../airflow/connect.ts"),
    import("../../core/deployed/compare/compare.ts"),
  ]);
  const { api } = connect(address);
  const now = Date.now();
  const code = await withProgress("Running the Dag files", () => openVersion(project, { now, seed: 1 }));
  code.dispose();
  const result = await withProgress("Asking Airflow", () =>
    orUsageError(compareWithDeployed(api, { ...code.source!, evaluation: code.evaluation }, { dagId, now })),
  );
  result.problems.push(...missingDag(NO_VERSION, code));
  if (result.dags.length === 0) assertKnown(dagId, result, code.evaluation.dags);
  return { found: result, filter: await secretsOf(project) };
}

function compare({ args: [first, second], option }: Invocation): Promise<Compared> {
  const [ref, address, dagId] = ["base", "airflow", "dag"].map(option);
  if ([second, ref, address].filter((each) => each !== undefined).length !== 1)
    throw new UsageError("diff takes either OLD NEW, or PATH --base REF, or PATH --airflow URL.");
  if (ref !== undefined && !existsSync(first!))
    return withDeletedAt(first!, ref, (old) => compareProjects(old, undefined, [], dagId));
  const project = locateProject(second ?? first!);
  if (address !== undefined) return compareWithAirflow(project, address, dagId);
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
    ...AIRFLOW_OPTION,
    ...DAG_OPTION,
  },
  async run(invocation) {
    const { format } = invocation;
    const { found, filter } = await compare(invocation);
    const result = masked(found, filter);
    const { dags, problems } = result;
    const changed = dags.filter(({ status }) => status !== "unchanged");
    return {
      exitCode: problems.some(({ severity }) => severity === "error") ? 1 : 0,
      json: { ...result, dags: dags.map(diffJson) },
      text() {
        if (format === "markdown") return diffMarkdown(result);
        if (format === "svg")
          return toSvg(
            (changed.length > 0 ? changed : dags).map(({ id, merged }) => ({ id, ...merged })),
            {},
            filter,
          );
        return diffText(result).map(printable).join("\n");
      },
      stderr: printProblems(problems),
    };
  },
};
