// A task's code: its body, and all of the project's that the body names. It is read on demand, and is in no Dag.

import { cached } from "../cached.ts";
import type { DagGraph, JsonValue, Task } from "../graph/graph.ts";
import type { Language } from "../graph/language.ts";
import type { Span } from "../source/text-edit.ts";
import { fileNamed, templatesNamed } from "./named-files.ts";
import {
  type CodeReader,
  type Found,
  type Lookup,
  type Piece,
  type Root,
  stringIn,
  type Version,
} from "./pieces.ts";
import { rowsFor } from "./rows.ts";

export interface CodePart extends Span {
  /** As the code names it, or the path of a file. */
  name: string;
  /** Equal for parts that differ only in layout, comments, types, and what they call other parts. */
  fingerprint: string;
  /** A data file, or a table that tasks are made from. Of a table, a task that has a row has only that. */
  isData: boolean;
  /** The names that it takes from outside, and the places that following them led through. */
  names: string[];
  via: Span[];
  /** The strings that it gets from a constant or a closure, other than as the id of a task. */
  held: string[];
}

export interface TaskCode {
  /** The body comes first. */
  parts: CodePart[];
  /** Which part each reference leads to, in order. */
  wiring: string;
  /** What could not be followed, in words. A change behind one of these goes unseen. */
  unfollowed: string[];
}

/** A task or a Dag. */
type Owner = Pick<Task, "id" | "declared">;

/** A piece with its references followed one step. */
interface Reading {
  part: Omit<CodePart, "isData">;
  next: Piece[];
  gaps: Extract<Found, { unfollowed: string }>[];
}

export function stringsIn(value: JsonValue | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

const covers = (outer: Span, inner: Span): boolean =>
  outer.file === inner.file && outer.start <= inner.start && inner.end <= outer.end;

/** The code of the tasks of one version. Keep it for as long as that is asked about: it reads each thing once. */
export class ProjectCode {
  readonly #version: Version;
  readonly #readers: Partial<Record<Language, CodeReader>>;
  /** Of the pieces that are the same for every task. */
  readonly #readings = new Map<Piece, Reading>();
  readonly #tables = new Map<Piece, boolean>();
  readonly #tasks = new Map<Task, TaskCode>();

  constructor(version: Version, readers: Partial<Record<Language, CodeReader>>) {
    this.#version = version;
    this.#readers = readers;
  }

  of(dag: DagGraph, task: Task): TaskCode {
    return cached(this.#tasks, task, () => this.from(this.#rootOf(dag, task), task));
  }

  /** All that some code of a task or Dag names. */
  from(follow: Root, task: Owner): TaskCode {
    const {
      file = "",
      start: at = 0,
      end = 0,
    } = this.#version.evaluation.sites[task.declared[0] ?? -1] ?? {};
    const loop = { isInside: this.#isRepeated(task) };
    const start = this.#read(
      { name: task.id, file, start: at, end, tokens: [{ name: "", follow }] },
      task,
      loop,
    );
    const numbers = new Map<Piece, number>();
    const wiring: number[] = [];
    const parts: CodePart[] = [];
    const gaps: Reading["gaps"] = [];
    const take = (reading: Reading): void => {
      gaps.push(...reading.gaps);
      for (const piece of reading.next) {
        wiring.push(cached(numbers, piece, () => numbers.size));
      }
    };
    take(start);
    for (const piece of numbers.keys()) {
      const rows = loop.isInside ? rowsFor(piece, task.id) : [];
      const isData = rows.length > 0 || piece.name === piece.file || this.#isTable(piece);
      for (const each of rows.length > 0 ? rows : [piece]) {
        const reading = this.#read(each, task, loop);
        const via =
          parts.length > 0 ? reading.part.via : [start.part, ...start.part.via, ...reading.part.via];
        parts.push({ ...reading.part, name: piece.name, via, isData });
        take(reading);
      }
    }
    const unfollowed = gaps
      .filter(({ unlessRead }) => !(unlessRead && parts.some((part) => covers(part, unlessRead))))
      .map((gap) => gap.unfollowed);
    return { parts, wiring: wiring.join(), unfollowed: [...new Set(unfollowed)] };
  }

  /** The task's functions, and the template files that its arguments name. */
  #rootOf(dag: DagGraph, task: Task): Root {
    const { files } = this.#version;
    return (lookup) => {
      // A stub has functions in both languages.
      const bodies = Object.values(this.#readers).flatMap((read) => read(task, lookup));
      const literals = task.inputs.flatMap((input) => (input.kind === "literal" ? [input.value] : []));
      const names = task.rendersInputs ? stringsIn([task.operator?.arguments ?? null, ...literals]) : [];
      const templates = names.flatMap((name) => templatesNamed(files, name, dag.entry));
      const hasReader = this.#readers[task.language] !== undefined;
      return [...bodies, ...templates, ...(hasReader ? [] : [{ unfollowed: `its ${task.language} body` }])];
    };
  }

  #isRepeated({ declared }: Owner): boolean {
    return declared.some((site) => this.#version.evaluation.sites[site]!.runs > 1);
  }

  #isTable(piece: Piece): boolean {
    if (!piece.rows) return false;
    return cached(this.#tables, piece, () => {
      const hasRow = (task: Task): boolean => this.#isRepeated(task) && rowsFor(piece, task.id).length > 0;
      return this.#version.evaluation.dags.some(({ tasks }) => tasks.some(hasRow));
    });
  }

  #read(piece: Piece, task: Owner, loop: { isInside: boolean }): Reading {
    const known = this.#readings.get(piece);
    if (known) return known;
    const { name, file, start, end } = piece;
    const part: Reading["part"] = { name, file, start, end, fingerprint: "", names: [], via: [], held: [] };
    const reading: Reading = { part, next: [], gaps: [] };
    let isTasksOwn = false;
    const lookup: Lookup = {
      via: part.via,
      trace() {
        isTasksOwn = true;
        return task.declared;
      },
      entersLoop() {
        isTasksOwn = loop.isInside = true;
      },
    };
    const words: string[] = [];
    const write = (token: string): void => {
      words.push(token);
      const named = token[0] === '"' && fileNamed(this.#version.files, stringIn(token)!, file);
      if (named) reading.next.push(named);
    };
    for (const token of piece.tokens) {
      if (typeof token === "string") {
        write(token);
        continue;
      }
      part.names.push(token.name);
      for (const found of token.follow(lookup)) {
        if ("token" in found) {
          write(found.token);
          const text = stringIn(found.token);
          if (text !== undefined && !token.isTaskId) part.held.push(text);
        } else if ("unfollowed" in found) {
          words.push(token.name);
          reading.gaps.push(found);
        } else {
          words.push("•");
          reading.next.push(found);
        }
      }
    }
    part.fingerprint = words.join(" ");
    if (!isTasksOwn) this.#readings.set(piece, reading);
    return reading;
  }
}
