import type { Intent } from "../edits/intent.ts";
import type { TextEdit } from "../source/text-edit.ts";
import type { ProblemCode } from "./codes.ts";

/** Only an error fails `check`. */
export type Severity = "error" | "warning" | "info";

/** An intent concerns the problem's Dag. Edits are against the text that was evaluated. */
export type Fix = { title: string; intent: Intent } | { title: string; edits: TextEdit[] };

/** Something wrong with a project, or worth knowing, at a place in its text. */
export interface Problem {
  code: ProblemCode;
  severity: Severity;
  message: string;
  file: string;
  /** Counts from 1. */
  line: number;
  /** The offsets to mark; without them, the whole line. */
  start?: number;
  end?: number;
  dag?: string;
  task?: string;
  /** Every Dag that it costs, where it lies in code that they share. */
  dags?: string[];
  /** The entries whose runs met it, where it belongs to no one Dag and lies in a file that they use. */
  entries?: string[];
  /** The data edge into `task` that it concerns. */
  edge?: { from: string; to: string; input: string };
  fix?: Fix;
}
