// What a recipe or a project's function asks for, and whether the answers will do.

import { didYouMean } from "../../sdk/nearest.ts";
import type { JsonValue } from "../graph/graph.ts";

/** `lines` is text of several lines. `any` is JSON, or else text. `task` takes a task, and no value. */
export const FIELD_TYPES = ["text", "lines", "number", "seconds", "boolean", "json", "any", "task"] as const;

export interface Field {
  name: string;
  type: (typeof FIELD_TYPES)[number];
  required: boolean;
  /** In place of `name` in a form. */
  label?: string;
  /** What it means, or its type and default as the code writes them. */
  hint?: string;
  /** The value that it has unless it is given another. */
  initial?: JsonValue;
  choices?: string[];
  /** It may be given a task's result in place of a value. */
  takesResult?: boolean;
}

export type Values = Record<string, JsonValue>;

function whatItNeeds({ type, choices }: Field, value: JsonValue): string | undefined {
  if (choices) return choices.includes(value as string) ? undefined : `one of ${choices.join(", ")}`;
  if (type === "text" || type === "lines") return typeof value === "string" ? undefined : "text";
  if (type === "number" || type === "boolean") return typeof value === type ? undefined : `a ${type}`;
  if (type === "seconds") return typeof value === "number" && value > 0 ? undefined : "seconds, above 0";
  return type === "task" ? 'a task, under "inputs"' : undefined;
}

/** Why the values, and the tasks in `inputs`, do not fit the fields of `owner`. */
export function fieldFault(
  owner: string,
  fields: Field[],
  values: Values,
  inputs: Record<string, string> = {},
): string | undefined {
  const names = fields.map(({ name }) => name);
  const unknown = Object.keys({ ...values, ...inputs }).find((name) => !names.includes(name));
  if (unknown !== undefined)
    return `${owner} takes no "${unknown}".${didYouMean(unknown, names) || ` It takes ${names.join(", ") || "nothing"}.`}`;
  for (const field of fields) {
    const { name, required, takesResult } = field;
    const [hasValue, hasTask] = [Object.hasOwn(values, name), Object.hasOwn(inputs, name)];
    if (hasTask && !takesResult) return `"${name}" of ${owner} takes a value, and no task's result.`;
    if (hasTask && hasValue) return `"${name}" of ${owner} is given both a value and a task.`;
    if (required && !hasValue && !hasTask) return `${owner} needs "${name}".`;
    const needed = hasValue && whatItNeeds(field, values[name]!);
    if (needed) return `"${name}" of ${owner} must be ${needed}.`;
  }
  return undefined;
}
