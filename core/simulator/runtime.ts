// What passes between the simulated supervisor and task processes. Everything here is plain data.

import type { JsonValue } from "../../sdk/api/json.ts";
import type { RuntimeFrame, SupervisorFrame } from "../../sdk/runtime/messages.ts";
import type { LogLine } from "../runs/source.ts";
import type { HttpExchange, HttpRequest } from "./scenario/http.ts";

/** Hosts task processes: in the sandbox on a virtual clock, or as real processes on sockets. */
export interface TaskProcesses {
  /** Its processes touch nothing real, so they may be run unasked, as the search for races does. */
  readonly isSandboxed?: boolean;
  /**
   * Carries out the commands in order, each until its process is idle, and answers with one report per
   * command. Calls never overlap. A command for a process that has ended gets an empty report.
   * Given the same commands, a sandboxed process gives the same reports: that is how a try in flight
   * is rebuilt, under a new `pid`, when the user goes on from a changed past.
   */
  resume(commands: ProcessCommand[]): Promise<ProcessReport[]>;
}

export type ProcessInput =
  /** Evaluates `entry` afresh, and hands it `startup` (a `StartupDetails` frame) once it serves. */
  | {
      type: "start";
      entry: string;
      seed: number;
      env: Record<string, string>;
      startup: SupervisorFrame;
      /** It stops at step 6, with its templates rendered, and the scenario plays the rest. */
      rendersOnly?: boolean;
    }
  /** Replies to its requests, those over HTTP included. */
  | { type: "frames"; frames: SupervisorFrame[]; answers?: FetchAnswer[] }
  /** Runs the timers that are due at `now`. */
  | { type: "clock" }
  | { type: "signal"; signal: "SIGTERM" | "SIGINT" }
  /** SIGKILL: the process is dropped and says nothing more. */
  | { type: "kill" };

export type FetchAnswer = { id: number } & Omit<HttpExchange, "request">;

export type ProcessCommand = ProcessInput & {
  /** Chosen by the caller, and never used twice with one host. */
  pid: number;
  /** The virtual time in epoch milliseconds. It never goes back for one process. */
  now: number;
  /** What other processes have written on its machine since its last command. */
  disk?: DiskChange[];
};

/** A file's bytes, a folder, or nothing. */
export type DiskEntry = Uint8Array | "folder" | undefined;
export type DiskChange = [absolutePath: string, entry: DiskEntry];

export interface DiskUse {
  /** The paths whose contents it asked for, found or not, other than those that it had written itself. */
  read: string[];
  written: DiskChange[];
}

export interface ProcessReport {
  /** In the order they happened. `exit`, if there, is last. */
  outputs: ProcessOutput[];
  /** When its next timer is due, in epoch milliseconds. With no timer, open request or exit, it hangs. */
  nextTimer: number | null;
  /** Since its last report. A real process has a real disk, and tells of none. */
  disk?: DiskUse;
  /** `nextTimer` is only the next look at a real process, which is not known to be waiting for another run. */
  isAtWork?: boolean;
}

export type ProcessOutput =
  | { type: "frame"; frame: RuntimeFrame }
  | ({ type: "log" } & LogLine)
  | ({ type: "step" } & LifecycleMark)
  /** A sandboxed process asks for an answer. A real one tells of the one that it got. */
  | { type: "fetch"; id: number; request: HttpRequest }
  | ({ type: "http" } & HttpExchange)
  /** `reason` says why a process ended with no terminal message: a crash, or a limit it passed. */
  | { type: "exit"; code: number; reason?: string };

/** The seven steps of a task subprocess, in the language SDK specification's order. */
export const LIFECYCLE_STEPS = [
  "Process start",
  "Receive StartupDetails",
  "Build context and client",
  "Look up the handler",
  "Bind arguments",
  "Invoke the handler",
  "Push the result, report the state",
] as const;

export interface LifecycleMark {
  step: 1 | 2 | 3 | 4 | 5 | 6 | 7;
  /**
   * What to show: the context at 3, `{found}` at 4, the bound arguments by name at 5 (so that mark
   * follows the step's `GetXCom` requests), `{returned}` or `{error}` at 7 (ahead of its messages).
   */
  detail?: JsonValue;
  /** At 5, where the task has template fields: their values once rendered, by name. */
  rendered?: Record<string, JsonValue>;
}
