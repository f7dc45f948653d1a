import {
  BlobReader,
  BlobWriter,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { type CountFiles, type Incoming, withoutCommonFolder } from "../../core/share/intake.ts";

const IN_PAGE = { useWebWorkers: false };

/** Its files, unpacked only when asked for. That and this throw if the zip is damaged. */
export async function readZip(name: string, zip: Blob): Promise<Incoming[]> {
  const broken =
    (what: string) =>
    (error: Error): never => {
      throw new Error(`${name} is damaged or is not a zip, since ${what} cannot be read. ${error.message}.`);
    };
  const reader = new ZipReader(new BlobReader(zip), { ...IN_PAGE, checkSignature: true });
  const entries = await reader.getEntries().catch(broken("its list of files"));
  if (entries.some(({ encrypted }) => encrypted))
    throw new Error(`${name} needs a password. Unpack it, and open the folder.`);
  return withoutCommonFolder(
    entries.flatMap((entry) => {
      // Some of Windows' tools write backslashes.
      const path = entry.filename.replaceAll("\\", "/").replace(/^\.\//, "");
      if (entry.directory || entry.symlink || path.endsWith("/")) return [];
      const bytes = (): Promise<Uint8Array> => entry.getData(new Uint8ArrayWriter()).catch(broken(path));
      return { path, size: entry.uncompressedSize, bytes };
    }),
  );
}

/** A zip of one folder, which holds the files. */
export async function writeZip(
  folder: string,
  files: ReadonlyMap<string, string | Uint8Array>,
  count?: CountFiles,
): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), IN_PAGE);
  for (const [at, [path, content]] of [...files].entries()) {
    count?.(at, files.size);
    await writer.add(
      `${folder}/${path}`,
      new Uint8ArrayReader(typeof content === "string" ? new TextEncoder().encode(content) : content),
    );
  }
  return writer.close();
}
