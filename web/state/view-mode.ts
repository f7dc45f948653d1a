// How the whole window is shown. It is in the address, so that a link or a reload keeps it.

import { createStore } from "zustand/vanilla";
import { readOnly } from "./store.ts";

export type ViewMode = "usual" | "present" | "embed";

/** The address as it was before the project that it names was taken out of it. */
export const OPENED_AT: string = location.href;

const asked = new URLSearchParams(location.search).get("view");

const store = createStore<ViewMode>(() => (asked === "present" || asked === "embed" ? asked : "usual"));
export const useViewMode = readOnly(store);

/** How much larger than usual text and cards are. */
export function enlargement(): number {
  return store.getState() === "present" ? Math.min(2, Math.max(1.25, innerWidth / 1200)) : 1;
}

/** Calls the listener whenever the mode or the enlargement may have changed, until it is stopped. */
export function followView(listener: () => void): () => void {
  const stop = store.subscribe(listener);
  addEventListener("resize", listener);
  return () => {
    stop();
    removeEventListener("resize", listener);
  };
}

export function addressIn(mode: ViewMode, address: string): string {
  const url = new URL(address);
  if (mode === "usual") url.searchParams.delete("view");
  else url.searchParams.set("view", mode);
  return url.href;
}

export function setViewMode(mode: ViewMode): void {
  history.replaceState(null, "", addressIn(mode, location.href));
  store.setState(mode, true);
}

function applyViewMode(): void {
  const { dataset, style } = document.documentElement;
  dataset.view = store.getState();
  style.setProperty("--enlargement", String(enlargement()));
}

export function startViewMode(): void {
  applyViewMode();
  followView(applyViewMode);
}
