// Waits on behalf of task instances that have given up their process: deferred, or awaiting input.

import * as v from "valibot";
import type { JsonValue } from "../../../sdk/api/json.ts";
import { DAG_STATE_TRIGGER, type HITLEvent, type Terminal } from "../../../sdk/runtime/messages.ts";
import type { HITLResponse } from "../scenario/schema.ts";
import { addTimer } from "../state/agenda.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { durationSeconds, isoDate, toMs } from "../time.ts";
import { setState } from "./database.ts";
import { schedule } from "./queueing.ts";

type DeferTask = Extract<Terminal, { type: "DeferTask" }>;

export interface Trigger {
  instance: number;
  /** The instance's `since` when it was deferred. */
  since: number;
  deferredAt: number;
  classpath: string;
  kwargs: DeferTask["trigger_kwargs"];
  foreseen: DeferTask["foreseen"];
  timesOutAt: number | null;
}

/** Nothing here can make a file appear, so a trigger that waits for one is assumed to fire after this long. */
const OUTSIDE_EVENT_SECONDS = 60;

const dagStateSchema = v.object({
  dag_id: v.string(),
  run_ids: v.array(v.string()),
  states: v.array(v.string()),
  poll_interval: v.number(),
});

type DagStateKwargs = v.InferOutput<typeof dagStateSchema>;

/** With other arguments than `triggerDagRun` gives it, it counts as a trigger that is not simulated. */
function dagStateKwargs({
  classpath,
  kwargs,
}: Pick<Trigger, "classpath" | "kwargs">): DagStateKwargs | undefined {
  return classpath === DAG_STATE_TRIGGER && v.is(dagStateSchema, kwargs) ? kwargs : undefined;
}

export function defer(world: World, running: TaskInstance, message: DeferTask): void {
  const { classpath, trigger_kwargs: kwargs, foreseen, trigger_timeout: timeout } = message;
  const name = `\`${classpath.split(".").at(-1)}\``;
  const due = foreseen ? foreseen.at : kwargs.moment;
  let moment = typeof due === "string" ? Date.parse(due) : Number.NaN;
  let until = `when ${name} fires, which waits for something outside the sandbox: script the task to go on`;
  if (dagStateKwargs({ classpath, kwargs })) until = `when the run of \`${kwargs.dag_id}\` ends`;
  else if (moment) until = `at ${due}`;
  else if (foreseen?.event !== undefined) {
    moment = world.now + toMs(OUTSIDE_EVENT_SECONDS);
    until = `when ${name} fires, which is assumed to happen after ${OUTSIDE_EVENT_SECONDS} s`;
    world.assumptions.set(running.id, { of: "event", trigger: name });
  }
  const timesOutAt = timeout ? world.now + toMs(durationSeconds(timeout)) : null;
  const resume = { method: message.next_method, kwargs: message.next_kwargs ?? {} };
  const { id, since } = setState(world, running, "deferred", { kind: "deferred", until }, "api-server", {
    resume,
  });
  const trigger = { instance: id, since, deferredAt: world.now, classpath, kwargs, foreseen, timesOutAt };
  world.triggers.set(id, trigger);

  if (timesOutAt !== null) addTimer(world, { type: "trigger-fires", at: timesOutAt, subject: id, since });
  if (dagStateKwargs(trigger)) armIfMet(world, trigger);
  else if (moment)
    addTimer(world, { type: "trigger-fires", at: Math.max(world.now, moment), subject: id, since });
}

export function noticeRunState(world: World, run: DagRun): void {
  for (const trigger of world.triggers.values()) {
    if (world.instance(trigger.instance).since !== trigger.since) world.triggers.delete(trigger.instance);
    else if (dagStateKwargs(trigger)?.dag_id === run.dagId) armIfMet(world, trigger);
  }
}

function watchedStates(world: World, { dag_id, run_ids }: DagStateKwargs): [string, string][] {
  return run_ids.map((runId) => [runId, world.stateOfRun(dag_id, runId) ?? ""]);
}

/** The trigger polls, so it notices at the first poll from now on. */
function armIfMet(world: World, trigger: Trigger): void {
  const kwargs = dagStateKwargs(trigger)!;
  if (!watchedStates(world, kwargs).every(([, state]) => kwargs.states.includes(state))) return;
  const interval = Math.max(1, toMs(kwargs.poll_interval));
  const at = trigger.deferredAt + Math.ceil((world.now - trigger.deferredAt) / interval) * interval;
  addTimer(world, { type: "trigger-fires", at, subject: trigger.instance, since: trigger.since });
}

export function fireTrigger(world: World, row: TaskInstance): void {
  const trigger = world.triggers.get(row.id)!;
  const watched = dagStateKwargs(trigger);
  const event = watched
    ? [trigger.classpath, { ...trigger.kwargs, ...Object.fromEntries(watchedStates(world, watched)) }]
    : ((trigger.foreseen ? trigger.foreseen.event : trigger.kwargs.moment) ?? null);
  world.triggers.delete(row.id);
  const isLate = trigger.timesOutAt !== null && world.now >= trigger.timesOutAt;
  const error = isLate ? "The trigger did not fire within its timeout" : trigger.foreseen?.error;
  if (error === undefined) return resume(world, row, event, "triggerer");
  const failing = { method: "__fail__", kwargs: { error, timed_out: isLate } };
  schedule(world, row, { kind: "resumed" }, "triggerer", { resume: failing });
}

function resume(
  world: World,
  row: TaskInstance,
  event: JsonValue,
  by: "triggerer" | "api-server" | "scheduler",
): void {
  const { method, kwargs } = row.resume!;
  schedule(world, row, { kind: "resumed" }, by, { resume: { method, kwargs: { ...kwargs, event } } });
}

export function awaitInput(
  world: World,
  running: TaskInstance,
  timeout: string | null,
  method: string,
): void {
  const until = timeout === null ? null : world.now + toMs(durationSeconds(timeout));
  const changes = { resume: { method, kwargs: {} } };
  const row = setState(
    world,
    running,
    "awaiting_input",
    { kind: "awaiting-input", until },
    "api-server",
    changes,
  );
  if (until !== null)
    addTimer(world, { type: "input-times-out", at: until, subject: row.id, since: row.since });
  answerFromScript(world, row);
}

export function answerFromScript(world: World, row: TaskInstance): void {
  if (row.state !== "awaiting_input" || !world.scriptOf(row).response) return;
  addTimer(world, { type: "input-arrives", at: world.now, subject: row.id, since: row.since });
}

function answer(world: World, row: TaskInstance, response: HITLResponse, timedout: boolean): HITLEvent {
  const form = world.forms.get(row.id);
  const params = Object.entries(form?.params ?? {}).map(([name, param]) => [name, param.value]);
  const user = response.user ?? form?.assigned_users?.[0] ?? { id: "admin", name: "admin" };
  return {
    chosen_options: response.chosenOptions,
    params_input: { ...Object.fromEntries(params), ...response.paramsInput },
    responded_at: isoDate(world.now),
    responded_by_user: timedout ? null : user,
    timedout,
  };
}

export function respond(world: World, row: TaskInstance, response: HITLResponse): void {
  if (row.state === "awaiting_input") resume(world, row, answer(world, row, response, false), "api-server");
}

export function timeOutInput(world: World, row: TaskInstance): void {
  const chosenOptions = world.forms.get(row.id)?.defaults;
  const event: HITLEvent = chosenOptions?.length
    ? answer(world, row, { chosenOptions }, true)
    : { error: "The time to respond ran out, and there are no defaults.", error_type: "timeout" };
  resume(world, row, event, "scheduler");
}
