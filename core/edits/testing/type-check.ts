import ts from "typescript";
import { ruffWith } from "../../../scripts/ruff.js";
import { compilerOptions } from "../../types/compiler-options.ts";
import { DECLARATIONS } from "../../types/declarations.ts";

const ROOT = "/project/";
const options = {
  ...compilerOptions(ROOT),
  lib: ["lib.es2023.d.ts"],
  types: [],
  noUncheckedIndexedAccess: true,
};
const host = ts.createCompilerHost(options);
const { readFile } = host;
const libraries = new Map();

/** As much of Node as test programs use. All of it would take far longer to check than they do. */
const NODE = `declare const process: { env: Record<string, string | undefined> };
declare const console: Record<"log" | "warn" | "error", (...values: unknown[]) => void>;
declare module "node:fs" { export function readFileSync(path: string, encoding: "utf8"): string; }`;

/** Python is not typed. Its stand-in is that each file parses, and that every name is bound, once, before it is read. */
const names = ruffWith({ "target-version": "py312", lint: { select: ["F811", "F821", "F823"] } });

function compile(texts) {
  const read = (name) =>
    name.startsWith(ROOT) ? (texts.get(name) ?? DECLARATIONS.get(name.slice(ROOT.length))) : readFile(name);
  return ts.createProgram(
    [...texts.keys()].filter((name) => name.endsWith(".ts")),
    options,
    {
      ...host,
      directoryExists: undefined,
      readFile: read,
      fileExists: (name) => read(name) !== undefined,
      getSourceFile(name, version) {
        const source = libraries.get(name) ?? ts.createSourceFile(name, read(name), version);
        if (!texts.has(name)) libraries.set(name, source);
        return source;
      },
    },
  );
}

/**
 * For each version, which is `files` and their `problems`: the errors, all but those in a call whose unwired input
 * the graph flags. Starting a compiler costs more than checking a small program, so the versions share one.
 */
export function typeErrorsOfEach(versions) {
  const texts = new Map([[`${ROOT}node.d.ts`, NODE]]);
  for (const [at, { files }] of versions.entries())
    for (const [path, text] of Object.entries(files)) texts.set(`${ROOT}${at}/${path}`, text);
  let program = null;
  return versions.map(({ files, problems }, at) =>
    Object.keys(files).flatMap((path) => {
      if (path.endsWith(".py"))
        return names.check(files[path]).map(({ message }) => `name error in ${path}: ${message}`);
      if (!path.endsWith(".ts")) return [];
      program ??= compile(texts);
      const unwired = problems.filter(({ code, file }) => code === "unwired-input" && file === path);
      return program
        .getSemanticDiagnostics(program.getSourceFile(`${ROOT}${at}/${path}`))
        .filter(
          ({ start, length }) => !unwired.some((call) => start + length >= call.start && start <= call.end),
        )
        .map(
          ({ messageText }) => `type error in ${path}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
        );
    }),
  );
}

export function typeErrorsOf(files, { problems }) {
  return typeErrorsOfEach([{ files, problems }])[0];
}
