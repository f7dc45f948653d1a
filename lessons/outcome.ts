// What goals read. A Dag or task that the learner has renamed or removed makes them false, never throw.

import type { ProblemCode } from "../core/graph/codes.ts";
import type { DagGraph, Edge, Evaluation, JsonValue, Task } from "../core/graph/graph.ts";
import { reach, topologyOf } from "../core/graph/topology.ts";
import type { TaskState } from "../core/runs/states.ts";
import type { DagRun, TaskInstance } from "../core/simulator/state/rows.ts";
import type { View } from "../core/simulator/view.ts";

/** The lesson's Dag, as the code makes it. */
export class Graph {
  readonly evaluation: Evaluation;
  readonly dag: DagGraph | undefined;

  constructor(evaluation: Evaluation, dagId?: string) {
    this.evaluation = evaluation;
    this.dag = evaluation.dags.find(({ id }) => id === dagId) ?? evaluation.dags[0];
  }

  get loads(): boolean {
    return this.dag?.loads === true;
  }

  task(id: string): Task | undefined {
    return this.dag && topologyOf(this.dag).tasks.get(id);
  }

  hasEdge(from: string, to: string, kind?: Edge["kind"]): boolean {
    const edges = (this.dag && topologyOf(this.dag).outgoing.get(from)) ?? [];
    return edges.some((edge) => edge.to === to && (kind === undefined || edge.kind === kind));
  }

  /** Directly, or by way of other tasks. */
  waitsFor(id: string, upstream: string): boolean {
    return this.dag !== undefined && reach(this.dag, [upstream], "downstream").has(id);
  }

  hasProblem(code: ProblemCode): boolean {
    return this.evaluation.problems.some((problem) => problem.code === code);
  }
}

export interface TaskOutcome {
  state: TaskState;
  /** It succeeded by running its own code: it was not marked, pinned or scripted. */
  ran: boolean;
  tries: number;
  result: JsonValue | undefined;
  /** Every state that it has been in, in order. */
  states: TaskState[];
  /** The lines of all its tries. */
  log: string;
  /** The types of the messages that its processes sent to their supervisor. */
  sent: string[];
  row: TaskInstance;
}

/** A simulation, seen from the first run of the lesson's Dag. */
export class Run {
  readonly view: View;
  /** All the Dag's runs. */
  readonly runs: DagRun[];

  constructor(view: View, dagId: string | undefined) {
    this.view = view;
    this.runs = view.runs().filter((run) => run.dagId === dagId);
  }

  /** The same simulation, seen from another Dag. */
  of(dagId: string): Run {
    return new Run(this.view, dagId);
  }

  get state(): DagRun["state"] | undefined {
    return this.runs[0]?.state;
  }

  /** Infinite until the run has ended. */
  get seconds(): number {
    const { startDate, endDate } = this.runs[0] ?? {};
    return ((endDate ?? Number.POSITIVE_INFINITY) - (startDate ?? 0)) / 1000;
  }

  /** From the start of the run to the task's. Infinite if it has not started. */
  secondsUntil(taskId: string): number {
    const start = this.task(taskId)?.row.startDate ?? Number.POSITIVE_INFINITY;
    return (start - (this.runs[0]?.startDate ?? 0)) / 1000;
  }

  /** Of one task, or of all. */
  instances(taskId?: string, run = this.runs[0]): TaskOutcome[] {
    const { view } = this;
    return (run ? view.instances(run.id, taskId) : []).map((row) => ({
      state: row.state,
      ran: row.reason.kind === "succeeded" && !row.reason.scripted,
      tries: row.tryNumber,
      result: view.returnValue(row.id),
      states: view.history(row.id, "task-state").map(({ event }) => event.row.state),
      log: view
        .history(row.id, "log")
        .map(({ event }) => event.line.message)
        .join("\n"),
      sent: view
        .history(row.id, "message")
        .flatMap(({ event }) => (event.to === "supervisor" ? event.frame[1].type : [])),
      row,
    }));
  }

  task(id: string): TaskOutcome | undefined {
    return this.instances(id)[0];
  }

  /** Whether each of these tasks succeeded by running its own code. */
  ran(...ids: string[]): boolean {
    return ids.every((id) => this.task(id)?.ran);
  }

  /** Whether the task's own code gave these results, one in each of the Dag's runs. */
  returned(id: string, results: (string | number)[]): boolean {
    const tasks = this.runs.map((run) => this.instances(id, run)[0]);
    return (
      tasks.length === results.length && tasks.every((task, at) => task?.ran && task.result === results[at])
    );
  }

  /** The most Task Instances that were running at one time. */
  mostAtOnce(): number {
    const tries = this.instances().flatMap(({ row }) => row.tries);
    const runningAt = (time: number): number =>
      tries.filter(({ startDate, endDate }) => startDate <= time && (endDate === null || time < endDate))
        .length;
    return Math.max(0, ...tries.map(({ startDate }) => runningAt(startDate)));
  }
}
