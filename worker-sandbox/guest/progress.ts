import type { Files } from "../../core/project/project.ts";
import { isPackageFile } from "../../core/project/resolve.ts";

/** Sent beside a worker's answers. */
export interface Progress {
  /** The file that it now runs, or null once that has ended. */
  running?: string | null;
  /** A file of the project that an entry reads. Each pair is told once. */
  read?: [entry: string, path: string];
}

/** The host's patience is for each file, and not for a whole project. A worker sets how its host is told. */
export const progress = { tell(_message: Progress): void {} };

const SIGN_OF_LIFE_MS = 1_000;
let lastSign = 0;
let running: string | null = null;

/** Comes before an entry's code runs, and with null after it. */
export function tellRunning(entry: string | null): void {
  running = entry;
  progress.tell({ running });
}

/** For work between runs that grows with the project, which must not count against any one limit. */
export function stillWorking(): void {
  if (running !== null || performance.now() - lastSign < SIGN_OF_LIFE_MS) return;
  lastSign = performance.now();
  progress.tell({ running: null });
}

/** Work that goes from file to file is not stuck, however long it takes. */
export function withSignsOfLife(files: Files): Files {
  return {
    keys: () => files.keys(),
    get(path) {
      stillWorking();
      return files.get(path);
    },
  };
}

const told = new Set<string>();

/** An entry that takes its worker down cannot say afterwards which changes might mend it. */
export function tellOfRead(entry: string, path: string): void {
  const pair = `${entry}\0${path}`;
  if (path === entry || told.has(pair) || isPackageFile(path)) return;
  told.add(pair);
  progress.tell({ read: [entry, path] });
}
