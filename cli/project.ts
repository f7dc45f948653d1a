import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { concerning } from "../core/graph/concerns.ts";
import type { DagGraph, Evaluation } from "../core/graph/graph.ts";
import type { Problem } from "../core/graph/problem.ts";
import { createWorkspace, type Workspace, type WorkspaceOptions } from "../core/workspace/workspace.ts";
import { didYouMean } from "../sdk/nearest.ts";
import { UsageError } from "./command.ts";
import { engineFor } from "./engine.ts";
import { withProgress } from "./progress.ts";
import { withoutSecrets } from "./secrets.ts";

export interface DiskProject {
  /** Absolute. Every path in a result is relative to it. The project's root may lie above it: see `findRoot`. */
  root: string;
  entry?: string;
  /** For a copy: the `root` that it stands for, so that a path which the code works out is no difference. */
  copyOf?: string;
}

/** A folder is its own project. An entry file's is the nearest folder with a package.json, else its own. */
export function locateProject(path: string): DiskProject {
  const location = resolve(path);
  if (!existsSync(location)) throw new UsageError(`There is no file or folder ${path}.`);
  if (statSync(location).isDirectory()) return { root: location };
  let root = dirname(location);
  while (!existsSync(join(root, "package.json")) && dirname(root) !== root) root = dirname(root);
  if (dirname(root) === root) root = dirname(location);
  return { root, entry: relative(root, location).replaceAll(sep, "/") };
}

export function changedSince(root: string, file: string, time: number): boolean {
  const changedAt = statSync(join(root, file), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return changedAt > time && changedAt <= Date.now();
}

/** Gives `work` a workspace on the project. It holds no text of its own, since its engine reads the disk. */
export async function withWorkspace<T>(
  project: DiskProject,
  work: (workspace: Workspace) => Promise<T>,
  conditions?: WorkspaceOptions["conditions"],
): Promise<T> {
  const { entry } = project;
  const engine = await engineFor(project);
  const workspace = createWorkspace({ engine, files: new Map(), entry, conditions, onDemand: true });
  try {
    return await withProgress("Running the Dag files", () => work(workspace));
  } finally {
    workspace.dispose();
  }
}

export interface Loaded {
  evaluation: Evaluation;
  /** The chosen Dags that Airflow would load. */
  dags: DagGraph[];
  /** Leaving out those of Dags that were not chosen, and of their files. Their secrets are masked. */
  problems: Problem[];
  /** False if a chosen Dag does not load, or there is nothing to load. */
  ok: boolean;
}

/** Narrows an evaluation to `--dag`, or to all of its Dags. */
function chooseDags(evaluation: Evaluation, dagId: string | undefined): Loaded {
  const chosen = evaluation.dags.filter(({ id }) => dagId === undefined || id === dagId);
  const allRan = evaluation.failedEntries.length === 0;
  const ids = [...evaluation.dags.map(({ id }) => id), ...evaluation.handlers.map((each) => each.dagId)];
  if (dagId !== undefined && !ids.includes(dagId) && allRan) {
    throw new UsageError(`There is no Dag "${dagId}".${didYouMean(dagId, ids)}`);
  }
  const isFound = dagId === undefined ? allRan && ids.length > 0 : ids.includes(dagId);
  const isWanted =
    dagId !== undefined && chosen[0]
      ? concerning(chosen[0], evaluation)
      : ({ dag }: Problem) => dagId === undefined || dag === undefined || dag === dagId;
  return {
    evaluation,
    dags: chosen.filter((dag) => dag.loads),
    problems: evaluation.problems.filter(isWanted),
    ok: isFound && chosen.every((dag) => dag.loads),
  };
}

export async function loadDags(
  project: DiskProject,
  dagId: string | undefined,
  conditions?: WorkspaceOptions["conditions"],
): Promise<Loaded> {
  const evaluate = async ({ caughtUp, graph }: Workspace): Promise<Evaluation> => {
    await caughtUp();
    return graph.getState().evaluation;
  };
  const loaded = chooseDags(await withWorkspace(project, evaluate, conditions), dagId);
  return { ...loaded, problems: await withoutSecrets(project, loaded.problems) };
}
