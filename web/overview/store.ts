// The overview's filter and order, which last while it is closed.

import { createStore } from "zustand/vanilla";
import { readOnly } from "../state/store.ts";
import type { Column, Sorting } from "./rows.ts";

/** An empty text lets all through. */
export interface DagFilter {
  text: string;
  tag: string;
  owner: string;
  starts: string;
  onlyTroubled: boolean;
}

export const NO_FILTER: DagFilter = { text: "", tag: "", owner: "", starts: "", onlyTroubled: false };

const store = createStore<{ filter: DagFilter; sorting: Sorting }>(() => ({
  filter: NO_FILTER,
  sorting: { column: "Dag", descends: false },
}));
export const useListing = readOnly(store);

export function filterDags(some: Partial<DagFilter>): void {
  store.setState(({ filter }) => ({ filter: { ...filter, ...some } }));
}

export function clearDagFilter(): void {
  store.setState({ filter: NO_FILTER });
}

/** A second time turns the order round. Of counts, the largest come first. */
export function sortBy(column: Column): void {
  store.setState(({ sorting }) => ({
    sorting: {
      column,
      descends: sorting.column === column ? !sorting.descends : column === "Tasks" || column === "Problems",
    },
  }));
}
