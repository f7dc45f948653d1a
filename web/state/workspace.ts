// The page's one workspace: its stores as hooks, and its verbs. `core/workspace` states their contracts.

import type { DagGraph } from "../../core/graph/graph.ts";
import type { Reading } from "../../core/workspace/engine.ts";
import { createWorkspace } from "../../core/workspace/workspace.ts";
import { crashedLastTime } from "./crash-guard.ts";
import { pageEngine } from "./engine.ts";
import { readOnly } from "./store.ts";

export const workspace = createWorkspace({ engine: pageEngine, paused: crashedLastTime });

export const useDocuments = readOnly(workspace.documents);
export const useHistory = readOnly(workspace.history);
export const useGraph = readOnly(workspace.graph);
export const useEvaluator = readOnly(workspace.status);
export const usePendingEdits = readOnly(workspace.pendingEdits);

export const { openProject, applyChange, replacement, onChange, showFile, closeTab, setTabs, setEntry } =
  workspace;
export const { setPackages, withPackages, projectRequest, isCurrent, caughtUp, showDag } = workspace;

/** Waits for the graph of the present text, but no longer than `ms`. */
export function caughtUpWithin(ms: number): Promise<void> {
  return Promise.race([caughtUp(), new Promise<void>((resolve) => setTimeout(resolve, ms))]);
}

export const presentFiles = (): Map<string, string> => useDocuments.getState().files;

export const readingText = (reading: Reading | undefined): string =>
  reading ? `Reading the Dag files: ${reading.done} of ${reading.all}…` : "Reading the Dags…";

/** The Dag on the canvas. */
export const presentDag = (): DagGraph | undefined => useGraph.getState().dag;

export const isGroup = (id: string): boolean =>
  presentDag()?.groups.some((group) => group.id === id) ?? false;

/** Calls back whenever another project is opened. Returns what stops that. */
export function onProjectOpened(listener: () => void): () => void {
  return useDocuments.subscribe(({ opened }, before) => opened !== before.opened && listener());
}
