// Which files a Python module may import, read from its text, for a server that must not run it.

import { dirname, join, relative } from "pathe";
import { locationOf, placeOf } from "./listing.ts";
import { type Files, unlessUnreadable } from "./project.ts";
import { readSettings } from "./settings.ts";

const COMMENTS_AND_TEXTS = /"""[\s\S]*?"""|'''[\s\S]*?'''|("[^"\n]*"|'[^'\n]*')|#.*/g;
const IMPORT =
  /(?:^|[;:])[ \t\uFEFF]*(?:from[ \t]+([\p{L}\p{N}_.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^\r\n;]*)|\bimport_module\(\s*["']([\w.]+)["']/gmu;

/** Without its comments, its long strings and its continuations. */
export function codeOf(text: string): string {
  return text.replace(COMMENTS_AND_TEXTS, "$1").replace(/\\\r?\n/g, " ");
}

/** Each has leading dots if it is relative. In `from a import b`, `b` may be a module too. */
export function importedNames(code: string): string[] {
  return [...code.matchAll(IMPORT)].flatMap(([, from, list, literal]) => {
    if (literal) return literal;
    const names = list!.split(",").flatMap((each) => /[\p{L}\p{N}_.]+/u.exec(each)?.[0] ?? []);
    return from ? [from, ...names.map((name) => from.replace(/[^.]$/, "$&.") + name)] : names;
  });
}

/** The folders that the sandbox searches, nearest first. `importer.py` has the same list. */
export function searchedFolders(files: Files, entry: string): string[] {
  const top = join(".", ...placeOf(files).map(() => ".."));
  const folders = [join(".", dirname(entry))];
  for (let left = entry.split("/").length + placeOf(files).length; left > 0 && folders.at(-1) !== top; left--)
    folders.push(join(folders.at(-1)!, ".."));
  const added = readSettings(files).importPaths.map((path) => join(top, path));
  return [...folders, ...folders.map((folder) => join(folder, "plugins")), ...added];
}

/** Folders that code may put on `sys.path`: runs of the texts that it spells, from each searched folder. */
function addedFolders(code: string, searched: string[]): string[] {
  if (!code.includes("sys.path")) return [];
  return code.split("\n").flatMap((line) => {
    if (!/path|dir|parent|root/i.test(line)) return [];
    const names = Array.from(line.matchAll(/["']([\w./-]+)["']/g), ([, name]) => name!);
    return names.length === 0 ? [] : searched.map((folder) => join(folder, ...names));
  });
}

/** Reads, through `files`, every module that `entries` import at any depth. */
export function followPythonImports(files: Files, entries: string[]): void {
  const read = (path: string): string | undefined => unlessUnreadable(() => files.get(path));
  // A path that goes up and comes back down, as to the package that holds the folder, must be the one Python asks for.
  const location = locationOf(files);
  const shortest = (path: string): string => relative(location, join(location, path));
  const reached = new Map(entries.map((entry) => [entry, searchedFolders(files, entry)]));
  for (const [from, inherited] of reached) {
    const code = codeOf(read(from) ?? "");
    const folders = [...new Set([...inherited, ...addedFolders(code, searchedFolders(files, from))])];
    for (const name of new Set(importedNames(code))) {
      const dots = /^\.*/.exec(name)![0].length;
      const parts = name.split(".").filter(Boolean);
      for (const folder of dots > 0 ? [join(dirname(from), "../".repeat(dots - 1))] : folders) {
        const modules = parts.map((_, at) => join(folder, ...parts.slice(0, at + 1)));
        const paths = modules.flatMap((module) => [`${module}/__init__.py`, `${module}.py`]).map(shortest);
        for (const path of paths)
          if (!reached.has(path) && read(path) !== undefined) reached.set(path, folders);
      }
    }
  }
}
