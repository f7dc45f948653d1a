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

const told = new Set<string>();

/** An entry that takes its worker down cannot say afterwards which changes might mend it. */
export function tellOfRead(entry: string, path: string): void {
  const pair = `${entry}\0${path}`;
  if (path === entry || told.has(pair) || isPackageFile(path)) return;
  told.add(pair);
  progress.tell({ read: [entry, path] });
}
