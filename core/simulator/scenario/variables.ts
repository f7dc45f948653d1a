import type { JsonValue } from "../../../sdk/api/json.ts";
import type { Scenario } from "./schema.ts";

/** Airflow keeps Variables and a Connection's `extra` as text, and imports other JSON as its text. */
export const asText = (value: JsonValue): string =>
  typeof value === "string" ? value : JSON.stringify(value);

export function variablesOf({ variables = {} }: Scenario): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, asText(value)]));
}
