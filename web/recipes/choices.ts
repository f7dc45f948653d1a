// What the picker offers, and the intent that a filled form stands for.

import type { Field, Values } from "../../core/edits/fields.ts";
import type { IntentOf } from "../../core/edits/intent.ts";
import type { Offer } from "../../core/edits/offer.ts";
import { RECIPES } from "../../core/edits/recipes/recipes.ts";
import type { JsonValue } from "../../core/graph/graph.ts";
import { snakeCase } from "../../core/python/names.ts";
import { type CardKind, kindOfOperator } from "../../core/scene/kind.ts";
import { literalOf } from "../inspector/typed-values.ts";

export type AddIntent = IntentOf<"add-recipe" | "add-call">;

export interface Choice {
  title: string;
  summary?: string;
  /** The file or the module that it is in. */
  from?: string;
  keywords?: string;
  kind: "recipe" | Offer["kind"];
  icon: CardKind;
  /** What its task's id is made from. */
  id: string;
  takesId: boolean;
  fields: Field[];
  isTopLevel?: boolean;
  watchesDag?: boolean;
  names: { op: "add-recipe"; recipe: string } | { op: "add-call"; name: string; from: string };
}

export function recipeChoices(): Choice[] {
  return Array.from(RECIPES, ([name, recipe]) => ({
    ...recipe,
    kind: "recipe",
    takesId: true,
    names: { op: "add-recipe", recipe: name },
  }));
}

export function choiceOf({ name, ...offer }: Offer): Choice {
  const words = name
    .replace(/Operator$/, "")
    .replace(/([A-Z]+)(?=[A-Z][a-z]|$)/g, (run) => `_${run.toLowerCase()}`);
  const id = snakeCase(words)
    .replace(/[^\p{L}\d]+/gu, "_")
    .replace(/^_|_$/g, "");
  const icon = offer.kind === "operator" ? kindOfOperator(name) : "handler";
  return { ...offer, icon, title: name, id: id || "task", names: { op: "add-call", name, from: offer.from } };
}

/** What has been entered for a field: some text, or the id of the task whose result it takes. */
export type Entry = { text: string; task?: undefined } | { task: string; text?: undefined };

/** The first field that needs a task's result gets that of `upstream`. */
export function firstEntries({ fields }: Choice, upstream: string | undefined): Map<string, Entry> {
  const open = fields.filter(({ required, takesResult }) => required && takesResult);
  const fed = open.find(({ type }) => type === "task") ?? open.find(({ type }) => type === "any");
  return new Map(
    fields.map((field) => [
      field.name,
      field === fed && upstream !== undefined ? { task: upstream } : { text: `${field.initial ?? ""}` },
    ]),
  );
}

function typedValue({ type, label, name }: Field, text: string): JsonValue {
  if (type === "text" || type === "lines") return text;
  try {
    return type === "json" ? JSON.parse(text) : literalOf(text, undefined);
  } catch (error) {
    throw new Error(`${label ?? name}: ${(error as Error).message}`);
  }
}

/** It throws if a field that is needed is empty, or a text stands for no value. */
export function intentOf(
  { names, fields }: Choice,
  place: Pick<AddIntent, "id" | "group" | "after">,
  entries: Map<string, Entry>,
): AddIntent {
  const values: [string, Values[string]][] = [];
  const inputs: [string, string][] = [];
  if (place.id === "") throw new Error("Fill in the task's id.");
  for (const field of fields) {
    const { text, task } = entries.get(field.name)!;
    if (task !== undefined) inputs.push([field.name, task]);
    else if (text !== "") values.push([field.name, typedValue(field, text)]);
    else if (field.required) throw new Error(`Fill in ${field.label ?? field.name}.`);
  }
  const intent = { ...place, values: Object.fromEntries(values) };
  return names.op === "add-call"
    ? { ...names, ...intent, inputs: Object.fromEntries(inputs) }
    : { ...names, ...intent };
}
