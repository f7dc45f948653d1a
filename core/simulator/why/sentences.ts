// Reasons in words. Names are in backticks, and are the user's text: show them as text.

import { didYouMean } from "../../../sdk/nearest.ts";
import { TRIGGER_RULES } from "../../../sdk/options.ts";
import type { Task } from "../../graph/graph.ts";
import { formatCount, LIMITS } from "../../limits.ts";
import { listOf, plural, quote } from "../../words.ts";
import type { Handover } from "../components/disks.ts";
import { liesAhead } from "../components/scheduler.ts";
import type { Limit } from "../components/slots.ts";
import { AIRFLOW, BOUNDS } from "../config.ts";
import type { Service } from "../scenario/schema.ts";
import type { EventOf } from "../state/events.ts";
import type { Cause, Failure, Obstacle, Reason } from "../state/reasons.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isoDate } from "../time.ts";
import { handoverIn, handoverSentence, handoverTo } from "./handovers.ts";
import { obstacleOf, outageBefore } from "./place.ts";
import { isWaiting, type Wait, waitOf } from "./waiting.ts";
import { asSentence, nameOf, SERVICE_NAMES, STATE_VERBS, stateLabel } from "./words.ts";

/** The row as the event with this index left it. */
export const rowAt = (world: World, index: number): TaskInstance =>
  (world.events[index] as EventOf<"task-state">).row;

export function sentenceOf(world: World, row: TaskInstance): string {
  const sentence = asSentence(`${stateLabel(row.state)}: ${clauseOf(world, row)}`);
  return withNotes(world, sentence, outageBefore(world, row), handoverTo(world, row));
}

function withNotes(world: World, sentence: string, outage?: Service, handover?: Handover): string {
  const stopped = outage && `It cannot go on while ${SERVICE_NAMES[outage]} is stopped.`;
  return [sentence, stopped, handover && handoverSentence(world, handover)].filter(Boolean).join(" ");
}

function clauseOf(world: World, row: TaskInstance): string {
  if (!isWaiting(row)) return reasonClause(world, row, row.reason);
  const wait = waitClause(world, row, waitOf(world, row));
  return row.reason.kind === "cleared" ? `it was cleared, and ${wait}` : wait;
}

const FIXED: Partial<Record<Reason["kind"], string>> = {
  cleared: "it was cleared while running, and will run again once its process has stopped",
  empty: "it has nothing to run, so the scheduler marked it done",
  marked: "someone marked it so",
  unselected: "it is outside the selection that is being run",
  pinned: "it is outside the selection that is being run, and counts as done",
  "no-handler": "the bundle serves no handler under this Dag id and task id",
  "run-timeout": "the run passed its dagrunTimeout before this task had finished",
  "index-gone": "the list that it is mapped over has become shorter",
};

function reasonClause(world: World, row: TaskInstance, reason: Reason): string {
  switch (reason.kind) {
    case "told":
      return reason.clause;
    case "queued": {
      const obstacle = obstacleOf(world, row);
      return `it has its slots, ${obstacle ? `but ${obstacleClause(obstacle)}` : "and the executor is about to start it"}`;
    }
    case "started":
      return runningClause(world, row);
    case "succeeded": {
      const { scripted, opaque } = world.taskOf(row).graph;
      if (opaque)
        return `it stands for unseen tasks, which are taken to succeed, as the sandbox does not have ${opaque}`;
      const how = successClause(reason, scripted);
      const late = `, ${reason.overran} s past its executionTimeout: the supervisor steps in only after ${AIRFLOW.timeoutGrace} s more`;
      return `try ${row.tryNumber} ${how}${reason.overran > 0 ? late : ""}`;
    }
    case "skipped-itself":
      if (reason.scripted) return `try ${row.tryNumber} is scripted to skip`;
      return world.taskOf(row).graph.selfSkip === "exception"
        ? `try ${row.tryNumber} raised AirflowSkipException`
        : "the run that it would trigger already exists";
    case "setup":
      return `it needs its setup, and ${causeClause(world, reason)}`;
    case "try-failed":
      return `${asSentence(`try ${row.tryNumber} ${failureClause(reason.failure)}`)} ${retrySentence(row, reason.retryAt)}`;
    case "trigger-rule":
      return `its rule is ${reason.rule} and ${causeClause(world, reason)}`;
    case "map-source":
      return `it has nothing to map over, as ${causeClause(world, reason)}`;
    case "fail-fast":
      return `the Dag has failFast and ${causeClause(world, reason)}`;
    case "not-chosen":
      return (
        choiceClause(world, reason) + (reason.again ? ", and its XCom still says so after the Clear" : "")
      );
    case "empty-map":
      if (reason.source === null) return "it is mapped over an empty list";
      return `it is mapped over ${quote(reason.source)}, which gave nothing to map`;
    case "no-map":
      if (reason.source === null)
        return `it is mapped over more than ${formatCount(LIMITS.mappedInstances)} items`;
      return `it is mapped over ${quote(reason.source)}, which has given no list of at most ${formatCount(LIMITS.mappedInstances)} items`;
    case "deferred":
      return `it has given up its slot, and the triggerer will wake it ${reason.until}`;
    case "rescheduled":
      return `it has given up its slot, and will look again at ${isoDate(reason.until)}`;
    case "awaiting-input": {
      const options = world.forms.get(row.id)?.options ?? [];
      const answer = options.length ? `choose from ${listOf(options.map(quote))}` : "respond";
      return `it is waiting for someone to ${answer}${reason.until === null ? "" : `, until ${isoDate(reason.until)}`}`;
    }
    default:
      return FIXED[reason.kind]!;
  }
}

function successClause(
  { scripted, assumption }: Extract<Reason, { kind: "succeeded" }>,
  work?: string,
): string {
  if (assumption?.of === "dag")
    return `triggered ${quote(assumption.dagId)}, which is not in this project: it is assumed to exist, and its run to succeed`;
  if (assumption?.of === "event") return `went on as if ${assumption.trigger} had fired, which is assumed`;
  if (!scripted) return "ran to its end";
  return `is ${assumption ? "assumed" : "scripted"} to succeed${work ? `, as the sandbox cannot run ${work}` : ""}`;
}

function obstacleClause(obstacle: Obstacle): string {
  if (obstacle.kind === "stopped") return `${SERVICE_NAMES[obstacle.service]} is stopped`;
  if ("until" in obstacle)
    return `${obstacle.kind === "pod" ? "its pod is not ready" : "it is scripted to stay queued"} until ${isoDate(obstacle.until)}`;
  const queue = `the queue ${quote(obstacle.queue)}`;
  if (obstacle.kind === "workers-busy") return `every worker that takes from ${queue} is full`;
  return obstacle.stopped.length
    ? `every worker that takes from ${queue} is stopped`
    : `no worker takes from ${queue}`;
}

const DIED_WITH_SCHEDULER = "died with the scheduler (the local executor runs tasks as its child processes)";

function runningClause(world: World, row: TaskInstance): string {
  const process = world.processOf(row);
  if (process?.failure?.kind === "api-lost") return "its supervisor has killed it, and could tell no one";
  if (process?.stuck === "worker-lost") {
    const withScheduler = process.failure?.kind === "worker-lost" && process.failure.withScheduler;
    const death = withScheduler ? `it ${DIED_WITH_SCHEDULER}` : "its worker is dead";
    return `${death}, which Airflow notices after ${AIRFLOW.heartbeatTimeout} s without a heartbeat`;
  }
  if (process?.stuck === "hangs") {
    const timeout = world.taskOf(row).options.executionTimeout;
    return `try ${row.tryNumber} hangs, ${timeout ? "until its executionTimeout ends it" : "and it has no executionTimeout"}`;
  }
  if (!process?.polled) return `try ${row.tryNumber} is under way`;
  const { dagId, state } = world.run(process.polled.run);
  return `it holds its slot while it waits for the run of ${quote(dagId)}, which is ${state}`;
}

function retrySentence({ tryNumber, maxTries }: TaskInstance, retryAt: number | null): string {
  if (retryAt !== null) return `Try ${tryNumber + 1} of ${maxTries + 1} is due at ${isoDate(retryAt)}`;
  if (tryNumber > maxTries) return "It has no retries left";
  return tryNumber < BOUNDS.tries
    ? "Such a failure is never retried"
    : `The simulator stops at ${formatCount(BOUNDS.tries)} tries`;
}

function failureClause(failure: Failure): string {
  switch (failure.kind) {
    case "scripted":
      return "is scripted to fail";
    case "sigterm":
      return "was stopped by SIGTERM";
    case "timeout":
      return `timed out: it was stopped ${AIRFLOW.timeoutGrace} s after its executionTimeout of ${failure.seconds} s`;
    case "api-lost":
      return `could not reach Airflow, because ${SERVICE_NAMES[failure.stopped]} was stopped`;
    case "stuck-in-queue":
      return `was queued ${AIRFLOW.requeues + 1} times for ${AIRFLOW.queuedTimeout} s and never started: ${obstacleClause(failure.obstacle)}`;
    case "worker-lost":
      return `${failure.withScheduler ? DIED_WITH_SCHEDULER : "lost its worker"}, and sent no heartbeat for ${AIRFLOW.heartbeatTimeout} s`;
    default: {
      const [frame] = failure.frames ?? [];
      const place = frame ? ` at ${frame.file}:${frame.line}` : "";
      const message = failure.message.split("\n", 1)[0]!.slice(0, 300);
      const ending = failure.kind === "crash" ? "ended without reporting a state" : "failed";
      return `${failure.bySandbox ? "was stopped by a limit of the sandbox" : ending}${place}: ${message}`;
    }
  }
}

function choiceClause(world: World, { decider, chosen }: Extract<Reason, { kind: "not-chosen" }>): string {
  const row = world.instance(decider);
  const by = world.taskOf(row).graph.branching?.by;
  if (chosen.length > 0) return `${nameOf(row)} chose ${listOf(chosen.map(quote))}`;
  if (by === "short-circuit") return `${nameOf(row)} returned a false value`;
  if (by === "approval") return `${nameOf(row)} was rejected`;
  return by === "condition"
    ? `the condition ${nameOf(row)} was false`
    : `${nameOf(row)} told Airflow to skip it`;
}

/** The direct cause and the first one. What lies between is in the chain, so a sentence stays short. */
function causeClause(world: World, { cause, firstCause }: Cause): string {
  const [direct, first] = [rowAt(world, cause), rowAt(world, firstCause)];
  const start = `${nameOf(direct)} ${STATE_VERBS[direct.state]}`;
  if (first.reason.kind === "not-chosen") return `${start}, because ${choiceClause(world, first.reason)}`;
  return cause === firstCause ? start : `${start}, because ${nameOf(first)} ${STATE_VERBS[first.state]}`;
}

function waitClause(world: World, row: TaskInstance, wait: Wait): string {
  switch (wait.kind) {
    case "run":
      return `its run ${wait.run.state === "queued" ? "is queued" : "has ended"}: ${runClause(world, wait.run)}`;
    case "future":
      return futureClause(wait.until);
    case "unknown-rule":
      return `Airflow does not know the trigger rule "${wait.rule}", so it can never start.${didYouMean(wait.rule, TRIGGER_RULES)}`;
    case "upstream": {
      const [first, ...others] = wait.unfinished;
      const whom = others.length
        ? listOf(wait.unfinished.map(nameOf))
        : `${nameOf(first!)}, which ${STATE_VERBS[first!.state]}`;
      return `its rule is ${wait.rule} and it is waiting for ${whom}`;
    }
    case "never": {
      const what = wait.removed
        ? `${nameOf(wait.removed)} was removed`
        : "a task upstream is not part of this run";
      return `its rule is ${wait.rule} and ${what}, so it can never start`;
    }
    case "past": {
      const { instance, previous } = wait;
      const option = !instance || instance.taskId === row.taskId ? "dependsOnPast" : "waitForDownstream";
      const what = instance ? `${nameOf(instance)} ${STATE_VERBS[instance.state]}` : "it has no instance";
      return `it has ${option}, and in the run before (${previous.runId}) ${what}`;
    }
    case "limit":
      return limitClause(world, row, wait.limit);
    case "scheduler":
      if (row.reason.kind === "requeued")
        return `it was queued for ${AIRFLOW.queuedTimeout} s without starting, so it is to be queued again`;
      return row.state === "scheduled" ? "it is ready to be queued" : "the scheduler has yet to look at it";
  }
}

const futureClause = (date: number): string =>
  `no task starts before the run's logical date, ${isoDate(date)}`;

function limitClause(world: World, row: TaskInstance, { name, size, used }: Limit): string {
  const { pool, poolSlots } = world.taskOf(row).options;
  if (name === "pool")
    return `it needs ${plural(poolSlots, "slot")} of the pool ${quote(pool)}, which has ${size - used} of ${size} free`;
  const withDeferred = name.startsWith("maxActiveTis") && world.dagOf(row).limitsDeferred;
  const states = withDeferred ? "queued, running or deferred" : "queued or running";
  return `${name} is ${size}, and ${plural(used, "task instance")} ${used === 1 ? "is" : "are"} ${states}`;
}

function queuedClause(world: World, run: DagRun): string {
  const dag = world.dag(run.dagId);
  if (dag.scenario.paused) return "the Dag is paused";
  const running = world.runsOf(dag.id).filter(({ state }) => state === "running").length;
  const { maxActiveRuns } = dag.options;
  return running >= maxActiveRuns
    ? `maxActiveRuns is ${maxActiveRuns}, and that many are running`
    : "the scheduler has yet to start it";
}

function unseenNote(tasks: readonly { graph: Task }[]): string {
  const makers = new Set(tasks.flatMap(({ graph }) => graph.opaque ?? []));
  return makers.size === 0
    ? ""
    : ` Part of the Dag was unseen and did not run: the sandbox does not have ${[...makers].join(", ")}.`;
}

/** The instances that someone has marked since the run ended. */
export function markedSinceEnd(world: World, run: DagRun): TaskInstance[] {
  if (run.endDate === null) return [];
  return world.instancesIn(run).filter(({ since, reason }) => since > run.since && reason.kind === "marked");
}

function markedNote(world: World, run: DagRun): string {
  const marks = markedSinceEnd(world, run).map((row) => `${nameOf(row)} as ${row.state}`);
  if (marks.length === 0) return "";
  return ` That was when it ended. Someone has since marked ${listOf(marks)}, and Airflow judges a finished run again only after a Clear.`;
}

export function runSentence(world: World, run: DagRun): string {
  const unseen = run.endDate === null ? "" : unseenNote(world.dag(run.dagId).tasks);
  const sentence =
    asSentence(`${stateLabel(run.state)}: ${runClause(world, run)}`) + markedNote(world, run) + unseen;
  const outage = run.endDate === null ? world.outageOf("scheduler") : undefined;
  return withNotes(world, sentence, outage, handoverIn(world, run));
}

export function noRunSentence(world: World): string {
  const { start } = world.settings;
  if (start.length === 0) return "There is no Dag to run.";
  const outage = world.outageOf("dag-processor");
  if (outage)
    return `There is no run: no Dag has been parsed and stored, because ${SERVICE_NAMES[outage]} is stopped.`;
  if (world.outageOf("scheduler"))
    return "There is no run: the scheduler creates scheduled runs, and it is stopped.";
  if (start.every((id) => world.dag(id).scenario.paused))
    return "There is no run: a paused Dag gets no scheduled runs.";
  return "There is no run: the schedule has not asked for one.";
}

function runClause(world: World, run: DagRun): string {
  const { reason } = run;
  switch (reason.kind) {
    case "told":
      return reason.clause;
    case "created":
    case "cleared":
      return queuedClause(world, run);
    case "started":
      if (liesAhead(world, run)) return futureClause(run.logicalDate!);
      return `${plural(world.progress.get(run.id)!.unfinished, "task instance")} still to finish`;
    case "no-tasks":
      if (world.dag(run.dagId).tasks.length === 0) return "the Dag has no tasks";
      return "it has no task whose startDate and endDate take in its logical date";
    case "timeout":
      return `it passed its dagrunTimeout of ${world.dag(run.dagId).options.dagrunTimeout} s`;
    case "leaf-failed": {
      const leaf = rowAt(world, reason.leaf);
      return `the leaf ${nameOf(leaf)} ${STATE_VERBS[leaf.state]}`;
    }
    case "leaves-fine":
      return reason.hidden === null
        ? "every leaf succeeded or was skipped"
        : `${nameOf(rowAt(world, reason.hidden))} failed, but only leaves count, and none of them failed`;
    case "deadlock":
      return `it is deadlocked: ${nameOf(world.instance(reason.stuck))} can never start, and nothing else is left to run`;
  }
}
