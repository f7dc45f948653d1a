import { statSync } from "node:fs";
import { type DagDiff, diffDags, withoutUncertain } from "../../core/diff/diff.ts";
import { changeLines, INCOMPLETE, NO_CHANGE } from "../../core/diff/lines.ts";
import { diffMarkdown } from "../../core/diff/markdown.ts";
import { toSvg } from "../../core/export/svg.ts";
import type { DagGraph, Edge, Evaluation } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { didYouMean } from "../../sdk/nearest.ts";
import { type Command, DAG_OPTION, UsageError } from "../command.ts";
import { withProjectAt } from "../git.ts";
import { printable, printProblems } from "../print.ts";
import { withProgress } from "../progress.ts";
import { type DiskProject, loadDags, locateProject } from "../project.ts";

const NOTHING: Evaluation = { dags: [], handlers: [], sites: [], problems: [], failedEntries: [] };
const SIGNS = { added: "+", removed: "-", changed: "~" };

async function evaluateBoth(
  [first, second]: (string | undefined)[],
  ref: string | undefined,
): Promise<[Evaluation, Evaluation]> {
  if ((second === undefined) === (ref === undefined))
    throw new UsageError("diff takes either OLD NEW, or PATH --base REF.");
  // One clock and seed for both, so that a date taken from the clock is no change.
  const conditions = { now: Date.now(), seed: 1 };
  const evaluate = async (project: DiskProject): Promise<Evaluation> =>
    (await loadDags(project, undefined, conditions)).evaluation;
  const project = locateProject(first!);
  if (ref === undefined) {
    const next = locateProject(second!);
    return Promise.all([evaluate({ ...project, copyOf: next.root }), evaluate(next)]);
  }
  return withProjectAt(project, ref, (old) =>
    Promise.all([old ? evaluate(old) : NOTHING, evaluate(project)]),
  );
}

/** Why Dags of one version do not load. */
function loadErrors({ dags, problems, failedEntries }: Evaluation, dagId: string | undefined): Problem[] {
  const refused = new Set(dags.filter(({ id, loads }) => !loads && (dagId ?? id) === id).map(({ id }) => id));
  const mayBeLost = failedEntries.length > 0 && dags.every(({ id }) => id !== dagId);
  return problems.filter(
    ({ severity, dag }) => severity === "error" && (dag === undefined ? mayBeLost : refused.has(dag)),
  );
}

function comparable(own: Evaluation, other: Evaluation, dagId: string | undefined): DagGraph[] {
  return withoutUncertain(own, other).filter(({ id }) => (dagId ?? id) === id);
}

function diffJson({ merged: _, edges, ...diff }: DagDiff): object {
  const plain = (list: Edge[]): object[] => list.map(({ sources: _, ...edge }) => edge);
  return { ...diff, edges: { added: plain(edges.added), removed: plain(edges.removed) } };
}

function diffText(diff: DagDiff): string {
  const behaviour = [...diff.behaviour, ...(diff.behaviourComplete ? [] : [INCOMPLETE])];
  return [
    `${diff.id}: ${diff.status}`,
    ...changeLines(diff).map(({ mark, text }) => `  ${SIGNS[mark]} ${text}`),
    ...(behaviour.length > 0 ? ["  Behaviour:", ...behaviour.map((sentence) => `    ${sentence}`)] : []),
  ]
    .map(printable)
    .join("\n");
}

export const diff: Command = {
  name: "diff",
  args: "OLD [NEW]",
  summary: "Say what a change does to tasks, edges, options and behaviour",
  formats: ["text", "json", "markdown", "svg"],
  options: {
    base: { value: "REF", help: "Compare one path with itself at this git ref, in place of OLD NEW" },
    ...DAG_OPTION,
  },
  async run({ args, option, format }) {
    const dagId = option("dag");
    const [before, after] = await evaluateBoth(args, option("base"));
    const problems = [
      ...loadErrors(before, dagId).map((each) => ({
        ...each,
        message: `In the old version: ${each.message}`,
      })),
      ...loadErrors(after, dagId),
    ];
    // A folder may gain its first Dag or lose its last, but a file that is named should hold one.
    const isFolder = (path: string | undefined): boolean => statSync(path!).isDirectory();
    const noDag = ({ problems }: Evaluation): Problem[] => problems.filter(({ code }) => code === "no-dag");
    if (args[1] !== undefined && !isFolder(args[0])) problems.push(...noDag(before));
    if (!isFolder(args.at(-1)) || before.dags.length + before.handlers.length === 0)
      problems.push(...noDag(after));
    const ids = [...after.dags, ...before.dags].map(({ id }) => id);
    if (dagId !== undefined && problems.length === 0 && !ids.includes(dagId))
      throw new UsageError(`Neither version has a Dag "${dagId}".${didYouMean(dagId, ids)}`);

    const diffs = await withProgress("Comparing", () =>
      diffDags(comparable(before, after, dagId), comparable(after, before, dagId)),
    );
    const changed = diffs.filter(({ status }) => status !== "unchanged");
    return {
      exitCode: problems.length > 0 ? 1 : 0,
      json: { dags: diffs.map(diffJson), problems },
      text() {
        if (format === "markdown") return diffMarkdown(diffs, problems);
        if (format === "svg")
          return toSvg((changed.length > 0 ? changed : diffs).map(({ id, merged }) => ({ id, ...merged })));
        return changed.map(diffText).join("\n\n") || (problems.length > 0 ? "" : NO_CHANGE);
      },
      stderr: printProblems(problems),
    };
  },
};
