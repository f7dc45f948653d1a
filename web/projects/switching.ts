// From one project to another. None is left with unsaved work unasked.

import { freeName } from "../../core/free-name.ts";
import { changesBetween } from "../../core/share/sync.ts";
import { askChoice } from "../state/questions.ts";
import { useDocuments } from "../state/workspace.ts";
import type { Home } from "./autosave.ts";
import { changeFiles, currentSync, makeCurrent, useProject } from "./current.ts";
import { token } from "./folder/token.ts";
import { listUnopened } from "./left-out.ts";
import { readSettings, writeSetting } from "./storage/settings.ts";
import { listWorkspaces, updateWorkspace, workspaceHome } from "./storage/workspaces.ts";
import { rememberTab } from "./tab-memory.ts";

export interface NewWorkspace {
  name: string;
  files: Map<string, string>;
  /** With a key, a second call opens the same workspace as the user left it. It is the home's `id`. */
  key?: string;
  /** Puts the keyed workspace back to `files`. What it held stays as an earlier version. */
  afresh?: boolean;
  entry?: string;
  active?: string;
  unopened?: Map<string, string>;
  binaries?: Map<string, Blob>;
  /** Files that the user brought, with no one place to look at. If they hold many Dags, the overview opens. */
  isRepository?: boolean;
}

async function mayLeave(): Promise<boolean> {
  const { home } = useProject.getState();
  if (!home) return true;
  await currentSync().save();
  const unsaved = currentSync().unsaved();
  if (unsaved.length === 0) return true;
  const [download, discard] = ["Download, then go on", "Discard them"];
  const choice = await askChoice({
    title: `${home.name} has unsaved changes`,
    message: useProject.getState().error ?? "They conflict with changes made elsewhere.",
    details: unsaved.map(({ path }) => path),
    choices: [download, discard],
  });
  if (choice === download) return (await import("./download.ts")).downloadProject();
  return choice !== undefined;
}

function enter(...opening: Parameters<typeof makeCurrent>): Promise<void> {
  rememberTab({ home: opening[0].id, token });
  const adopted = makeCurrent(...opening);
  listUnopened(opening[2]?.unopened);
  return adopted;
}

/** Answers false if the user chose to stay with unsaved work. */
export async function openHome(home: Home): Promise<boolean> {
  if (home.id === useProject.getState().home?.id) return true;
  const [files, settings] = await Promise.all([home.read(), readSettings(home.id)]);
  if (!(await mayLeave())) return false;
  void enter(home, files, settings);
  return true;
}

export async function openStored(id: string): Promise<boolean> {
  const record = (await listWorkspaces()).find((each) => each.id === id);
  if (!record) throw new Error("That workspace is no longer in the browser's storage.");
  if (!(await openHome(workspaceHome(record)))) return false;
  updateWorkspace(id, { usedAt: Date.now() }).catch(() => {});
  return true;
}

/** Opens files as a workspace of their own, so that no other is touched. Answers as `openHome` does. */
export async function openWorkspace(
  wanted: NewWorkspace,
  { unsavedGoesAlong = false } = {},
): Promise<boolean> {
  const { files, key, entry, active } = wanted;
  const stored = await listWorkspaces().catch(() => []);
  if (key !== undefined && stored.some(({ id }) => id === key)) {
    if (!(await openStored(key))) return false;
    if (wanted.afresh) await replaceFiles(files, "Before starting again");
    return true;
  }
  if (!unsavedGoesAlong && !(await mayLeave())) return false;
  const name = freeName(wanted.name, " ", (tried) => stored.some((each) => each.name === tried));
  const id = key ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  const view = wanted.isRepository ? undefined : { tabs: active === undefined ? [] : [active], active };
  const unopened = [...(wanted.unopened ?? [])];
  // Stored first, or a reload could find the workspace without them.
  if (unopened.length > 0) await writeSetting(id, "unopened", unopened);
  if (wanted.binaries?.size) await writeSetting(id, "binaries", [...wanted.binaries]);
  await enter(workspaceHome({ id, name, entry, usedAt: Date.now() }, files), files, { view, unopened });
  return true;
}

/** Gives the open project other files, once what it holds is kept as a version of this name. */
export async function replaceFiles(files: Map<string, string>, name: string): Promise<void> {
  const { saveVersion } = await import("./storage/versions.ts");
  await saveVersion(useProject.getState().home!.id, useDocuments.getState().files, name);
  const changes = changesBetween(useDocuments.getState().files, files);
  if (changes.length > 0) changeFiles(changes);
}
