import { formatCount, LIMITS } from "../limits.ts";
import { SourceError } from "./source-error.ts";

// A BOM is kept and bad bytes are refused, so that writing the text back gives the same bytes.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Of a file that is not opened, only the reason is kept, stored and passed on. So that tells its size. */
export const sizeNote = (bytes: number): string => `Its size in bytes is ${formatCount(bytes)}.`;
export const sizeIn = (reason: string): number =>
  Number(/Its size in bytes is ([\d,]+)\.$/.exec(reason)?.[1]?.replaceAll(",", "") ?? 0);

export function assertWithinSizeLimit(path: string, size: number): void {
  if (size <= LIMITS.fileBytes) return;
  const message = `${path} is larger than the limit of ${formatCount(LIMITS.fileBytes / 1e6)} MB a file. ${sizeNote(size)}`;
  throw new SourceError("limit", message, { file: path, line: 1 });
}

export function decodeFile(path: string, bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const message = `${path} is not UTF-8 text, which is what Node reads. Save it as UTF-8. ${sizeNote(bytes.length)}`;
    throw new SourceError("not-utf8", message, { file: path, line: 1 });
  }
}
