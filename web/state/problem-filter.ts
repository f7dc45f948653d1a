// Which problems the Problems tab lists, and how it groups them.

import { createStore } from "zustand/vanilla";
import type { Severity } from "../../core/graph/problem.ts";
import { readOnly } from "./store.ts";

export interface ProblemFilter {
  text: string;
  /** Undefined lets all through. */
  severity: Severity | undefined;
  /** `dag` is the shown Dag, and `file` the open file. */
  scope: "project" | "dag" | "file";
  groupBy: "file" | "code";
}

const EVERY_PROBLEM = { text: "", severity: undefined, scope: "project" } as const;

const store = createStore<ProblemFilter>(() => ({ ...EVERY_PROBLEM, groupBy: "file" }));
export const useProblemFilter = readOnly(store);

export function filterProblems(some: Partial<ProblemFilter>): void {
  store.setState(some);
}

export function clearProblemFilter(): void {
  store.setState(EVERY_PROBLEM);
}
