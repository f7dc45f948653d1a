// The template fields of a simulated run's tasks, as the user's own Airflow renders them.

import { readDotenv } from "../../core/project/dotenv.ts";
import { unlessUnreadable } from "../../core/project/project.ts";
import { readSettings } from "../../core/project/settings.ts";
import {
  type Rendering,
  type RunToRender,
  renderable,
  runToRender,
} from "../../core/python/render-request.ts";
import type { WithHistory } from "../../core/runs/extras.ts";
import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import { variablesOf } from "../../core/simulator/scenario/settings.ts";
import { diskFiles } from "../node/disk-files.ts";
import type { OwnPython } from "./own-python.ts";
import { resultOf, withVariables } from "./reader.ts";

interface Moment {
  now: number;
  seed: number;
}

/** For each start of each run. The file is read from the disk, once for all the runs of its Dags. */
export async function renderFile(
  python: OwnPython,
  entry: string,
  runs: RunToRender[],
  scenario: Scenario,
  { now, seed }: Moment,
): Promise<Rendering[][]> {
  const files = diskFiles(python.places.folder);
  const dotenv = unlessUnreadable(() => readDotenv(files));
  const env = withVariables({ ...dotenv, ...scenario.env }, variablesOf(scenario));
  const connections = Object.fromEntries(
    Object.entries(scenario.connections ?? {}).map(([id, { type, ...rest }]) => [
      id,
      { conn_type: type, ...rest },
    ]),
  );
  const { importPaths } = readSettings(files);
  const job = { job: "render", entry, importPaths, now, seed, env, connections, newFiles: [], runs };
  const answer = await python.ask(job, () => undefined);
  try {
    return resultOf(answer, entry);
  } catch (error) {
    const unseen = (error as Error).message.replace(/\.$/, "");
    return runs.map(({ starts }) => starts.map(() => ({ unseen })));
  }
}

/** By the id of each instance that was started. */
export async function renderRuns(
  python: OwnPython,
  source: WithHistory,
  scenario: Scenario,
  moment: Moment,
): Promise<Map<number, Rendering>> {
  const started = source
    .runs()
    .map((run) => ({ run, rows: renderable(source, run, source.instances(run.id)) }))
    .filter(({ rows }) => rows.length > 0);
  const found = new Map<number, Rendering>();
  for (const entry of new Set(started.map(({ run }) => source.dagOf(run).entry))) {
    const own = started.filter(({ run }) => source.dagOf(run).entry === entry);
    const runs = own.map(({ run, rows }) => runToRender(source, run, rows));
    const lists = await renderFile(python, entry, runs, scenario, moment);
    for (const [at, { rows }] of own.entries())
      for (const [index, { id }] of rows.entries()) found.set(id, lists[at]![index]!);
  }
  return found;
}
