// What the canvas shows of a run. `web/run` sets it, so the canvas does not load the simulator.

import { createStore } from "zustand/vanilla";
import type { JsonValue } from "../../core/graph/graph.ts";
import type { TaskState } from "../../core/runs/states.ts";
import { readOnly } from "./store.ts";

export interface TaskInRun {
  /** For a mapped task, the `mostTelling` of its instances' states. */
  state: TaskState;
  tryNumber: number;
  /** Its work did not run: its success is made up, or a limit of the sandbox stopped it. */
  unseen?: "assumed" | "stopped";
  /** How many instances a mapped task has. */
  mapped?: number;
  /** Its result, which its data edges show. */
  value?: JsonValue;
}

interface RunOverlay {
  /** By task id, for the shown Dag; undefined when there is no run. An unchanged entry must be the same object. */
  tasks: ReadonlyMap<string, TaskInRun> | undefined;
  /** By task id, a word or two for each what-if in force, such as "fails once". */
  whatIfs: ReadonlyMap<string, string>;
  breakpoints: ReadonlySet<string>;
}

const store = createStore<RunOverlay>(() => ({
  tasks: undefined,
  whatIfs: new Map(),
  breakpoints: new Set(),
}));
export const useRunOverlay = readOnly(store);

/** Of the first of these tasks whose work did not run. */
export function unseenAmong(run: RunOverlay["tasks"], ids: string[]): TaskInRun["unseen"] {
  const id = run && ids.find((each) => run.get(each)?.unseen);
  return id === undefined ? undefined : run!.get(id)!.unseen;
}

/** What is left out stays as it is. */
export function setRunOverlay(some: Partial<RunOverlay>): void {
  store.setState(some);
}
