// Between a field's text and the value that it stands for. A text that stands for none throws, with the reason.

import type { JsonValue } from "../../core/graph/graph.ts";
import type { OptionInfo } from "../../sdk/options.ts";

/** Text that is not JSON is taken as a string, unless it sets out to be more. */
function readJson(text: string): JsonValue {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/^\s*["[{]/.test(text)) return text;
    throw new Error(`That is not JSON. ${(error as Error).message}`);
  }
}

/** An input that holds text keeps text, unless its `type`, as the checker prints it, allows what was typed. */
export function literalOf(text: string, old: JsonValue | undefined, type = ""): JsonValue {
  if (text === "") throw new Error('An input needs a value. For an empty text, type "".');
  const members = type.split(" | ");
  const holdsText = typeof old === "string" || members.includes("string");
  if (type === "string" && !text.startsWith('"')) return text;
  const value = readJson(text);
  const kind = value === null ? "null" : typeof value;
  return !holdsText || kind === "string" || kind === "object" || members.includes(kind) ? value : text;
}

const LONGEST_JSON_LINE = 80;

/** On one line if that is short, and else indented. */
export function textOfJson(value: unknown): string {
  const line = JSON.stringify(value);
  return line.length > LONGEST_JSON_LINE ? JSON.stringify(value, null, 2) : line;
}

/** Whether a value needs more than the short field beside its name. */
export const isLong = (text: string): boolean => text.length > 22 || text.includes("\n");

/** Without the indent that a string takes from the code round it, as Airflow's `cleandoc` has it. */
export function withoutIndent(text: string): string {
  const [first = "", ...rest] = text.replace(/^\t+/gm, (tabs) => " ".repeat(tabs.length * 8)).split(/\r?\n/);
  const indents = rest.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const least = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return [first.trimStart(), ...rest.map((line) => line.slice(least))].join("\n").replace(/^\n+|\n+$/g, "");
}

export function textOfOption({ type }: OptionInfo, value: JsonValue | readonly string[] | undefined): string {
  if (value === undefined) return "";
  if (type === "date")
    return String(value)
      .replace(/(T00:00:00|:00)?\.000Z$|Z$/, "")
      .replace("T", " ");
  if (type === "strings" && Array.isArray(value) && !value.some((each) => String(each).includes(",")))
    return value.join(", ");
  return typeof value === "object" ? textOfJson(value) : String(value);
}

/** Null, which removes the option, only for an empty field. The planner checks a date. */
export function optionOf({ type }: OptionInfo, text: string): JsonValue {
  if (text === "") return null;
  if (type === "date")
    return text
      .replace(/UTC\s*$/, "")
      .trim()
      .replace(/ +/, "T");
  if (type === "number" || type === "seconds") {
    if (text.trim() === "" || !Number.isFinite(Number(text))) throw new Error(`"${text}" is not a number.`);
    return Number(text);
  }
  if (type === "json" || (type === "strings" && text.startsWith("["))) return readJson(text);
  if (type !== "strings") return text;
  return text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
}
