// What the end of a process means for its task instance.

import type { Terminal } from "../../../sdk/runtime/messages.ts";
import type { AssetUpdate } from "../../graph/assets.ts";
import { BOUNDS, SECOND } from "../config.ts";
import { retryDelay } from "../rules/retry-delay.ts";
import { isTeardown } from "../rules/setups.ts";
import { addTimer } from "../state/agenda.ts";
import type { Component } from "../state/events.ts";
import type { Process } from "../state/process.ts";
import type { Failure } from "../state/reasons.ts";
import type { TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { toMs } from "../time.ts";
import { updateAssets } from "./assets.ts";
import { causedBy, setState } from "./database.ts";
import { awaitInput, defer } from "./triggerer.ts";

export const mayRetry = (row: TaskInstance): boolean =>
  row.tryNumber <= row.maxTries && row.tryNumber < BOUNDS.tries;

export function applyTerminal(world: World, row: TaskInstance, process: Process, message: Terminal): void {
  const { scripted } = process;
  const failure = (said = "it reported a failure"): Failure =>
    process.failure ?? (scripted ? { kind: "scripted" } : { kind: "error", message: said });

  if (message.type === "SucceedTask") {
    const timeout = world.taskOf(row).options.executionTimeout;
    const overran = timeout ? Math.max(0, (world.now - process.startedAt) / SECOND - timeout) : 0;
    const assumption = world.assumptions.get(row.id);
    setState(world, row, "success", { kind: "succeeded", scripted, overran, assumption }, "api-server");
    updateAssets(world, row, message.outlet_events as AssetUpdate[]);
  } else if (message.type === "RetryTask") {
    failTry(world, row, failure(message.retry_reason), mayRetry(row), "api-server");
  } else if (message.type === "DeferTask") {
    defer(world, row, message);
  } else if (message.type === "AwaitInputTask") {
    awaitInput(world, row, message.timeout, message.next_method);
  } else if (message.type === "RescheduleTask") {
    const until = Math.max(world.now, Date.parse(message.reschedule_date));
    const changes = { reschedules: row.reschedules + 1 };
    const { since } = setState(
      world,
      row,
      "up_for_reschedule",
      { kind: "rescheduled", until },
      "api-server",
      changes,
    );
    addTimer(world, { type: "wait-over", at: until, subject: row.id, since });
  } else if (message.state === "skipped") {
    setState(world, row, "skipped", { kind: "skipped-itself", scripted }, "api-server");
  } else if (message.state === "removed") {
    setState(world, row, "removed", { kind: "no-handler" }, "api-server");
  } else {
    failTry(world, row, failure(), false, "api-server");
  }
}

export function failTry(
  world: World,
  row: TaskInstance,
  failure: Failure,
  retry: boolean,
  by: Component,
): void {
  const run = world.run(row.run);
  if (retry) {
    const retryAt = world.now + toMs(retryDelay(world.taskOf(row).options, { ...run, ...row }));
    const { since } = setState(world, row, "up_for_retry", { kind: "try-failed", failure, retryAt }, by);
    addTimer(world, { type: "wait-over", at: retryAt, subject: row.id, since });
    return;
  }
  const failed = setState(world, row, "failed", { kind: "try-failed", failure, retryAt: null }, by);
  if (!world.dag(run.dagId).options.failFast) return;
  for (const other of world.instancesIn(run)) {
    if (other.taskId === row.taskId || ["success", "failed", "skipped"].includes(other.state)) continue;
    if (isTeardown(world.taskOf(other))) continue;
    const state = other.state === "running" ? "failed" : "skipped";
    setState(world, other, state, { kind: "fail-fast", ...causedBy(failed) }, by);
  }
}
