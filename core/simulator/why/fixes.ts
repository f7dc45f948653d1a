import type { JsonValue } from "../../../sdk/api/json.ts";
import { nearest } from "../../../sdk/nearest.ts";
import { TRIGGER_RULES } from "../../../sdk/options.ts";
import type { Intent } from "../../edits/intent.ts";
import { quote } from "../../words.ts";
import { unansweredRequestOf } from "../components/network.ts";
import { WHAT_IF } from "../scenario/edit.ts";
import { lookUp } from "../scenario/look-up.ts";
import type { Action, Scenario, Script } from "../scenario/schema.ts";
import type { TaskInstance } from "../state/rows.ts";
import { targetOf } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { obstacleOf, outageBefore } from "./place.ts";
import { isWaiting, waitOf } from "./waiting.ts";
import { nameOf, SERVICE_NAMES } from "./words.ts";

export type Fix = { label: string } & (
  | { kind: "intent"; dagId: string; intent: Extract<Intent, { op: "set-option" }> }
  /** For `Session.apply`. */
  | { kind: "action"; run: number; action: Action }
  /** Keys to lay over the scenario, for a new session. */
  | { kind: "scenario"; scenario: Scenario }
  /** Keys to lay over one task's script, for a new session. */
  | { kind: "script"; dagId: string; taskId: string; script: Script }
  /** Needs a value from the user: an answer to the instance's form, or a result to pin. */
  | { kind: "respond" | "pin-result"; instance: number }
  /** Needs an answer to this request, for a new session. */
  | { kind: "answer"; method: string; url: string }
);

/** What would get past each link of a chain, nearest first. */
export function fixesFor(world: World, chain: TaskInstance[]): Fix[] {
  const fixes: Fix[] = [];
  const cameFromBranch = chain.some(({ reason }) => reason.kind === "not-chosen");
  const join = cameFromBranch ? chain.findLast((row) => isSkippedJoin(world, row)) : undefined;
  if (join) fixes.push(setOption(world, join, "triggerRule", "none_failed_min_one_success"));
  return [
    ...fixes,
    ...deploymentFixes(world, chain.at(-1)!),
    ...chain.flatMap((row) => (isWaiting(row) ? waitFixes(world, row) : stateFixes(world, row))),
  ];
}

export function startComponent(run: number, component: string): Fix {
  const label = `Start ${lookUp(SERVICE_NAMES, component) ?? quote(component)}`;
  return { kind: "action", label, run, action: { op: "start", component } };
}

function deploymentFixes(world: World, row: TaskInstance): Fix[] {
  const { reason } = row;
  const obstacle = obstacleOf(world, row);
  const suspects = [
    outageBefore(world, row),
    obstacle?.kind === "stopped" ? obstacle.service : undefined,
    obstacle?.kind === "no-worker" ? obstacle.stopped[0] : undefined,
    reason.kind === "try-failed" && reason.failure.kind === "api-lost" ? reason.failure.stopped : undefined,
  ];
  const stopped = suspects.find((name) => name !== undefined && world.stopped.get(name));
  if (stopped !== undefined) return [startComponent(row.run, stopped)];
  if (obstacle?.kind !== "workers-busy" && (obstacle?.kind !== "no-worker" || obstacle.stopped.length > 0))
    return [];

  const workers = new Map(world.settings.workers.map(({ name, ...worker }) => [name, worker]));
  let number = workers.size + 1;
  while (workers.has(`worker-${number}`)) number++;
  const scenario = {
    workers: { ...Object.fromEntries(workers), [`worker-${number}`]: { queues: [obstacle.queue] } },
  };
  return [{ kind: "scenario", label: `Add a worker for the queue ${quote(obstacle.queue)}`, scenario }];
}

/** Skipped by one side of a branch, while another of its upstream tasks is on a side that was taken. */
function isSkippedJoin(world: World, row: TaskInstance): boolean {
  if (row.state !== "skipped" || row.reason.kind !== "trigger-rule" || row.reason.rule !== "all_success")
    return false;
  return world.upstreamOf(row).some(({ state }) => state !== "skipped");
}

function setOption(world: World, row: TaskInstance, name: string, value: JsonValue, onDag = false): Fix {
  const { dagId } = world.run(row.run);
  const label = `Set ${name} to ${value} on ${quote(onDag ? dagId : row.taskId)}`;
  return {
    kind: "intent",
    label,
    dagId,
    intent: { op: "set-option", ...(!onDag && { task: row.taskId }), name, value },
  };
}

export function clearFix(row: TaskInstance): Fix {
  const action: Action = { op: "clear", ...targetOf(row), downstream: true };
  return { kind: "action", label: `Clear ${nameOf(row)} and what follows it`, run: row.run, action };
}

function stateFixes(world: World, row: TaskInstance): Fix[] {
  const { reason, run } = row;
  const { options } = world.taskOf(row);
  const name = nameOf(row);
  const target = targetOf(row);
  const doubled = (seconds = 0): number => Math.ceil(seconds * 2);

  if (row.state === "awaiting_input")
    return [{ kind: "respond", label: `Respond to ${name}`, instance: row.id }];
  if (reason.kind === "run-timeout") {
    return [setOption(world, row, "dagrunTimeout", doubled(world.dagOf(row).options.dagrunTimeout), true)];
  }
  if (row.state === "running" && world.processOf(row)?.stuck === "hangs") {
    const stop: Fix = {
      kind: "action",
      label: `Send SIGTERM to ${name}`,
      run,
      action: { op: "sigterm", ...target },
    };
    return options.executionTimeout ? [stop] : [setOption(world, row, "executionTimeout", 600), stop];
  }
  if (reason.kind !== "try-failed" || row.state !== "failed") return [];

  const { failure } = reason;
  const fixes: Fix[] = [];
  if (row.stoppedBySandbox) {
    const { dagId } = world.run(run);
    const label = `Assume that ${name} succeeds`;
    const request = unansweredRequestOf(world, row);
    if (request)
      fixes.push({ kind: "answer", label: "Add an HTTP answer", method: request.method, url: request.url });
    fixes.push({ kind: "pin-result", label: `Pin a result for ${name}`, instance: row.id });
    fixes.push({ kind: "script", label, dagId, taskId: row.taskId, script: WHAT_IF.assume });
  } else if (failure.kind === "timeout") {
    fixes.push(setOption(world, row, "executionTimeout", doubled(failure.seconds)));
  } else if (options.retries === 0 && failure.kind !== "stuck-in-queue") {
    fixes.push(setOption(world, row, "retries", 2));
  }
  return [
    ...fixes,
    clearFix(row),
    {
      kind: "action",
      label: `Mark ${name} as success`,
      run,
      action: { op: "mark", ...target, state: "success" },
    },
  ];
}

function waitFixes(world: World, row: TaskInstance): Fix[] {
  const wait = waitOf(world, row);
  if (wait.kind === "unknown-rule") {
    return [setOption(world, row, "triggerRule", nearest(wait.rule, TRIGGER_RULES) ?? "all_success")];
  }
  if (wait.kind !== "limit") return [];
  const { name, size, used } = wait.limit;
  const larger = Math.max(1, size * 2);
  if (name === "parallelism" && world.settings.executor === "sequential") {
    return [{ kind: "scenario", label: "Use the local executor", scenario: { executor: "local" } }];
  }
  if (name === "parallelism") {
    return [{ kind: "scenario", label: `Raise parallelism to ${larger}`, scenario: { parallelism: larger } }];
  }
  if (name !== "pool") return [setOption(world, row, name, larger, name === "maxActiveTasks")];
  const { pool, poolSlots } = world.taskOf(row).options;
  const slots = Math.max(larger, Math.ceil(used + poolSlots));
  const pools = Object.fromEntries([...world.settings.pools, [pool, slots]]);
  return [{ kind: "scenario", label: `Give the pool ${quote(pool)} ${slots} slots`, scenario: { pools } }];
}
