import { createStore } from "zustand/vanilla";
import type { Place } from "../../core/source/source-error.ts";
import { readOnly } from "./store.ts";

export interface Notice {
  tone: "done" | "info" | "error" | "busy";
  message: string;
  details?: string[];
  /** Shown as a link to the code. */
  at?: Place;
  action?: { label: string; perform(): void };
}

/** One at a time: the newest replaces the last. */
const store = createStore<{ notice: Notice | undefined }>(() => ({ notice: undefined }));
export const useNotice = readOnly(store);

export function notify(notice: Notice): void {
  store.setState({ notice });
}

export function dismissNotice(): void {
  store.setState({ notice: undefined });
}
