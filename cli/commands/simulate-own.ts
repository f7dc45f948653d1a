// A simulation under `--python`. Task bodies run in the sandbox, and the user's Airflow has the last word on templates.

import { type DagGraph, type Evaluation, ONLY_IN_OWN_AIRFLOW, type Task } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { placeOfTrace } from "../../core/graph/trace.ts";
import { playableDags } from "../../core/python/playable.ts";
import type { Rendering } from "../../core/python/render-request.ts";
import type { WithHistory } from "../../core/runs/extras.ts";
import type { Instance } from "../../core/runs/source.ts";
import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import type { OwnPython } from "../../worker-sandbox/own-python/own-python.ts";
import { renderRuns } from "../../worker-sandbox/own-python/render.ts";
import { pythonSandbox } from "../engine.ts";
import type { DiskProject } from "../project.ts";
import type { Played } from "./simulate-play.ts";

/** Each round may reach tasks that the last did not. */
const MOST_ROUNDS = 5;

function failedBeforeRendering(source: WithHistory, { id }: Instance): boolean {
  return (
    source.history(id, "log").some(({ event }) => event.line.failure) &&
    source.history(id, "step").every(({ event }) => event.step !== 5)
  );
}

/** The Dags with what the real Airflow found, or undefined if the run agreed with it. */
function corrected(
  dags: DagGraph[],
  source: WithHistory,
  renderings: Map<number, Rendering>,
): DagGraph[] | undefined {
  const changed = new Map<Task, Task>();
  for (const run of source.runs()) {
    const tasks = new Map(dags.find(({ id }) => id === run.dagId)!.tasks.map((task) => [task.id, task]));
    for (const row of source.instances(run.id)) {
      const { fault, rendered } = renderings.get(row.id) ?? {};
      const original = tasks.get(row.taskId)!;
      const task = changed.get(original) ?? original;
      const key = `${run.runId} ${row.mapIndex}`;
      if (fault !== undefined && task.renderFaults?.[key] === undefined)
        changed.set(original, { ...task, renderFaults: { ...task.renderFaults, [key]: fault } });
      else if (rendered && task.scripted !== ONLY_IN_OWN_AIRFLOW && failedBeforeRendering(source, row))
        changed.set(original, { ...task, scripted: ONLY_IN_OWN_AIRFLOW });
    }
  }
  if (changed.size === 0) return undefined;
  return dags.map((dag) => ({ ...dag, tasks: dag.tasks.map((task) => changed.get(task) ?? task) }));
}

function unseenProblems(
  { sites }: Evaluation,
  source: WithHistory,
  renderings: Map<number, Rendering>,
): Problem[] {
  const problems = new Map<string, Problem>();
  for (const [id, { unseen }] of renderings) {
    if (unseen === undefined) continue;
    const row = source.instance(id)!;
    const dag = source.dagOf(source.run(row.run)!);
    const message = `The templates of "${row.taskId}" were not rendered by your Airflow: ${unseen}.`;
    const place = placeOfTrace(sites, dag.tasks.find((task) => task.id === row.taskId)!.declared, dag.entry);
    problems.set(dag.id + message, {
      code: "not-simulated",
      severity: "info",
      message,
      ...place,
      dag: dag.id,
    });
  }
  return [...problems.values()];
}

export async function playWithOwnAirflow(
  python: OwnPython,
  project: DiskProject,
  evaluation: Evaluation,
  scenario: Scenario,
  conditions: { now: number; seed: number },
  play: (dags: DagGraph[]) => Promise<Played>,
): Promise<Played> {
  const sandbox = pythonSandbox(project);
  const sandboxed = await sandbox.evaluate({ files: new Map(), entry: project.entry, conditions });
  sandbox.dispose();
  let dags = playableDags(evaluation.dags, sandboxed);
  for (let round = 1; ; round++) {
    const played = await play(dags);
    const { view } = played.session;
    const renderings = await renderRuns(python, view, scenario, conditions);
    const next = round < MOST_ROUNDS && corrected(dags, view, renderings);
    if (!next) return { ...played, renderings, problems: unseenProblems(evaluation, view, renderings) };
    dags = next;
  }
}
