// Reads a folder as a project.

import { type BigIntStats, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { reachableFrom } from "../../core/project/entries.ts";
import type { ListedFile } from "../../core/share/folder-api.ts";
import { assertWithinProjectLimits, textOf } from "../../core/share/intake.ts";
import { assertWithinSizeLimit } from "../../core/source/decode.ts";
import { diskFiles } from "../../worker-sandbox/node/disk-files.ts";
import { codeOf, type FolderWalk, walkFolder } from "../../worker-sandbox/node/walk.ts";
import { writerOfTemporary } from "../atomic-write.ts";
import type { DiskProject } from "../project.ts";
import { boundaryFault, Refused } from "./boundary.ts";

/** A disk's clock is coarse, so a file this fresh may change again under the same time. */
const SETTLES_IN_MS = 2_000;
const SETTINGS_FILES = ["package.json", "tsconfig.json", "dagwright.json", ".env"];

export interface Walk extends FolderWalk {
  temporaries: { path: string; writer: number }[];
}

export { codeOf };

function statOf(location: string): BigIntStats | undefined {
  try {
    return statSync(location, { bigint: true });
  } catch {
    return undefined;
  }
}

export function assertPresent(root: string): void {
  if (!statOf(root)?.isDirectory()) throw new Refused(410, `The folder ${root} has been deleted or moved.`);
}

/** An entry file in a folder that is too large comes with what it imports, and with what the page has already. */
export function walkProject({ root, entry }: DiskProject, known: Iterable<string> = []): Walk {
  assertPresent(root);
  const walk = walkFolder(root, (folder) => boundaryFault(root, folder.slice(0, -1)));
  if (walk.bare.has("")) throw new Refused(403, walk.bare.get("")!);
  const temporaries = walk.paths.flatMap((path) => {
    const writer = writerOfTemporary(basename(path));
    return writer === undefined ? [] : { path, writer };
  });
  if (entry === undefined || !walk.isCut) {
    const paths = walk.paths.filter((path) => writerOfTemporary(basename(path)) === undefined);
    return { ...walk, paths, temporaries };
  }
  const imported = statOf(join(root, entry)) ? reachableFrom(diskFiles(root), entry) : [];
  const paths = [...new Set([...imported, ...SETTINGS_FILES, ...known])].filter(
    (path) => !boundaryFault(root, path),
  );
  const folders = [...new Set(paths.map((path) => path.replace(/[^/]*$/, "")))];
  return { paths, folders, temporaries: [], bare: new Map(), isCut: false };
}

/** Throws, naming the file, if it cannot be opened. */
export function readText(root: string, path: string, size: number): string {
  assertWithinSizeLimit(path, size);
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(join(root, path));
  } catch (error) {
    throw new Error(`${path} cannot be read (${codeOf(error)}).`);
  }
  return textOf(path, bytes);
}

/** Reads only the files whose stamps differ from `known`. */
export function listFiles(
  root: string,
  { paths, bare, isCut }: Walk,
  known = new Map<string, string>(),
): ListedFile[] {
  const found = paths.flatMap((path) => {
    const stats = statOf(join(root, path));
    return stats?.isFile() ? { path, stats } : [];
  });
  try {
    assertWithinProjectLimits(
      isCut ? Array(LIMITS.files + 1).fill(0) : found.map(({ stats }) => Number(stats.size)),
    );
  } catch (error) {
    throw new Refused(413, `${root} is too large. ${(error as Error).message} Name a smaller folder.`);
  }
  const listed = found.map(({ path, stats: { ino, size, ctimeNs, ctimeMs, mtimeNs } }): ListedFile => {
    const stamp =
      Date.now() - Number(ctimeMs) < SETTLES_IN_MS ? undefined : [ino, size, ctimeNs, mtimeNs].join();
    if (stamp !== undefined && known.get(path) === stamp) return { path, stamp };
    const fault = boundaryFault(root, path);
    if (fault) return { path, fault };
    try {
      return { path, stamp, text: readText(root, path, Number(size)) };
    } catch (error) {
      return { path, stamp, fault: (error as Error).message };
    }
  });
  return [...listed, ...Array.from(bare, ([path, fault = ""]) => ({ path, fault }))];
}

/** In base64. It leaves out what may not or cannot be read, and the largest files once the whole is past the limit. */
export function readBytes(root: string, paths: string[]): [string, string][] {
  const files = paths.flatMap((path) => {
    const stats = boundaryFault(root, path) ? undefined : statOf(join(root, path));
    return stats?.isFile() ? { path, size: Number(stats.size) } : [];
  });
  let room = LIMITS.projectBytes;
  return files
    .sort((a, b) => a.size - b.size)
    .flatMap(({ path, size }): [string, string][] => {
      room -= size;
      try {
        return room < 0 ? [] : [[path, readFileSync(join(root, path), "base64")]];
      } catch {
        return [];
      }
    });
}

export function textsOf(listed: ListedFile[]): Map<string, string> {
  return new Map(listed.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])));
}
