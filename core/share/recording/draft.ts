// A live run written down as a scenario, secrets and all.

import type { JsonValue } from "../../../sdk/api/json.ts";
import type { Task } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import type { WithHistory, WithReasons } from "../../runs/extras.ts";
import type { Run } from "../../runs/source.ts";
import { reportRun, type TaskReport } from "../../simulator/report.ts";
import { withDag } from "../../simulator/scenario/edit.ts";
import { resultOf } from "../../simulator/scenario/expectations.ts";
import type { HttpExchange } from "../../simulator/scenario/http.ts";
import type { Attempt, HttpAnswer, Scenario, Script } from "../../simulator/scenario/schema.ts";

/** What one task did in its Dag's first run, and how a replay is to treat it. */
export interface RecordedTask {
  task: Task;
  instances: TaskReport[];
  skips: string[];
  /** `exact`: its requests must have the same bodies. `loose`: any body will do. `pinned`: it does not run. */
  replay: "exact" | "loose" | "pinned";
}

export interface LiveRun {
  /** By Dag id, then by task id. */
  dags: Map<string, { state: Run["state"]; tasks: Map<string, RecordedTask> }>;
  /** Of all runs, in the order in which they were answered. */
  exchanges: (HttpExchange & { by: RecordedTask | undefined })[];
}

export function readLiveRun(source: WithReasons & WithHistory): LiveRun {
  const dags: LiveRun["dags"] = new Map();
  const exchanges: (LiveRun["exchanges"][number] & { moment: number })[] = [];
  for (const run of source.runs()) {
    const reports = dags.has(run.dagId) ? undefined : reportRun(source, run).tasks;
    if (reports) dags.set(run.dagId, { state: run.state, tasks: new Map() });
    const { tasks } = dags.get(run.dagId)!;
    for (const [index, { id, taskId }] of source.instances(run.id).entries()) {
      if (reports) {
        const task = topologyOf(source.dagOf(run)).tasks.get(taskId)!;
        const recorded = tasks.get(taskId) ?? { task, instances: [], skips: [], replay: "exact" };
        tasks.set(taskId, recorded);
        recorded.instances.push(reports[index]!);
        for (const { event } of source.history(id, "message"))
          if (event.frame[1]?.type === "SkipDownstreamTasks") recorded.skips = event.frame[1].tasks;
      }
      for (const { moment, event } of source.history(id, "http"))
        exchanges.push({ request: event.request, reply: event.reply, by: tasks.get(taskId), moment });
    }
  }
  return { dags, exchanges: exchanges.sort((a, b) => a.moment - b.moment) };
}

function attemptsOf({ tries }: TaskReport): Attempt[] {
  const attempts = tries.map(
    ({ state }): Attempt => (state === "success" ? "success" : state === "skipped" ? "skip" : "fail"),
  );
  // The last one repeats.
  return attempts.slice(0, attempts.findLastIndex((attempt) => attempt !== attempts.at(-1)) + 2);
}

/** The states say which case was chosen. Its id might be taken for a secret, and must not be masked. */
const isSwitch = ({ branching }: Task): boolean => branching?.by === "case";

function pinOf({ task, instances, skips }: RecordedTask): Script {
  const ran = instances.filter(({ tries }) => tries.length > 0);
  const byIndex = <Value>(read: (instance: TaskReport) => Value | undefined): Record<string, Value> =>
    Object.fromEntries(ran.map((each) => [each.mapIndex, read(each)!]));
  const first = ran[0]!;
  const outcome =
    first.mapIndex < 0
      ? { attempts: attemptsOf(first), returns: isSwitch(task) ? undefined : first.returnValue }
      : { attemptsByIndex: byIndex(attemptsOf), returnsByIndex: byIndex((each) => each.returnValue) };
  return { ...outcome, ...(skips.length > 0 && { skips }) };
}

function answerOf({ request: { method, url, body }, reply, by }: LiveRun["exchanges"][number]): HttpAnswer[] {
  if (!reply || by?.replay === "pinned") return [];
  const { status, headers: all = {}, ...rest } = reply;
  const usualType = reply.json === undefined ? "text/plain" : "application/json";
  const headers = Object.entries(all).filter(
    ([name, value]) => name !== "content-type" || value !== usualType,
  );
  return [
    {
      method,
      url,
      body: by?.replay === "loose" ? undefined : body,
      status,
      headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
      ...rest,
    },
  ];
}

/** `played` is the scenario that the live run was given, with its time and actions. */
export function draftOf(played: Scenario, { dags, exchanges }: LiveRun): Scenario {
  let draft: Scenario = { format: 1, ...played, http: exchanges.flatMap(answerOf) };
  for (const [dagId, { state, tasks }] of dags) {
    const scripts = new Map(Object.entries(played.dags?.[dagId]?.tasks ?? {}));
    const states = new Map<string, TaskReport["state"]>();
    const results = new Map<string, JsonValue>();
    for (const [id, recorded] of tasks) {
      const { task, instances, replay } = recorded;
      if (replay === "pinned") scripts.set(id, { ...scripts.get(id), ...pinOf(recorded) });
      if (instances.every((each) => each.state === instances[0]!.state)) states.set(id, instances[0]!.state);
      const hasResult = !isSwitch(task) && instances.some(({ returnValue }) => returnValue !== undefined);
      const result = hasResult && replay !== "pinned" ? resultOf(instances) : undefined;
      if (result !== undefined) results.set(id, result);
    }
    draft = withDag(draft, dagId, (part) => ({
      ...part,
      tasks: Object.fromEntries(scripts),
      expect: { state, tasks: Object.fromEntries(states), returns: Object.fromEntries(results) },
    }));
  }
  return draft;
}
