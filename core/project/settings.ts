// The project's dagwright.json.

import { findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { didYouMean } from "../../sdk/nearest.ts";
import { isPlainObject } from "../../sdk/values.ts";
import type { Problem } from "../graph/problem.ts";
import { Lines } from "../source/lines.ts";
import { SourceError } from "../source/source-error.ts";
import { parseJsonFile } from "./json-file.ts";
import { placeOf } from "./listing.ts";
import { type Files, orFault } from "./project.ts";

export interface Settings {
  /** The target, such as "2.10" or "3". */
  airflow?: string;
  /** From the project's root. */
  importPaths: string[];
  /** Problem codes. */
  ignore: string[];
  /** A value that has one is left out. */
  problems: Problem[];
}

export const SETTINGS_FILE = "dagwright.json";

const KEYS = ["airflow", "importPaths", "ignore", "$schema"];
const VERSION = /^[23](?:\.\d+){0,2}$/;

const isInsideRoot = (path: unknown): path is string =>
  typeof path === "string" && !/^(?:[\\/]|\w:)|(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path);

/** `ignore` is read only by a caller that gives the `codes` that it may hold. */
export function readSettings(files: Files, codes?: readonly string[]): Settings {
  const file = "../".repeat(placeOf(files).length) + SETTINGS_FILE;
  const settings = orFault(() => parseSettings(file, files.get(file) ?? "", codes));
  return settings instanceof SourceError
    ? { importPaths: [], ignore: [], problems: [settings.problem] }
    : settings;
}

function parseSettings(file: string, text: string, codes?: readonly string[]): Settings {
  const settings: Settings = { importPaths: [], ignore: [], problems: [] };
  if (text.trim() === "") return settings;
  const refuse = (path: JSONPath, message: string): void => {
    const { offset } = findNodeAtLocation(parseTree(text.replace(/^\uFEFF/, " "))!, path)!;
    const line = new Lines(text).lineAt(offset);
    settings.problems.push({ code: "invalid-option", severity: "error", message, file, line });
  };
  const given = parseJsonFile(file, text);
  if (!isPlainObject(given)) {
    refuse([], `${SETTINGS_FILE} must hold an object, such as { "airflow": "3.1" }.`);
    return settings;
  }
  for (const key of Object.keys(given).filter((each) => !KEYS.includes(each)))
    refuse([key], `${SETTINGS_FILE} has no setting "${key}".${didYouMean(key, KEYS)}`);

  const { airflow, importPaths = [], ignore = [] } = given;
  if (typeof airflow === "string" && VERSION.test(airflow)) settings.airflow = airflow;
  else if (airflow !== undefined)
    refuse(["airflow"], '"airflow" must be a version of Airflow 2 or 3 in quotes, such as "2.10" or "3.1".');

  if (!Array.isArray(importPaths))
    refuse(["importPaths"], '"importPaths" must be a list of folders, such as ["src"].');
  else
    for (const [at, path] of importPaths.entries()) {
      if (isInsideRoot(path)) settings.importPaths.push(path.replaceAll("\\", "/"));
      else
        refuse(
          ["importPaths", at],
          'Each of "importPaths" must lead from the project\'s root to a folder inside it, such as "src".',
        );
    }

  if (!Array.isArray(ignore))
    refuse(["ignore"], '"ignore" must be a list of problem codes, such as ["no-queue"].');
  else if (codes)
    for (const [at, code] of ignore.entries()) {
      if (codes.includes(code)) settings.ignore.push(code);
      else
        refuse(
          ["ignore", at],
          `${JSON.stringify(code)} is no problem's code.${didYouMean(`${code}`, codes)}`,
        );
    }
  return settings;
}
