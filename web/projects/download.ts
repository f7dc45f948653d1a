import { faultIn } from "../../core/project/project.ts";
import { plural } from "../../core/words.ts";
import { asLongWork } from "../state/long-work.ts";
import { notify } from "../state/notices.ts";
import { useDocuments } from "../state/workspace.ts";
import { currentHome } from "./current.ts";

const DOWNLOAD_STARTS_WITHIN_MS = 60_000;

/** Text goes as UTF-8, with its BOM and line ends as they are. */
export function download(name: string, content: string | Blob): void {
  // With a type of text, a browser would add `.txt` to some names.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, DOWNLOAD_STARTS_WITHIN_MS, href);
}

/** A user's own copy loses nothing, so they are told what it holds, and what it cannot. */
async function announce(files: ReadonlyMap<string, string>, lacking: string[] = []): Promise<void> {
  const secrets = (await import("./share/project-filter.ts")).secretsIn(files);
  if (lacking.length > 0) {
    const message = `The download lacks ${plural(lacking.length, "file")} that the page could not read. Keep the originals.`;
    notify({
      tone: "info",
      message,
      details: [...lacking, ...secrets.map((each) => `It holds a secret: ${each}`)],
    });
  } else if (secrets.length > 0) {
    const message =
      "The download is your own full copy, and holds these secrets. Take care whom you give it to.";
    notify({ tone: "info", message, details: secrets });
  }
}

export async function downloadFile(path: string): Promise<void> {
  const text = useDocuments.getState().files.get(path)!;
  download(path.split("/").at(-1)!, text);
  await announce(new Map([[path, text]]));
}

/** A name that any system takes for a file. */
export function fileName(name: string): string {
  return name.replace(/[^\p{L}\p{N}\p{M}_]+/gu, "-").replace(/^-|-$/g, "") || "dags";
}

/** Answers false if the user cancels. */
export async function downloadZip(files: ReadonlyMap<string, string | Uint8Array>): Promise<boolean> {
  const name = fileName(currentHome().name);
  const zip = await asLongWork("Making the zip", async ({ count }) =>
    (await import("./zip.ts")).writeZip(name, files, count),
  );
  if (zip) download(`${name}.zip`, zip);
  return zip !== undefined;
}

/** Answers as `downloadZip` does. */
export async function downloadProject(): Promise<boolean> {
  const { files, packages } = useDocuments.getState();
  // The download is also the way out when the home cannot be reached, so the text goes in any case.
  const binaries = await import("./binaries.ts").then(({ readBinaries }) => readBinaries()).catch(() => []);
  const all = new Map<string, string | Uint8Array>([...binaries, ...files]);
  if (!(await downloadZip(all))) return false;
  // An empty folder is listed too, with no fault.
  await announce(
    files,
    [...packages.listed].flatMap(([path, text]) => (faultIn(text) && !all.has(path) ? path : [])),
  );
  return true;
}
