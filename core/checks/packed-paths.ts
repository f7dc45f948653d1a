// Packing puts every module into one file, which Airflow starts from a folder of its own choosing.

import type { Node } from "@babel/types";
import { dirname, join } from "pathe";
import { memoized } from "../cached.ts";
import type { Problem } from "../graph/problem.ts";
import { reachableFrom } from "../project/entries.ts";
import type { Files } from "../project/project.ts";
import type { Block } from "../source/blocks.ts";
import { parseFile, placeOf } from "../source/parse.ts";
import { type Place, SourceError } from "../source/source-error.ts";
import { forEachChild, keyName } from "../source/walk.ts";

const MAY_LOCATE = /import\.meta|["'](?:node:)?fs(?:\/promises)?["']/;
const READS = /^(?:(?:readFile|readdir|opendir)(?:Sync)?|createReadStream)$/;

/** A module that asks where it is, or a read that starts from the working folder. */
type Use = { node: Node; path?: string };

const calleeName = (node: Node): string =>
  (node.type === "CallExpression" &&
    keyName("property" in node.callee ? node.callee.property : node.callee)) ||
  "";

/** As much of a path as is written out. `process.cwd()` is `.`. */
function startOfPath(node: Node | undefined): string | undefined {
  if (node?.type === "StringLiteral") return node.value;
  if (node?.type === "TemplateLiteral") {
    const start = node.quasis[0]!.value.cooked ?? "";
    return (node.expressions.length === 0 ? start : start.replace(/[^/]*$/, "")) || undefined;
  }
  if (node?.type !== "CallExpression") return undefined;
  if (calleeName(node) === "cwd") return ".";
  if (!/^(?:join|resolve)$/.test(calleeName(node))) return undefined;
  const parts = [...node.arguments.map(startOfPath), undefined];
  return parts[0] && join(...(parts.slice(0, parts.indexOf(undefined)) as string[]));
}

function collect(node: Node, uses: Use[]): Use[] {
  if (node.type === "MemberExpression" && node.object.type === "MetaProperty")
    if (/^(?:url|dirname|filename)$/.test(keyName(node.property) ?? "")) uses.push({ node });
  const path = READS.test(calleeName(node)) && "arguments" in node && startOfPath(node.arguments[0]);
  if (path) uses.push({ node, path: join(path) });
  // This asks only whether the module is the one that was started.
  if (node.type === "BinaryExpression" && /^[=!]==?$/.test(node.operator)) return uses;
  if (calleeName(node) !== "createRequire") forEachChild(node, (child) => collect(child, uses));
  return uses;
}

const usesOf = memoized(({ statements }: Block): Use[] => statements.flatMap((each) => collect(each, [])));

function usesIn(files: Files, script: string): { at: Place; path?: string }[] {
  try {
    const text = files.get(script) ?? "";
    if (!MAY_LOCATE.test(text)) return [];
    const file = parseFile(script, text);
    return file.blocks.flatMap(({ block, shift }) =>
      usesOf(block).map(({ node, path }) => ({ at: placeOf(file, node, shift), path })),
    );
  } catch (error) {
    // Running the file reports it.
    if (error instanceof SourceError) return [];
    throw error;
  }
}

function holds(files: Files, path: string): boolean {
  const folder = path.replace(/\/?$/, "/");
  return path === "." || [...files.keys()].some((each) => each === path || each.startsWith(folder));
}

export interface PackedPaths {
  /** The folder in which the bundle must lie, among the project's files. Undefined if the code never asks where it is. */
  home: string | undefined;
  problems: Problem[];
}

export function packedPaths(files: Files, entry: string): PackedPaths {
  const uses = [...reachableFrom(files, entry)].flatMap((script) => usesIn(files, script));
  const first = uses.find(({ path }) => path === undefined)?.at.file;
  const home = first && dirname(first);
  const faultOf = ({ at, path }: (typeof uses)[number]): string | false =>
    path === undefined
      ? dirname(at.file) !== home &&
        `Once packed, this file and ${first} are one bundle in one folder, so paths from import.meta cannot be right in both. Find files from modules of one folder.`
      : holds(files, path) &&
        `"${path}" is read from the working folder, which on a worker is not the project's. Use new URL("…", import.meta.url), with a path from this file.`;
  const problems = uses.flatMap((use): Problem[] => {
    const message = faultOf(use);
    return message ? [{ code: "breaks-when-packed", severity: "warning", message, ...use.at }] : [];
  });
  return { home, problems };
}
