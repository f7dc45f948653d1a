import { basename, dirname, relative, resolve } from "pathe";
import type { Disk, Listed } from "./disk.ts";
import { fileURLToPath } from "./paths.ts";
import { Buffer } from "./shared.ts";

type Path = string | URL;
type Encoding = Parameters<Buffer["toString"]>[0];
type Options = {
  encoding?: Encoding;
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  flag?: string;
};

const REASONS = {
  ENOENT: "no such file or directory",
  EISDIR: "illegal operation on a directory",
  ENOTDIR: "not a directory",
  EEXIST: "file already exists",
};

function fail(code: keyof typeof REASONS, syscall: string, path: Path): never {
  const cause =
    code === "ENOENT"
      ? { cause: "the sandbox's disk holds only the project, and what tasks have written" }
      : {};
  throw Object.assign(new Error(`${code}: ${REASONS[code]}, ${syscall} '${path}'`, cause), {
    code,
    syscall,
    path,
  });
}

const locationOn = (disk: Disk, path: Path): string =>
  path instanceof URL ? fileURLToPath(path) : resolve(disk.folder, path);
const optionsOf = (given?: Options | Encoding | null): Options =>
  typeof given === "string" ? { encoding: given } : (given ?? {});

function statsOf(entry: Listed): object {
  const isFile = entry !== "folder";
  return {
    size: isFile ? entry.length : 0,
    isFile: () => isFile,
    isDirectory: () => !isFile,
    isSymbolicLink: () => false,
  };
}

function operationsOn(disk: Disk, random: () => number) {
  const locate = (path: Path): string => locationOn(disk, path);
  const existing = (path: Path, syscall: string): Listed =>
    disk.get(locate(path)) ?? fail("ENOENT", syscall, path);
  const bytesOf = (path: Path): Uint8Array => {
    const entry = disk.read(locate(path)) ?? fail("ENOENT", "open", path);
    return entry === "folder" ? fail("EISDIR", "read", path) : entry;
  };
  const writeFile = (path: Path, data: string | Uint8Array, given?: Options | Encoding): void => {
    const { encoding, flag = "w" } = optionsOf(given);
    const location = locate(path);
    const before = disk.get(location);
    if (before === "folder") fail("EISDIR", "open", path);
    if (before && flag.includes("x")) fail("EEXIST", "open", path);
    if (disk.get(dirname(location)) !== "folder") fail("ENOENT", "open", path);
    const bytes = typeof data === "string" ? Buffer.from(data, encoding) : Buffer.from(data);
    disk.set(
      location,
      before && flag.startsWith("a") ? Buffer.concat([Buffer.from(bytesOf(path)), bytes]) : bytes,
    );
  };
  const stat = (path: Path, options?: Options): object | undefined =>
    options?.throwIfNoEntry === false && !disk.get(locate(path))
      ? undefined
      : statsOf(existing(path, "stat"));
  const rm = (path: Path, { recursive, force }: Options = {}): void => {
    const location = locate(path);
    if (force && !disk.get(location)) return;
    if (existing(path, "rm") === "folder" && !recursive) fail("EISDIR", "rm", path);
    for (const each of [location, ...disk.below(location)]) disk.set(each, undefined);
  };
  return {
    writeFile,
    stat,
    rm,
    lstat: stat,
    unlink: (path: Path) => rm(path),
    access: (path: Path) => void existing(path, "access"),
    realpath: (path: Path) => existing(path, "realpath") && locate(path),
    copyFile: (from: Path, to: Path) => writeFile(to, bytesOf(from)),
    appendFile: (path: Path, data: string | Uint8Array, given?: Options | Encoding) =>
      writeFile(path, data, { ...optionsOf(given), flag: "a" }),
    readFile(path: Path, given?: Options | Encoding) {
      const { encoding } = optionsOf(given);
      const buffer = Buffer.from(bytesOf(path));
      return encoding ? buffer.toString(encoding) : buffer;
    },
    rename(from: Path, to: Path) {
      writeFile(to, bytesOf(from));
      if (locate(from) !== locate(to)) rm(from);
    },
    readdir(path: Path, given?: Options | Encoding) {
      const { recursive, withFileTypes } = optionsOf(given);
      const folder = locate(path);
      if ((disk.read(folder) ?? fail("ENOENT", "scandir", path)) !== "folder")
        fail("ENOTDIR", "scandir", path);
      const found = disk.below(folder).filter((each) => recursive || dirname(each) === folder);
      if (!withFileTypes) return found.map((each) => relative(folder, each));
      return found.map((each) => ({
        ...statsOf(disk.get(each)!),
        name: basename(each),
        parentPath: dirname(each),
      }));
    },
    mkdir(path: Path, { recursive }: Options = {}) {
      const location = locate(path);
      if (!recursive && disk.get(location)) fail("EEXIST", "mkdir", path);
      if (!recursive && !disk.get(dirname(location))) fail("ENOENT", "mkdir", path);
      for (let folder = location; !disk.get(folder); folder = dirname(folder)) disk.set(folder, "folder");
    },
    mkdtemp(prefix: string) {
      const path = prefix + random().toString(36).slice(2, 8);
      disk.set(locate(path), "folder");
      return path;
    },
  };
}

/** `node:fs`, whose `promises` is `node:fs/promises`. */
export function fsModule(disk: Disk, random: () => number): { promises: object } {
  const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 };
  const promises: Record<string, unknown> = { constants };
  const fs: Record<string, unknown> = {
    constants,
    existsSync: (path: Path) => disk.get(locationOn(disk, path)) !== undefined,
  };
  for (const [name, operation] of Object.entries(operationsOn(disk, random))) {
    const promised = async (...args: unknown[]): Promise<unknown> =>
      Reflect.apply(operation, undefined, args);
    promises[name] = promised;
    fs[`${name}Sync`] = operation;
    fs[name] = (...args: unknown[]): void => {
      const callback = args.pop() as (error: unknown, result?: unknown) => void;
      promised(...args).then((result) => callback(null, result), callback);
    };
  }
  return { ...fs, promises };
}
