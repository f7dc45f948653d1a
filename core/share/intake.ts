// From the bytes of a folder or a zip to a project's text.

import { formatCount, LIMITS } from "../limits.ts";
import { isClutter, withoutBuildOutput } from "../project/listing.ts";
import { pathFault } from "../project/paths.ts";
import { assertWithinSizeLimit, decodeFile, sizeNote } from "../source/decode.ts";

export interface Incoming {
  path: string;
  size: number;
  /** It gives an error where this one file cannot be read, and throws where the whole is damaged. */
  bytes(): Promise<Uint8Array | Error>;
}

/** Hears how far some work on many files has come. It stops that work by throwing. */
export type CountFiles = (done: number, all: number) => void;

export interface Intake {
  files: Map<string, string>;
  /** A sentence for each file that could not be taken. */
  leftOut: string[];
  /** Of those, the ones that code still finds in its folder, each with its sentence. */
  unopened: Map<string, string>;
  /** Of those again, the ones that were read and are not text. */
  binaries: Map<string, Uint8Array>;
}

/** Throws, naming the file, if the bytes are not text. */
export function textOf(path: string, bytes: Uint8Array): string {
  const text = decodeFile(path, bytes);
  if (text.includes("\0"))
    throw new Error(`${path} is a binary file, or text that is not UTF-8. ${sizeNote(bytes.length)}`);
  return text;
}

/** Files that are too large by themselves are never read, and so do not count. */
export function assertWithinProjectLimits(sizes: number[]): void {
  if (sizes.length > LIMITS.files)
    throw new Error(`It holds more than the limit of ${formatCount(LIMITS.files)} files.`);
  if (sizes.reduce((sum, size) => sum + (size > LIMITS.fileBytes ? 0 : size), 0) > LIMITS.projectBytes)
    throw new Error(`It holds more than the limit of ${LIMITS.projectBytes / 1e6} MB a project.`);
}

/** Takes off the folder that holds everything, as a zip of a folder has one. */
export function withoutCommonFolder(incoming: Incoming[]): Incoming[] {
  const counted = incoming.filter(({ path }) => !path.startsWith("__MACOSX/"));
  const folder = /^(?!\.\.\/)[^/]+\//.exec(counted[0]?.path ?? "")?.[0];
  if (folder === undefined || !counted.every(({ path }) => path.startsWith(folder))) return counted;
  return counted.map((each) => ({ ...each, path: each.path.slice(folder.length) }));
}

/** Reading a small file is mostly waiting. */
const READS_AT_ONCE = 64;

async function contentsOf(wanted: Incoming[], count?: CountFiles): Promise<(Uint8Array | Error)[]> {
  const read = ({ path, size, bytes }: Incoming) =>
    pathFault(path) || size > LIMITS.fileBytes ? new Uint8Array() : bytes();
  const contents: (Uint8Array | Error)[] = [];
  for (let at = 0; at < wanted.length; at += READS_AT_ONCE) {
    count?.(at, wanted.length);
    contents.push(...(await Promise.all(wanted.slice(at, at + READS_AT_ONCE).map(read))));
  }
  return contents;
}

/** Throws if the whole is past a limit, or is damaged, since the project would then be wrong. */
export async function takeIn(incoming: Incoming[], count?: CountFiles): Promise<Intake> {
  const wanted = withoutBuildOutput(
    incoming.filter(({ path }) => !isClutter(path.replace(/^(?:\.\.\/)+/, ""))),
    ({ path }) => path,
  );
  assertWithinProjectLimits(wanted.map(({ size }) => size));
  const intake: Intake = { files: new Map(), leftOut: [], unopened: new Map(), binaries: new Map() };
  const contents = await contentsOf(wanted, count);
  for (const [at, { path, size }] of wanted.entries()) {
    const fault = intake.files.has(path) ? "Another file has this name." : pathFault(path);
    const content = contents[at]!;
    try {
      if (fault) throw new Error(`${path}: ${fault}`);
      if (content instanceof Error) throw content;
      assertWithinSizeLimit(path, size);
      intake.files.set(path, textOf(path, content));
    } catch (error) {
      intake.leftOut.push((error as Error).message);
      if (!fault) intake.unopened.set(path, (error as Error).message);
      if (!fault && !(content instanceof Error) && content.length > 0) intake.binaries.set(path, content);
    }
  }
  return intake;
}
