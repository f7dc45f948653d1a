// The open project: where it lives, and how its saving stands.

import { createStore } from "zustand/vanilla";
import { changesBetween, type FileChange, type Sync, type SyncStatus } from "../../core/share/sync.ts";
import type { Errand } from "../../core/workspace/change.ts";
import { chooseEngine } from "../state/engine.ts";
import { undoAction } from "../state/gestures.ts";
import { chooseMachine } from "../state/machine.ts";
import { notify } from "../state/notices.ts";
import { showSidebarTab, usePanels } from "../state/panels.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { readOnly } from "../state/store.ts";
import { openProject, setTabs, useDocuments, workspace } from "../state/workspace.ts";
import { type Autosave, type Backups, changeFilesIn, type Home, SAVED, startAutosave } from "./autosave.ts";
import { leaveUnsaved, takeUnsaved, toRecover } from "./storage/rescue.ts";
import { type Settings, writeSetting } from "./storage/settings.ts";

const store = createStore<SyncStatus & { home: Home | undefined }>(() => ({ ...SAVED, home: undefined }));
export const useProject = readOnly(store);

let autosave: Autosave | undefined;

export const currentSync = (): Sync => autosave!.sync;
export const currentHome = (): Home => store.getState().home!;

/** Gives files new text, or removes them, as one undo step. */
export function changeFiles(changes: FileChange[], errand?: Errand): void {
  changeFilesIn(workspace, changes, errand);
}

export function showProjectName(name: string): void {
  store.setState({ home: { ...currentHome(), name } });
}

/** The file to show first: one that makes Dags, else one that serves them, else any code; src/ leads. */
function mainFile(files: Map<string, string>): string | undefined {
  const code = [...files.keys()]
    .filter((path) => /(?<!\.test|\.spec|\.d)\.(?:m?[jt]s|py)$/.test(path))
    .sort()
    .sort((a, b) => Number(b.startsWith("src/")) - Number(a.startsWith("src/")));
  const holding = (text: string): string | undefined => code.find((path) => files.get(path)!.includes(text));
  return holding("new Dag") ?? holding(".serve(") ?? code[0];
}

function backupsOf({ id }: Home): Backups {
  return {
    leaveUnsaved: (unsaved) => leaveUnsaved(id, unsaved),
    // If storage fails, the save beside it says so.
    keepVersion: (files, name) =>
      import("./storage/versions.ts").then(({ saveVersion }) => saveVersion(id, files, name)).catch(() => {}),
  };
}

/** Stops saving. Another project is to be opened next. */
export function closeProject(): void {
  autosave?.stop();
  autosave = undefined;
  store.setState({ home: undefined });
}

/** Makes a project the open one. `files` is what its home holds. Resolves once it has been checked against it. */
export function makeCurrent(
  home: Home,
  files: Map<string, string>,
  { view, scenario }: Settings = {},
): Promise<void> {
  closeProject();
  const entry = [home.entry].find((path) => files.has(path!));
  const tabs = view?.tabs.filter((path) => files.has(path)) ?? [];
  const active = tabs.find((path) => path === view?.active) ?? tabs[0] ?? entry ?? mainFile(files);
  chooseEngine(home.engine);
  chooseMachine({ machine: home.machine, isSaved: () => autosave?.sync.unsaved().length === 0 });
  openProject(files, { entry, active });
  if (tabs.length > 0) setTabs(tabs);
  setScenario(scenario ?? {});
  if (files.size > 1) showSidebarTab(usePanels.getState().sidebar ?? "files");

  autosave = startAutosave(workspace, home, backupsOf(home));
  autosave.status.subscribe((status) => store.setState(status));
  store.setState({ ...SAVED, home });
  void autosave.sync.recover(toRecover(takeUnsaved(home.id), home.kind, Date.now()));
  const details = changesBetween(files, useDocuments.getState().files).map(({ path }) => path);
  if (home.kind === "folder" && details.length > 0) {
    const message = "Changes that had not reached the disk are back:";
    notify({ tone: "info", message, details, action: undoAction() });
  }
  return autosave.sync.refresh();
}

function rescueBeforeUnload(event: Event): void {
  if (!autosave) return;
  const { sync, status } = autosave;
  const { id } = currentHome();
  const unsaved = sync.unsaved();
  const isRescued = leaveUnsaved(id, unsaved);
  if (!isRescued || (unsaved.length > 0 && status.getState().error !== undefined)) event.preventDefault();
  // The page may stay after all.
  const stop = status.subscribe(() => {
    if (sync.unsaved().length > 0) return;
    leaveUnsaved(id, []);
    stop();
  });
}

export function startKeepingProject(): void {
  useDocuments.subscribe(({ tabs, active }, before) => {
    if (autosave && (tabs !== before.tabs || active !== before.active))
      writeSetting(currentHome().id, "view", { tabs, active });
  });
  useScenario.subscribe(({ scenario }) => autosave && writeSetting(currentHome().id, "scenario", scenario));
  addEventListener("beforeunload", rescueBeforeUnload);
  addEventListener("pagehide", () => autosave && leaveUnsaved(currentHome().id, autosave.sync.unsaved()));
  addEventListener("focus", () => autosave?.sync.refresh());
}
