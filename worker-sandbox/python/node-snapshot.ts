// Keeps Python's snapshot in the user's cache folder. Without one, Python only starts more slowly.

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import envPaths from "env-paths";
import type { StartOptions } from "./interpreter.ts";

/** Projects may use different versions of Dagwright. */
const MOST_KEPT = 4;
const SUM_BYTES = 4;

function read(file: string): Uint8Array | undefined {
  const bytes = readFileSync(file);
  const snapshot = bytes.subarray(0, -SUM_BYTES);
  return crc32(snapshot) === bytes.readUInt32BE(snapshot.length) ? snapshot : undefined;
}

function write(folder: string, file: string, snapshot: Uint8Array): void {
  const [temporary, sum] = [join(folder, randomUUID()), Buffer.alloc(SUM_BYTES)];
  sum.writeUInt32BE(crc32(snapshot));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const others = readdirSync(folder).map((name) => join(folder, name));
  others.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of others.slice(MOST_KEPT - 1)) rmSync(old);
  writeFileSync(temporary, Buffer.concat([snapshot, sum]));
  renameSync(temporary, file);
}

function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A snapshot is used only by the `build` that made it, which is a file's text. */
export function snapshotOnDisk(
  build: URL | string,
  folder = join(envPaths("dagwright", { suffix: "" }).cache, "python"),
): StartOptions {
  const file = join(folder, createHash("sha256").update(readFileSync(build)).digest("hex"));
  return {
    snapshot: ifPossible(() => read(file)),
    keep: (snapshot) => ifPossible(() => write(folder, file, snapshot)),
  };
}
