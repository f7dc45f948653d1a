// What the commands print may end in a CI log or a pull request, so it passes the secret filter first.

import { readDotenv } from "../core/project/dotenv.ts";
import { unlessUnreadable } from "../core/project/project.ts";
import type { SecretFilter } from "../core/share/secrets.ts";
import type { Environment } from "../core/share/secrets-in-runs.ts";
import { diskFiles } from "../worker-sandbox/node/disk-files.ts";
import { namedInterpreter } from "./engine.ts";
import type { DiskProject } from "./project.ts";

/** The shell's variables reach only live tasks and the user's own Python. */
export function environmentOf({ root }: DiskProject, isLive = false): Environment {
  const shell = isLive || namedInterpreter() ? (process.env as Record<string, string>) : undefined;
  return { dotenv: unlessUnreadable(() => readDotenv(diskFiles(root))) ?? {}, shell };
}

/** It knows the secrets in the projects' environments, which the code may have put in any argument or error. */
export async function secretsOf(...projects: DiskProject[]): Promise<SecretFilter> {
  const { filterOfEnvironments } = await import("../core/share/secrets-in-runs.ts");
  return filterOfEnvironments(projects.map((each) => environmentOf(each)));
}

/** Where there is nothing to say, the filter is not loaded. */
export async function withoutSecrets<Said extends { message: string }>(
  project: DiskProject,
  all: Said[],
): Promise<Said[]> {
  if (all.length === 0) return all;
  const filter = await secretsOf(project);
  return all.map((said) => ({ ...said, message: filter.code(said.message) }));
}
