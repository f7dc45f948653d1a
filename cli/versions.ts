// Projects on disk, as the versions that `compareVersions` takes.

import { readFileSync, realpathSync } from "node:fs";
import { join, relative } from "pathe";
import type { Version } from "../core/diff/versions.ts";
import type { Evaluation } from "../core/graph/graph.ts";
import type { EngineRequest } from "../core/workspace/engine.ts";
import { diskFiles } from "../worker-sandbox/node/disk-files.ts";
import { findRoot } from "../worker-sandbox/node/project-root.ts";
import { statOf, walkFolder } from "../worker-sandbox/node/walk.ts";
import { engineFor } from "./engine.ts";
import type { DiskProject } from "./project.ts";

export interface DiskVersion extends Version {
  evaluation: Evaluation;
  dispose(): void;
}

/** Where there was no project yet. */
export const NO_VERSION: DiskVersion = {
  evaluation: { dags: [], handlers: [], sites: [], problems: [], failedEntries: [] },
  source: { files: new Map(), survey: async () => ({ parts: [], owners: [], files: [], statements: [] }) },
  dispose() {},
};

/** Runs a project, and keeps its engine for reading the code. */
export async function openVersion(
  project: DiskProject,
  conditions: EngineRequest["conditions"],
): Promise<DiskVersion> {
  const { root, entry } = project;
  const engine = await engineFor(project);
  const request = { files: new Map(), entry, conditions };
  return {
    evaluation: await engine.evaluate({ ...request, withoutChecks: true }),
    source: { files: diskFiles(root), entry, survey: (asked) => engine.survey(request, asked) },
    dispose: () => engine.dispose(),
  };
}

function isSameFile(one: string, other: string): boolean {
  if (!statOf(one)?.isFile() || statOf(one)!.size !== statOf(other)?.size) return false;
  try {
    return readFileSync(one).equals(readFileSync(other));
  } catch {
    return false;
  }
}

/** As paths from each one's folder. Where both have the same place in their projects, all of those are compared. */
export function filesThatDiffer(before: DiskProject, after: DiskProject): string[] {
  const roots = [before, after].map(({ root }) => realpathSync.native(root));
  const [one, other] = roots.map((root) => relative(findRoot(root), root));
  const tops = one === other ? roots.map(findRoot) : roots;
  const listed =
    tops[0] === tops[1]
      ? []
      : tops.flatMap((top, at) => walkFolder(top).paths.map((path) => relative(roots[at]!, join(top, path))));
  const differing = [...new Set(listed)].filter(
    (path) => !isSameFile(join(roots[0]!, path), join(roots[1]!, path)),
  );
  return before.entry === after.entry
    ? differing
    : [...new Set([...differing, ...[before, after].flatMap(({ entry }) => entry ?? [])])];
}
