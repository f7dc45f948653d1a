// What is being looked for. It outlives the tab, so that coming back shows the same search.

import { createStore } from "zustand/vanilla";
import { showSidebarTab } from "../../state/panels.ts";
import { readOnly } from "../../state/store.ts";
import type { Query } from "./search.ts";

export const FIND_TAB = "find";

const store = createStore<{ query: Query; focusRequests: number }>(() => ({
  query: { text: "", matchCase: false, wholeWord: false, isPattern: false },
  focusRequests: 0,
}));
export const useFind = readOnly(store);

let selectedCode = (): string => "";

/** The editor, once it has loaded, says what is selected in it. */
export function lendSelection(read: () => string): void {
  selectedCode = read;
}

export function changeQuery(some: Partial<Query>): void {
  store.setState(({ query }) => ({ query: { ...query, ...some } }));
}

/** Opens the tab and puts the caret in its field. A text of one line becomes what is looked for. */
export function openFind(text = selectedCode()): void {
  if (/^.+$/.test(text)) changeQuery({ text, isPattern: false });
  showSidebarTab(FIND_TAB);
  store.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }));
}
