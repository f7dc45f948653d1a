import type { JsonValue } from "../../sdk/api/json.ts";
import type { Span } from "../source/text-edit.ts";
import type { AssetCondition, AssetName } from "./assets.ts";
import type { Language } from "./language.ts";
import type { Problem } from "./problem.ts";
import type { StubSignature } from "./stub-signature.ts";

export type { JsonValue };

/** A call or `new` expression that ran, or a function that was given as a handler. */
export interface Site extends Span {
  /** Where the call itself begins, past its receiver: the `before` of `a.before(b)`. */
  head: number;
  /** The line of `head`, from 1. */
  line: number;
  /** How often the call ran; 0 for a function. */
  runs: number;
}

/**
 * The calls under way when something was declared, innermost first, as indexes into
 * `Evaluation.sites`. Dags hold indexes and no offsets, so typing in a handler leaves them equal.
 */
export type Trace = number[];

/** Options as written. A `Date` is its ISO string. */
export type Options = Record<string, JsonValue>;

/** The sort of card that a task is, which sets its ports. What it does to others is its `branching`. */
export type TaskKind = "handler" | "if" | "switch" | "trigger" | "approval" | "hitl";

/** One argument of a task's body. */
export type Input =
  /** `key` names the XCom that it reads, where that is not the whole result. If `optional`, the body expects None too. */
  | { name: string; kind: "task"; from: string; key?: string; optional?: boolean }
  | { name: string; kind: "literal"; value: JsonValue }
  /** The handler declares it, and the call gives it nothing. */
  | { name: string; kind: "unwired"; optional: boolean };

/** The ready-made part of a task. */
export interface TaskOperator {
  /** As the code spells it: `BashOperator`, `@task.branch`, `triggerDagRun`. */
  type: string;
  /** What it was given, by the names in the code, other than the options that every task has, and its inputs' results. */
  arguments: Options;
}

/** How a task's result decides which of the tasks after it are skipped. */
export type Branching =
  /** True or false picks the `then` or the `else` of its branch edges. */
  | { by: "condition" }
  /** A task id picks one of its `case` edges. */
  | { by: "case" }
  /**
   * Task ids pick among all its children, and a child that follows a picked one is spared too.
   * `choices` holds every set of ids that it can return, and is absent where they are computed.
   */
  | { by: "task-ids"; choices?: string[][] }
  /** A false value, or a Reject, skips what follows. */
  | { by: "short-circuit" | "approval"; skips: "children" | "descendants" };

/** How many instances a mapped task has: a count, the length of a task's result, or several of these combined. */
export type MapLength =
  number | { task: string } | { op: "product" | "min" | "max" | "sum"; of: MapLength[] };

/** A task as Airflow sees it, whichever language declared it. A notion that does not apply is absent. */
export interface Task {
  /** The full id, with its groups' prefix. */
  id: string;
  /** The id as written, without the prefix. */
  name: string;
  group: string | null;
  kind: TaskKind;
  /** Of its body. It is for showing and for writing code: no rule may depend on it. */
  language: Language;
  /** Absent where the body is a bare function. */
  operator?: TaskOperator;
  /** By the names of the option table. Without `taskId`, and without the `queue` that the Dag supplies. */
  options: Options;
  /** The options that the table lacks, such as callbacks, by their names in the code. */
  otherOptions?: Options;
  /** In the call's order, then the unwired ones. */
  inputs: Input[];
  /** The `dag.task(…)`, `dag.if(…)` or `dag.switch(…)` call. */
  declared: Trace;
  /** The factory's one call; `declared` again for a decider; null if it is never called. */
  called: Trace | null;
  /** Sites of the functions that receive the inputs: the handler, or `subject` and `body`. A stub's own is last. */
  handlers: number[];
  branching?: Branching;
  /** With `group`, the task is mapped by being in that mapped group. */
  mapped?: { length: MapLength; group?: string };
  setup?: boolean;
  teardown?: { failsRun: boolean };
  /** The assets that its success updates. */
  outlets?: AssetName[];
  /** How it can end as skipped of its own accord: by AirflowSkipException, or as its run exists already. */
  selfSkip?: "exception" | "existing-run";
  /** Its inputs are template fields, which its process renders. Other tasks are sent theirs as bindings. */
  rendersInputs?: boolean;
  /** It has no work, so the scheduler marks it successful without starting it. */
  empty?: boolean;
  /** The work that lies outside the sandbox, such as "a BashOperator". The scenario plays the task. */
  scripted?: string;
  /** Why the user's own Airflow cannot render its templates, by run id, a space and map index. Such a try fails. */
  renderFaults?: Record<string, string>;
  /** It stands for any number of tasks that could not be read. This names what builds them. */
  opaque?: string;
  /** Of a scripted task, where its operator's are known. */
  templateFields?: string[];
  stub?: StubSignature;
  /** The file that its process runs, where that is not the Dag's. Null if no file has its handler. */
  entry?: string | null;
}

/** The `scripted` of a task that the sandbox has no twin of. */
export const ONLY_IN_OWN_AIRFLOW = "this task, which only your own Airflow can load";

/** A task group. Tasks and groups share one namespace of ids. */
export interface Group {
  id: string;
  name: string;
  parent: string | null;
  prefixGroupId: boolean;
  /** Direct members only. */
  tasks: string[];
  declared: Trace;
}

/** An edge passes a result, only orders two tasks, or leads from a side of a decider. */
export type EdgeKind = "data" | "order" | "branch";
/** The port of a decider that a branch edge leaves by. */
export type BranchSide = "then" | "else" | "case";

interface EdgeEnds {
  from: string;
  to: string;
  kind: EdgeKind;
  /** Data edges only. */
  input?: string;
  /** Branch edges only. */
  side?: BranchSide;
  label?: string;
}

/** An edge as the code draws it. The ends of an order edge may be groups. */
export interface DeclaredEdge extends EdgeEnds {
  /** One trace for each time it was drawn. */
  drawn: Trace[];
}

/** An edge between two tasks, as Airflow sees it once group edges are expanded. */
export interface Edge extends EdgeEnds {
  /** Indexes into `declaredEdges` of the edges that give rise to it. */
  sources: number[];
}

/** `to` reads an XCom of `from` by its id. That is no dependency: Airflow does not know of it. */
export interface Read {
  from: string;
  to: string;
}

/** The settings of a timetable that cron text or a `timedelta` alone cannot tell. Lengths are in seconds. */
export type Cadence = {
  /** In place of the one `schedule`. */
  crons?: string[];
  /** How much time before its tick a run covers. */
  interval?: number;
  /** How long ago the last tick may be, and still be the first run of a Dag with no start date. */
  runImmediately?: true | number;
  /** The moments of its runs, as ISO dates in order. */
  events?: string[];
  /** A triggered run covers the latest of the `events`. */
  restrictToEvents?: boolean;
  /** Of a `timetable`, as it serialises them. */
  settings?: Options;
};

/** What a timetable answered when the user's own Airflow asked it. Times are in epoch milliseconds. */
export interface PlannedRuns {
  /** The Dag was taken to be unpaused then. */
  askedAt: number;
  /** In order: those that were due, and some to come. */
  runs: { start: number; end: number; due: number }[];
  /** More were due than are listed. */
  isCut: boolean;
  /** The data interval of a run that is triggered at `askedAt`. */
  manual: { start: number; end: number };
}

/** What a param takes. `schema` is a JSON Schema, and one that is `required` has no default. */
export interface ParamRule {
  description?: string;
  schema?: JsonValue;
  required?: boolean;
}

/** One Dag as plain JSON. It is never changed in place, so what is derived from it may be cached by identity. */
export interface DagGraph {
  id: string;
  /** The file whose run made it. */
  entry: string;
  /** Of the code that declares it. As with a task's, no rule may depend on it. */
  language: "typescript" | "python";
  /** The version of Airflow whose rules it runs by, where the project names one. Absent for the newest. */
  target?: { major: number; minor: number };
  /** A cron schedule or a preset is `schedule` here. Other schedules have the fields below. */
  options: Options;
  /** As a task's. */
  otherOptions?: Options;
  /** The zone in which its cron schedule is read, if not UTC: a name, or an offset such as `+09:00`. */
  timeZone?: string;
  /** The seconds of a `timedelta` schedule. */
  every?: number;
  /** A run covers the time from one tick of `schedule` or `every` to the next, and is due when that is over. */
  dataIntervals?: boolean;
  cadence?: Cadence;
  assets?: AssetCondition;
  /** The name of a timetable whose rules the simulator lacks. Without `planned`, it makes no runs. */
  timetable?: string;
  planned?: PlannedRuns;
  params?: Options;
  /** For those of `params` that are more than a default. */
  paramRules?: Record<string, ParamRule>;
  /** The options that its `default_args` give each task. They are in the tasks' own too. */
  taskDefaults?: Options;
  /** In declaration order. */
  tasks: Task[];
  /** In declaration order, so a parent precedes its children. */
  groups: Group[];
  /** An order edge on top of a branch edge is listed here, and merged into it in `edges`. */
  declaredEdges: DeclaredEdge[];
  edges: Edge[];
  /** Absent where there are none. */
  reads?: Read[];
  declared: Trace;
  served: boolean;
  /** False when Airflow would refuse it; an error among the problems says why. */
  loads: boolean;
  cyclic: boolean;
}

/** A `TaskHandler`: the body of a task that a Python Dag declares. */
export interface HandlerInfo {
  dagId: string;
  taskId: string;
  entry: string;
  /** The argument names that the function declares. */
  params: string[];
  /** Those of `params` that it can do without. */
  optionalParams?: string[];
  /** Those of `params` that `withArgNames` gave, which bind only as they are spelled. */
  renamed?: string[];
  declared: Trace;
  handlers: number[];
}

/** All that one run of a project found. Every `Trace` in it leads into its own `sites`. */
export interface Evaluation {
  dags: DagGraph[];
  handlers: HandlerInfo[];
  sites: Site[];
  problems: Problem[];
  /** Entries that did not run to their end. Their Dags are missing from `dags`. */
  failedEntries: string[];
  /** The codes that the project does not want reported. They are still among `problems`. */
  ignored?: string[];
}

/** The identity of an edge within a Dag, whatever characters the ids hold. Its side and label are no part of it. */
export function edgeKey({ from, to, kind, input = "" }: EdgeEnds): string {
  return `${kind} ${from.length} ${to.length} ${from}${to}${input}`;
}

export function isSameEdge(a: EdgeEnds, b: EdgeEnds): boolean {
  return a.from === b.from && edgeKey(a) === edgeKey(b);
}

/** The id of the group that a task or a group is in. */
export const parentOf = (node: Task | Group): string | null => ("parent" in node ? node.parent : node.group);
