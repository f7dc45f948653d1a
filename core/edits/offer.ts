import { isInSkippedFolder } from "../project/paths.ts";
import type { Draft } from "./draft.ts";
import type { Field } from "./fields.ts";
import type { Snippet } from "./snippet.ts";

const IS_TEST = /\.(?:test|spec)\.|(?:^|\/)(?:(?:tests?|__tests__)\/|test_|conftest\.py)/;

export const OFFER_KINDS = ["handler", "factory", "operator"] as const;

/** Something at hand that a task can be made from: a function or a class of the project, or an installed operator. */
export interface Offer {
  name: string;
  /** The project's file that defines it, or else its module. */
  from: string;
  kind: (typeof OFFER_KINDS)[number];
  /** The first line of its documentation. */
  summary?: string;
  fields: Field[];
  /** False for a factory that chooses the ids of its tasks by itself. */
  takesId: boolean;
}

export interface WritableOffer extends Offer {
  /** Ways to call it, best first. `given` has the hole that holds each field which has a value. */
  calls(given: Map<string, string>): Pick<Snippet, "code" | "imports" | "words">[];
}

export function firstLine(documentation = ""): string | undefined {
  return /[^\s*].*/.exec(documentation)?.[0].trim();
}

/** The files that may hold something to offer: the project's own, and those outside its folder that took part in the run. */
export function ownPaths({ files, evaluation }: Draft): string[] {
  return [...new Set([...files.keys(), ...evaluation.sites.map(({ file }) => file)])].filter(
    (path) => !isInSkippedFolder(path.replace(/^(?:\.\.\/)+/, "")) && !IS_TEST.test(path),
  );
}
