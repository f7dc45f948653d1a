// What the Learn tab shows. It imports no lesson, so that it can load with the window's frame.

import { createStore } from "zustand/vanilla";
import { showSidebarTab } from "../state/panels.ts";
import { readOnly } from "../state/store.ts";

export type Shelf = "Course" | "Examples" | "Glossary";

/** `browsing` shows a shelf although a lesson or an example is open. */
const store = createStore<{ shelf: Shelf; browsing: boolean }>(() => ({
  shelf: "Course",
  browsing: false,
}));
export const useLearn = readOnly(store);

/** Whether a workspace's id is that of a lesson or an example. */
export const isMaterial = (homeId = ""): boolean => /^(?:lesson|example):/.test(homeId);

/** The query that opens the lesson or example of that workspace. */
export const queryOf = (homeId: string): string => `?${homeId.replace(":", "=").replace(":", "&")}`;

export function showShelf(shelf: Shelf): void {
  store.setState({ shelf, browsing: true });
  showSidebarTab("learn");
}

export function showOpenMaterial(): void {
  store.setState({ browsing: false });
  showSidebarTab("learn");
}
