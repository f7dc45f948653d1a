// What a task may ask of other Dag Runs: how they stand, as `ExternalTaskSensor` does, and what assets they updated.

import type { Reply, RunQuery } from "../../../sdk/runtime/messages.ts";
import { type AssetName, namesAsset } from "../../graph/assets.ts";
import { itemsOf } from "../state/list.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isoDate } from "../time.ts";

/** As in Airflow, a filter that is absent or empty lets everything pass. */
const passes = <T>(wanted: T[] | null | undefined, value: T): boolean =>
  !wanted?.length || wanted.includes(value);

export function runsAskedFor(world: World, { dag_id, logical_dates, run_ids }: RunQuery): DagRun[] {
  const dates: (number | null)[] | undefined = logical_dates?.map(Date.parse);
  return world.runsOf(dag_id).filter((run) => passes(dates, run.logicalDate) && passes(run_ids, run.runId));
}

function instancesAskedFor(world: World, run: DagRun, query: RunQuery): TaskInstance[] {
  const parents = new Map(world.dag(run.dagId).graph.groups.map(({ id, parent }) => [id, parent]));
  const isWanted = (group: string | null | undefined): boolean =>
    !!group && (group === query.task_group_id || isWanted(parents.get(group)));
  return world
    .instancesIn(run)
    .filter((row) => passes(query.task_ids, row.taskId) && (query.map_index ?? row.mapIndex) === row.mapIndex)
    .filter((row) => !query.task_group_id || isWanted(world.taskOf(row).graph.group));
}

export function answerQuery(world: World, runs: DagRun[], query: RunQuery): Reply {
  const count = (rows: { state: string }[]): number =>
    rows.filter(({ state }) => passes(query.states, state === "none" ? "null" : state)).length;
  const rowsOf = (run: DagRun): TaskInstance[] => instancesAskedFor(world, run, query);
  if (query.type === "GetDRCount") return { type: "DRCount", count: count(runs) };
  if (query.type === "GetTICount") return { type: "TICount", count: count(runs.flatMap(rowsOf)) };
  const entryOf = ({ taskId, mapIndex, state }: TaskInstance) => [
    mapIndex < 0 ? taskId : `${taskId}_${mapIndex}`,
    state === "none" ? null : state,
  ];
  const states = runs.map((run) => [run.runId, Object.fromEntries(rowsOf(run).map(entryOf))]);
  return { type: "TaskStatesResult", task_states: Object.fromEntries(states) };
}

/** Oldest first. There are none from before the simulation. */
export function assetEventsOf(world: World, wanted: AssetName): Reply {
  const asset_events = itemsOf(world.assetHistory.value).flatMap(({ at, event }, id) => {
    if (!namesAsset(wanted, event)) return [];
    const { name, uri, extra = {}, source_dag_id, source_task_id, source_run_id } = event;
    const asset = { name: name ?? uri!, uri: uri ?? name!, group: "asset" };
    const source = { source_dag_id, source_task_id, source_run_id };
    return { id, timestamp: isoDate(at), asset, extra, created_dagruns: [], ...source };
  });
  return { type: "AssetEventsResult", asset_events };
}
