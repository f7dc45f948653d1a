// An entry that took its worker down is left out until something changes that might mend it.

import { isPackageFile } from "../../core/project/resolve.ts";
import type { EngineRequest } from "../../core/workspace/engine.ts";

interface Stop {
  entry: string;
  message: string;
  conditions: string;
  files: Map<string, string>;
  /** The entry, and the project's files that it had read. */
  read: Set<string>;
}

/** A file that comes or goes may be one that it looked for. */
function holdsFor({ conditions, files, read }: Stop, request: EngineRequest): boolean {
  const isAlike = ([path, text]: [string, string]): boolean =>
    files.get(path) === text || (files.has(path) && !read.has(path) && !isPackageFile(path));
  return (
    conditions === JSON.stringify(request.conditions) &&
    files.size === request.files.size &&
    [...request.files].every(isAlike)
  );
}

/** A comparison asks about two versions in turn. */
const VERSIONS_KEPT = 2;

export class StoppedEntries {
  #stops: Stop[] = [];

  add(entry: string, message: string, read: string[], { conditions, files }: EngineRequest): void {
    const old = this.#stops.filter((stop) => stop.entry === entry).at(-VERSIONS_KEPT);
    this.#stops = this.#stops.filter((stop) => stop !== old);
    this.#stops.push({
      entry,
      message,
      conditions: JSON.stringify(conditions),
      files: new Map(files),
      read: new Set([entry, ...read]),
    });
  }

  /** By entry, why it is not run. */
  of(request: EngineRequest): Record<string, string> {
    const holding = this.#stops.filter((stop) => holdsFor(stop, request));
    return Object.fromEntries(holding.map(({ entry, message }) => [entry, message]));
  }
}
