// What ties Dags to each other: triggers, sensors and assets.

import { addUnder } from "../lists-by-key.ts";
import { type AssetName, assetsIn, namesAsset, namesOf } from "./assets.ts";
import type { DagGraph, JsonValue, Task } from "./graph.ts";

/** The operators' arguments that hold the id of a Dag, or of tasks or groups. */
export const ID_ARGUMENTS = {
  triggered: ["trigger_dag_id", "dagId"],
  awaitedDag: ["external_dag_id"],
  awaitedTasks: ["external_task_id", "external_task_ids"],
  awaitedGroups: ["external_task_group_id"],
  picked: ["follow_task_ids_if_true", "follow_task_ids_if_false"],
};

export interface LinkEnd {
  dag: string;
  /** Absent where the whole Dag is meant. A sensor may name a group here. */
  task?: string;
}

/** It leads from what happens first to what follows. An end may lie outside the project. */
export interface Link {
  kind: "trigger" | "sensor" | "asset";
  from: LinkEnd;
  to: LinkEnd;
  asset?: string;
}

const isFixed = (value: JsonValue | undefined): value is string =>
  typeof value === "string" && /^[\p{L}\p{N}_.-]+$/u.test(value);

/** The ids in a task's arguments of these names, but for templates and results. */
export function idsGiven({ operator, kind }: Task, names: string[]): string[] {
  const ids: string[] = [];
  for (const name of names) {
    const value = operator?.arguments[name];
    if (value !== undefined && (name !== "dagId" || kind === "trigger"))
      ids.push(...[value].flat().filter(isFixed));
  }
  return ids;
}

/** A marker takes a sensor's arguments, and waits for nothing. */
export const isMarker = ({ operator }: Task): boolean => Boolean(operator?.type.endsWith("Marker"));

/** The seconds by which the date that a sensor waits for lies before its own. Undefined if that is computed. */
export function awaitedDelta({ operator, mapped }: Task): number | undefined {
  const { execution_delta: delta, execution_date_fn: computes } = operator?.arguments ?? {};
  // A subclass may choose its dates in any way.
  if (mapped || computes || !/^ExternalTaskSensor(?:Async)?$/.test(operator?.type ?? "")) return undefined;
  return typeof delta === "number" ? delta : delta ? undefined : 0;
}

export function linksOf(dags: DagGraph[]): Link[] {
  const awaited = new Map<string, { dag: string; asset: AssetName }[]>();
  for (const { id, assets } of dags)
    for (const asset of assetsIn(assets)) addUnder(awaited, namesOf(asset)[0]!, { dag: id, asset });
  const links: Link[] = [];
  for (const { id, tasks } of dags) {
    for (const task of tasks) {
      if (!task.operator && !task.outlets) continue;
      const own = { dag: id, task: task.id };
      for (const dag of idsGiven(task, ID_ARGUMENTS.triggered))
        links.push({ kind: "trigger", from: own, to: { dag } });
      for (const dag of isMarker(task) ? [] : idsGiven(task, ID_ARGUMENTS.awaitedDag)) {
        const ids = idsGiven(task, [...ID_ARGUMENTS.awaitedTasks, ...ID_ARGUMENTS.awaitedGroups]);
        const ends = ids.length > 0 ? ids.map((each) => ({ dag, task: each })) : [{ dag }];
        for (const from of ends) links.push({ kind: "sensor", from, to: own });
      }
      for (const outlet of task.outlets ?? []) {
        const keys = namesOf(outlet);
        const waiting = keys.flatMap((key) => awaited.get(key) ?? []);
        const started = waiting.filter(({ asset }) => namesAsset(asset, outlet)).map(({ dag }) => dag);
        for (const dag of new Set(started))
          links.push({ kind: "asset", from: own, to: { dag }, asset: keys[0] });
      }
    }
  }
  return links;
}
