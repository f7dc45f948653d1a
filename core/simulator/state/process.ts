import type { DagRunState } from "../../../sdk/runtime/messages.ts";
import type { ProcessOutput } from "../runtime.ts";
import type { Failure } from "./reasons.ts";

/** What a supervisor knows about the process that it runs. */
export interface Process {
  pid: number;
  instance: number;
  tryNumber: number;
  /** The instance's `since` at the start. Once the two differ, the instance has moved on without it. */
  since: number;
  startedAt: number;
  worker: string | null;
  /** A script stands in for the handler, and no host is involved. */
  scripted: boolean;
  /** A host renders its templates, and then the script takes over. */
  rendersOnly: boolean;
  /** The try's `seconds`, in milliseconds, until they are spent just before the process wraps up. */
  workMs: number;
  /** Outputs that are held back while the work time passes. */
  held: ProcessOutput[] | null;
  /** They are held only for an action to come in, and no time passes. */
  isInterrupted: boolean;
  /** How far the process's own clock is behind. It stands still during the work time. */
  lag: number;
  /** By the process's own clock. */
  nextTimer: number | null;
  /** When it is next due to go on, by the simulation's clock. */
  wakeAt: number | null;
  resumes: number;
  /** Its last request asked for this run's state, and got this answer. */
  polled: { run: number; state: DagRunState } | null;
  /** Why nothing more is to be expected from it. */
  stuck: "hangs" | "worker-lost" | null;
  /** The best account so far of why it is failing. */
  failure: Failure | null;
}
