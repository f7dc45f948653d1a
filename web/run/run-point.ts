// A run at one of its moments as plain data, for links and scenario files.

import { createStore } from "zustand/vanilla";
import type { Scenario } from "../../core/simulator/public/scenario.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { useDocuments, useGraph } from "../state/workspace.ts";
import { player, presentSession, shownRun, useRun } from "./store.ts";

/** Enough to show a run again exactly as it stands. */
export interface RunPoint {
  dagId: string;
  /** With the run's start time, and every action that was taken in it. */
  scenario: Scenario;
  /** A number of events. One past the run's end stands for its end. */
  moment: number;
}

/** Undefined when no run is on the canvas, or the code or the scenario has changed since it started. */
export function presentRun(): RunPoint | undefined {
  const session = presentSession();
  const { inputs } = useRun.getState();
  if (!session || !inputs || inputs.isLoneHandler) return undefined;
  if (!shownRun() && inputs.dag.id !== useGraph.getState().dag?.id) return undefined;
  return { dagId: inputs.dag.id, scenario: session.exportScenario(), moment: session.moment };
}

/** What the cards, a saved file and a link all tell of: the present run's scenario, or else the next run's. */
export function scenarioInForce(): Scenario {
  return presentRun()?.scenario ?? useScenario.getState().scenario;
}

/** The last that was asked for, and in which project. */
const asked = createStore<{ point?: RunPoint; opened?: number; whenThere?(): void }>(() => ({}));

/**
 * Makes its scenario the project's, and plays to its moment. That waits for `startOpeningRuns`.
 * `whenThere` is called once the run is there or has failed to start, and not if the user has stepped in.
 */
export function openRun(point: RunPoint, whenThere?: () => void): void {
  setScenario(point.scenario);
  asked.setState({ point, whenThere, opened: useDocuments.getState().opened });
}

export function startOpeningRuns(): void {
  const open = async (): Promise<void> => {
    const { point, opened, whenThere } = asked.getState();
    if (!point || opened !== useDocuments.getState().opened) return;
    if (await (await player()).open(point.dagId, point.moment)) whenThere?.();
  };
  void open();
  asked.subscribe(open);
}
