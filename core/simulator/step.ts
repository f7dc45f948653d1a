// The step function. A state and an input decide the next state and its events, and nothing else does:
// there is no real clock, no randomness and no user code in here. What task processes say is an input.

import { applyAction } from "./components/actions.ts";
import { createScheduledRun, startDag } from "./components/dag-runs.ts";
import { judgeAgain } from "./components/database.ts";
import { launchQueued, timeOutQueued } from "./components/executor.ts";
import { giveUpOnApiServer, park } from "./components/outages.ts";
import { queueScheduled } from "./components/queueing.ts";
import { schedulerPass, timeOutRun } from "./components/scheduler.ts";
import {
  endProcess,
  loseWorker,
  noticeLoss,
  receiveReport,
  sendSigterm,
  wake,
} from "./components/supervisor.ts";
import { fireTrigger, respond, timeOutInput } from "./components/triggerer.ts";
import { BOUNDS } from "./config.ts";
import type { ProcessCommand, ProcessReport } from "./runtime.ts";
import type { ActionList, DagAction } from "./scenario/settings.ts";
import { dropStaleTimers, precedesActions, requestPass, type Timer, takeTimer } from "./state/agenda.ts";
import { itemsOf } from "./state/list.ts";
import type { World } from "./state/world.ts";

export type Input =
  | { type: "start" }
  | { type: "timer" }
  | { type: "poll"; pid: number }
  | { type: "clock"; now: number }
  /** `from` is the scenario's list that it comes from; one that the user takes now has none. */
  | ({ type: "action"; from?: ActionList } & DagAction)
  /** The answers to the commands in the outbox. */
  | { type: "reports"; reports: ProcessReport[] };

/** The step's one effect: the caller carries out the commands, and comes back with the reports. */
export interface Exchange {
  type: "exchange";
  commands: readonly ProcessCommand[];
}

const TIMER: Input = { type: "timer" };

/** What is due next, or null when nothing more will happen by itself. */
export function nextInput(world: World): Input | Exchange | null {
  const { now, steps } = world.clock.value;
  const timer = world.agenda.value?.top;
  const timerIsDue = timer !== undefined && timer.at <= now;
  const { actions } = world.settings;
  const placed = actions.placed[world.actionsTaken.of("placed")];
  const timed = actions.timed[world.actionsTaken.of("timed")];
  const untimed = actions.untimed[world.actionsTaken.of("untimed")];

  if (placed && placed.at <= now && steps >= placed.action.step!)
    return { type: "action", from: "placed", ...placed };
  if (world.outbox.value) return { type: "exchange", commands: itemsOf(world.outbox.value) };
  if (timed && timed.at <= now && !(timerIsDue && precedesActions(timer)))
    return { type: "action", from: "timed", ...timed };
  if (timerIsDue) return TIMER;

  const poll = nextPoll(world, timer !== undefined);
  if (poll && poll.at <= now) return { type: "poll", pid: poll.pid };
  if (!timer && !poll && untimed && untimed.at <= now) return { type: "action", from: "untimed", ...untimed };
  // The code has changed since the action was taken, and this instant now has fewer steps.
  if (placed && placed.at <= now) return { type: "action", from: "placed", ...placed };

  const never = Number.POSITIVE_INFINITY;
  const next = Math.min(timer?.at ?? never, poll?.at ?? never, timed?.at ?? never, placed?.at ?? never);
  return next <= BOUNDS.lastMoment ? { type: "clock", now: next } : null;
}

/** A task that polls a run which cannot change does not keep the simulation going. */
function nextPoll(world: World, busy: boolean): { pid: number; at: number } | undefined {
  if (world.idlePolls.size === 0 || world.outageOf("api-server")) return undefined;
  let first: { pid: number; at: number } | undefined;
  for (const [pid, at] of world.idlePolls.entries()) {
    const { polled, resumes } = world.processes.get(pid)!;
    const worthAsking =
      world.run(polled!.run).state !== polled!.state || (busy && resumes < 2 * BOUNDS.idlePolls);
    if (worthAsking && (!first || at < first.at)) first = { pid, at };
  }
  return first;
}

/** After how many events of the next step the scenario has an action, if it has one within that step. */
export function nextBreak(world: World): number | undefined {
  const placed = world.settings.actions.placed[world.actionsTaken.of("placed")];
  const { now, steps } = world.clock.value;
  return placed?.at === now && placed.action.step === steps + 1 ? placed.action.event : undefined;
}

/**
 * With `breaksAfter`, it ends as soon as it can after that many events. It can between the starts of two
 * tasks and between two things that a process says, but not within a transaction such as a scheduler pass.
 */
export function step(world: World, input: Input, breaksAfter = Number.POSITIVE_INFINITY): void {
  const { now, steps } = world.clock.value;
  world.clock.value = input.type === "clock" ? { now: input.now, steps: 0 } : { now, steps: steps + 1 };
  const eventsBefore = world.events.length;
  world.breaksAt = eventsBefore + breaksAfter;

  if (input.type === "start") {
    for (const dagId of world.settings.start) runTimer(world, { type: "parse", at: now, subject: 0, dagId });
  } else if (input.type === "timer") {
    runTimer(world, takeTimer(world));
  } else if (input.type === "poll") {
    wake(world, input.pid);
  } else if (input.type === "action") {
    if (input.from) world.actionsTaken.add(input.from, 1);
    applyAction(world, input.dagId, input.action);
  } else if (input.type === "reports") {
    const commands = itemsOf(world.outbox.value);
    world.outbox.value = undefined;
    for (const [index, report] of input.reports.entries()) receiveReport(world, commands[index]!.pid, report);
  }

  dropStaleTimers(world);
  // A step's last event shows all that the step did.
  if (world.events.length > eventsBefore) world.positions[world.events.length - 1] = world.journal.position;
}

function runTimer(world: World, timer: Timer): void {
  if (park(world, timer)) return;
  if (timer.type === "launch") launchQueued(world);
  else if (timer.type === "queue") queueScheduled(world);
  else if (timer.type === "pass") schedulerPass(world, timer.subject);
  else if (timer.type === "wake") wake(world, timer.pid);
  else if (timer.type === "sigterm") sendSigterm(world, timer.pid, timer.failure);
  else if (timer.type === "lose-worker") loseWorker(world, timer.pid);
  else if (timer.type === "notice-loss") noticeLoss(world, timer.pid, timer.failure);
  else if (timer.type === "end-process") endProcess(world, timer.pid, timer.failure, timer.code);
  else if (timer.type === "run-timeout") timeOutRun(world, world.run(timer.subject));
  else if (timer.type === "create-run") createScheduledRun(world, timer.dagId, timer.dataInterval);
  else if (timer.type === "parse") startDag(world, timer.dagId);
  else endWait(world, timer);
}

function endWait(world: World, timer: Timer): void {
  const row = world.instance(timer.subject);
  if (timer.type === "trigger-fires") fireTrigger(world, row);
  else if (timer.type === "input-arrives") respond(world, row, world.scriptOf(row).response!);
  else if (timer.type === "input-times-out") timeOutInput(world, row);
  else if (timer.type === "queue-timeout") timeOutQueued(world, row);
  else if (timer.type === "api-lost") giveUpOnApiServer(world, row);
  else {
    judgeAgain(world, row.run, row.taskIndex);
    requestPass(world, row.run);
  }
}
