import { createStore } from "zustand/vanilla";
import type { Place } from "../../core/source/source-error.ts";
import { readOnly } from "./store.ts";
import { showFile } from "./workspace.ts";

/** `sidebar` and `dock` are the ids of their open tabs, which `web/app/tabs.ts` lists. */
interface Panels {
  sidebar: string | undefined;
  dock: string;
  dockOpen: boolean;
  /** Whether the user has opened or closed the dock. Until then it follows what there is to show. */
  dockIsUsers: boolean;
  /** At least one of these two is true. The dock is part of the graph's pane. */
  codeOpen: boolean;
  graphOpen: boolean;
  /** The code that the editor was last asked to select. Each request is a new object. */
  shownCode?: { place: Place; focus: boolean };
}

const store = createStore<Panels>(() => ({
  sidebar: undefined,
  dock: "inspector",
  dockOpen: false,
  dockIsUsers: false,
  codeOpen: true,
  graphOpen: true,
}));
export const usePanels = readOnly(store);

export function showDockTab(dock: string): void {
  store.setState({ dock, dockOpen: true, dockIsUsers: true, graphOpen: true });
}

/** Makes it the dock's tab, and leaves a closed dock closed. */
export function chooseDockTab(dock: string): void {
  store.setState({ dock });
}

export function toggleDock(): void {
  const { dockOpen, graphOpen } = store.getState();
  store.setState({ dockOpen: !(dockOpen && graphOpen), dockIsUsers: true, graphOpen: true });
}

/** Closes the dock, and lets it follow what there is to show again. */
export function releaseDock(): void {
  store.setState({ dockOpen: false, dockIsUsers: false });
}

/** Opens or closes the dock, unless the user has. */
export function suggestDockOpen(dockOpen: boolean): void {
  if (!store.getState().dockIsUsers) store.setState({ dockOpen });
}

export function showSidebarTab(sidebar: string): void {
  store.setState({ sidebar });
}

export function toggleSidebarTab(id: string): void {
  store.setState(({ sidebar }) => ({ sidebar: sidebar === id ? undefined : id }));
}

export function setCodeOpen(codeOpen: boolean): void {
  store.setState(({ graphOpen }) => ({ codeOpen, graphOpen: graphOpen || !codeOpen }));
}

export function showGraph(): void {
  if (!store.getState().graphOpen) store.setState({ graphOpen: true });
}

export type Arrangement = "code" | "split" | "graph";

export function arrangementOf({ codeOpen, graphOpen }: Panels): Arrangement {
  return codeOpen ? (graphOpen ? "split" : "code") : "graph";
}

export function arrange(arrangement: Arrangement): void {
  store.setState({ codeOpen: arrangement !== "graph", graphOpen: arrangement !== "code" });
}

/** With `focus`, it also opens the code's panel and puts the caret there. */
export function showCode(place: Place, { focus = true } = {}): void {
  showFile(place.file);
  store.setState(({ codeOpen }) => ({ codeOpen: codeOpen || focus, shownCode: { place, focus } }));
}
