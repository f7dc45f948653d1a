import type { Intent } from "../edits/intent.ts";
import type { EditOutcome } from "../edits/outcome.ts";
import type { OptionSource } from "../edits/typescript/option-sources.ts";
import type { Evaluation } from "../graph/graph.ts";

/** All that an engine needs to run a project. The same request gives the same answer. */
export interface EngineRequest {
  /** An engine that reads a disk lays these over the files there. */
  files: Map<string, string>;
  entry?: string;
  conditions: { now: number; seed: number } & Surroundings;
}

/** What code finds while it loads: `env` wins over the project's `.env`, and Python may read Variables. */
export interface Surroundings {
  env?: Record<string, string>;
  variables?: Record<string, string>;
}

/** What runs a project's code. It changes no file, and may be asked again before it has answered. */
export interface Engine {
  /** Never rejects: a failure, or an abort, is among the evaluation's problems. */
  evaluate(request: EngineRequest, signal?: AbortSignal): Promise<Evaluation>;
  /** Plans an intent and proves it by a trial run. Never rejects: a failure is a refusal. */
  edit(request: EngineRequest, dagId: string | undefined, intent: Intent): Promise<EditOutcome>;
  /** The options of a task, or of the Dag, that are not a plain literal in its call. */
  optionSources(request: EngineRequest, dagId: string, taskId?: string): Promise<OptionSource[]>;
  /** Starts whatever a request needs, such as Python. Undefined if it can be evaluated at once. */
  startFor?(request: EngineRequest): Promise<void> | undefined;
  /** A hint that the evaluation under way may be dropped for another, which should not have to wait. */
  prepare?(): void;
  dispose(): void;
}
