// What a lesson's `goal.ts` exports.

import type { Scenario } from "../core/simulator/scenario/schema.ts";
import type { Graph, Run } from "./outcome.ts";

/** One on a run is checked whenever the run comes to rest, and the others on every change. */
export type Goal = { text: string } & (
  | { onGraph(graph: Graph): boolean }
  | { onScenario(scenario: Scenario): boolean }
  | { onRun(run: Run): boolean }
);

export type Question = {
  /** What the learner can choose, by the value that each choice stands for. */
  choices: Record<string, string>;
  answer: string;
  /** What really happens to the start files. A test holds `answer` to it. */
} & ({ onGraph(graph: Graph): unknown } | { onRun(run: Run): unknown });

export interface Setup {
  /** The Dag to show and run, where there are several. */
  dag?: string;
  /** The file to show first, where there are several. */
  file?: string;
  /** The tab of the lower panel that the lesson's own run opens. */
  tab?: string;
  /** The lesson's own run goes straight to this many seconds in, and pauses. */
  pauseAt?: number;
}

export interface GoalModule {
  setup?: Setup;
  question: Question;
  goals: Goal[];
}

export function isMet(goal: Goal, graph: Graph, scenario: Scenario, run: Run | undefined): boolean {
  if ("onScenario" in goal) return goal.onScenario(scenario);
  return "onGraph" in goal ? goal.onGraph(graph) : run !== undefined && goal.onRun(run);
}
