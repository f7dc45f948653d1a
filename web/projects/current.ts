// The open project: where it lives, and how its saving stands.

import { createStore } from "zustand/vanilla";
import { changesBetween, type FileChange, type Sync, type SyncStatus } from "../../core/share/sync.ts";
import type { Errand } from "../../core/workspace/change.ts";
import { chooseEngine } from "../state/engine.ts";
import { undoAction } from "../state/gestures.ts";
import { chooseMachine } from "../state/machine.ts";
import { notify } from "../state/notices.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { readOnly } from "../state/store.ts";
import { useDocuments, workspace } from "../state/workspace.ts";
import { type Autosave, type Backups, changeFilesIn, type Home, SAVED, startAutosave } from "./autosave.ts";
import { leaveUnsaved, takeUnsaved, toRecover } from "./storage/rescue.ts";
import { type Settings, writeSetting } from "./storage/settings.ts";
import { onRenamed } from "./storage/workspaces.ts";
import { openAtView } from "./view.ts";

const store = createStore<SyncStatus & { home: Home | undefined }>(() => ({ ...SAVED, home: undefined }));
export const useProject = readOnly(store);

let autosave: Autosave | undefined;
let stopKeepingView: (() => void) | undefined;

export const currentSync = (): Sync => autosave!.sync;
export const currentHome = (): Home => store.getState().home!;

/** Gives files new text, or removes them, as one undo step. */
export function changeFiles(changes: FileChange[], errand?: Errand): void {
  changeFilesIn(workspace, changes, errand);
}

export function showProjectName(name: string): void {
  store.setState({ home: { ...currentHome(), name } });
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
  stopKeepingView?.();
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
  chooseEngine(home.engine);
  chooseMachine({ machine: home.machine, isSaved: () => autosave?.sync.unsaved().length === 0 });
  stopKeepingView = openAtView(home, files, view);
  setScenario(scenario ?? {});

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
  onRenamed((id, name) => id === store.getState().home?.id && showProjectName(name));
  useScenario.subscribe(({ scenario }) => autosave && writeSetting(currentHome().id, "scenario", scenario));
  addEventListener("beforeunload", rescueBeforeUnload);
  addEventListener("pagehide", () => autosave && leaveUnsaved(currentHome().id, autosave.sync.unsaved()));
  addEventListener("focus", () => autosave?.sync.refresh());
}
