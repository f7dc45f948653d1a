import type { Intent } from "../edits/intent.ts";
import type { Offer } from "../edits/offer.ts";
import type { EditOutcome } from "../edits/outcome.ts";
import type { OptionSource } from "../edits/typescript/option-sources.ts";
import type { DagGraph, Evaluation } from "../graph/graph.ts";

/** All that an engine needs to run a project. The same request gives the same answer. */
export interface EngineRequest {
  /** An engine that reads a disk lays these over the files there. */
  files: Map<string, string>;
  entry?: string;
  /** The file whose Dags are wanted first. It changes nothing in an answer but the order of its sites. */
  first?: string;
  conditions: { now: number; seed: number } & Surroundings;
}

/** What code finds while it loads: `env` wins over the project's `.env`, and Python may read Variables. */
export interface Surroundings {
  env?: Record<string, string>;
  variables?: Record<string, string>;
}

/** How many of a project's entries have run. */
export interface Reading {
  done: number;
  all: number;
}

/** What runs a project's code. It changes no file, and may be asked again before it has answered. */
export interface Engine {
  /**
   * Never rejects: a failure, or an abort, is among the evaluation's problems. While many entries run, `goesOn` is
   * asked every so often. Its false aborts too, and loses none of the work that is done.
   */
  evaluate(
    request: EngineRequest,
    signal?: AbortSignal,
    goesOn?: (reading: Reading) => boolean,
  ): Promise<Evaluation>;
  /** The Dags of the entry `first`, without running the others. None if it fails, or is no entry. */
  glance?(request: EngineRequest, signal?: AbortSignal): Promise<DagGraph[]>;
  /** Plans an intent and proves it by a trial run. Never rejects: a failure is a refusal. */
  edit(request: EngineRequest, dagId: string | undefined, intent: Intent): Promise<EditOutcome>;
  /** The handlers, factories and operators that a Dag's new tasks can be made from. */
  offers(request: EngineRequest, dagId: string): Promise<Offer[]>;
  /** The options of a task, or of the Dag, that are not a plain literal in its call. */
  optionSources(request: EngineRequest, dagId: string, taskId?: string): Promise<OptionSource[]>;
  /** Starts whatever a request needs, such as Python. Undefined if it can be evaluated at once. */
  startFor?(request: EngineRequest): Promise<void> | undefined;
  /** A hint that the evaluation under way may be dropped for another, which should not have to wait. */
  prepare?(): void;
  dispose(): void;
}
