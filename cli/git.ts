import { spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "pathe";
import { foldersOf } from "../core/project/listing.ts";
import { isInSkippedFolder } from "../core/project/paths.ts";
import { isOutsideProject } from "../core/project/resolve.ts";
import { findRoot } from "../worker-sandbox/node/project-root.ts";
import { statOf } from "../worker-sandbox/node/walk.ts";
import { UsageError } from "./command.ts";
import { withProgress } from "./progress.ts";
import { type DiskProject, locateProject } from "./project.ts";
import { beforeStopping } from "./stopping.ts";

function git(
  cwd: string,
  args: string[],
  more: { input?: string; env?: NodeJS.ProcessEnv } = {},
): { ok: boolean; out: string; why: string } {
  const env = { ...process.env, ...more.env };
  const run = spawnSync("git", args, { cwd, env, input: more.input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (run.error)
    throw new Error(`Comparing with a git ref needs git, which did not start: ${run.error.message}.`);
  return { ok: run.status === 0, out: run.stdout.replace(/\n$/, ""), why: run.stderr.trim() };
}

/** Links to each installed package. A workspace's own packages lead into the copy, to be as they were. */
function lendPackages(top: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const name of readdirSync(join(top, folder))) {
    const path = join(folder, name);
    if (!statOf(join(top, path))?.isDirectory() || existsSync(join(copy, path))) continue;
    if (name.startsWith("@")) {
      lendPackages(top, copy, path);
      continue;
    }
    const real = relative(top, realpathSync.native(join(top, path)));
    const isWorkspaces = !isOutsideProject(real) && existsSync(join(copy, real, "package.json"));
    symlinkSync(join(isWorkspaces ? copy : top, real), join(copy, path), "junction");
    if (isWorkspaces) lendBuildOutput(top, copy, real);
  }
}

/** Git has no old version of the folders that it ignores, such as a package's `dist`. */
function lendBuildOutput(top: string, copy: string, folder: string): void {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  for (const name of git(join(top, folder), args).out.split("\0")) {
    const path = join(folder, name.slice(0, -1));
    if (/^[^/]+\/$/.test(name) && name !== "node_modules/" && !existsSync(join(copy, path)))
      symlinkSync(join(top, path), join(copy, path), "junction");
  }
}

/** What git does not hold and a Dag still needs: in the given folder, in those above it, and in each package. */
function lendUntracked(top: string, copy: string, prefix: string, paths: string[]): void {
  const packages = paths.filter((path) => basename(path) === "package.json" && !isOutsideProject(path));
  for (const folder of new Set([`${prefix}.`, ...packages].flatMap(foldersOf))) {
    const lacks = (name: string): boolean =>
      existsSync(join(top, folder, name)) && !existsSync(join(copy, folder, name));
    if (lacks("node_modules")) lendPackages(top, copy, join(folder, "node_modules"));
    if (lacks(".env")) copyFileSync(join(top, folder, ".env"), join(copy, folder, ".env"));
  }
}

/** The id of the commit that `ref` names now, in the repository that holds `root`. */
export function commitAt(root: string, ref: string): string {
  const where = git(root, ["rev-parse", "--show-toplevel"]);
  if (!where.ok) throw new UsageError(`--base needs a git repository, and git says of ${root}: ${where.why}`);
  const commit = git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (commit.ok) return commit.out;
  throw new UsageError(`There is no git ref "${ref}" in ${where.out}. In a shallow clone, fetch it first.`);
}

/**
 * Gives `work` a temporary copy of the folder `root` as it was at `ref`, in a copy of its repository; an empty one if it was not there.
 * `changed` lists the project's files that differ on disk, but for those that git ignores, as paths from `root`.
 * The repository's index and working tree are not touched.
 */
export async function withFolderAt<T>(
  root: string,
  ref: string,
  work: (root: string, changed: () => string[]) => Promise<T>,
): Promise<T> {
  const commit = commitAt(root, ref);
  const top = git(root, ["rev-parse", "--show-toplevel"]).out;
  const prefix = git(root, ["rev-parse", "--show-prefix"]).out;

  const scratch = mkdtempSync(join(tmpdir(), "dagwright-base-"));
  const [copy, index] = [join(scratch, "tree"), join(scratch, "index")];
  const atRef = (args: string[], input?: string, env?: NodeJS.ProcessEnv) =>
    git(top, ["-c", "core.splitIndex=false", ...args], { input, env: { ...env, GIT_INDEX_FILE: index } });
  const must = (args: string[], input?: string): string => {
    const { ok, out, why } = atRef(args, input);
    if (!ok) throw new Error(`git could not read ${ref}: ${why}`);
    return out;
  };
  const removeCopy = (): void => rmSync(scratch, { recursive: true, force: true });
  // The copy may hold the project's `.env`.
  const leaveSignals = beforeStopping(removeCopy);
  try {
    must(["read-tree", commit]);
    const paths = must(["ls-files", "-z"]).split("\0").filter(Boolean);
    const checkOut = ["checkout-index", "-z", "--stdin", `--prefix=${copy}/`];
    const listOf = (isInside: boolean): string =>
      paths.flatMap((path) => (path.startsWith(prefix) === isInside ? `${path}\0` : [])).join("");
    await withProgress(`Copying ${ref}`, () => must(checkOut, listOf(true)));
    // Code may import or read anything in the repository. But a large file elsewhere is not worth a download, nor a
    // failure where a partial clone lacks it.
    atRef(checkOut, listOf(false), { GIT_LFS_SKIP_SMUDGE: "1" });
    // The copy gets the same root as the original.
    for (const folder of [prefix, ".git"]) mkdirSync(join(copy, folder), { recursive: true });
    lendUntracked(top, copy, prefix, paths);
    const changed = (): string[] => {
      const within = `:(literal)${relative(top, findRoot(root)) || "."}`;
      const listed = must(["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", within]);
      const own = listed.split("\0").filter((path) => path && !isInSkippedFolder(path.replace(prefix, "")));
      return own.map((path) => relative(join(top, prefix), join(top, path)));
    };
    return await work(join(copy, prefix), changed);
  } finally {
    removeCopy();
    leaveSignals();
  }
}

/** Gives `work` a project as it was at `ref`, to load or check like any other. It is undefined if its entry was not there. */
export function withProjectAt<T>(
  { root, entry }: DiskProject,
  ref: string,
  work: (old: DiskProject | undefined, changed: () => string[]) => Promise<T>,
): Promise<T> {
  return withFolderAt(root, ref, (copy, changed) =>
    work(existsSync(join(copy, entry ?? "")) ? { root: copy, entry, copyOf: root } : undefined, changed),
  );
}

/** The same for a file or folder that is no longer on disk. */
export function withDeletedAt<T>(
  path: string,
  ref: string,
  work: (old: DiskProject) => Promise<T>,
): Promise<T> {
  let above = resolve(path);
  while (!existsSync(above)) above = dirname(above);
  return withFolderAt(above, ref, (copy) => {
    const old = join(copy, relative(above, resolve(path)));
    if (!existsSync(old)) throw new UsageError(`There is no file or folder ${path}, here or at ${ref}.`);
    return work(locateProject(old));
  });
}
