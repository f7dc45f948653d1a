import { createRequire } from "node:module";
import { normalize, relative } from "pathe";
import type TypeScript from "typescript";
import type { Evaluation } from "../core/graph/graph.ts";
import type { Problem } from "../core/graph/problem.ts";
import { type Files, orFault, overlay, unlessUnreadable } from "../core/project/project.ts";
import { isPackageFile, isScript } from "../core/project/resolve.ts";
import { SourceError } from "../core/source/source-error.ts";
import type { Compiled } from "../core/types/compiled.ts";
import { DECLARATIONS } from "../core/types/declarations.ts";
import { edgeTypes } from "../core/types/edge-types.ts";
import { compileProject } from "../core/types/program.ts";
import { typeErrors } from "../core/types/type-errors.ts";
import { diskFiles } from "../worker-sandbox/node/disk-files.ts";
import type { Loaded } from "./project.ts";

/** A file or folder that cannot be read is the evaluation's to report. */
function leniently(files: Files): Files {
  return {
    get(path) {
      const text = orFault(() => files.get(path));
      return text instanceof SourceError ? "" : text;
    },
    keys: () => unlessUnreadable(() => files.keys()) ?? [],
  };
}

/** `texts` are laid over the disk. */
function compile(root: string, paths: string[], texts: Files = new Map()): Compiled {
  // `import` would first scan the compiler's 9 MB for its exports.
  const ts: typeof TypeScript = createRequire(import.meta.url)("typescript");
  const files = overlay(leniently(diskFiles(root)), texts);
  const ambient = [...files.keys()].filter((path) => path.endsWith(".d.ts"));
  return compileProject(ts, normalize(`${root}/`), files, [...paths, ...ambient]);
}

/** The type errors in some scripts, were these their texts. */
export function errorsInScripts(
  root: string,
  scripts: Map<string, string>,
  { problems }: Evaluation,
): Problem[] {
  const paths = [...scripts.keys()].filter(isScript);
  const compiled = compile(root, paths, scripts);
  return paths.flatMap((path) => typeErrors(compiled, path, problems));
}

/** Type errors in the chosen Dags' entries and all that they import, and mismatches along their edges. */
export function typeProblems(
  root: string,
  { evaluation, problems }: Loaded,
  dagId: string | undefined,
): Problem[] {
  const dags = evaluation.dags.filter(({ id }) => dagId === undefined || id === dagId);
  const handlers = evaluation.handlers.filter((each) => dagId === undefined || each.dagId === dagId);
  const stopped = new Set(problems.flatMap(({ entries, file }) => entries ?? file));
  const failed = evaluation.failedEntries.filter((entry) => dagId === undefined || stopped.has(entry));
  const entries = [...[...dags, ...handlers].map(({ entry }) => entry), ...failed].filter(isScript);
  if (entries.length === 0) return [];

  const prefix = normalize(`${root}/`);
  const compiled = compile(root, [...new Set(entries)]);
  const unreadable = new Set(problems.filter(({ code }) => code === "syntax-error").map(({ file }) => file));
  const paths = compiled.program
    .getSourceFiles()
    .filter((source) => !compiled.program.isSourceFileFromExternalLibrary(source))
    .map(({ fileName }) => relative(prefix, fileName))
    .filter(
      (path) => isScript(path) && !isPackageFile(path) && !DECLARATIONS.has(path) && !unreadable.has(path),
    );
  return [
    ...paths.flatMap((path) => typeErrors(compiled, path, evaluation.problems)),
    ...edgeTypes(compiled, { ...evaluation, dags }).problems,
  ];
}
