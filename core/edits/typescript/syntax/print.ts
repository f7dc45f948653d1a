import type { JsonValue } from "../../../graph/graph.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { isIdentifierName } from "./identifiers.ts";
import { styleOf } from "./style.ts";

export function printString(file: ParsedFile, text: string): string {
  // Line separators and direction controls would make the source look other than it is.
  const json = JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  if (styleOf(file).quote === '"') return json;
  return `'${json.slice(1, -1).replace(/\\.|'/g, (part) => (part === "'" ? "\\'" : part === '\\"' ? '"' : part))}'`;
}

/** Text of several lines is written as it reads. JavaScript gives it back with `\n` at each line's end. */
export function printText(file: ParsedFile, text: string): string {
  if (!text.includes("\n")) return printString(file, text);
  const respelt = (part: string): string =>
    /^\\["']$/.test(part) ? part[1]! : part[0] === "\\" ? part : `\\${part}`;
  const lines = text.split("\n").map((line) =>
    printString(file, line)
      .slice(1, -1)
      .replace(/\\.|`|\$\{/g, respelt),
  );
  return `\`${lines.join(styleOf(file).lineEnd)}\``;
}

/** A key of a type or a pattern. */
export function printKey(file: ParsedFile, name: string): string {
  return isIdentifierName(name) ? name : printString(file, name);
}

export function printProperty(file: ParsedFile, name: string, value: string): string {
  if (name === value && isIdentifierName(name) && !/^(?:null|true|false)$/.test(name)) return name;
  // Written plainly, this key would set the object's prototype.
  return `${name === "__proto__" ? `[${printString(file, name)}]` : printKey(file, name)}: ${value}`;
}

export function printBraces(file: ParsedFile, items: string[], separator = ","): string {
  const { padding } = styleOf(file);
  return items.length === 0 ? "{}" : `{${padding}${items.join(`${separator} `)}${padding}}`;
}

export function printJson(file: ParsedFile, value: JsonValue): string {
  if (typeof value === "string") return printString(file, value);
  if (Array.isArray(value)) return `[${value.map((item) => printJson(file, item)).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return printBraces(
    file,
    Object.entries(value).map(([name, item]) => printProperty(file, name, printJson(file, item))),
  );
}

/** What reads one key of an object. */
export function printAccess(file: ParsedFile, key: string): string {
  return isIdentifierName(key) ? `.${key}` : `[${printString(file, key)}]`;
}
