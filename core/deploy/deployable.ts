// A project as Airflow's own tools want it, with the steps that deploy it.

import { DEFAULT_QUEUE } from "../../sdk/package.ts";
import type { Evaluation } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { freePath, isPython } from "../project/paths.ts";
import { type Files, faultIn } from "../project/project.ts";
import { isPackageFile, isScript } from "../project/resolve.ts";
import type { Leaving } from "../share/secrets.ts";
import { layoutOf } from "./layout.ts";
import { entriesOf, findLookups, type LookupKind, type Lookups } from "./lookups.ts";
import { packing } from "./packing.ts";
import { pythonSteps } from "./python-steps.ts";
import { type DeployStep, listing, STEPS_TITLE, stepsMarkdown } from "./steps.ts";

export interface Deployable {
  /** The files that leave, and those that build them. */
  files: Map<string, string | Uint8Array>;
  steps: DeployStep[];
}

/** These deploy, and then do not run. */
const FATAL_WARNINGS = new Set([
  "absent-api",
  "breaks-when-packed",
  "never-registered",
  "never-served",
  "no-queue",
]);

const blocks = ({ severity, code }: Problem): boolean => severity === "error" || FATAL_WARNINGS.has(code);

/** A draft that serves nothing cannot be packed, and must not stop those that can. */
function scriptsToPack(files: Files, evaluation: Evaluation): string[] {
  const serving = entriesOf({
    ...evaluation,
    dags: evaluation.dags.filter(({ served }) => served),
    failedEntries: evaluation.failedEntries.filter((path) => files.get(path)?.includes(".serve(")),
  }).filter(isScript);
  return serving.length > 0 ? serving : entriesOf(evaluation).filter(isScript);
}

function coordinatorStep({ dags }: Evaluation): DeployStep {
  const named = dags.flatMap((dag) =>
    dag.tasks.map(({ options, language }) =>
      language === "typescript" ? (options.queue ?? dag.options.queue) : undefined,
    ),
  );
  const queues = named.filter((queue) => typeof queue === "string");
  const routes = Object.fromEntries(
    (queues.length > 0 ? queues : [DEFAULT_QUEUE]).map((queue) => [queue, "ts"]),
  );
  return {
    text: "Install Node on the workers and the Dag processor (Airflow 3.4 or later), and add to airflow.cfg:",
    code: [
      "[sdk]",
      'coordinators = {"ts": {"classpath": "airflow.sdk.coordinators.node.NodeCoordinator"}}',
      `queue_to_coordinator = ${JSON.stringify(routes).replaceAll("%", "%%")}`,
    ],
  };
}

function lookupSteps({ found, unseen }: Lookups): DeployStep[] {
  const named = (wanted: LookupKind): string[] =>
    found
      .filter(({ kind }) => kind === wanted)
      .map(
        ({ name, optional, places: [first] }) =>
          `${name}  (${first!.file}:${first!.line}${optional ? ", has a default" : ""})`,
      );
  return [
    ...listing("Add these Connections to Airflow, under Admin:", named("connection")),
    ...listing("Add these Variables to Airflow, under Admin:", named("variable")),
    {
      text: `Add any Connection or Variable that the project's packages read, since only its own code was searched.${unseen.length > 0 ? " Check these places too, where the name could not be worked out:" : ""}`,
      ...(unseen.length > 0 && { code: unseen.map(({ file, line, why }) => `${file}:${line}: ${why}`) }),
    },
  ];
}

/**
 * `project` has all the files, and the installed packages where there are any; only those of `going` reach the zip.
 * `bytes` has the content of those that are not text. Throws a `SourceError` if a package.json or tsconfig.json is not JSON.
 */
export function deployableProject(
  project: Files,
  going: Leaving,
  evaluation: Evaluation,
  bytes: ReadonlyMap<string, Uint8Array> = new Map(),
): Deployable {
  const entries = entriesOf(evaluation);
  const [scripts, python] = [scriptsToPack(project, evaluation), entries.filter(isPython)];
  const { pathOf, files: laidOut } = layoutOf(project, going.files.keys());
  const files: Deployable["files"] = new Map(
    Array.from(going.files, ([path, text]) => [pathOf(path), bytes.get(path) ?? text]),
  );
  const packed =
    scripts.length > 0 ? packing(laidOut, new Set(files.keys()), scripts.map(pathOf)) : undefined;
  const isUnread = (path: string): boolean =>
    !isPackageFile(path) && !bytes.has(path) && Boolean(faultIn(project.get(path)!));
  const steps = [
    ...listing(
      "Fix these first, or Airflow will not run the Dags:",
      evaluation.problems.filter(blocks).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ),
    ...listing(
      "These look secret, and were left out. Where the code needs one, put it back or set what it holds on the workers:",
      going.leftOut,
    ),
    ...listing(
      "These look secret, and are in the zip as written. Move each secret to a Connection or a Variable:",
      going.exposed,
    ),
    ...listing(
      "These are in the zip and are not plain text, so a secret in them may have gone unseen:",
      [...bytes.keys()].filter((path) => going.files.has(path)).map(pathOf),
    ),
    ...listing(
      "These could not be read here, and are not in the zip. Copy in any that the code needs:",
      [...project.keys()].filter(isUnread).map(pathOf),
    ),
    ...(packed?.steps ?? []),
    ...(python.length > 0 ? pythonSteps(laidOut, [...files.keys()], python.map(pathOf)) : []),
    ...(packed ? [coordinatorStep(evaluation)] : []),
    ...lookupSteps(findLookups(project, evaluation)),
    { text: "Unpause each Dag in Airflow's UI, since a new Dag starts paused." },
  ];
  for (const [path, text] of packed?.added ?? []) files.set(path, text);
  // The steps of an earlier zip are replaced, and the user's own notes are not.
  const isUsers = (path: string): boolean => files.has(path) && !laidOut.get(path)?.startsWith(STEPS_TITLE);
  return { files: files.set(freePath("DEPLOY.md", isUsers), stepsMarkdown(steps)), steps };
}
