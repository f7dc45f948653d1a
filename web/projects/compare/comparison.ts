import { createStore } from "zustand/vanilla";
import type { ProjectDiff } from "../../../core/diff/versions.ts";
import { readOnly } from "../../state/store.ts";

interface Base {
  name: string;
}

const store = createStore<{ base?: Base; result?: ProjectDiff }>(() => ({}));

/** The version that the project is being compared with, if any, and the latest result. */
export const useComparison = readOnly(store);

let stopShowing: (() => void) | undefined;

/** `show` puts the comparison on the canvas, and returns what takes it off. */
export function startComparing(base: Base, show: () => () => void): void {
  stopShowing?.();
  store.setState({ base, result: undefined });
  stopShowing = show();
}

export function stopComparing(): void {
  stopShowing?.();
  stopShowing = undefined;
  store.setState({ base: undefined, result: undefined });
}

export function showResult(result: ProjectDiff): void {
  store.setState({ result });
}
