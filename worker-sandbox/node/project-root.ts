import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { DAGS_FOLDER } from "../../core/project/paths.ts";

/** Nothing above a folder that has one of these is the project's. */
const TOP_MARKS = ["dagwright.json", ".git"];
const PROJECT_MARKS = [
  ...["package.json", "tsconfig.json", "pyproject.toml", "setup.py", "requirements.txt"],
  ...["airflow.cfg", ".astro", "docker-compose.yml", "docker-compose.yaml"],
];

const has = (folder: string, names: string[]): boolean =>
  names.some((name) => existsSync(join(folder, name)));

function isWorkspace(folder: string): boolean {
  try {
    return (
      has(folder, ["pnpm-workspace.yaml"]) ||
      /"workspaces"\s*:/.test(readFileSync(join(folder, "package.json"), "utf8"))
    );
  } catch {
    return false;
  }
}

/** The real location of the root of the project that a folder is in. `docs/files.md` states the rules. */
export function findRoot(folder: string): string {
  // These hold many projects, whatever lies about in them.
  const shared = [homedir(), tmpdir()].filter(existsSync).map((each) => realpathSync.native(each));
  const isShared = (each: string): boolean => shared.includes(each) || dirname(each) === each;
  const above = [realpathSync.native(folder)];
  while (!isShared(above.at(-1)!) && !isShared(dirname(above.at(-1)!))) above.push(dirname(above.at(-1)!));
  const heights = [
    above.findIndex(isWorkspace),
    above.findIndex((each) => has(each, PROJECT_MARKS)),
    above.findIndex((_, at) => at > 0 && basename(above[at - 1]!) === DAGS_FOLDER),
  ];
  return above.find((each) => has(each, TOP_MARKS)) ?? above[Math.max(0, ...heights)]!;
}
