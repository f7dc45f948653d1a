// What a player is made from, and what it tells of.

import type { DagGraph } from "../../../core/graph/graph.ts";
import type { Problem } from "../../../core/graph/problem.ts";
import type { Instance, Run } from "../../../core/runs/source.ts";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import type { ScenarioError } from "../../../core/simulator/public/scenario-reading.ts";
import type { Breakpoint, Session, StepUnit } from "../../../core/simulator/public/session.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { DisposableProcesses } from "../../../worker-sandbox/python/by-language.ts";
import type { RunInputs } from "./inputs.ts";

export interface PlayerOptions {
  workspace: Pick<Workspace, "documents" | "graph" | "status" | "caughtUp" | "showDag">;
  scenario(): Scenario;
  setScenario(scenario: Scenario): void;
  /** Asked again and again during a play, so that a change is felt at once. */
  playback(): Playback;
  /** Of the session's runs, the one that the user is looking at. */
  shownRun(): Run | undefined;
  /** The project's Dags as the sandbox can run them, where another engine read them. */
  playable?(dags: DagGraph[]): Promise<DagGraph[]>;
  /** A host for the present code's handlers. The player disposes of it with the session. */
  startProcesses(): DisposableProcesses;
  /** Called when the state changes, and whenever the session has moved and is worth drawing again. */
  onChange(state: PlayerState): void;
  report(news: News): void;
}

/** Where tasks run for real, in place of the sandbox. */
export type RealHost = Pick<PlayerOptions, "playable" | "startProcesses">;

export interface Playback {
  /** 1 is the usual pace, and Infinity waits for nothing. */
  speed: number;
  unit: StepUnit;
  breakpoints: readonly Breakpoint[];
}

/** `session` and `inputs` are both there, or neither. */
export interface PlayerState {
  session: Session | undefined;
  inputs: RunInputs | undefined;
  playing: boolean;
  /** It is playing, and a message at a time. */
  touring: boolean;
  /** The sessions before this one whose runs had all ended, oldest first. Each stands at its end. */
  earlier: readonly Session[];
}

export const NO_PLAYER: PlayerState = {
  session: undefined,
  inputs: undefined,
  playing: false,
  touring: false,
  earlier: [],
};

/** What the user should be told or shown. */
export type News =
  | { kind: "started"; dag: DagGraph }
  | { kind: "error"; message: string; at?: Problem }
  | { kind: "scenario-misfit"; issues: ScenarioError["issues"] }
  /** There is nothing to start: the code is not being run, or it has handlers and no Dag. */
  | { kind: "code-paused" | "only-handlers" }
  /** A Clear could not reach the run, which was stale, so a new one is played. */
  | { kind: "cleared-afresh"; changed: "code" | "scenario" }
  /** Why a play has stopped at this instance. */
  | { kind: "breakpoint" | "awaits-answer" | "process-start"; instance: Instance }
  | { kind: "never-starts"; taskId: string };
