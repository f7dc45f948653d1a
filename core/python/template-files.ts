import { dirname, join } from "pathe";
import { cached } from "../cached.ts";
import type { JsonValue } from "../graph/graph.ts";
import { PROJECT_ROOT } from "../project/listing.ts";
import { type Files, unlessUnreadable } from "../project/project.ts";

/** The endings for which Airflow's operators load a template field from a file. */
const TEMPLATE_FILE = /^[^\s{]+\.(?:sql|hql|sh|bash|json|ya?ml|html|j2|jinja2?)$/;
const INCLUDE = /\{%-?\s*(?:include|import|from|extends)\s+["']([^"']+)["']/g;

/** Gives the file that a template field names, and those that it includes. */
export function templateFinder(
  files: Files,
  entry: string,
  searchPath: JsonValue | undefined,
): (field: string) => string[] {
  const given = [searchPath ?? []].flat().filter((folder) => typeof folder === "string");
  // The folder that is open may be any of those on the way down from the project's root.
  const readings = (folder: string): string[] =>
    folder
      .replace(`${PROJECT_ROOT}/`, "")
      .split("/")
      .map((_, at, parts) => parts.slice(at).join("/"));
  const folders = [dirname(entry), ...given.flatMap(readings), ...(given.length > 0 ? ["."] : [])];
  const textOf = (path: string): string | undefined => unlessUnreadable(() => files.get(path));
  const find = (name: string): string[] =>
    folders
      .map((folder) => join(folder, name))
      .filter((path) => !path.startsWith("/") && textOf(path) !== undefined)
      .slice(0, 1);
  const known = new Map<string, string[]>();
  return (field) => {
    if (!TEMPLATE_FILE.test(field)) return [];
    return cached(known, field, () => {
      const found = new Set(find(field));
      for (const path of found)
        for (const [, name] of textOf(path)!.matchAll(INCLUDE))
          for (const each of find(name!)) found.add(each);
      return [...found];
    });
  };
}
