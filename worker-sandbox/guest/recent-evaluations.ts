import type { Trial } from "../../core/edits/runner.ts";
import type { Evaluation } from "../../core/graph/graph.ts";
import { Recent, WatchedFiles } from "../../core/project/watched-files.ts";
import type { RunHistory } from "./entry-runs.ts";
import { type Conditions, tryProject } from "./evaluate.ts";
import type { GuestProject } from "./graph-guest.ts";

/** Enough for the text on screen to outlast the trial runs of one edit. */
const recent = new Recent<Trial>(4);
const history: RunHistory = new Map();

export function forgetRunsOf(entry: string): void {
  history.delete(entry);
}

/** Runs those entries of a project that read something which has changed since they last ran. */
export function runChanged(project: GuestProject, conditions: Conditions): Promise<Trial> {
  return (project.python?.trial ?? tryProject)({ ...project, history }, conditions);
}

/** The same, unless one of the last few trials saw the same files under the same conditions. */
export async function recallOrRun(project: GuestProject, conditions: Conditions): Promise<Trial> {
  const { entry, beside, first, stopped, python } = project;
  const key = JSON.stringify([entry, beside, first, stopped, !python, conditions]);
  const known = recent.recall(key, project.files);
  if (known) return known;
  const files = new WatchedFiles(project.files);
  const { complete, ...found } = await runChanged({ ...project, files }, conditions);
  let completed: Promise<Evaluation> | undefined;
  const trial = {
    ...found,
    complete: () => (completed ??= complete()),
    filesRead: () => [...files.texts.keys()],
  };
  // Whether a failure lasts is judged for each entry.
  if (found.evaluation.failedEntries.length === 0) recent.keep(key, files, trial);
  return trial;
}
