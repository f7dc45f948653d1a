import { base64 } from "@scure/base";
import { useDocuments } from "../state/workspace.ts";
import { currentHome } from "./current.ts";
import { askForFiles } from "./folder/server.ts";
import { readSettings } from "./storage/settings.ts";

/** The content of the open project's files that are not text, as far as its home has it. */
export async function readBinaries(): Promise<Map<string, Uint8Array>> {
  const { files, packages } = useDocuments.getState();
  const { kind, id } = currentHome();
  if (kind === "folder") {
    const encoded = await askForFiles("bytes", { paths: [...packages.listed.keys()] });
    return new Map(Array.from(encoded, ([path, text]) => [path, base64.decode(text)]));
  }
  const bytes = new Map<string, Uint8Array>();
  for (const [path, blob] of (await readSettings(id)).binaries ?? [])
    if (!files.has(path)) bytes.set(path, new Uint8Array(await blob.arrayBuffer()));
  return bytes;
}
