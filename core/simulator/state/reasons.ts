import type { SourceFrame } from "../../runs/source.ts";
import type { Service } from "../scenario/schema.ts";

/** What ended a try badly. */
export type Failure =
  /** A crash reports no state. `bySandbox`: it met a limit that Airflow does not have. */
  | { kind: "error" | "crash"; message: string; frames?: SourceFrame[]; bySandbox?: boolean }
  | { kind: "scripted" }
  | { kind: "timeout"; seconds: number }
  | { kind: "sigterm" }
  /** `withScheduler`: it was a child process of the scheduler, which was stopped. */
  | { kind: "worker-lost"; withScheduler?: boolean }
  | { kind: "api-lost"; stopped: Service }
  | { kind: "stuck-in-queue"; obstacle: Obstacle };

/** What a try's success takes for granted: the whole of its work, a trigger's event, or another Dag's run. */
export type Assumption = { of: "work" } | { of: "event"; trigger: string } | { of: "dag"; dagId: string };

/** What keeps a queued task instance from starting. */
export type Obstacle =
  | { kind: "stopped"; service: Service }
  | { kind: "pod" | "script"; until: number }
  /** `stopped` lists the workers that would take from the queue if they were running. */
  | { kind: "no-worker"; queue: string; stopped: string[] }
  | { kind: "workers-busy"; queue: string };

/** An earlier `task-state` event that led to this one, and the first of that chain, by index. */
export interface Cause {
  cause: number;
  firstCause: number;
}

export type Reason =
  | { kind: "created" | "cleared" | "ready" | "retry-due" | "resumed" | "requeued" | "queued" | "started" }
  | { kind: "empty" | "marked" | "unselected" | "no-handler" | "run-timeout" | "index-gone" }
  | { kind: "pinned"; hasResult: boolean }
  | { kind: "deferred"; until: string }
  | { kind: "awaiting-input"; until: number | null }
  | { kind: "rescheduled"; until: number }
  /** `overran` is how many seconds it went on past its `executionTimeout`. */
  | { kind: "succeeded"; scripted: boolean; overran: number; assumption?: Assumption }
  | { kind: "skipped-itself"; scripted: boolean }
  | { kind: "try-failed"; failure: Failure; retryAt: number | null }
  | ({ kind: "trigger-rule"; rule: string } & Cause)
  /** `again`: it was cleared, and the decider's XCom still names it. */
  | { kind: "not-chosen"; decider: number; chosen: string[]; again: boolean }
  | { kind: "empty-map"; source: string | null }
  | { kind: "no-map"; source: string | null }
  | ({ kind: "map-source" } & Cause)
  | ({ kind: "setup" } & Cause)
  | ({ kind: "fail-fast" } & Cause)
  | Told;

/** Where what happened is none of the rules' doings. It completes "Failed: …". */
export interface Told {
  kind: "told";
  clause: string;
}

export type RunReason =
  | { kind: "created" | "cleared" | "started" | "no-tasks" | "timeout" }
  /** `hidden` and `leaf` are indexes of `task-state` events; `hidden` is a failure that no leaf reflects. */
  | { kind: "leaves-fine"; hidden: number | null }
  | { kind: "leaf-failed"; leaf: number }
  | { kind: "deadlock"; stuck: number }
  | Told;
