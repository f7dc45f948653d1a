// The templates and data files that a task's strings name.

import { basename, dirname, join } from "pathe";
import { parseAllDocuments } from "yaml";
import { cached, memoized } from "../cached.ts";
import { groupBy } from "../lists-by-key.ts";
import { parseJsonFile } from "../project/json-file.ts";
import { placeOf } from "../project/listing.ts";
import { type Files, unlessUnreadable } from "../project/project.ts";
import type { Piece } from "./pieces.ts";

const FILE_NAME = /^[^\s:*?"<>|]{1,200}\.[a-z]\w{0,6}$/i;

function tokensOf(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [JSON.stringify(value)];
  const items = Array.isArray(value) ? value : Object.entries(value).flat();
  return ["(", Array.isArray(value) ? "list" : "map", ...items.flatMap(tokensOf), ")"];
}

/** Undefined unless it is plain data: a template is not, nor is a file with tags of its own. */
function yamlData(text: string): unknown {
  const documents = parseAllDocuments(text, { version: "1.1" });
  if (documents.some(({ errors, warnings }) => errors.length + warnings.length > 0)) return undefined;
  try {
    return JSON.parse(JSON.stringify(documents.map((each) => each.toJS())));
  } catch {
    // It holds itself, or too many aliases.
    return undefined;
  }
}

function pieceOf(file: string, text: string): Piece {
  const whole = { name: file, file, start: 0, end: text.length };
  const yaml = /\.ya?ml$/.test(file) ? yamlData(text) : undefined;
  if (yaml) return { ...whole, tokens: tokensOf(yaml) };
  const data = file.endsWith(".json") ? unlessUnreadable(() => parseJsonFile(file, text)) : undefined;
  if (typeof data !== "object" || data === null)
    return { ...whole, tokens: [`text ${text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")}`] };
  const rowsIn = (value: object): unknown[] => (Array.isArray(value) ? value : Object.entries(value));
  // A table may be the only thing in a map, as in { "models": [...] }.
  const [only, ...others] = Object.values(data);
  const table = others.length === 0 && !Array.isArray(data) && Array.isArray(only) ? only : data;
  return {
    ...whole,
    tokens: tokensOf(data),
    rows: () => rowsIn(table).map((row) => ({ ...whole, tokens: tokensOf(row) })),
  };
}

const piecesOf = memoized((_: Files) => new Map<string, Piece | undefined>());

/** Undefined if there is no such text file. */
export function filePiece(files: Files, path: string): Piece | undefined {
  return cached(piecesOf(files), path, () => {
    const text = unlessUnreadable(() => files.get(path));
    return text === undefined ? undefined : pieceOf(path, text);
  });
}

/** The file that a string in `from` names: from there or a folder above, up to the project's root. */
export function fileNamed(files: Files, name: string, from: string): Piece | undefined {
  if (!FILE_NAME.test(name)) return undefined;
  const above = [dirname(from)];
  while (!/(?:^|\/)\.{0,2}$/.test(above.at(-1)!)) above.push(dirname(above.at(-1)!));
  for (const depth of placeOf(files).keys()) above.push("../".repeat(depth + 1));
  for (const folder of above) {
    const piece = filePiece(files, join(".", folder, name));
    if (piece) return piece;
  }
  return undefined;
}

const pathsByName = memoized((files: Files) =>
  groupBy(unlessUnreadable(() => files.keys()) ?? [], (path) => basename(path)),
);

/** A Dag may have any folder on its `template_searchpath`, so a template that is not beside it is each file of that name. */
export function templatesNamed(files: Files, name: string, entry: string): Piece[] {
  const near = fileNamed(files, name, entry);
  if (near || !FILE_NAME.test(name)) return near ? [near] : [];
  const paths = pathsByName(files).get(basename(name)) ?? [];
  return paths
    .filter((path) => path.endsWith(join("/", name)))
    .flatMap((path) => filePiece(files, path) ?? []);
}
