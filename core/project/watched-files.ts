// What code made of some files holds for as long as all that it asked of them stays the same.

import { type Files, stateOf, unlessUnreadable } from "./project.ts";

/** Notes each question that is put to some files: a text, the absence of one, or the listing. */
export class WatchedFiles implements Files {
  /** Each path that was asked for, and what it got. */
  readonly texts = new Map<string, string | undefined>();
  #listing: string | undefined;
  #files: Files;
  readonly #onRead: ((path: string) => void) | undefined;

  /** `onRead` hears of each file that is there, before its text is handed over. */
  constructor(files: Files, onRead?: (path: string) => void) {
    this.#files = files;
    this.#onRead = onRead;
  }

  get(path: string): string | undefined {
    if (!this.texts.has(path)) {
      this.texts.set(path, stateOf(this.#files, path));
      if (this.texts.get(path) !== undefined) this.#onRead?.(path);
    }
    return this.#files.get(path);
  }

  keys(): Iterable<string> {
    this.#listing ??= WatchedFiles.#listingOf(this.#files);
    return this.#files.keys();
  }

  /** If `files` give the same answers, they take the others' place for later questions. */
  moveTo(files: Files): boolean {
    for (const [path, text] of this.texts) if (stateOf(files, path) !== text) return false;
    if (this.#listing !== undefined && this.#listing !== WatchedFiles.#listingOf(files)) return false;
    this.#files = files;
    return true;
  }

  static #listingOf(files: Files): string {
    if (!(files instanceof WatchedFiles))
      return JSON.stringify(unlessUnreadable(() => [...files.keys()]) ?? null);
    files.#listing ??= WatchedFiles.#listingOf(files.#files);
    return files.#listing;
  }
}

/** The last few results of one kind of work on files. `key` stands for all else that the work depends on. */
export class Recent<Result> {
  readonly #most: number;
  /** The one used last comes first. */
  #kept: { key: string; files: WatchedFiles; result: Result }[] = [];

  constructor(most: number) {
    this.#most = most;
  }

  recall(key: string, files: Files): Result | undefined {
    const at = this.#kept.findIndex((each) => each.key === key && each.files.moveTo(files));
    if (at > 0) this.#kept.unshift(...this.#kept.splice(at, 1));
    return at < 0 ? undefined : this.#kept[0]!.result;
  }

  keep(key: string, files: WatchedFiles, result: Result): void {
    this.#kept = [{ key, files, result }, ...this.#kept].slice(0, this.#most);
  }
}
