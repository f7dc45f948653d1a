import { join } from "pathe";
import { type CompiledModule, compileModule, findCalls } from "../source/compile.ts";
import type { CallNode } from "../source/instrument.ts";
import { hasJsx } from "../source/parse.ts";
import { keyName } from "../source/walk.ts";
import { airflowIgnore } from "./airflow-ignore.ts";
import { nearestFile, withoutAliases } from "./packages.ts";
import { type Files, type Project, unlessUnreadable } from "./project.ts";
import { isOutsideProject, isPackageFile, isScript, resolveImport } from "./resolve.ts";
import { optionLayers } from "./tsconfig-paths.ts";

const MAKES_DAG = /\bnew\s+(?:\w+\.)?(?:Dag|TaskHandler)\b|\b(?:Dag|TaskHandler)\s+as\s/;
const SERVES = /\.\s*serve\s*\(/;
const TEST_FILE = /\.(?:test|spec)\.m?[jt]sx?$/;

function compiled(files: Files, path: string): CompiledModule | undefined {
  // Running the file, or one that imports it, reports the error.
  return unlessUnreadable(() => compileModule(path, files.get(path)!));
}

/** The specifiers that running a script loads. Undefined if it does not compile. */
export function importsOf(files: Files, path: string): string[] | undefined {
  const module = compiled(files, path);
  const dynamicImports = module?.blocks.flatMap((block) => block.dynamicImports) ?? [];
  return module?.requests.map((each) => each.specifier).concat(dynamicImports);
}

/** A script, and all that it imports at any depth. */
export function reachableFrom(files: Files, path: string): Set<string> {
  const reached = new Set([path]);
  for (const from of reached) {
    for (const specifier of importsOf(files, from) ?? []) {
      const target = unlessUnreadable(() => resolveImport(files, from, specifier));
      if (target !== undefined && isScript(target) && !isPackageFile(target)) reached.add(target);
    }
  }
  return reached;
}

/** One that cannot be read may hold anything, so it is run, which reports it. */
function mayHold(files: Files, path: string, pattern: RegExp): boolean {
  const text = unlessUnreadable(() => files.get(path));
  return text === undefined || pattern.test(text);
}

/** Whether the nearest tsconfig.json has the compiler write this file. */
function isEmitted(files: Files, path: string): boolean {
  const config = /js$/.test(path) ? nearestFile(files, path, "tsconfig.json") : undefined;
  const layers = config === undefined ? [] : optionLayers(files, config);
  const last = layers.findLast(({ options }) => typeof options.outDir === "string");
  return last !== undefined && path.startsWith(join(last.folder, `${last.options.outDir}/`));
}

function candidateScripts(files: Files, only: string | undefined): string[] {
  const isIgnored = airflowIgnore(files);
  const scripts = [...files.keys()].filter(
    (path) =>
      (only ?? path) === path &&
      isScript(path) &&
      !isOutsideProject(path) &&
      !TEST_FILE.test(path) &&
      // A web app beside the Dags has many of these, and none need be compiled.
      (!hasJsx(path) || mayHold(files, path, MAKES_DAG) || mayHold(files, path, SERVES)) &&
      !unlessUnreadable(() => isEmitted(files, path)) &&
      // Handlers are packed and found apart from Dag files, so hiding their source does not undeploy them.
      (!isIgnored(path) || unlessUnreadable(() => files.get(path))?.includes("TaskHandler")),
  );
  return withoutAliases(files, scripts.sort());
}

const serves = new WeakMap<CompiledModule, boolean>();

function callsServe(files: Files, path: string): boolean {
  if (!mayHold(files, path, SERVES)) return false;
  const isServe = ({ callee, arguments: args }: CallNode): boolean =>
    "property" in callee && keyName(callee.property) === "serve" && args.length === 0;
  const module = compiled(files, path);
  if (module && !serves.has(module)) serves.set(module, findCalls(module, isServe).length > 0);
  return !module || serves.get(module)!;
}

/** The files to run: those that call `serve()`, and others that make a Dag and that no entry imports. */
export function findEntries({ files, entry, beside = [], only }: Project): string[] {
  if (entry !== undefined) return [entry, ...beside];
  const scripts = candidateScripts(files, only);
  if (scripts.length <= 1 && only === undefined) return scripts;

  const serving = scripts.filter((path) => callsServe(files, path));
  const covered = new Set(serving.flatMap((path) => [...reachableFrom(files, path)]));
  if (scripts.every((path) => covered.has(path))) return serving;
  const others = scripts
    .filter((path) => !covered.has(path))
    .map((path) => ({ path, reached: reachableFrom(files, path) }))
    .filter(({ reached }) => [...reached].some((path) => mayHold(files, path, MAKES_DAG)))
    // An importer reaches more than what it imports, so it comes first and covers it.
    .sort((a, b) => b.reached.size - a.reached.size);
  const entries = [...serving];
  for (const { path, reached } of others) {
    if (covered.has(path)) continue;
    entries.push(path);
    for (const each of reached) covered.add(each);
  }
  return entries;
}
