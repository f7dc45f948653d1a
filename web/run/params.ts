// Typed values as the text of a form's fields, and back: a Dag's params, and those of an approval or a choice.

import { type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { dequal } from "dequal";
import type { JsonValue, Options, ParamRule } from "../../core/graph/graph.ts";
import { asText, parseDate } from "../../core/simulator/public/scenario-reading.ts";
import { jsonFault } from "./text.tsx";

export interface Param extends Omit<ParamRule, "description"> {
  /** Its default. */
  value: JsonValue;
  description?: string | null;
}

/** What a field's look depends on. The rest of a schema is only checked. */
interface Shape {
  type?: JsonValue;
  enum?: JsonValue;
}

const typeOf = (value: JsonValue): string => (Array.isArray(value) ? "array" : typeof value);

/** Where the schema names no type, the default tells it. */
function schemaOf({ value, schema }: Param): Shape {
  const given: Shape = schema && typeOf(schema) === "object" ? (schema as Shape) : {};
  const isOpen = value === null || ["enum", "const", "anyOf", "oneOf", "$ref"].some((key) => key in given);
  return isOpen ? given : { type: typeOf(value), ...given };
}

export const typesOf = (param: Param): JsonValue[] => [schemaOf(param).type ?? []].flat();

export const textOf = (value: JsonValue): string => asText(value ?? "");

/** Undefined where the value is typed in. */
export function choicesOf(param: Param): JsonValue[] | undefined {
  const { enum: listed } = schemaOf(param);
  if (Array.isArray(listed)) return listed;
  const types = typesOf(param);
  if (!types.includes("boolean") || types.some((type) => type !== "boolean" && type !== "null"))
    return undefined;
  return types.includes("null") ? [true, false, null] : [true, false];
}

function readValue(param: Param, text: string): JsonValue {
  const types = typesOf(param);
  if (text === "" && param.required) throw new Error("It needs a value.");
  const known = [param.value, ...(choicesOf(param) ?? [])].find((each) => textOf(each) === text);
  if (known !== undefined) return known;
  if (text === "" && types.includes("null")) return null;
  if (types.length === 0 || types.includes("string")) return text;
  if (jsonFault(text)) throw new Error(wrongType(param, "This is not JSON. It"));
  // Written out again, as it will be, so that a number too large for JSON is seen for the null that it becomes.
  return JSON.parse(JSON.stringify(JSON.parse(text)));
}

const TYPE_WORDS: Record<string, string> = {
  array: "an array, such as [1, 2]",
  boolean: "true or false",
  integer: "a whole number",
  null: "empty",
  number: "a number",
  object: 'an object, such as {"a": 1}',
  string: "text",
};

function wrongType(param: Param, subject: string): string {
  const words = typesOf(param).map((type) => TYPE_WORDS[`${type}`] ?? type);
  return `${subject} must be ${words.join(", or ")}.`;
}

/** Airflow takes these without the offset that JSON Schema asks for. */
const FORMATS = {
  time: (text: string) => /^([01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d$/.test(text),
  "date-time": (text: string) => parseDate(text) !== undefined,
};

function faultOf(param: Param, value: JsonValue): OutputUnit | undefined {
  try {
    return validate(value, schemaOf(param) as Schema, { formats: FORMATS }).errors.at(-1);
  } catch {
    // A schema that cannot be read, such as one with a pattern that only Python knows, must not lock the form.
    return undefined;
  }
}

function check(param: Param, value: JsonValue): void {
  const fault = faultOf(param, value);
  if (!fault) return;
  const place = fault.instanceLocation.replace(/^#/, "");
  if (!place && fault.keyword === "type") throw new Error(wrongType(param, "It"));
  throw new Error(`${place && `At ${place}: `}${fault.error.replace(/^Instance/, "The value")}`);
}

/** The values that differ from their defaults. Throws, naming each that does not fit. */
export function readParams(params: Record<string, Param>, typed: (name: string) => string): Options {
  const faults: string[] = [];
  const changed = Object.entries(params).flatMap(([name, param]): [string, JsonValue][] => {
    try {
      const value = readValue(param, typed(name));
      check(param, value);
      return dequal(value, param.value) ? [] : [[name, value]];
    } catch (error) {
      faults.push(`${name}: ${(error as Error).message}`);
      return [];
    }
  });
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return Object.fromEntries(changed);
}
