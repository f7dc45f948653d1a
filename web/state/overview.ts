// Whether the page of all Dags lies over the code and the graph. `web/overview` draws it.

import { createStore } from "zustand/vanilla";
import { readOnly } from "./store.ts";

export type OverviewTab = "table" | "map";

const store = createStore<{ isOpen: boolean; tab: OverviewTab }>(() => ({ isOpen: false, tab: "table" }));
export const useOverview = readOnly(store);

export function showOverview(tab: OverviewTab = store.getState().tab): void {
  store.setState({ isOpen: true, tab });
}

export function leaveOverview(): void {
  if (store.getState().isOpen) store.setState({ isOpen: false });
}
