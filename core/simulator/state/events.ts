import type { JsonValue } from "../../../sdk/api/json.ts";
import type { DagRunState, RuntimeFrame, SupervisorFrame } from "../../../sdk/runtime/messages.ts";
import type { LogLine } from "../../runs/source.ts";
import type { TaskState } from "../../runs/states.ts";
import type { LifecycleMark } from "../runtime.ts";
import type { HttpExchange } from "../scenario/http.ts";
import type { Action, Service } from "../scenario/schema.ts";
import type { DagRun, TaskInstance } from "./rows.ts";

export type Component = Service | "executor" | "supervisor" | "user";

interface OfTry {
  instance: number;
  tryNumber: number;
}

/** Something that happened, at `at` epoch milliseconds. `by` is the part of Airflow that did it. */
export type SimEvent = { at: number } /** The Dag processor has read a Dag from its file and stored it. */ & (
  | { type: "parsed"; dagId: string; file: string }
  | { type: "run-state"; by: Component; from: DagRunState | null; row: DagRun }
  /** `from` is null when a mapped task's expansion has just made the instance. */
  | ({ type: "task-state"; by: Component; from: TaskState | null; row: TaskInstance } & OfTry)
  | ({ type: "message"; to: "task"; frame: SupervisorFrame } & OfTry)
  | ({ type: "message"; to: "supervisor"; frame: RuntimeFrame } & OfTry)
  | ({ type: "step" } & LifecycleMark & OfTry)
  | ({ type: "log"; line: LogLine } & OfTry)
  | ({ type: "http" } & HttpExchange & OfTry)
  | ({ type: "signal"; signal: "SIGTERM" | "SIGKILL" } & OfTry)
  | ({ type: "exit"; code: number } & OfTry)
  /** With no `value`, the XCom was deleted. */
  | ({ type: "xcom"; key: string; value?: JsonValue } & OfTry)
  | { type: "action"; run: number | null; action: Action }
);

export type EventOf<Type extends SimEvent["type"]> = Extract<SimEvent, { type: Type }>;
