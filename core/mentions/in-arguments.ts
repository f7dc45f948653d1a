// Ids that are given to an operator or a `TaskHandler`. The run has their values, so only their text has to be found.

import type { DagGraph, HandlerInfo, Site, Task } from "../graph/graph.ts";
import { ID_ARGUMENTS, idsGiven, isMarker } from "../graph/links.ts";
import type { Files } from "../project/project.ts";
import type { Span } from "../source/text-edit.ts";
import {
  COMPUTED,
  type Mention,
  mentionsOfCall,
  type Named,
  type Spelling,
  spellingsIn,
  type Written,
} from "./mention.ts";

/** Each costs a trial run to confirm. */
const MAX_GUESSES = 5;

export const isWithin = (outer: Span, { file, start, end }: Span): boolean =>
  outer.file === file && outer.start <= start && end <= outer.end;

/** The strings of a file that spell an id. With `keys`, those that are given under one of these names come first. */
export function stringsSpelling(file: string, text: string, id: string, keys: string[] = []): Spelling[] {
  const found = [...text.matchAll(/(?<=(["'`]))[^"'`\s]+(?=\1)/g)].flatMap(({ 0: inside, index }) =>
    spellingsIn({ file, start: index, end: index + inside.length }, text, id),
  );
  const keyOf = ({ start }: Span): string | undefined =>
    /(\w+)["']?\s*[=:]\s*(?:[[(][^=()[\]]*)?[^\s=]*$/.exec(text.slice(Math.max(start - 200, 0), start))?.[1];
  // The string that declares something of that id is no mention of it.
  const isDeclaration = (each: Span): boolean => /^(?:task_id|group_id|dag_id)$/.test(keyOf(each) ?? "");
  const isKeyed = (each: Span): number => Number(keys.includes(keyOf(each) ?? ""));
  return found.filter((each) => !isDeclaration(each)).sort((a, b) => isKeyed(b) - isKeyed(a));
}

/** Puts the spellings within the calls that declare a task before those elsewhere in its files. */
export function guessWritten(
  task: Pick<Task, "declared">,
  sites: Site[],
  sources: string[],
  search: (file: string) => Spelling[],
): Written {
  const calls = task.declared.map((index) => sites[index]!);
  const all = [...new Set([...calls.map(({ file }) => file), ...sources])].flatMap(search);
  const own = calls.flatMap((call) => all.filter((each) => isWithin(call, each)));
  // A call is marked by its start alone, so that no guess counts as lying within the mark.
  const { file = sources[0]!, head = 0 } = calls[0] ?? {};
  return {
    at: own[0] ?? { file, start: head, end: head },
    spellings: [...new Set([...own, ...all.slice(0, MAX_GUESSES)])],
  };
}

export interface ArgumentContext {
  files: Files;
  sites: Site[];
  /** The files that the Dag's entry ran. */
  sources: string[];
}

const NAMES = new Set(Object.values(ID_ARGUMENTS).flat());

export function argumentMentions(
  dag: DagGraph,
  task: Task,
  { files, sites, sources }: ArgumentContext,
): Mention[] {
  if (!task.operator || !Object.keys(task.operator.arguments).some((name) => NAMES.has(name))) return [];
  const by = { dag: dag.id, task: task.id };
  const given = (keys: string[]): Named[] =>
    idsGiven(task, keys).map((name) => ({
      name,
      written: () =>
        guessWritten(task, sites, sources, (file) =>
          stringsSpelling(file, files.get(file) ?? "", name, keys),
        ),
    }));
  const groups = given(ID_ARGUMENTS.awaitedGroups).map((each) => ({ ...each, isGroup: true }));
  const awaited = [...given(ID_ARGUMENTS.awaitedTasks), ...groups];
  const awaitedDag = given(ID_ARGUMENTS.awaitedDag)[0] ?? (awaited[0] && { ...awaited[0], name: COMPUTED });
  return [
    ...mentionsOfCall({ by, role: "trigger" }, [], given(ID_ARGUMENTS.triggered)[0]),
    ...mentionsOfCall({ by, role: isMarker(task) ? "other" : "wait" }, awaited, awaitedDag),
    ...mentionsOfCall({ by, role: "pick" }, given(ID_ARGUMENTS.picked), undefined),
  ];
}

export function registrationMentions(
  handler: HandlerInfo,
  { files, sites, sources }: ArgumentContext,
): Mention[] {
  const { dagId, taskId } = handler;
  const named = (name: string, skipped = 0): Named => ({
    name,
    written() {
      const { at, spellings } = guessWritten(handler, sites, sources, (file) =>
        stringsSpelling(file, files.get(file) ?? "", name),
      );
      return { at, spellings: spellings.slice(skipped) };
    },
  });
  // In the call, the Dag's id comes ahead of the task's, and the two may be the same.
  const task = named(taskId, Number(taskId === dagId));
  return mentionsOfCall({ by: { dag: dagId, task: taskId }, role: "register" }, [task], named(dagId));
}
