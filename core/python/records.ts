// What `dagwright/host/record.py` writes down when a file has run. Traces are indexes into the file's own sites.

import type { ProblemCode } from "../graph/codes.ts";
import type { DagGraph, Options, ParamRule, Task, Trace } from "../graph/graph.ts";
import type { Mention } from "../mentions/mention.ts";

/** Lines count from 1, and columns count UTF-8 bytes. Without columns, whole lines are meant. */
export type Position = [line: number, column: number | null, endLine: number, endColumn: number | null];

/** A task in the model's own terms, but for its sites, and its `options`, which have their Python names. */
export interface PythonTaskRecord
  extends Omit<Task, "kind" | "language" | "declared" | "called" | "handlers"> {
  trace: Trace;
  function: number | null;
}

/** One Dag. Its `options` and `defaults` have their Python names, and a duration is in seconds. */
export type PlaceRecord = [file: string, ...Position];

/** A string that a function uses as an id: the expression that makes it, and the variable that it is read from. */
export interface NameRecord {
  name: string;
  literal: PlaceRecord | null;
  variable: PlaceRecord | null;
  /** Each variable on the way, with its function if it is local. */
  through: [use: PlaceRecord, scope: PlaceRecord | null][];
}

export interface MentionRecord extends Pick<Mention, "role" | "mayBeUnused"> {
  tasks: NameRecord[];
  dag?: NameRecord | null;
}

export interface PythonDagRecord {
  id: string;
  options: Options;
  params: Options;
  paramRules: Record<string, ParamRule> | null;
  defaults: Options;
  timing: Pick<
    DagGraph,
    "timeZone" | "every" | "dataIntervals" | "cadence" | "assets" | "timetable" | "planned"
  > & {
    cron?: string;
  };
  tasks: PythonTaskRecord[];
  mentions: [task: string, MentionRecord[]][];
  groups: { id: string; name: string; parent: string | null; prefixGroupId: boolean; trace: Trace }[];
  /** Order edges as drawn. Python expands a group's edges at once, so each comes with its `pairs` of tasks. */
  drawings: { from: string; to: string; label: string | null; pairs: [string, string][]; trace: Trace }[];
  trace: Trace;
}

/** All that one run of a file declared, or why it stopped. */
export interface FileRecord {
  dags: PythonDagRecord[];
  /** Dags that the file made, and that we failed to write down. */
  failures: { dag: string; message: string; trace: Trace }[];
  sites: [file: string, ...Position, runs: number][];
  notes: { code: string; message: string; trace: Trace }[];
  templateFaults?: { dag: string; task: string; message: string }[];
  /** The version of the user's own Airflow, if that read it. */
  installed?: string;
  /** Whether it drew at random. */
  drew: boolean;
  clockWasRead: boolean;
  /** Why the file did not run to its end. */
  fault?: { code: ProblemCode; message: string; site?: number; file?: string; line?: number };
}
