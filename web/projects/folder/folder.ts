// The folder that `dagwright open` serves, as the home of a project.

import type { FolderInfo, ListedFile } from "../../../core/share/folder-api.ts";
import { notify } from "../../state/notices.ts";
import { caughtUpWithin } from "../../state/workspace.ts";
import type { Home } from "../autosave.ts";
import { useProject } from "../current.ts";
import { listUnopened, reportLeftOut } from "../left-out.ts";
import { leaveUnsaved } from "../storage/rescue.ts";
import { openHome } from "../switching.ts";
import { handoverIn } from "./handover.ts";
import { spawnOnServer } from "./own-engine.ts";
import { fetchOutsideFiles, followImports, takeCode } from "./packages.ts";
import { addressOf, ask, askForFiles, tell } from "./server.ts";
import { shareToken } from "./token.ts";

const LONGEST_WAIT_MS = 300;
const PAINT_MS = 20;

/** Under `--python` a keystroke is both evaluated and saved by the command. The graph comes first. */
async function graphDrawn(): Promise<void> {
  await caughtUpWithin(LONGEST_WAIT_MS);
  await new Promise((resolve) => setTimeout(resolve, PAINT_MS));
}

/** Only while the tab is in sight, since a browser allows few connections to one address. */
function watchFolder(home: string, changed: () => void): () => void {
  let events: EventSource | undefined;
  const listen = (): void => {
    events?.close();
    if (document.hidden) return;
    events = Object.assign(new EventSource(addressOf("changes")), { onmessage: changed, onerror: changed });
    events.addEventListener("outside", fetchOutsideFiles);
  };
  listen();
  const stopSharing = shareToken(home, () => {
    listen();
    changed();
  });
  document.addEventListener("visibilitychange", listen);
  return () => {
    events?.close();
    stopSharing();
    document.removeEventListener("visibilitychange", listen);
  };
}

/** As of the last listing, which for the first one is before the folder is open. */
let unopened: [string, string][] = [];

function folderHome({ root, name, entry, python, airflow }: FolderInfo): Home {
  const id = `folder:${root}`;
  let last: Map<string, ListedFile> | undefined;
  async function read(): Promise<Map<string, string>> {
    const known = Array.from(last?.values() ?? [], ({ path, stamp = "" }) => [path, stamp]);
    const answer = await ask<ListedFile[]>("files", { known });
    const listed = answer.map((file) => ("text" in file || "fault" in file ? file : last!.get(file.path)!));
    // Pictures and the like are no news. Code is, and so is a file that was open a moment ago.
    const isNews = ({ path }: ListedFile): boolean =>
      last?.has(path)
        ? last.get(path)!.fault === undefined
        : /(?:\.(?:[cm]?[jt]s|py|json|csv|sql)|\/)$/.test(path);
    reportLeftOut(listed.filter(isNews).flatMap(({ fault }) => fault || []));
    unopened = listed.flatMap(({ path, fault }) => (fault === undefined ? [] : [[path, fault]]));
    if (useProject.getState().home?.kind === "folder") listUnopened(unopened);
    last = new Map(listed.map((file) => [file.path, file]));
    return new Map(listed.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])));
  }
  return {
    kind: "folder",
    id,
    name,
    entry,
    engine: python && { python, spawn: spawnOnServer, render: (question) => ask("render", question) },
    machine: { root, hasPython: python !== undefined, airflow, ask, tell },
    read,
    async write(changes) {
      if (python) await graphDrawn();
      return ask("save", changes);
    },
    move: (move) => ask("move", move),
    contents: (path) => ask("contents", { path }),
    watch: (changed) => watchFolder(id, changed),
  };
}

export async function openFolder(): Promise<boolean> {
  const [info, code] = await Promise.all([ask<FolderInfo>("info"), askForFiles("packages")]);
  if (useProject.getState().home?.kind === "folder") return true;
  const home = folderHome(info);
  const handover = handoverIn(location.hash);
  if (handover) history.replaceState(null, "", location.search);
  if (handover?.home === home.id) leaveUnsaved(home.id, handover.unsaved);
  if (!(await openHome(home))) return false;
  if (handover && handover.home !== home.id)
    notify({ tone: "error", message: "This is another folder, so the unsaved text stays in its own tab." });
  listUnopened(unopened);
  takeCode(code);
  followImports();
  return true;
}
