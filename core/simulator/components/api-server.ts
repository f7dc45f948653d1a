// The Execution API: what a supervisor may ask for on behalf of its task.

import type { ErrorCode, ErrorResponse, Reply, Request } from "../../../sdk/runtime/messages.ts";
import { formatCount } from "../../limits.ts";
import type { StoredState } from "../../runs/source.ts";
import { BOUNDS } from "../config.ts";
import { canBeSkipped } from "../rules/skips.ts";
import { asText } from "../scenario/settings.ts";
import { type DagRun, instanceId, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isoDate } from "../time.ts";
import { clearInstances } from "./clearing.ts";
import { createRun } from "./dag-runs.ts";
import { setState, setXCom } from "./database.ts";
import { notChosen } from "./dependencies.ts";
import { answerQuery, assetEventsOf, runsAskedFor } from "./other-runs.ts";

type RequestOf<Type extends Request["type"]> = Extract<Request, { type: Type }>;
export type Answer = Reply | ErrorResponse | null;

const OK: Reply = { type: "OKResponse", ok: true };

const refuse = (error: ErrorCode, detail: ErrorResponse["detail"]): ErrorResponse => ({
  type: "ErrorResponse",
  error,
  detail,
});
const notFound = (message: string): ErrorResponse =>
  refuse("API_SERVER_ERROR", { status_code: 404, message });

export function answerRequest(world: World, caller: TaskInstance, request: Request): Answer {
  switch (request.type) {
    case "GetVariable": {
      const { key } = request;
      const variable = world.variables.get(key);
      return variable
        ? { type: "VariableResult", key, value: variable.value }
        : refuse("VARIABLE_NOT_FOUND", { key });
    }
    case "PutVariable":
      world.variables.set(request.key, { value: asText(request.value), description: request.description });
      return null;
    case "DeleteVariable":
      world.variables.delete(request.key);
      return OK;
    case "GetConnection":
      return getConnection(world, request.conn_id);
    case "GetXCom":
      return getXCom(world, caller, request);
    case "GetXComSequenceSlice": {
      const run = runNamed(world, caller, request);
      const task = run && world.dag(run.dagId).byId.get(request.task_id);
      const rows = task ? world.instancesOf(run, task.index) : [];
      const root = rows.flatMap(({ id }) => world.xcoms.get(id, request.key) ?? []).map(({ value }) => value);
      return { type: "XComSequenceSliceResult", root };
    }
    case "SetXCom": {
      const run = runNamed(world, caller, request);
      const owner = run && instanceNamed(world, run, request);
      if (!owner) return notFound(`There is no task instance "${request.task_id}" in that run.`);
      setXCom(world, owner, request.key, request.value ?? null);
      return null;
    }
    case "GetTaskStateStore": {
      const stored = world.stateStores.get(caller.id, request.key);
      if (!stored || hasExpired(world, stored)) return refuse("TASK_STORE_NOT_FOUND", { key: request.key });
      return { type: "TaskStateStoreResult", value: stored.value };
    }
    case "SetTaskStateStore": {
      const { key, value, expires_at } = request;
      world.stateStores.set(caller.id, { key, value, expiresAt: expires_at ? Date.parse(expires_at) : null });
      return OK;
    }
    case "DeleteTaskStateStore":
      world.stateStores.delete(caller.id, request.key);
      return OK;
    case "ClearTaskStateStore":
      world.stateStores.clear(caller.id);
      return OK;
    case "SkipDownstreamTasks":
      skipTasks(world, caller, request.tasks);
      return null;
    case "GetDag": {
      const { dag_id } = request;
      const is_paused = world.hasDag(dag_id) && world.dag(dag_id).scenario.paused === true;
      return { type: "DagResult", dag_id, is_paused };
    }
    case "TriggerDagRun":
      return triggerRun(world, caller, request);
    case "GetPrevSuccessfulDagRun":
      return lastSuccessBefore(world, world.run(caller.run));
    case "GetDagRunState": {
      const state = world.stateOfRun(request.dag_id, request.run_id);
      return state ? { type: "DagRunStateResult", state } : notFound(`There is no run "${request.run_id}".`);
    }
    case "GetDRCount":
    case "GetTICount":
    case "GetTaskStates": {
      const runs = runsAskedFor(world, request);
      if (runs.length > 0) return answerQuery(world, runs, request);
      // A sensor would wait for it in real time, and most likely in vain.
      const when = request.logical_dates?.length ? ` for ${request.logical_dates.join(", ")}` : "";
      return refuse("GENERIC_ERROR", {
        message: `This simulation has no run of "${request.dag_id}"${when}. Start one, or pin the result of this task.`,
      });
    }
    case "GetAssetEventByAsset":
      return assetEventsOf(world, { name: request.name ?? undefined, uri: request.uri ?? undefined });
    case "GetAssetEventByAssetAlias":
      return assetEventsOf(world, { alias: request.alias_name });
    case "CreateHITLDetailPayload":
      world.forms.set(caller.id, request);
      return null;
    default:
      return refuse("GENERIC_ERROR", {
        message: `Dagwright does not simulate the request ${(request as Request).type}. To go on, pin the result of this task.`,
      });
  }
}

export function hasExpired(world: World, { expiresAt }: StoredState): boolean {
  return expiresAt !== null && expiresAt <= world.now;
}

function lastSuccessBefore(world: World, { dagId, logicalDate }: DagRun): Reply {
  const isEarlier = (run: DagRun): boolean => (run.logicalDate ?? Infinity) < (logicalDate ?? -Infinity);
  const earlier = world.runsOf(dagId).filter((run) => run.state === "success" && isEarlier(run));
  const last = earlier.sort((a, b) => a.logicalDate! - b.logicalDate!).at(-1);
  return {
    type: "PrevSuccessfulDagRunResult",
    data_interval_start: last ? isoDate(last.dataInterval!.start) : null,
    data_interval_end: last ? isoDate(last.dataInterval!.end) : null,
    start_date: last ? isoDate(last.startDate ?? last.createdAt) : null,
    end_date: last ? isoDate(last.endDate!) : null,
  };
}

function getConnection(world: World, conn_id: string): Answer {
  const found = world.connections.get(conn_id);
  if (!found) return refuse("CONNECTION_NOT_FOUND", { conn_id });
  const { type = "generic", host = null, schema = null, login = null, password = null, port = null } = found;
  const extra = found.extra === undefined || found.extra === null ? null : asText(found.extra);
  return { type: "ConnectionResult", conn_id, conn_type: type, host, schema, login, password, port, extra };
}

function runNamed(
  world: World,
  caller: TaskInstance,
  named: { dag_id: string; run_id: string },
): DagRun | undefined {
  const own = world.run(caller.run);
  return own.dagId === named.dag_id && own.runId === named.run_id
    ? own
    : world.findRun(named.dag_id, named.run_id);
}

function instanceNamed(
  world: World,
  run: DagRun,
  named: { task_id: string; map_index?: number | null },
): TaskInstance | undefined {
  const task = world.dag(run.dagId).byId.get(named.task_id);
  const row = task && world.instances.get(instanceId(run.firstSlot + task.index, named.map_index ?? -1));
  return row?.taskId === named.task_id && row.run === run.id ? row : undefined;
}

/** As in Airflow, an XCom that does not exist reads as null. */
function getXCom(world: World, caller: TaskInstance, request: RequestOf<"GetXCom">): Reply {
  const named = runNamed(world, caller, request);
  let runs = named ? [named] : [];
  if (named && request.include_prior_dates) {
    const date = (run: DagRun): number => run.logicalDate ?? world.settings.startsAt;
    runs = world.runsOf(named.dagId).filter((run) => date(run) <= date(named));
    runs.sort((a, b) => date(b) - date(a));
  }
  for (const run of runs) {
    const owner = instanceNamed(world, run, request);
    const xcom = owner && world.xcoms.get(owner.id, request.key);
    if (xcom) return { type: "XComResult", key: request.key, value: xcom.value };
  }
  return { type: "XComResult", key: request.key, value: null };
}

function skipTasks(world: World, decider: TaskInstance, taskIds: string[]): void {
  const run = world.run(decider.run);
  const reason = notChosen(world, decider, taskIds, false);
  for (const task_id of taskIds) {
    const task = world.dagOf(decider).byId.get(task_id);
    const rows = task ? world.instancesOf(run, task.index) : [];
    // Within a mapped group, a decider has a say over its own map index only.
    const group = world.taskOf(decider).mapping?.group;
    const isOwn = ({ mapIndex }: TaskInstance): boolean =>
      decider.mapIndex < 0 ||
      (group !== undefined && task?.mapping?.group === group && mapIndex === decider.mapIndex);
    if (rows.length === 0) continue;
    const slot = run.firstSlot + task!.index;
    world.skippers.set(slot, [...new Set(world.skippers.get(slot)).add(decider.id)]);
    for (const row of rows.filter(isOwn))
      if (canBeSkipped(world.dagOf(row), row.state)) setState(world, row, "skipped", reason, "api-server");
  }
}

function triggerRun(world: World, caller: TaskInstance, request: RequestOf<"TriggerDagRun">): Answer {
  const { dag_id: dagId, run_id: runId, conf } = request;
  if (world.isOutside(dagId)) {
    world.assumptions.set(caller.id, { of: "dag", dagId });
    return OK;
  }
  if (!world.hasDag(dagId)) return notFound(`The Dag "${dagId}" does not load.`);
  const existing = world.findRun(dagId, runId);
  if (existing) {
    if (!request.reset_dag_run) return refuse("DAGRUN_ALREADY_EXISTS", { dag_id: dagId, run_id: runId });
    clearInstances(world, existing, world.instancesIn(existing), "api-server");
    return OK;
  }
  if (world.runs.size >= BOUNDS.runs) {
    return refuse("GENERIC_ERROR", {
      message: `A simulation has at most ${formatCount(BOUNDS.runs)} Dag Runs.`,
    });
  }
  const logicalDate = request.logical_date ? Date.parse(request.logical_date) : null;
  createRun(world, { dagId, runId, type: "manual", logicalDate, conf, triggeredBy: caller.id }, "api-server");
  return OK;
}
