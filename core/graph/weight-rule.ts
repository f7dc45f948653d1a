import { TASK_OPTIONS } from "../../sdk/options.ts";
import type { JsonValue } from "./graph.ts";

export const WEIGHT_RULES: readonly string[] = TASK_OPTIONS.weightRule.choices;

/** Airflow cannot deserialise a Dag that has one. A dotted name may be a plugin's class. */
export function isUnknownWeightRule(rule: JsonValue | undefined): rule is string {
  return typeof rule === "string" && !WEIGHT_RULES.includes(rule) && !rule.includes(".");
}
