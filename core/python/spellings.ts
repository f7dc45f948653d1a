// Finds what is written as in Airflow 2, and gives the Airflow 3 spelling as a fix. It reads the text, so
// it also sees what has not run.

import type { Problem, Severity } from "../graph/problem.ts";
import type { Target } from "../project/target.ts";
import type { TextEdit } from "../source/text-edit.ts";
import { insertAt } from "../source/text-edit.ts";
import {
  ADVICE,
  AIRFLOW_2_MODULES,
  MODULE_OF_NAME,
  NEW_ARGUMENTS,
  OLD_MODULE,
  REMOVED_MODULE,
  SUCCESSORS,
} from "./airflow-modules.ts";
import type { PythonText } from "./text.ts";

/** With severity `error`, Airflow 3 does not load the file. */
export const OLD_SPELLING = "airflow-2";

const SDK = "airflow.sdk";

/** It looks behind only at a `from`. Doing so at every place is quadratic in a long blanked string. */
const FROM_IMPORT =
  /from(?<=^[ \t\uFEFF]*from)[ \t]+(airflow[\w.]*)[ \t]+import[ \t]*(\([^)]*\)|[^\r\n;]*[^\s;])/gm;

interface Imported {
  name: string;
  /** ` as other`, or nothing. */
  alias: string;
}

interface ImportStatement {
  start: number;
  end: number;
  module: string;
  names: Imported[];
}

export function airflowImports({ code }: PythonText): ImportStatement[] {
  return Array.from(code.matchAll(FROM_IMPORT), ({ index, 0: whole, 1: module, 2: list }) => ({
    start: index,
    end: index + whole.length,
    module: module!,
    names: Array.from(list!.matchAll(/(\w+|\*)(\s+as\s+\w+)?/g), ([, name, alias]) => ({
      name: name!,
      alias: alias ?? "",
    })),
  }));
}

export function problem(
  file: PythonText,
  span: [number, number],
  severity: Severity,
  message: string,
): Problem {
  return { code: OLD_SPELLING, severity, message, ...file.placeOf(...span) };
}

export function replacements(
  file: PythonText,
  pattern: string,
  insert: string,
  text = file.code,
): TextEdit[] {
  return Array.from(text.matchAll(new RegExp(pattern, "g")), ({ index, 0: found }) => ({
    file: file.path,
    start: index,
    end: index + found.length,
    insert,
  }));
}

/** What follows from using the successor of a name: its argument, and with `renames` the name itself. */
function successorEdits(file: PythonText, old: string, renames: boolean): TextEdit[] {
  const { name = old, argument } = SUCCESSORS.get(old) ?? {};
  return [
    ...(renames && name !== old ? replacements(file, `(?<![\\w.])${old}\\b`, name) : []),
    ...(argument ? replacements(file, `\\b${argument[0]}(?=\\s*=[^=])`, argument[1]) : []),
  ];
}

/** A file that tries one import and falls back on another knows what it does. */
export function isFallback(file: PythonText, { start }: ImportStatement): boolean {
  const indent = file.indentAt(start);
  const above = indent
    ? file.code
        .slice(0, start)
        .split(/\r\n?|\n/)
        .slice(0, -1)
    : [];
  return /^\s*(?:try|except|if|else)\b/.test(
    above.findLast((line) => line.trim() && !line.startsWith(indent)) ?? "",
  );
}

function movedImport(file: PythonText, statement: ImportStatement): Problem | undefined {
  const { start, end, module, names } = statement;
  const mayMove = OLD_MODULE.test(module) || REMOVED_MODULE.test(module) || module === SDK;
  const placed = names.map((each) => {
    const successor = module.startsWith(SDK) ? undefined : SUCCESSORS.get(each.name);
    const moves = mayMove || successor?.isRemoved;
    const name = (moves && successor?.name) || each.name;
    return { ...each, newName: name, successor, newModule: (moves && MODULE_OF_NAME.get(name)) || module };
  });
  const moved = placed.filter(({ newModule }) => newModule !== module);
  if (moved.length === 0 || isFallback(file, statement)) return undefined;

  const lines = [...new Set(placed.map(({ newModule }) => newModule))].map((newModule) => {
    const list = placed
      .filter((each) => each.newModule === newModule)
      .map(({ newName, alias }) => newName + alias);
    return `from ${newModule} import ${list.join(", ")}`;
  });
  const edits: TextEdit[] = [
    { file: file.path, start, end, insert: lines.join(file.lineEnd + file.indentAt(start)) },
  ];
  const following = moved.flatMap(({ name, alias }) => successorEdits(file, name, !alias));
  edits.push(...following.filter((edit) => edit.start < start || edit.start >= end));
  const fails =
    module === SDK || REMOVED_MODULE.test(module) || moved.some(({ successor }) => successor?.isRemoved);
  const [{ name, newName, newModule }] = moved as [(typeof moved)[number]];
  const message = `${fails ? `Airflow 3 has no ${name} in ${module}` : `${module}.${name} is an Airflow 2 spelling`}. Import ${newName} from ${newModule}.`;
  const fix = { title: `Import from ${newModule}`, edits };
  return { ...problem(file, [start, end], fails ? "error" : "warning", message), fix };
}

function removedImport(file: PythonText, statement: ImportStatement): Problem | undefined {
  const { start, end, module, names } = statement;
  const gone = names.find(({ name }) => ADVICE.has(name))?.name;
  const isContrib = module.startsWith("airflow.contrib");
  if ((!gone && !isContrib) || isFallback(file, statement)) return undefined;
  const advice = gone ? `${gone}. ${ADVICE.get(gone)}` : "airflow.contrib. Import from airflow.providers.";
  return problem(file, [start, end], "error", `Airflow 3 has no ${advice}`);
}

/** A file that is written for Airflow 2 is given its modules, since `airflow.sdk` is not there. A `target` decides that. */
export function moduleFor(file: PythonText, name: string, target?: Pick<Target, "major" | "minor">): string {
  const modules = airflowImports(file).map(({ module }) => module);
  const looksOld =
    modules.some((each) => OLD_MODULE.test(each)) && !modules.some((each) => ONLY_IN_AIRFLOW_3.test(each));
  const module = MODULE_OF_NAME.get(name)!;
  // BaseHook came to the SDK with 3.1.
  const isOld = target ? target.major === 2 || (name === "BaseHook" && target.minor === 0) : looksOld;
  return isOld ? (AIRFLOW_2_MODULES.get(name) ?? module.replace(".providers.standard", "")) : module;
}

/** Comments, the docstring and imports from `__future__`, which nothing may precede. */
const PREAMBLE = /^(?:\s*(?:[ru]?" *"|from __future__ import (?:\([^)]*\)|.*)))*\s*/;

/** Where a new import goes: on a line of its own, after the last of Airflow's at the top level. */
export function importEdit(file: PythonText, name: string, module = MODULE_OF_NAME.get(name)): TextEdit {
  const last = airflowImports(file).findLast(({ start }) => file.indentAt(start) === "");
  const line = `from ${module} import ${name}`;
  const first = /^import\s+airflow/m.exec(file.code)?.index ?? PREAMBLE.exec(file.code)![0].length;
  const at = last ? file.endOfLineAt(last.end) : file.startOfLineAt(first);
  return insertAt(file, at, last ? file.lineEnd + line : line + file.lineEnd);
}

function unimported(file: PythonText): Problem[] {
  if (/\bimport\s*\*/.test(file.code)) return [];
  const calls = new Map<string, number>();
  for (const { index, 0: name } of file.code.matchAll(/(?<![\w.])[A-Z]\w+(?=\()/g))
    if (MODULE_OF_NAME.has(SUCCESSORS.get(name)?.name ?? name) && !calls.has(name)) calls.set(name, index);
  // Whatever binds a name writes it with no bracket after it, or after `class` or `def`.
  const isBound = (name: string): boolean =>
    new RegExp(`(?<![\\w.])${name}\\b(?![(.])|\\b(?:class|def)\\s+${name}\\b`).test(file.code);
  return [...calls]
    .filter(([name]) => !isBound(name))
    .map(([old, start]) => {
      const name = SUCCESSORS.get(old)?.name ?? old;
      const edits = [importEdit(file, name), ...(name === old ? [] : successorEdits(file, old, true))];
      const message = `${old} is never imported${name === old ? "" : `, and in Airflow 3 it is ${name}`}.`;
      const fix = { title: `Import ${name} from ${MODULE_OF_NAME.get(name)}`, edits };
      return { ...problem(file, [start, start + old.length], "error", message), code: "missing-import", fix };
    });
}

function renamed(file: PythonText, edits: TextEdit[], severity: Severity, reason: string): Problem[] {
  return edits.map((edit) => ({
    ...problem(file, [edit.start, edit.end], severity, `${reason} Use ${edit.insert}.`),
    fix: { title: `Change it to ${edit.insert}`, edits: [edit] },
  }));
}

const CONTEXT_KEY = String.raw`(?<=(?:context|kwargs|ctx)(?:\[|\.get\()["']|\{\{[^}\n]{0,80})\bexecution_date\b`;

const problemsByFile = new WeakMap<PythonText, Problem[]>();

const ONLY_IN_AIRFLOW_3 = /^airflow\.(?:sdk|providers\.standard)\b/;

/** A warning, since a pin may be out of date, and the standard provider can be installed beside Airflow 2. */
function tooNew(file: PythonText, { major, minor, source }: Target): Problem[] {
  return airflowImports(file)
    .filter((each) => ONLY_IN_AIRFLOW_3.test(each.module) && !isFallback(file, each))
    .slice(0, 1)
    .map(({ start, end, module }) => {
      const message = `${module} comes with Airflow 3, and ${source} makes the target ${major}.${minor}. If you have moved on, set "airflow" in dagwright.json.`;
      return { ...problem(file, [start, end], "warning", message), code: "airflow-3" };
    });
}

export function spellingProblems(file: PythonText, target: Target): Problem[] {
  if (target.major === 2) return tooNew(file, target);
  if (problemsByFile.has(file)) return problemsByFile.get(file)!;
  const imports = airflowImports(file);
  const hasSdkVariable = imports.some(
    ({ module, names }) => module === SDK && names.some(({ name }) => name === "Variable"),
  );
  const defaults = hasSdkVariable ? replacements(file, String.raw`\bdefault_var(?=\s*=[^=])`, "default") : [];
  const dates = file.text.includes("execution_date")
    ? replacements(file, CONTEXT_KEY, "logical_date", file.text)
    : [];
  const paths = replacements(file, String.raw`\bpath(?<=\bFileTrigger\(\s*path)(?=\s*=)`, "filepath");
  const problems = [
    ...imports.flatMap((each) => [movedImport(file, each) ?? [], removedImport(file, each) ?? []].flat()),
    ...unimported(file),
    ...renamed(
      file,
      defaults,
      "warning",
      "The Variable.get of airflow.sdk has no default_var, so this call fails.",
    ),
    ...renamed(file, paths, "warning", "FileTrigger has no argument path."),
    ...renamed(file, dates, "warning", "Airflow 3's context has no execution_date, so the task fails."),
  ];
  problemsByFile.set(file, problems);
  return problems;
}

/** For an argument that a run saw given to a Dag or an operator near `offset`, and that Airflow 3 refuses. */
export function removedArgument(file: PythonText, name: string, offset: number): Problem {
  const written = replacements(file, String.raw`\b${name}(?=\s*=[^=])`, NEW_ARGUMENTS.get(name) ?? "");
  const edit = written.find(({ start }) => start >= offset) ?? written.at(-1);
  const reason = `Airflow 3 has no argument ${name}.`;
  if (edit?.insert) return renamed(file, [edit], "error", reason)[0]!;
  const found = problem(
    file,
    edit ? [edit.start, edit.end] : [offset, file.endOfLineAt(offset)],
    "error",
    `${reason} Remove it.`,
  );
  const value = edit && /^\s*=\s*(?:\w+|"[^"]*")\s*(?:,\s*|(?=\)))/.exec(file.code.slice(edit.end))?.[0];
  if (!value || file.text.slice(edit.end, edit.end + value.length).includes("#")) return found;
  return { ...found, fix: { title: `Remove ${name}`, edits: [{ ...edit, end: edit.end + value.length }] } };
}
