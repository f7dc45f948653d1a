// How much longer or shorter a run would get, by the durations of a real one.

import type { Rename } from "../../diff/renames.ts";
import type { DagGraph } from "../../graph/graph.ts";
import { addUnder } from "../../lists-by-key.ts";
import { SECOND } from "../../simulator/config.ts";
import type { Script } from "../../simulator/scenario/schema.ts";
import { Session } from "../../simulator/session.ts";
import { durationText, listOf, quote } from "../../words.ts";
import type { AirflowApi, Pool, RealInstance } from "../api.ts";
import { hasTry } from "../seen-run.ts";

export interface RunLength {
  /** The run whose durations were used. */
  runId: string;
  /** In seconds. */
  before: number;
  after: number;
  /** The tasks that the run did not have, which count as taking no time. */
  untimed: string[];
}

type Rows = Map<string, RealInstance[]>;

/** An instance that the run did not have takes the mean of its task's. */
function scriptOf(rows: RealInstance[] = []): Script {
  const timed = rows
    .filter((row) => hasTry(row) && row.endDate !== null)
    .map((row) => [row.mapIndex, Math.max(0, row.endDate! - row.startDate!) / SECOND] as const);
  const wasSkipped = rows.length > 0 && rows.every(({ state }) => state === "skipped");
  return {
    attempts: [wasSkipped ? "skip" : "success"],
    skips: [],
    seconds: timed.reduce((sum, [, seconds]) => sum + seconds, 0) / (timed.length || 1),
    secondsByIndex: Object.fromEntries(timed.filter(([mapIndex]) => mapIndex >= 0)),
  };
}

/** Undefined if the run does not end. */
async function secondsToPlay(dag: DagGraph, rows: Rows, pools: Pool[]): Promise<number | undefined> {
  const countOf = (id: string): number =>
    rows.get(id)?.filter(({ state }) => state !== "removed").length || 1;
  const tasks = dag.tasks.map((task) =>
    task.mapped && typeof task.mapped.length !== "number"
      ? { ...task, mapped: { ...task.mapped, length: countOf(task.id) } }
      : task,
  );
  const { dagrunTimeout: _, ...options } = dag.options;
  const scripts = Object.fromEntries(tasks.map(({ id }) => [id, scriptOf(rows.get(id))]));
  const session = new Session({
    dags: [{ ...dag, options, tasks, edges: [...dag.edges], served: true }],
    scenario: {
      pools: Object.fromEntries(pools.map(({ name, slots }) => [name, slots])),
      dags: Object.fromEntries([[dag.id, { tasks: scripts }]]),
    },
  });
  await session.play();
  const { startDate = null, endDate = null } = session.view.run(0) ?? {};
  return startDate === null || endDate === null ? undefined : (endDate - startDate) / SECOND;
}

/** Both versions are played with the durations of the newest run that succeeded. Undefined if there is none. */
export async function runLengthOf(
  api: AirflowApi,
  [old, dag]: [DagGraph, DagGraph],
  renamed: Rename[],
  pools: Pool[],
): Promise<RunLength | undefined> {
  const [run] = await api.runs({ dagId: dag.id, limit: 1, state: "success" });
  if (!run) return undefined;
  const { runId } = run;
  const rows: Rows = new Map();
  for (const row of await api.instances({ dagId: dag.id, runId })) addUnder(rows, row.taskId, row);
  for (const { from, to } of renamed) if (rows.has(from)) rows.set(to, rows.get(from)!);
  const [before, after] = [await secondsToPlay(old, rows, pools), await secondsToPlay(dag, rows, pools)];
  const untimed = dag.tasks.filter(({ id, empty }) => !empty && !rows.has(id)).map(({ id }) => id);
  return before === undefined || after === undefined ? undefined : { runId, before, after, untimed };
}

/** Undefined if there is nothing to tell. */
export function runLengthSentence({ runId, before, after, untimed }: RunLength): string | undefined {
  const [old, now] = [Math.round(before), Math.round(after)];
  if (old === now && untimed.length === 0) return undefined;
  const text = (seconds: number): string => durationText(seconds * SECOND);
  const change =
    old === now
      ? `${text(now)}, as before`
      : `${text(Math.abs(now - old))} ${now > old ? "longer" : "less"}: ${text(now)} in place of ${text(old)}`;
  const caveat =
    untimed.length > 0
      ? ` That counts no time for ${listOf(untimed.map(quote))}, which that run did not have.`
      : "";
  return `By the durations of the run ${quote(runId)}, a run would take ${change}.${caveat}`;
}
