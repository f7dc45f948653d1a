// Ids that are written in strings. A run calls no body, so each language has a reader that finds them in the text.

import { dequal } from "dequal";
import type { DagGraph, Read } from "../graph/graph.ts";
import type { Span } from "../source/text-edit.ts";

/** Stands, in an id, for a part that is computed when the task runs. No id can hold it. */
export const COMPUTED = "*";

/** Text that spells an id, or its end. */
export interface Spelling extends Span {
  /** The start of the id, where other code gives it. */
  prefix?: string;
  /** Set where the text is a variable, whose place a string would take. */
  quote?: string;
}

export interface Written {
  /** What to mark in a problem. */
  at: Span;
  /** Best first. Those outside `at` are guesses, which only a trial run can confirm. */
  spellings: Spelling[];
  /** The variables that carry the id from its string to here. */
  through?: VariableUse[];
}

export interface VariableUse {
  use: Span;
  /** The text in which the variable is known. */
  scope: Span;
}

/** One place where a task names a task, a group or a Dag by its id. */
export interface Mention {
  by: { dag: string; task: string };
  /**
   * It reads an XCom, a branch returns it, a sensor waits for it, it is triggered, or a `TaskHandler` is registered
   * under it. Others are only followed.
   */
  role: "read" | "pick" | "wait" | "trigger" | "register" | "other";
  dag: string;
  /** Absent where the string names the Dag itself. */
  id?: string;
  /** Only a group will do. */
  isGroup?: boolean;
  /** The code may never get there for this task, as when an `if` tests one of its fixed arguments. */
  mayBeUnused?: boolean;
  /** It searches text, so it is called only for a problem or an edit. */
  written(): Written;
}

/** The id that its string holds. */
export const nameIn = ({ dag, id }: Mention): string => id ?? dag;

/** The mentions of a call that takes a task's id and may take a Dag's. Each comes with the way to its text. */
export function mentionsOfCall(
  base: Pick<Mention, "by" | "role" | "mayBeUnused">,
  tasks: Named[],
  dag: Named | undefined,
): Mention[] {
  return [
    ...(dag ? [{ ...base, dag: dag.name, written: dag.written }] : []),
    ...tasks.map(({ name, ...rest }) => ({ ...base, ...rest, dag: dag?.name ?? base.by.dag, id: name })),
  ];
}

export interface Named extends Pick<Mention, "written" | "isGroup"> {
  name: string;
}

/** The spelling of an id in the string whose inside is `span`: all of it, or what follows the last `{part}`. */
export function spellingsIn(span: Span, text: string, id: string): Spelling[] {
  const inside = text.slice(span.start, span.end);
  const tail = inside.slice(inside.lastIndexOf("}") + 1);
  if (tail === "" || !(tail === inside ? id === tail : id.endsWith(tail))) return [];
  return [{ ...span, start: span.end - tail.length, prefix: id.slice(0, -tail.length) }];
}

/** The edit that makes a spelling say another id, unless its prefix is in the way. */
export function respell({ file, start, end, prefix = "", quote = "" }: Spelling, id: string) {
  return id.startsWith(prefix)
    ? { file, start, end, insert: quote + id.slice(prefix.length) + quote }
    : undefined;
}

/** What `withReads` last made of a Dag, which stays the same object while its reads do. */
const lastWithReads = new WeakMap<DagGraph, DagGraph>();

/** Gives each Dag its `reads`. They are sorted, so that moving or repeating a call leaves the Dag equal. */
export function withReads(dags: DagGraph[], mentions: Mention[]): DagGraph[] {
  const sources = new Map<string, Map<string, Set<string>>>();
  for (const { by, role, dag, id } of mentions) {
    if (role !== "read" || dag !== by.dag || id === undefined || id === by.task) continue;
    const byTask = sources.get(dag) ?? new Map<string, Set<string>>();
    sources.set(dag, byTask.set(by.task, (byTask.get(by.task) ?? new Set<string>()).add(id)));
  }
  return dags.map((dag) => {
    const byTask = sources.get(dag.id);
    if (!byTask) return dag;
    const ids = new Set(dag.tasks.map(({ id }) => id));
    const reads: Read[] = [];
    for (const to of ids)
      for (const from of [...(byTask.get(to) ?? [])].sort()) if (ids.has(from)) reads.push({ from, to });
    if (reads.length === 0) return dag;
    if (!dequal(lastWithReads.get(dag)?.reads, reads)) lastWithReads.set(dag, { ...dag, reads });
    return lastWithReads.get(dag)!;
  });
}
