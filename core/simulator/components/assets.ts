// A task that succeeds updates its outlets, and the scheduler starts each Dag whose condition that meets.

import { type AssetCondition, type AssetUpdate, namesAsset } from "../../graph/assets.ts";
import { BOUNDS } from "../config.ts";
import type { AssetEvent, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { pythonDate } from "../time.ts";
import { createRun } from "./dag-runs.ts";

function isMet(condition: AssetCondition, updates: readonly AssetUpdate[]): boolean {
  if (!("op" in condition)) return updates.some((update) => namesAsset(condition, update));
  return condition.of[condition.op === "all" ? "every" : "some"]((each) => isMet(each, updates));
}

function concerns(condition: AssetCondition, update: AssetUpdate): boolean {
  return "op" in condition
    ? condition.of.some((each) => concerns(each, update))
    : namesAsset(condition, update);
}

/** `reported` holds what the task's body added: an `extra`, or an asset for an alias. */
export function updateAssets(world: World, row: TaskInstance, reported: AssetUpdate[]): void {
  const { outlets } = world.taskOf(row).graph;
  if (!outlets) return;
  const source = {
    source_dag_id: world.run(row.run).dagId,
    source_task_id: row.taskId,
    source_run_id: world.run(row.run).runId,
  };
  const events = outlets.flatMap((outlet): AssetEvent[] => {
    const own = reported.filter((update) => namesAsset(outlet, update) && update.alias === outlet.alias);
    return (own.length > 0 || outlet.alias ? own : [outlet]).map((update) => ({
      extra: {},
      ...update,
      ...source,
    }));
  });
  for (const event of events)
    world.assetHistory.value = { item: { at: world.now, event }, rest: world.assetHistory.value };
  for (const { id: dagId, assets: condition } of world.graphs()) {
    const news = condition ? events.filter((event) => concerns(condition, event)) : [];
    if (news.length === 0 || world.dag(dagId).scenario.paused) continue;
    const waiting = [...(world.assetQueues.get(dagId) ?? []), ...news];
    const starts = isMet(condition!, waiting);
    world.assetQueues.set(dagId, starts ? undefined : waiting);
    if (starts) startRun(world, dagId, waiting, row);
  }
}

function startRun(world: World, dagId: string, assetEvents: AssetEvent[], by: TaskInstance): void {
  const runId = `asset_triggered__${pythonDate(world.now)}`;
  // The scheduler makes one run of all the updates that it finds in one look.
  const same = world.findRun(dagId, runId);
  if (same) world.runs.set(same.id, { ...same, assetEvents: [...same.assetEvents!, ...assetEvents] });
  else if (world.runs.size < BOUNDS.runs) {
    const run = { dagId, runId, logicalDate: null, conf: null, triggeredBy: by.id, assetEvents };
    createRun(world, { ...run, type: "asset_triggered" }, "scheduler");
  }
}
