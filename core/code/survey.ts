// A version's code as plain data, so that it can leave the sandbox and be compared with another's.

import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { cached } from "../cached.ts";
import type { DagGraph, Task } from "../graph/graph.ts";
import { unlessUnreadable } from "../project/project.ts";
import { filePiece } from "./named-files.ts";
import type { Root, Version } from "./pieces.ts";
import type { CodePart, ProjectCode, TaskCode } from "./task-code.ts";

export interface SurveyRequest {
  /** The Dags whose code is read. */
  dags: string[];
  /** The files that get fingerprints. */
  files: string[];
  /** The files that are taken apart into statements. */
  statements: string[];
}

/** A statement at the top of a file, or in a block that declares something. Such a block counts without its body. */
export interface Statement {
  start: number;
  end: number;
  tokens: string[];
  /** The variables that it gives a value, or may change. */
  sets: string[];
}

export interface SurveyedStatement extends Omit<Statement, "tokens"> {
  fingerprint: string;
  names: string[];
}

/** A `TaskCode` whose parts are indexes into the survey's. With `argument`, it is the code that gives one its value. */
export interface SurveyedCode extends Omit<TaskCode, "parts"> {
  argument?: string;
  parts: number[];
}

export type SurveyedPart = Pick<CodePart, "name" | "file" | "start" | "end" | "fingerprint" | "via">;

export interface Survey {
  parts: SurveyedPart[];
  /** A Dag's own code has no `task`. */
  owners: { dag: string; task?: string; code: SurveyedCode[] }[];
  /** Two versions of a file mean the same if they share a fingerprint. One that cannot be read has none. */
  files: { path: string; fingerprints: string[]; wasRead: boolean }[];
  /** A file that is no code, or does not parse, is left out. */
  statements: { path: string; statements: SurveyedStatement[] }[];
}

export interface FileTokens {
  /** Of each statement at the top, without layout and comments. */
  statements: string[][];
  /** The variables that it declares at the top and keeps to itself. */
  variables: Set<string>;
}

/** What a language adds to its reader of tasks' bodies. */
export interface Surveyor {
  /** Undefined for a file that is not of this language, or does not parse. */
  tokensOf(path: string): FileTokens | undefined;
  /** Likewise. Imports are left out, since they count where their names are used. */
  statementsOf(path: string): Statement[] | undefined;
  /** The code behind each argument of a task or Dag whose value the graph does not hold whole. */
  argumentsOf?(dag: DagGraph, task?: Task): Map<string, Root>;
}

const digest = (text: string): string => (text.length < 500 ? text : bytesToHex(sha256(text)));

function surveyed({ tokens, ...rest }: Statement): SurveyedStatement {
  const names = tokens.filter((token) => /^[\p{ID_Continue}$]+$/u.test(token));
  return { ...rest, fingerprint: digest(tokens.join(" ")), names: [...new Set([...names, ...rest.sets])] };
}

/** A Dag's file was run, and its outcome is compared. So there the order of statements and the names of variables may change. */
function spellingsOf({ statements, variables }: FileTokens, wasRun: boolean): string[] {
  const texts = statements.map((tokens) => tokens.join(" "));
  if (!wasRun) return [texts.join("\n")];
  const numbers = new Map<string, number>();
  const unnamed = statements.flat().map((token, at, all) => {
    if (!variables.has(token) || /^(?:property|attr|arg):$/.test(all[at - 1]!)) return token;
    return `•${cached(numbers, token, () => numbers.size)}`;
  });
  return [texts.join("\n"), texts.toSorted().join("\n"), unnamed.join(" ")];
}

export function surveyOf(
  { files, evaluation, filesRead }: Version & { filesRead: ReadonlySet<string> },
  code: ProjectCode,
  surveyors: Surveyor[],
  request: SurveyRequest,
): Survey {
  const parts: SurveyedPart[] = [];
  const [indexes, digests] = [new Map<string, number>(), new Map<string, string>()];
  const indexOf = ({ name, file, start, end, via, fingerprint: whole }: CodePart): number => {
    const part = { name, file, start, end, via, fingerprint: cached(digests, whole, () => digest(whole)) };
    return cached(indexes, JSON.stringify(part), () => parts.push(part) - 1);
  };
  const written = (read: TaskCode, argument?: string): SurveyedCode => ({
    ...read,
    argument,
    parts: read.parts.map(indexOf),
  });
  const ownerOf = (dag: DagGraph, task?: Task): Survey["owners"][number] => {
    const roots = surveyors.flatMap((each) => [...(each.argumentsOf?.(dag, task) ?? [])]);
    const given = roots.map(([name, root]) => written(code.from(root, task ?? dag), name));
    return { dag: dag.id, task: task?.id, code: task ? [written(code.of(dag, task)), ...given] : given };
  };
  const wanted = new Set(request.dags);
  const owners = evaluation.dags
    .filter(({ id }) => wanted.has(id))
    .flatMap((dag) => [ownerOf(dag), ...dag.tasks.map((task) => ownerOf(dag, task))]);

  const entries = new Set(evaluation.dags.map(({ entry }) => entry));
  const spellings = (path: string): string[] => {
    if (unlessUnreadable(() => files.get(path)) === undefined) return [];
    const [tokens] = surveyors.flatMap((each) => each.tokensOf(path) ?? []);
    return tokens ? spellingsOf(tokens, entries.has(path)) : [filePiece(files, path)!.tokens.join(" ")];
  };
  const printed = request.files.map((path) => ({
    path,
    fingerprints: spellings(path).map(digest),
    wasRead: filesRead.has(path),
  }));
  const statements = request.statements.flatMap((path) => {
    const isThere = unlessUnreadable(() => files.get(path)) !== undefined;
    const found = isThere ? surveyors.map((each) => each.statementsOf(path)).find(Boolean) : undefined;
    return found ? { path, statements: found.map(surveyed) } : [];
  });
  return { parts, owners, files: printed, statements };
}
