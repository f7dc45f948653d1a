// The option that the user asked for by name, until its field has the focus.

import { createStore } from "zustand/vanilla";
import { readOnly } from "../state/store.ts";

/** `task` is undefined for the Dag's options. */
const store = createStore<{ wanted?: { task: string | undefined; name: string } }>(() => ({}));
export const useWantedOption = readOnly(store);

export function wantOption(wanted?: { task: string | undefined; name: string }): void {
  store.setState({ wanted });
}
