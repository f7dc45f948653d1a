import { createStore } from "zustand/vanilla";
import type { ProjectDiff } from "../../../core/diff/versions.ts";
import { readOnly } from "../../state/store.ts";

export interface Base {
  name: string;
  /** Set if it is what a running Airflow has. */
  airflow?: { url: string; askedAt: number };
}

const store = createStore<{ base?: Base; result?: ProjectDiff; fault?: string }>(() => ({}));

/** The version that the project is being compared with, if any, and the latest result or why there is none. */
export const useComparison = readOnly(store);

let stopShowing: (() => void) | undefined;

/** `show` puts the comparison on the canvas, and returns what takes it off. */
export function startComparing(base: Base, show: () => () => void): void {
  stopShowing?.();
  store.setState({ base, result: undefined, fault: undefined });
  stopShowing = show();
}

export function stopComparing(): void {
  stopShowing?.();
  stopShowing = undefined;
  store.setState({ base: undefined, result: undefined, fault: undefined });
}

export function showResult(result: ProjectDiff): void {
  store.setState({ result, fault: undefined });
}

export function showFault(fault: string): void {
  store.setState({ result: undefined, fault });
}
