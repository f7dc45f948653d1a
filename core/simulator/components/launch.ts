// A supervisor's first job: to mark its task instance running and start the process.

import type { JsonValue } from "../../../sdk/api/json.ts";
import type { ArgBinding, StartupDetails, SupervisorFrame } from "../../../sdk/runtime/messages.ts";
import type { StubSignature } from "../../graph/stub-signature.ts";
import { AIRFLOW } from "../config.ts";
import { dueAt } from "../schedule/timetable.ts";
import { addTimer } from "../state/agenda.ts";
import type { Process } from "../state/process.ts";
import type { Assumption, Reason } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isoDate, toMs } from "../time.ts";
import { deleteXComs, setState } from "./database.ts";
import { mayRetry } from "./outcomes.ts";
import {
  attemptOf,
  handlerlessOutputs,
  isMadeUp,
  isScripted,
  renderFaultOf,
  scriptedOutputs,
  workMsOf,
} from "./scripted-process.ts";
import { discardProcess, receive, send } from "./supervisor.ts";
import { needsRendering } from "./templates.ts";

const STARTED: Reason = { kind: "started" };
const WORK: Assumption = { of: "work" };

export function launch(world: World, queued: TaskInstance, worker: string | null): void {
  // An earlier try's process may not have heard yet that it is no longer wanted.
  const leftOver = world.pids.get(queued.id);
  if (leftOver !== undefined) discardProcess(world, leftOver);

  const row = setState(world, queued, "running", STARTED, "supervisor", { worker });
  const script = world.scriptOf(row);
  const attempt = attemptOf(row, script);
  const { options, graph } = world.taskOf(row);
  if (!row.resume) {
    deleteXComs(world, row);
    world.assumptions.set(row.id, isMadeUp(graph, attempt, script) ? WORK : undefined);
  }
  const isSettled = isScripted(attempt, script) || renderFaultOf(world, row) !== undefined;
  const rendersOnly = !isSettled && graph.scripted !== undefined && needsRendering(graph);
  const isPlayed = isSettled || (graph.scripted !== undefined && !rendersOnly);
  const { entry = world.dagOf(row).graph.entry } = graph;
  const pid = ++world.lastPid.value;
  const process: Process = {
    pid,
    instance: row.id,
    tryNumber: row.tryNumber,
    since: row.since,
    startedAt: world.now,
    worker,
    scripted: isPlayed || entry === null,
    rendersOnly,
    workMs: workMsOf(row, script),
    held: null,
    isInterrupted: false,
    lag: 0,
    nextTimer: null,
    wakeAt: null,
    resumes: 0,
    polled: null,
    stuck: null,
    failure: null,
  };
  world.pids.set(row.id, pid);

  const timer = { at: world.now + Math.round(process.workMs / 2), subject: row.id, pid };
  if (attempt === "kill") addTimer(world, { ...timer, type: "lose-worker" });
  if (attempt === "sigterm") addTimer(world, { ...timer, type: "sigterm", failure: { kind: "sigterm" } });
  const seconds = options.executionTimeout;
  if (seconds && seconds > 0) {
    const at = world.now + toMs(seconds + AIRFLOW.timeoutGrace);
    addTimer(world, { ...timer, at, type: "sigterm", failure: { kind: "timeout", seconds } });
  }

  if (isPlayed || entry === null) {
    receive(
      world,
      process,
      isPlayed ? scriptedOutputs(world, row, script, attempt) : handlerlessOutputs(world),
    );
    return;
  }
  if (graph.kind === "trigger") process.lag = world.now - uniqueTriggerClock(world);
  world.processes.set(pid, process);
  const { env, seed } = world.settings;
  const startup = startupFrame(world, row);
  send(world, process, {
    type: "start",
    entry,
    env,
    seed: seedFor(seed, world, row),
    startup,
    ...(rendersOnly && { rendersOnly }),
  });
}

/** A default run id is made from the time, and two real processes never read the same time. */
function uniqueTriggerClock(world: World): number {
  world.lastTriggerClock.value = Math.max(world.now, world.lastTriggerClock.value + 1);
  return world.lastTriggerClock.value;
}

/** Differs from try to try and from task to task, but does not change when other tasks are added. */
function seedFor(seed: number, world: World, row: TaskInstance): number {
  const text = JSON.stringify([
    seed,
    world.run(row.run).dagId,
    row.run,
    row.taskId,
    row.mapIndex,
    row.tryNumber,
  ]);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

function bindingsOf(world: World, row: TaskInstance): ArgBinding[] | null {
  // The 1.0 SDK gives a mapped task no arguments.
  const { inputs: given, rendersInputs, stub } = world.taskOf(row).graph;
  const inputs = row.mapIndex < 0 && !rendersInputs ? given : [];
  const bindings: ArgBinding[] = [];
  for (const input of inputs) {
    if (input.kind === "task") bindings.push({ name: input.name, kind: "xcom", task_id: input.from });
    if (input.kind === "literal") bindings.push({ name: input.name, kind: "literal", value: input.value });
  }
  if (bindings.length === 0) return null;
  return stub?.parameters.map((parameter) => stubBinding(parameter, bindings)) ?? bindings;
}

function stubBinding(
  { name, schema, default: value }: StubSignature["parameters"][number],
  given: ArgBinding[],
): ArgBinding {
  const binding = given.find((each) => each.name === name) ?? {
    name,
    kind: "literal",
    value,
    from_default: true,
  };
  const value_schema = { ...schema, ...(schema.type === "integer" && { format: "int64" }) } as JsonValue;
  return schema.type || schema.anyOf ? { ...binding, value_schema } : binding;
}

function upstreamMapIndexes(
  world: World,
  row: TaskInstance,
): Pick<StartupDetails["ti_context"], "upstream_map_indexes"> {
  const { upstream, mapping } = world.taskOf(row);
  const { tasks } = world.dagOf(row);
  if (upstream.every((index) => tasks[index]!.mapping === null)) return {};
  const indexesOf = (index: number): number[] =>
    world
      .instancesOf(world.run(row.run), index)
      .flatMap(({ mapIndex, state }) => (mapIndex < 0 || state === "removed" ? [] : mapIndex));
  const entries = upstream.flatMap((index) => {
    const group = tasks[index]!.mapping?.group;
    return group === undefined
      ? []
      : [[tasks[index]!.id, group === mapping?.group ? row.mapIndex : indexesOf(index)]];
  });
  return entries.length > 0 ? { upstream_map_indexes: Object.fromEntries(entries) } : {};
}

export function startupFrame(world: World, row: TaskInstance): SupervisorFrame {
  const {
    dagId: dag_id,
    runId: run_id,
    logicalDate,
    conf,
    type,
    createdAt,
    startDate,
    assetEvents,
    dataInterval,
  } = world.run(row.run);
  const { options } = world.taskOf(row);
  const details: StartupDetails = {
    type: "StartupDetails",
    ti: {
      id: `00000000-0000-7000-8000-${row.id.toString(16).padStart(12, "0")}`,
      dag_id,
      task_id: row.taskId,
      run_id,
      try_number: row.tryNumber,
      map_index: row.mapIndex,
      queue: options.queue,
    },
    dag_rel_path: world.dag(dag_id).graph.entry,
    bundle_info: { name: "dags-folder", version: null },
    start_date: isoDate(row.startDate!),
    ti_context: {
      dag_run: {
        dag_id,
        run_id,
        logical_date: logicalDate === null ? null : isoDate(logicalDate),
        data_interval_start: dataInterval ? isoDate(dataInterval.start) : null,
        data_interval_end: dataInterval ? isoDate(dataInterval.end) : null,
        conf,
        run_type: type,
        run_after: isoDate(type === "scheduled" ? dueAt(dataInterval!) : createdAt),
        start_date: isoDate(startDate ?? createdAt),
        consumed_asset_events: assetEvents ?? [],
      },
      task_reschedule_count: row.reschedules,
      max_tries: row.maxTries,
      should_retry: mayRetry(row),
      arg_bindings: bindingsOf(world, row),
      execution_timeout: options.executionTimeout ?? null,
      ...upstreamMapIndexes(world, row),
      next_method: row.resume?.method ?? null,
      next_kwargs: row.resume?.kwargs ?? null,
    },
  };
  return [0, details, null];
}
