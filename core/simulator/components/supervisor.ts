// Watches one task process: passes its requests to the API server, keeps its clock, and sees it end.

import { SKIP_KEY, type SupervisorFrame } from "../../../sdk/runtime/messages.ts";
import { formatCount, LIMITS } from "../../limits.ts";
import type { LogLine } from "../../runs/source.ts";
import { AIRFLOW, BOUNDS } from "../config.ts";
import type { FetchAnswer, ProcessInput, ProcessOutput, ProcessReport } from "../runtime.ts";
import { addTimer, requestLaunch } from "../state/agenda.ts";
import type { Component } from "../state/events.ts";
import type { Process } from "../state/process.ts";
import type { Failure } from "../state/reasons.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import { answerRequest } from "./api-server.ts";
import { resetInstance } from "./clearing.ts";
import { recordDiskUse, takeDiskNews } from "./disks.ts";
import { startupFrame } from "./launch.ts";
import { answerFetch } from "./network.ts";
import { applyTerminal, failTry, mayRetry } from "./outcomes.ts";
import { scriptedWork } from "./scripted-process.ts";

export function send(world: World, process: Process, input: ProcessInput): void {
  if (process.scripted) return;
  const item = {
    ...input,
    pid: process.pid,
    now: world.now - process.lag,
    disk: takeDiskNews(world, process),
  };
  world.outbox.value = { item, rest: world.outbox.value };
}

function log(world: World, { instance, tryNumber }: Process, level: LogLine["level"], message: string): void {
  world.emit({
    at: world.now,
    type: "log",
    instance,
    tryNumber,
    line: { level, logger: "supervisor", message },
  });
}

export function receiveReport(world: World, pid: number, report: ProcessReport): void {
  const before = world.processes.get(pid);
  if (!before || before.stuck === "worker-lost") return;
  if (report.disk && !recordDiskUse(world, before, report.disk)) {
    const message = `it went past the limit of ${LIMITS.diskBytes / 1e6} MB that the tasks of one simulation may write`;
    endProcess(world, pid, { kind: "crash", message, bySandbox: true }, null);
    return;
  }
  const requests = report.outputs.filter(({ type }) => type === "frame" || type === "fetch").length;
  const process = { ...before, nextTimer: report.nextTimer, resumes: before.resumes + Math.max(1, requests) };
  if (report.isAtWork) process.polled = null;
  if (process.held) {
    world.processes.set(pid, { ...process, held: [...process.held, ...report.outputs] });
    return;
  }
  if (process.resumes <= BOUNDS.resumes) {
    receive(world, process, report.outputs);
    return;
  }
  const message = `it was still going after ${formatCount(BOUNDS.resumes)} timers and requests, the limit for one try`;
  endProcess(world, pid, { kind: "crash", message, bySandbox: true }, null);
}

/** The handler's work is over, and its consequences are about to begin. */
function wrapsUp(output: ProcessOutput): boolean {
  if (output.type === "step") return output.step === 7;
  if (output.type === "log") return output.failure === true;
  if (output.type !== "frame") return output.type === "exit";
  const [, body] = output.frame;
  return output.frame.length === 3 || (body.type === "SetXCom" && body.key === SKIP_KEY);
}

/** Acts on a process's outputs. `process` is the caller's own copy, and is saved here. */
export function receive(world: World, process: Process, outputs: ProcessOutput[]): void {
  const { pid, instance, tryNumber } = process;
  const at = world.now;
  const replies: SupervisorFrame[] = [];
  const answers: FetchAnswer[] = [];
  const apiIsDown = world.outageOf("api-server") !== undefined;
  for (let index = 0; index < outputs.length; index++) {
    const output = outputs[index]!;
    const mustWait = apiIsDown && (output.type === "frame" || output.type === "exit");
    const isHeld = mustWait || (process.workMs > 0 && wrapsUp(output));
    if (isHeld || world.mustBreak) {
      process.held = outputs.slice(index);
      process.isInterrupted = !isHeld;
      break;
    }
    if (output.type === "step" && output.step === 6 && process.rendersOnly) {
      send(world, process, { type: "kill" });
      const played = { ...process, scripted: true, rendersOnly: false, nextTimer: null };
      receive(world, played, scriptedWork(world, world.instance(instance)));
      return;
    }
    if (output.type === "step") {
      if (output.step === 2) {
        const frame = startupFrame(world, world.instance(instance));
        world.emit({ at, type: "message", instance, tryNumber, to: "task", frame });
      }
      world.emit({ at, instance, tryNumber, ...output });
    } else if (output.type === "log") {
      const { type: _, ...line } = output;
      const { message, frames, standIn, pastLimit } = line;
      if (line.failure)
        process.failure ??= { kind: "error", message, frames, bySandbox: pastLimit || standIn !== undefined };
      world.emit({ at, type: "log", instance, tryNumber, line });
    } else if (output.type === "fetch") {
      const { request, ...answer } = answerFetch(world, output.request);
      world.emit({ at, type: "http", instance, tryNumber, request, ...answer });
      answers.push({ id: output.id, ...answer });
    } else if (output.type === "http") {
      world.emit({ at, instance, tryNumber, ...output });
    } else if (output.type === "exit") {
      world.processes.set(pid, process);
      endProcess(world, pid, crashOf(process, output.code, output.reason), output.code);
      return;
    } else if (output.frame.length === 2) {
      const [id, request] = output.frame;
      world.emit({ at, type: "message", instance, tryNumber, to: "supervisor", frame: output.frame });
      const answer = answerRequest(world, world.instance(instance), request);
      const frame: SupervisorFrame =
        answer?.type === "ErrorResponse" ? [id, null, answer] : [id, answer, null];
      world.emit({ at, type: "message", instance, tryNumber, to: "task", frame });
      replies.push(frame);
      const run = request.type === "GetDagRunState" && world.findRun(request.dag_id, request.run_id);
      // Its own run cannot change for as long as it waits.
      process.polled =
        run && run.id !== world.instance(instance).run ? { run: run.id, state: run.state } : null;
    } else {
      world.emit({ at, type: "message", instance, tryNumber, to: "supervisor", frame: output.frame });
      // Nothing that a process says after its terminal message counts, so a try cannot end twice.
      forget(world, process, outputs.at(-1)!.type !== "exit");
      const row = world.instance(instance);
      if (row.since === process.since) applyTerminal(world, row, process, output.frame[1]);
      else
        log(
          world,
          process,
          "warning",
          `${output.frame[1].type} is refused: the task instance is ${row.state}.`,
        );
      for (const last of outputs.slice(index + 1)) {
        if (last.type === "log") world.emit({ at, type: "log", instance, tryNumber, line: last });
        if (last.type === "exit") world.emit({ at, type: "exit", instance, tryNumber, code: last.code });
      }
      if (row.state === "restarting") resetInstance(world, row, "scheduler");
      return;
    }
  }
  const isAnswered = replies.length + answers.length > 0;
  if (isAnswered) send(world, process, { type: "frames", frames: replies, answers });
  awaitProcess(world, process, isAnswered && !process.scripted);
}

function crashOf({ failure }: Process, code: number, reason: string | undefined): Failure {
  if (failure && failure.kind !== "error") return failure;
  const message = reason ?? failure?.message ?? `its process exited with code ${code} and reported no state`;
  return { kind: "crash", message, frames: failure?.frames, bySandbox: failure?.bySandbox };
}

/** Arranges the next thing that will happen to an idle process. */
function awaitProcess(world: World, process: Process, answered: boolean): void {
  const { pid, instance: subject } = process;
  process.wakeAt = null;
  world.idlePolls.delete(pid);
  if (process.held) {
    process.wakeAt = world.now + (process.isInterrupted ? 0 : process.workMs);
  } else if (!answered && process.nextTimer !== null) {
    const at = Math.max(world.now, Math.ceil(process.nextTimer + process.lag));
    if (process.polled) world.idlePolls.set(pid, at);
    else process.wakeAt = at;
  } else if (!answered && !process.stuck) {
    process.stuck = "hangs";
    log(world, process, "warning", "The handler is waiting, and has no timer or request that could wake it.");
    const row = world.instance(subject);
    if (
      !process.scripted &&
      !world.taskOf(row).options.executionTimeout &&
      !world.dagOf(row).options.dagrunTimeout
    ) {
      const message =
        "its handler awaits a promise that never settles. Airflow would wait for ever; the simulator gave up after an hour";
      const failure: Failure = { kind: "crash", message };
      addTimer(world, {
        type: "end-process",
        at: world.now + toMs(BOUNDS.hang),
        subject,
        pid,
        failure,
        code: null,
      });
    }
  }
  if (process.wakeAt !== null) addTimer(world, { type: "wake", at: process.wakeAt, subject, pid });
  world.processes.set(pid, process);
}

export function wake(world: World, pid: number): void {
  const process = { ...world.processes.get(pid)!, wakeAt: null };
  const { held } = process;
  world.idlePolls.delete(pid);
  if (held && process.isInterrupted) {
    receive(world, { ...process, held: null, isInterrupted: false }, held);
    return;
  }
  if (held && world.instance(process.instance).since !== process.since) {
    // It was skipped, cleared or marked while at work, and is stopped before it can skip others or push a result.
    discardProcess(world, pid);
    return;
  }
  if (held) {
    receive(world, { ...process, held: null, workMs: 0, lag: process.lag + process.workMs }, held);
    return;
  }
  world.processes.set(pid, process);
  send(world, process, { type: "clock" });
}

export function sendSigterm(world: World, pid: number, failure: Failure): void {
  const before = world.processes.get(pid)!;
  if (before.stuck === "worker-lost") return;
  const { instance, tryNumber } = before;
  const isAtWork = before.held !== null && !before.isInterrupted;
  world.processes.set(pid, { ...before, failure: isAtWork ? before.failure : failure });
  world.emit({ at: world.now, type: "signal", instance, tryNumber, signal: "SIGTERM" });

  const timer = { type: "end-process", subject: instance, pid, failure } as const;
  const fromSupervisor = failure.kind === "timeout" || world.instance(instance).since !== before.since;
  if (fromSupervisor) addTimer(world, { ...timer, at: world.now + toMs(AIRFLOW.sigkillDelay), code: null });
  // Scripted work does not watch the abort signal, so the runtime's own grace period applies.
  if (isAtWork || before.scripted)
    addTimer(world, { ...timer, at: world.now + toMs(AIRFLOW.abortGrace), code: 1 });
  else send(world, before, { type: "signal", signal: "SIGTERM" });
}

/** The supervisor is gone too, so nothing is reported: the scheduler has to notice. */
export function loseWorker(world: World, pid: number, failure: Failure = { kind: "worker-lost" }): void {
  const process = world.processes.get(pid)!;
  if (process.stuck === "worker-lost") return;
  send(world, process, { type: "kill" });
  world.idlePolls.delete(pid);
  world.processes.set(pid, { ...process, stuck: "worker-lost", held: null, wakeAt: null, failure });
  const killed = failure.kind === "worker-lost";
  const message = killed
    ? `${failure.withScheduler ? "It died with the scheduler" : "The worker was killed"}. Its heartbeats stop.`
    : "Three heartbeats have failed. The process is killed.";
  log(world, process, "error", message);
  const at = world.now + toMs(killed ? AIRFLOW.heartbeatTimeout : 0);
  addTimer(world, { type: "notice-loss", at, subject: process.instance, pid, failure });
  requestLaunch(world);
}

export function noticeLoss(world: World, pid: number, failure: Failure): void {
  const process = world.processes.get(pid)!;
  forget(world, process, false);
  log(world, process, "error", "The scheduler has noticed that the process is gone.");
  settle(world, process, failure, "scheduler");
}

/** Ends a process that sent no terminal message. With no exit `code`, it is killed. */
export function endProcess(world: World, pid: number, failure: Failure, code: number | null): void {
  const process = world.processes.get(pid)!;
  if (process.stuck === "worker-lost") return;
  const { instance, tryNumber } = process;
  forget(world, process, true);
  if (failure.kind === "crash") log(world, process, "error", `The try ends: ${failure.message}`);
  if (code !== null) world.emit({ at: world.now, type: "exit", instance, tryNumber, code });
  else world.emit({ at: world.now, type: "signal", instance, tryNumber, signal: "SIGKILL" });
  settle(world, process, failure, "api-server");
}

/** Does away with a process whose task instance has moved on without it. */
export function discardProcess(world: World, pid: number): void {
  const process = world.processes.get(pid)!;
  if (process.stuck === "worker-lost") forget(world, process, false);
  else endProcess(world, pid, { kind: "sigterm" }, null);
}

function settle(world: World, process: Process, failure: Failure, by: Component): void {
  const row = world.instance(process.instance);
  if (row.since === process.since) failTry(world, row, failure, mayRetry(row), by);
  else if (row.state === "restarting") resetInstance(world, row, by);
}

function forget(world: World, process: Process, kill: boolean): void {
  if (kill) send(world, process, { type: "kill" });
  world.processes.delete(process.pid);
  world.pids.delete(process.instance);
  world.idlePolls.delete(process.pid);
  if (world.settings.executor === "celery") requestLaunch(world);
}
