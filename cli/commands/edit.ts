import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Intent } from "../../core/edits/intent.ts";
import type { Refusal } from "../../core/edits/outcome.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import type { Files } from "../../core/project/project.ts";
import type { Scenario } from "../../core/simulator/public/scenario.ts";
import { applyEdits } from "../../core/source/text-edit.ts";
import type { EditChecker } from "../../core/workspace/type-guard.ts";
import { diskFiles } from "../../worker-sandbox/node/disk-files.ts";
import { finishWritesBeforeStopping, removeAbandonedBeside, writeAll } from "../atomic-write.ts";
import { type Command, type Result, UsageError } from "../command.ts";
import { parseIntent } from "../parse-intent.ts";
import { printable } from "../print.ts";
import { changedSince, type DiskProject, locateProject, withWorkspace } from "../project.ts";
import { secretsOf } from "../secrets.ts";

function unifiedDiff(files: Files, changed: Map<string, string>): string {
  return Array.from(changed, ([path, text]) => {
    const old = files.get(path);
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(
      old === undefined ? "/dev/null" : `a/${path}`,
      `b/${path}`,
      old ?? "",
      text,
      undefined,
      undefined,
      options,
    );
  }).join("");
}

async function refused(project: DiskProject, refusal: Refusal): Promise<Result> {
  const filter = await secretsOf(project);
  const { code, at } = refusal;
  const message = filter.code(refusal.message);
  const changesWithAll = refusal.changesWithAll?.map((change) => filter.code(change));
  const offer = changesWithAll ? `${message} Add "all": true to make them all.` : message;
  const lines = [
    at ? `${at.file}:${at.line}: ${offer}` : offer,
    ...(changesWithAll ?? []).map((change) => `  ${change}`),
  ];
  return {
    exitCode: 1,
    json: { ok: false, diff: "", message: lines[0], code, file: at?.file, line: at?.line, changesWithAll },
    text: () => "",
    stderr: lines.map(printable).join("\n"),
  };
}

/** The compiler is loaded only for an edit that needs it. */
function checkerFor(root: string): EditChecker {
  return {
    files: () => diskFiles(root),
    errorsIn: async (...question) => (await import("../type-check.ts")).errorsInScripts(root, ...question),
  };
}

/** What a scenario needs for the first run of a recipe, if anything. */
async function scenarioFor(intent: Intent, dags: DagGraph[], dagId?: string): Promise<Scenario | undefined> {
  const recipes = (intent.op === "batch" ? intent.intents : [intent]).filter(
    (each) => each.op === "add-recipe",
  );
  if (recipes.length === 0) return undefined;
  const { withSetUp } = await import("../../core/edits/recipes/set-up.ts");
  const dag = dags.find(({ id }) => id === dagId) ?? dags.at(-1)!;
  const scenario = recipes.reduce<Scenario>((all, each) => withSetUp(all, dag, each), {});
  return Object.keys(scenario).length > 0 ? scenario : undefined;
}

export const edit: Command = {
  name: "edit",
  args: "PATH INTENT",
  summary: "Change a Dag's code by an intent given as JSON, and print the diff",
  formats: ["text", "json"],
  options: {
    dag: { value: "ID", help: "The Dag to edit, when there are several" },
    write: { help: "Apply the diff to the files" },
  },
  async run({ args, option, flag }) {
    const intent = parseIntent(args[1]!);
    const project = locateProject(args[0]!);
    const startedAt = Date.now();
    const outcome = await withWorkspace(project, (workspace) => {
      workspace.checkEditsWith(checkerFor(project.root));
      return workspace.plan(intent, option("dag"));
    });
    if (!outcome.ok && (outcome.code === "which-dag" || outcome.code === "unknown-dag"))
      throw new UsageError(outcome.message);
    if (!outcome.ok) return refused(project, outcome);

    const files = diskFiles(project.root);
    const touched = outcome.edits.find(({ file }) => changedSince(project.root, file, startedAt));
    if (touched)
      return refused(project, {
        ok: false,
        code: "changed",
        message: `${touched.file} changed while the edit was planned. Try again.`,
      });
    const changed = applyEdits(files, outcome.edits);
    const diff = unifiedDiff(files, changed);
    if (flag("write")) {
      finishWritesBeforeStopping();
      removeAbandonedBeside(project.root, changed.keys());
      writeAll(project.root, changed);
    }
    const { message, notes } = outcome;
    const scenario = await scenarioFor(intent, outcome.evaluation.dags, option("dag"));
    const advice = scenario
      ? [`To simulate it, give --scenario a file with ${JSON.stringify(scenario)}`]
      : [];
    const reminder = flag("write") || diff === "" ? [] : ["Nothing was written. Add --write to apply this."];
    return {
      exitCode: 0,
      json: { ok: true, diff, message, notes, scenario },
      text: () => (process.stdout.isTTY ? diff.replace(/[^\t\r\n]+/g, printable) : diff).replace(/\n$/, ""),
      stderr: [message, ...notes, ...advice, ...reminder].map(printable).join("\n"),
    };
  },
};
