import { SourceError } from "../source/source-error.ts";

/**
 * Text by path. Paths use `/` and lead from the folder that was given, so one outside it begins with `../`.
 * A `Map` is one.
 */
export interface Files {
  /** Throws a `SourceError` for what is there and cannot be read. */
  get(path: string): string | undefined;
  /** A folder is listed, with a last slash, only if it is empty or cannot be read. */
  keys(): Iterable<string>;
}

export interface Project {
  files: Files;
  /** The one file to run. Without it, every entry of the project is run. */
  entry?: string;
  /** More files of its language to run after `entry`. */
  beside?: string[];
  /** Without `entry`: passes over all other files in looking for entries, and so finds this one or none. */
  only?: string;
}

/** `changed` laid over `base`, which is neither copied nor read ahead. */
export function overlay(base: Files, changed: Files): Files {
  return {
    get: (path) => changed.get(path) ?? base.get(path),
    keys: () => new Set([...base.keys(), ...changed.keys()]),
  };
}

/** What `read` gives, or else the fault of the file or folder that it could not read. */
export function orFault<T>(read: () => T): T | SourceError {
  try {
    return read();
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

/** For a search, which leaves it to whoever needs the file to report it. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  const result = orFault(read);
  return result instanceof SourceError ? undefined : result;
}

/** No text file holds a NUL. */
const UNOPENED = "\0unopened\0";

/** Stands, in a map of texts, for a file that is there and cannot be read. With no fault, for an empty folder. */
export function unopened(fault = ""): string {
  return UNOPENED + fault;
}

/** A file's text, or what stands for it if it cannot be read: enough to tell whether it has changed. */
export function stateOf(files: Files, path: string): string | undefined {
  try {
    return files.get(path);
  } catch (error) {
    if (error instanceof SourceError) return unopened(error.message);
    throw error;
  }
}

export function faultIn(text: string): string | undefined {
  return text.startsWith(UNOPENED) ? text.slice(UNOPENED.length) : undefined;
}

/** The texts that a worker was sent, over its disk if it has one. An `unopened` file fails as on a disk. */
export function receivedFiles(texts: Map<string, string>, disk?: Files): Files {
  const files: Files = {
    keys: () => texts.keys(),
    get(path) {
      const text = texts.get(path);
      const fault = text && faultIn(text);
      if (fault) throw new SourceError("unreadable-file", fault, { file: path, line: 1 });
      return fault === undefined || text === "" ? text : undefined;
    },
  };
  return disk ? overlay(disk, files) : files;
}
