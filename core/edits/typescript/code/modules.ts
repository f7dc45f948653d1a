// Follows imports and re-exports.

import type { Node } from "@babel/types";
import { memoized } from "../../../cached.ts";
import { filePiece } from "../../../code/named-files.ts";
import type { Found } from "../../../code/pieces.ts";
import type { Files } from "../../../project/project.ts";
import { unlessUnreadable } from "../../../project/project.ts";
import { isPackageFile, isRelative, isScript, resolveImport } from "../../../project/resolve.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { keyName } from "../../../source/walk.ts";
import { declaredBy } from "../syntax/scope.ts";
import { below, rootOf, type Spot } from "../syntax/spot.ts";

export interface Scripts {
  files: Files;
  file(path: string): ParsedFile;
}

/** Syntax that gives a value, where the whole of a file stands for its exports; or else the end of the way. */
export type Value = Spot | Found;

export const isSpot = (value: Value): value is Spot => "node" in value;

/** What `name` is in the module that a specifier names. "*" is the module itself. */
export function imported(
  scripts: Scripts,
  from: ParsedFile,
  specifier: string,
  name: string,
  seen = new Set<string>(),
): Value {
  const path = unlessUnreadable(() => resolveImport(scripts.files, from.path, specifier));
  const isOurs = path === undefined ? isRelative(specifier) : !isPackageFile(path);
  if (!isOurs) return { token: `${specifier}#${name}` };
  const file = path !== undefined && isScript(path) ? unlessUnreadable(() => scripts.file(path)) : undefined;
  const found = file && (name === "*" ? rootOf(file) : exported(scripts, file, name, seen));
  const data = path !== undefined && !file ? filePiece(scripts.files, path) : undefined;
  return found ?? data ?? { unfollowed: `${name} of "${specifier}" in ${from.path}` };
}

/** For each name that a file exports, the node that declares it or lists it. */
export const exportsOf = memoized((file: ParsedFile): Map<string, Node> => {
  const exports = file.program.body.flatMap((node): [string, Node][] => {
    if (node.type === "ExportDefaultDeclaration") return [["default", node.declaration]];
    if (node.type !== "ExportNamedDeclaration" || node.exportKind === "type") return [];
    return [
      ...declaredBy(node),
      ...node.specifiers.map((each): [string, Node] => [keyName(each.exported)!, each]),
    ];
  });
  return new Map(exports);
});

/** The specifiers of a file's `export * from`. */
export function passedOnBy(file: ParsedFile): string[] {
  return file.program.body.flatMap((node) =>
    node.type === "ExportAllDeclaration" ? [node.source.value] : [],
  );
}

export function exported(
  scripts: Scripts,
  file: ParsedFile,
  name: string,
  seen = new Set<string>(),
): Value | undefined {
  if (seen.has(`${name} ${file.path}`)) return undefined;
  seen.add(`${name} ${file.path}`);
  const node = exportsOf(file).get(name);
  if (!node) {
    const found = passedOnBy(file).map((specifier) => imported(scripts, file, specifier, name, seen));
    return found.find(isSpot) ?? found.find((each) => !("unfollowed" in each));
  }
  const spot = below(rootOf(file), node);
  const { source } = spot.parent!.node as { source?: { value: string } };
  if (source)
    return imported(scripts, file, source.value, "local" in node ? keyName(node.local)! : "*", seen);
  return node.type === "ExportSpecifier" ? { file, node: node.local, parent: spot } : spot;
}
