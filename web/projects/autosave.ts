// Keeps a workspace's text in its home, and takes in what others change there. It needs no DOM.

import { createStore } from "zustand/vanilla";
import { type FileChange, type Store, Sync, type SyncStatus, type Unsaved } from "../../core/share/sync.ts";
import type { Errand } from "../../core/workspace/change.ts";
import { createDocuments, type Documents, type DocumentsState } from "../../core/workspace/documents.ts";
import type { ReadOnlyStore } from "../../core/workspace/store.ts";

/** Where a project lives: in the browser, or in the folder that `dagwright open` serves. */ import type { OwnEngine } from "../state/engine.ts";
import type { Machine } from "../state/machine.ts";

export interface Home extends Store {
  kind: "workspace" | "folder";
  id: string;
  name: string;
  entry?: string;
  /** Without it, the code runs in the sandbox. */
  engine?: OwnEngine;
  /** Without it, nothing can be run for real. */
  machine?: Machine;
  /** All that a path holds, in a home that holds more than it lists. */
  contents?(path: string): Promise<string[]>;
  /** Calls back when another tab or program may have changed it. Returns what stops that. */
  watch(changed: () => void): () => void;
}

/** What the browser keeps for a project, apart from its home. */
export interface Backups {
  keepVersion(files: Map<string, string>, name: string): void;
  /** Replaces what was left before. */
  leaveUnsaved(unsaved: Unsaved[]): void;
}

export interface Autosave {
  sync: Sync;
  status: ReadOnlyStore<SyncStatus>;
  /** After this, the workspace may hold another project: answers that come late do not touch it. */
  stop(): void;
}

export const SAVED: SyncStatus = { saving: false, error: undefined, conflicts: new Map() };
const VERSION_EVERY_MS = 600_000;

/** Gives files new text, or removes them, as one undo step. */
export function changeFilesIn(workspace: Documents, changes: FileChange[], errand?: Errand): void {
  const { files } = workspace.documents.getState();
  const edits = changes.flatMap(({ path, text }) =>
    text === undefined ? [] : workspace.replacement(path, text),
  );
  const removed = changes.flatMap(({ path, text }) => (text === undefined && files.has(path) ? path : []));
  workspace.applyChange({ edits, removed, errand }, "outside");
}

/** The workspace must hold just what the home does. */
export function startAutosave(workspace: Documents, home: Home, backups: Backups): Autosave {
  const status = createStore<SyncStatus>(() => SAVED);
  /** Once stopped, it is a copy, with which the save under way ends. */
  let saved = workspace;
  const present = (): DocumentsState => saved.documents.getState();
  let versionedAt: number | undefined;

  const sync: Sync = new Sync(home, present().files, {
    files: () => present().files,
    take: (changes) => changeFilesIn(saved, changes),
    report(next) {
      if (saved !== workspace) return;
      // What cannot be saved is left at once, since a tab may die without closing.
      if (next.error !== undefined) backups.leaveUnsaved(sync.unsaved());
      else if (status.getState().error !== undefined) backups.leaveUnsaved([]);
      status.setState(next);
    },
  });

  const stopWatching = home.watch(() => sync.refresh());
  const stopSaving = workspace.onChange(({ before }) => {
    // While the entry file is deleted, the project is run as a whole.
    const entry = [home.entry, present().entry].find((path) => present().files.has(path!));
    if (entry !== present().entry) workspace.setEntry(entry);
    void sync.save();
    if (versionedAt !== undefined && Date.now() - versionedAt < VERSION_EVERY_MS) return;
    backups.keepVersion(before, versionedAt === undefined ? "As opened" : "While editing");
    versionedAt = Date.now();
  });

  return {
    sync,
    status,
    stop() {
      const { files } = present();
      saved = createDocuments();
      saved.openProject(files);
      stopWatching();
      stopSaving();
      backups.leaveUnsaved([]);
    },
  };
}
