import { existsSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Airflow } from "../airflow/connect.ts";
import { finishWritesBeforeStopping } from "../atomic-write.ts";
import { AIRFLOW_OPTION, type Command, UsageError } from "../command.ts";
import { ownPythonFor, suggestOwnPython } from "../engine.ts";
import { printable } from "../print.ts";
import { withProgress } from "../progress.ts";
import { locateProject } from "../project.ts";
import { listFiles, walkProject } from "../serve/listing.ts";
import { emptyOldTrash } from "../serve/moving.ts";
import { clearTemporaries } from "../serve/saving.ts";
import { serveProject } from "../serve/server.ts";

/** A browser keeps earlier versions and settings by address, so the port is the same each time it can be. */
const USUAL_PORT = 4180;
const ANY_PORT = 0;

function portsOf(option: string | undefined): number[] {
  if (option === undefined) return [USUAL_PORT, ANY_PORT];
  if (!/^\d+$/.test(option) || Number(option) > 65_535)
    throw new UsageError(`--port takes a number up to 65535, not "${option}".`);
  return [Number(option)];
}

/** A wrong address or token is told here, where it can be mended. */
async function reach(address: string | undefined): Promise<Airflow | undefined> {
  if (address === undefined) return undefined;
  const { connect, orUsageError } = await import("../airflow/connect.ts");
  const airflow = connect(address);
  await withProgress("Asking Airflow", () => orUsageError(airflow.api.dags()));
  return airflow;
}

export const open: Command = {
  name: "open",
  args: "[PATH]",
  summary: "Serve the IDE on a folder or an entry file, and save edits to the disk",
  formats: ["text", "json"],
  options: {
    port: { value: "N", help: `The port on 127.0.0.1 (default: ${USUAL_PORT}, or any free one)` },
    ...AIRFLOW_OPTION,
    "no-browser": { help: "Only print the URL" },
  },
  async run({ args, option, flag }) {
    const ports = portsOf(option("port"));
    const airflow = await reach(option("airflow"));
    const located = locateProject(args[0] ?? ".");
    const project = { ...located, root: realpathSync.native(located.root) };
    const site = fileURLToPath(new URL("../site", import.meta.url));
    if (!existsSync(site)) throw new Error(`The IDE is not built: there is no ${site}. Run npm run build.`);

    const walk = await withProgress("Reading the folder", () => walkProject(project));
    const listed = listFiles(project.root, walk);
    if (project.entry !== undefined) {
      const entry = listed.find(({ path }) => path === project.entry);
      const skipped = `${project.entry} is in a folder that is no part of ${project.root}. Name its own folder.`;
      if (entry?.text === undefined) throw new Error(printable(entry?.fault ?? skipped));
    }
    clearTemporaries(project.root, walk);
    finishWritesBeforeStopping();
    // The folder is served even if the trash cannot be read.
    emptyOldTrash().catch(() => {});
    const python = await ownPythonFor(project);
    if (!python) suggestOwnPython(project);
    const url = await serveProject(project, site, ports, python, airflow);
    // With no browser to start, the printed URL still serves.
    if (!flag("no-browser"))
      (await import("open")).default(url).then(
        (browser) => browser.on("error", () => {}),
        () => {},
      );
    return {
      exitCode: 0,
      json: { url, root: project.root },
      text: () => url,
      stderr: `Edits are saved to ${printable(project.root)}. Press Ctrl+C to stop.`,
    };
  },
};
