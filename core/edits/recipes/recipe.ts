import type { JsonValue } from "../../graph/graph.ts";
import type { CardKind } from "../../scene/kind.ts";
import type { Connection, HttpAnswer } from "../../simulator/scenario/schema.ts";
import type { Field, Values } from "../fields.ts";
import type { Snippet } from "../snippet.ts";
import type { DagLanguage } from "../support.ts";

/** What a recipe's tasks need of a scenario, so that their first run succeeds. */
export interface SetUp {
  connections?: Record<string, Connection>;
  http?: HttpAnswer[];
  /** The result of a task that the sandbox cannot run. */
  returns?: JsonValue;
}

/** Each file in `each/` exports one as `recipe`, and is named after it. */
export interface Recipe {
  title: string;
  summary: string;
  /** The kind of card whose icon stands for it in the list. */
  icon: CardKind;
  /** More words that a search finds it by. */
  keywords: string;
  /** The id that a form suggests for its first task. */
  id: string;
  /** Each is a hole in the code. One that is required has an `initial` value. */
  fields: Field[];
  code: Record<DagLanguage, Snippet>;
  /** It cannot go in a group. */
  isTopLevel?: boolean;
  /** With no task to follow, it follows the whole Dag. */
  watchesDag?: boolean;
  /** Why values of the right types will still not do. */
  fault?(values: Values): string | undefined;
  /** `known` gives the Connection that the scenario has under an id. */
  setUp?(values: Values, known: (id: string) => Connection | undefined, language: DagLanguage): SetUp;
}

export function withInitials({ fields }: Recipe, values: Values = {}): Values {
  const initials = fields.flatMap(({ name, initial }) => (initial === undefined ? [] : [[name, initial]]));
  return { ...Object.fromEntries(initials), ...values };
}

export function connectionField(initial: string, hint: string): Field {
  return { name: "connection", label: "Connection id", type: "text", required: true, initial, hint };
}
