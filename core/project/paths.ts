import { freeName } from "../free-name.ts";

/** A folder that tools make, and that is no part of a project's sources. */
export function isSkippedFolder(name: string): boolean {
  return /^(?:\..*|node_modules|__pycache__|venv|site-packages|__MACOSX)$/s.test(name);
}

export function isInSkippedFolder(path: string): boolean {
  return path.split("/").slice(0, -1).some(isSkippedFolder);
}

/** Why a text cannot be the path of a project's file, if it cannot. */
export function pathFault(path: string): string | undefined {
  const parts = path.split("/");
  if (parts.at(-1) === "") return "A file needs a name.";
  if (/^[a-z]:/i.test(path) || parts.some((part) => /^\.{0,2}$/.test(part)))
    return "A path leads down from the project's folder, as in dags/sales.ts.";
  if (/[\\\p{Cc}\p{Cs}]/u.test(path)) return "A path holds no backslash and no control character.";
  const skipped = parts.slice(0, -1).find(isSkippedFolder);
  return skipped && `Files in ${skipped} are not part of a project.`;
}

/** `path`, or else the first of `name-2.ts`, `name-3.ts` and so on that is free. */
export function freePath(path: string, isTaken: (path: string) => boolean): string {
  const [, stem, ending] = /^(.*?[^/])((?:\.[^/]*)?)$/s.exec(path)!;
  return freeName(stem!, "-", (name) => isTaken(name + ending)) + ending;
}

export function isPython(path: string): boolean {
  return path.endsWith(".py");
}

/** The name of the folder that Airflow reads Dags from, unless it is told another. */
export const DAGS_FOLDER = "dags";

/** Whether two files lie in different Dags folders, as in a repository that holds several Airflow projects. */
export function areDeployedApart(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => {
    const folders = path.split("/").slice(0, -1);
    return folders.slice(0, folders.indexOf(DAGS_FOLDER) + 1).join("/");
  });
  return a !== "" && b !== "" && a !== b;
}
