import { hasJsx, parseFile } from "../source/parse.ts";
import { SourceError } from "../source/source-error.ts";
import { importsOf } from "./entries.ts";
import { isOnNoDisk, PIN_FILE, PLACE_FILE } from "./listing.ts";
import { LINK_FILE } from "./packages.ts";
import { isPython } from "./paths.ts";
import { type Files, faultIn, orFault, unlessUnreadable, unopened } from "./project.ts";
import { followPythonImports } from "./python-imports.ts";
import { isPackageFile, isScript, mayImport, resolveImport } from "./resolve.ts";
import { readSettings } from "./settings.ts";
import { jsxRuntimeOf } from "./syntax-options.ts";
import { pinAbove } from "./target.ts";

/** Finds more than is imported, such as examples in comments, which in a package does no harm. */
const IMPORT = /(?:\b(from|import)|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
const MAX_CHARACTERS = 50_000_000;

/** Whether a match of `IMPORT` is more than a comment or a type's import. */
function isReallyImported(files: Files, from: string, match: RegExpExecArray): boolean {
  const { input, index, 1: keyword, 2: specifier } = match;
  const imports = keyword && isScript(from) ? importsOf(files, from) : undefined;
  const lineBefore = input.slice(input.lastIndexOf("\n", index) + 1, index);
  return imports ? imports.includes(specifier!) : !/^\s*(?:\/[/*]|\*)/.test(lineBefore);
}

function isImportedForTypes(files: Files, from: string, specifier: string): boolean {
  const statements = unlessUnreadable(() => parseFile(from, files.get(from)!).program.body) ?? [];
  return statements.some((each) => "source" in each && each.source?.value === specifier);
}

/**
 * The files that a project's code imports at any depth and that it does not list, with the manifests and links
 * that lead to them. Laid beside the project's own, they let a sandbox with no disk run the same code.
 * `withTypes` adds the user's files that only the type checker needs.
 */
export function outsideFiles(files: Files, withTypes = false): Map<string, string> {
  const own = new Set(files.keys());
  const found = new Map<string, string>();
  let characters = 0;
  const recording: Files = {
    keys: () => own,
    get(path) {
      const text = orFault(() => files.get(path));
      if (text instanceof SourceError) {
        // A package's file becomes one that throws, so the package gets a stand-in there too.
        const throwing = `throw new Error(${JSON.stringify(text.message)});`;
        found.set(path, isPackageFile(path) ? throwing : unopened(text.message));
        throw text;
      }
      if (text === undefined || own.has(path) || found.has(path)) return text;
      if (characters + text.length > MAX_CHARACTERS) return undefined;
      characters += text.length;
      found.set(path, text);
      return text;
    },
  };
  const reached = new Set([...own].filter(mayImport));
  const follow = (from: string, match: RegExpExecArray): void => {
    const resolveIn = (where: Files): string | undefined =>
      resolveImport(where, from, match[2]!, match[1] ? "import" : "require");
    const path = unlessUnreadable(() => resolveIn(files));
    const isUsers = path !== undefined && !own.has(path) && !isPackageFile(path) && !isPackageFile(from);
    if (
      isUsers &&
      !isReallyImported(files, from, match) &&
      !(withTypes && isImportedForTypes(files, from, match[2]!))
    )
      return;
    if (unlessUnreadable(() => resolveIn(recording)) !== undefined && mayImport(path!)) reached.add(path!);
  };
  for (const from of reached) {
    const runtime = hasJsx(from) && unlessUnreadable(() => jsxRuntimeOf(recording, from));
    const text =
      (runtime ? `require("${runtime}");\n` : "") + (unlessUnreadable(() => files.get(from)) ?? "");
    for (const match of text.matchAll(IMPORT)) follow(from, match);
  }
  recording.get(PLACE_FILE);
  readSettings(recording);
  // The files that pin a version are not sent, since they may hold passwords too.
  const pin = [...own].some(isPython) && pinAbove(files);
  if (pin) found.set(PIN_FILE, JSON.stringify(pin));
  followPythonImports(recording, [...own].filter(isPython));
  for (const path of own)
    if (mayImport(path) || isPython(path)) recording.get(path.replace(/[^/]*$/, LINK_FILE));
  return found;
}

/** Of what `outsideFiles` found, the user's own files that could be read. */
export function usersFilesIn(found: Map<string, string>): Map<string, string> {
  return new Map(
    [...found].filter(
      ([path, text]) => !isPackageFile(path) && !isOnNoDisk(path) && faultIn(text) === undefined,
    ),
  );
}
