import { dirname, resolve } from "pathe";
import { isOnNoDisk, locationOf } from "../../../core/project/listing.ts";
import { type Files, orFault } from "../../../core/project/project.ts";
import type { DiskChange, DiskEntry, DiskUse } from "../../../core/simulator/runtime.ts";
import { sizeIn } from "../../../core/source/decode.ts";
import { SourceError } from "../../../core/source/source-error.ts";
import { projectPath } from "./paths.ts";

export const TEMP_FOLDER = "/tmp";
const FOLDER = "folder";

export type Listed = typeof FOLDER | { length: number };

/** One process's view of its machine's disk: the project, and what tasks have changed. Paths are absolute. */
export class Disk {
  /** The folder that was given, which is the working directory. */
  readonly folder: string;
  readonly #files: Files;
  readonly #changes = new Map<string, DiskEntry>();
  readonly #written = new Map<string, DiskEntry>();
  readonly #read = new Set<string>();

  constructor(files: Files) {
    this.#files = files;
    this.folder = locationOf(files);
    for (const path of [this.folder, TEMP_FOLDER, "/"]) this.#changes.set(path, FOLDER);
  }

  /** For code that asks only what is there: a file that cannot be read is there, and has its size. */
  get(location: string): Listed | undefined {
    const entry = orFault(() => this.#entry(location));
    return entry instanceof SourceError ? { length: sizeIn(entry.message) } : entry;
  }

  #entry(location: string): DiskEntry {
    if (this.#changes.has(location)) return this.#changes.get(location);
    const path = projectPath(this.folder, location);
    if (path === undefined) return undefined;
    const text = this.#files.get(path);
    if (text !== undefined) return new TextEncoder().encode(text);
    const isBare = [...this.#files.keys()].includes(`${path}/`);
    return isBare || this.below(location).length > 0 ? FOLDER : undefined;
  }

  /** As `get`, for code that depends on what is there. */
  read(location: string): DiskEntry {
    if (!this.#written.has(location)) this.#read.add(location);
    return this.#entry(location);
  }

  set(location: string, entry: DiskEntry): void {
    this.#changes.set(location, entry);
    this.#written.set(location, entry);
  }

  /** Takes in what other processes have written. */
  receive(changes: DiskChange[] = []): void {
    for (const [location, entry] of changes) this.#changes.set(location, entry);
  }

  /** What this process has read and written since it was last asked. */
  takeUse(): DiskUse | undefined {
    const use = { read: [...this.#read], written: [...this.#written] };
    this.#read.clear();
    this.#written.clear();
    return use.read.length + use.written.length > 0 ? use : undefined;
  }

  /** The files and folders under a folder, at any depth, sorted. */
  below(folder: string): string[] {
    const prefix = folder.replace(/\/?$/, "/");
    const found = new Set<string>();
    const listed = [...this.#files.keys()]
      .filter((path) => !isOnNoDisk(path))
      .map((path) => resolve(this.folder, path));
    for (const location of [...listed, ...this.#changes.keys()]) {
      if (this.#changes.has(location) && !this.#changes.get(location)) continue;
      for (let at = location; at !== folder && at.startsWith(prefix); at = dirname(at)) found.add(at);
    }
    return [...found].sort();
  }
}
