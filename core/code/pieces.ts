// What the reader of a language hands over: syntax as tokens, in which a name from outside is a reference.

import { memoized } from "../cached.ts";
import type { Evaluation, Task, Trace } from "../graph/graph.ts";
import type { Files } from "../project/project.ts";
import type { Span } from "../source/text-edit.ts";

/** A project's text, and the run of that text. */
export interface Version {
  files: Files;
  evaluation: Evaluation;
}

/** A function, a class, a value or a file. A reader gives the same object for the same one. */
export interface Piece extends Span {
  name: string;
  /** Without layout, comments and types. A string is in JSON, and "(" and ")" enclose what is nested. */
  tokens: Token[];
  /** The entries of a list or a map, which may turn out to be a table of tasks. */
  rows?(): Piece[];
}

export type Token = string | Reference;

export interface Reference {
  name: string;
  /** It stands where the id of a task is expected. */
  isTaskId?: boolean;
  follow(lookup: Lookup): Found[];
}

export type Found =
  | Piece
  /** A constant, a global or a package's export, which counts as if it were written in place. */
  | { token: string }
  /** It is covered all the same if the task's code takes in the whole of `unlessRead`. */
  | { unfollowed: string; unlessRead?: Span };

/** Passed along while one name is followed. */
export interface Lookup {
  /** Each name and constant on the way is added. */
  via: Span[];
  /** The calls that declared the task, whose arguments its closures hold. */
  trace(): Trace;
  /** Says that the value is the one that a loop had when it declared the task. */
  entersLoop(): void;
}

/** Where some code begins. */
export type Root = (lookup: Lookup) => Found[];

/** Where the code of a task begins. A reader serves one version, and keeps what it has read. */
export type CodeReader = (task: Task, lookup: Lookup) => Found[];

/** Matches the token of a task, a group or a Dag. How one is declared is among the facts, and is not code. */
export const DECLARED = /‹[^›]*›/g;

const declaringSites = memoized((evaluation: Evaluation): Map<string, string> => {
  const ids = new Map<number, string>();
  for (const { tasks } of evaluation.dags)
    for (const { id, called, declared } of tasks)
      for (const site of [...(called ?? []), ...declared])
        ids.set(site, (ids.get(site) ?? id) === id ? id : "");
  const others = evaluation.dags.flatMap(({ declared, groups, declaredEdges }) => [
    ...declared,
    ...groups.flatMap((group) => group.declared),
    ...declaredEdges.flatMap(({ drawn }) => drawn.flat()),
  ]);
  const tokens = new Map<string, string>();
  for (const index of [...others, ...ids.keys()]) {
    const site = evaluation.sites[index]!;
    tokens.set(`${site.end} ${site.file}`, `‹${ids.get(index) ?? ""}›`);
  }
  return tokens;
});

/** The token for a call that ends here, if it declares anything. */
export function declaredAt(evaluation: Evaluation, file: string, end: number): string | undefined {
  return declaringSites(evaluation).get(`${end} ${file}`);
}

/** The text of a token that is a string. */
export function stringIn(token: Token): string | undefined {
  return typeof token === "string" && token[0] === '"' ? JSON.parse(token) : undefined;
}
