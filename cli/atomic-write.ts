import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { beforeStopping } from "./stopping.ts";

/** The id of the process that made a file, if it is one of those that `writeAll` writes first. */
export function writerOfTemporary(name: string): number | undefined {
  const [, id] = /^\..*\.dagwright-(\d+)\.tmp$/s.exec(name) ?? [];
  return id === undefined ? undefined : Number(id);
}

function isRunning(id: number): boolean {
  try {
    return id !== process.pid && process.kill(id, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Removes a file if it is the temporary of a process that was killed in the middle of a write. */
export function removeIfAbandoned(location: string): void {
  const writer = writerOfTemporary(basename(location));
  if (writer !== undefined && !isRunning(writer)) rmSync(location, { force: true });
}

/** Clears up after an earlier write of these files, if that was killed. */
export function removeAbandonedBeside(root: string, paths: Iterable<string>): void {
  const present = Array.from(paths, (path) => join(root, path)).filter((location) => existsSync(location));
  for (const folder of new Set(present.map((location) => dirname(realpathSync(location)))))
    for (const name of readdirSync(folder)) removeIfAbandoned(join(folder, name));
}

/** From now on, Ctrl+C and its like wait for a write that is under way: a listener cannot run in the middle of one. */
export function finishWritesBeforeStopping(): void {
  beforeStopping(() => {});
}

/**
 * Every file is written in full beside its original before any takes its place, so none is ever half written.
 * `mayReplace` is asked at the last moment. Answers whether the files were replaced.
 */
export function writeAll(
  root: string,
  changed: Map<string, string>,
  mayReplace = (): boolean => true,
  modesOfNewFiles: ReadonlyMap<string, number> = new Map(),
): boolean {
  const staged: [temporary: string, target: string][] = [];
  try {
    for (const [path, text] of changed) {
      const isNew = !existsSync(join(root, path));
      const target = isNew ? join(root, path) : realpathSync(join(root, path));
      if (isNew) mkdirSync(dirname(target), { recursive: true });
      else accessSync(target, constants.W_OK);
      const temporary = join(dirname(target), `.${basename(target)}.dagwright-${process.pid}.tmp`);
      const mode = isNew ? modesOfNewFiles.get(path) : statSync(target).mode;
      staged.push([temporary, target]);
      writeFileSync(temporary, text, { flag: "wx", flush: true, mode });
      // The umask has cut the mode that it was made with.
      if (mode !== undefined) chmodSync(temporary, mode);
    }
    if (!mayReplace()) return false;
    for (const [temporary, target] of staged) renameSync(temporary, target);
    return true;
  } finally {
    for (const [temporary] of staged) rmSync(temporary, { force: true });
  }
}
