import type { DagGraph, Evaluation, Group, Task, Trace } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { placeOfTrace } from "../graph/trace.ts";
import { type Files, overlay } from "../project/project.ts";
import type { Place } from "../source/source-error.ts";
import { applyEdits, type TextEdit } from "../source/text-edit.ts";
import { compose, placeBefore } from "./compose.ts";
import type { Runner, Trial } from "./runner.ts";

/** The id of a task or group, or null for the Dag itself. */
export type Target = string | null;

/** The project part-way through an edit: its files, their run, and the edits that led here. */
export class Draft {
  readonly runner: Runner;
  readonly files: Files;
  readonly trial: Trial;
  readonly evaluation: Evaluation;
  readonly dagId: string;
  readonly edits: TextEdit[];
  /** The draft before any edit. */
  readonly start: Draft;

  constructor(
    runner: Runner,
    files: Files,
    trial: Trial,
    dagId: string,
    edits: TextEdit[] = [],
    start?: Draft,
  ) {
    this.runner = runner;
    this.files = files;
    this.trial = trial;
    this.evaluation = trial.evaluation;
    this.dagId = dagId;
    this.edits = edits;
    this.start = start ?? this;
  }

  /** Makes the edits and runs the result. */
  async with(edits: TextEdit[], dagId = this.dagId): Promise<Draft> {
    const files = overlay(this.files, applyEdits(this.files, edits));
    const trial = await this.runner.trial(files);
    return new Draft(this.runner, files, trial, dagId, compose(this.edits, edits, this.files), this.start);
  }

  /** A place of this draft, in the text before any edit: that is what a refusal leaves on screen. */
  original(place: Place): Place {
    return placeBefore(place, this.edits, this.start.files);
  }

  placeOf(trace: Trace): Place {
    return this.original(placeOfTrace(this.evaluation.sites, trace, this.dag?.entry ?? "."));
  }

  get dag(): DagGraph {
    return this.evaluation.dags.find(({ id }) => id === this.dagId)!;
  }

  task(id: string): Task | undefined {
    return topologyOf(this.dag).tasks.get(id);
  }

  group(id: string): Group | undefined {
    return this.dag.groups.find((group) => group.id === id);
  }

  /** The task or group of an id that is known to be there. */
  node(id: string): Task | Group {
    return this.task(id) ?? this.group(id)!;
  }

  /** The calls that gave out the reference to a task, a group or the Dag. */
  traceOf(target: Target): Trace {
    if (target === null) return this.dag.declared;
    const task = this.task(target);
    return task ? (task.called ?? task.declared) : this.group(target)!.declared;
  }

  runs(index: number): number {
    return this.evaluation.sites[index]!.runs;
  }
}
