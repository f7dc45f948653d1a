import { unsilenced } from "../../core/checks/report/silencing.ts";
import { limitsOfVerdict, unseenParts } from "../../core/checks/report/unseen.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { isScript } from "../../core/project/resolve.ts";
import { Targets } from "../../core/project/target.ts";
import { plural } from "../../core/words.ts";
import { diskFiles } from "../../worker-sandbox/node/disk-files.ts";
import { type Command, DAG_OPTION } from "../command.ts";
import { printable, printProblems } from "../print.ts";
import { withProgress } from "../progress.ts";
import { type DiskProject, type Loaded, loadDags, locateProject } from "../project.ts";
import { withoutSecrets } from "../secrets.ts";
import { annotation, sarif } from "./check-formats.ts";

interface Settings {
  dagId?: string;
  withTypes: boolean;
  conditions: Parameters<typeof loadDags>[2];
}

/** Its `problems` include those of types, and are in the order of the files. */
async function checkProject(
  project: DiskProject,
  { dagId, withTypes, conditions }: Settings,
): Promise<Loaded> {
  const loaded = await loadDags(project, dagId, conditions);
  const typed = withTypes
    ? await withProgress("Checking types", async () =>
        (await import("../type-check.ts")).typeProblems(project.root, loaded, dagId),
      )
    : [];
  const problems = [...loaded.problems, ...(await withoutSecrets(project, typed))].sort((a, b) =>
    a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
  );
  return { ...loaded, problems };
}

async function newSince(
  ref: string,
  project: DiskProject,
  problems: Problem[],
  settings: Settings,
): Promise<Problem[]> {
  const { withProjectAt } = await import("../git.ts");
  const { newProblems } = await import("../../core/checks/report/new-problems.ts");
  return withProjectAt(project, ref, async (old) => {
    if (!old || problems.length === 0) return problems;
    const withTypes = problems.some(({ code }) => code === "type-error" || code === "type-mismatch");
    // The chosen Dag may not have been there.
    const before = await checkProject(old, { ...settings, dagId: undefined, withTypes });
    return newProblems(
      { problems: before.problems, files: diskFiles(old.root) },
      { problems, files: diskFiles(project.root) },
    );
  });
}

/** To a team on Airflow 2, these problems would otherwise be so many false alarms. */
function assumedTarget(problems: Problem[], { root }: DiskProject): string[] {
  const old = problems.find(({ code }) => code === "airflow-2");
  if (!old || process.env.DAGWRIGHT_PYTHON || new Targets(diskFiles(root)).of(old.file).source) return [];
  return ['Airflow 3 was assumed; for another, put { "airflow": "2.10" } in dagwright.json.'];
}

function countsOf(problems: Problem[], adjective: string): string {
  const counts = (["error", "warning", "info"] as const).flatMap((severity) => {
    const count = problems.filter((each) => each.severity === severity).length;
    return count > 0 ? plural(count, adjective + (severity === "info" ? "note" : severity)) : [];
  });
  return counts.join(", ") || `no ${adjective}problems`;
}

export const check: Command = {
  name: "check",
  args: "PATH",
  summary: "Find problems, type errors included; an error gives exit code 1",
  formats: ["text", "json", "github", "sarif"],
  options: {
    ...DAG_OPTION,
    base: { value: "REF", help: "Report only the problems that this git ref does not have" },
    fix: {
      help: "First apply the safe fixes, which respell Airflow 2 for Airflow 3 and add missing imports",
    },
    "no-types": { help: "Leave out the type checker, which takes most of the time" },
  },
  async run({ args, option, flag, format }) {
    const project = locateProject(args[0]!);
    const [dagId, base] = [option("dag"), option("base")];
    const settings = { dagId, withTypes: !flag("no-types"), conditions: { now: Date.now(), seed: 1 } };
    const fixed = flag("fix") ? await (await import("../fix.ts")).fixProject(project, dagId) : undefined;
    const { evaluation, problems: all } = await checkProject(project, settings);
    const wanted = unsilenced(all, evaluation, diskFiles(project.root));
    const problems = base === undefined ? wanted : await newSince(base, project, wanted, settings);

    const isChosen = (id: string): boolean => dagId === undefined || id === dagId;
    const dags = evaluation.dags.filter(({ id }) => isChosen(id));
    const handlers = evaluation.handlers.filter((each) => isChosen(each.dagId));
    const ids = new Set([...dags.map(({ id }) => id), ...handlers.map((each) => each.dagId)]);
    const unseen = unseenParts(evaluation, dags, all);
    if (!settings.withTypes && [...dags, ...handlers].some(({ entry }) => isScript(entry)))
      unseen.push("types");
    const [silenced, old] = [all.length - wanted.length, wanted.length - problems.length];
    const summary = [
      `Checked ${plural(ids.size, "Dag")}: ${countsOf(problems, base === undefined ? "" : "new ")}.`,
      ...(old > 0 ? [`Already in ${base}: ${plural(old, "problem")}.`] : []),
      ...assumedTarget(problems, project),
      ...limitsOfVerdict(unseen, silenced),
    ].join(" ");

    const text = (): string => {
      if (format === "sarif") return sarif(project.root, problems, summary);
      const lines =
        format === "github"
          ? problems.map((each) => annotation(project.root, each)).join("\n")
          : printProblems(problems);
      return [lines, printable(summary)].filter(Boolean).join("\n");
    };
    return {
      exitCode: problems.some(({ severity }) => severity === "error") ? 1 : 0,
      json: {
        problems,
        ...(unseen.length > 0 && { unseen }),
        ...(silenced > 0 && { silenced }),
        ...(old > 0 && { old }),
        fixed: fixed?.files,
      },
      stderr: fixed?.text,
      text,
    };
  },
};
