// The checks that stand between a task instance and being scheduled.

import { SKIP_KEY } from "../../../sdk/runtime/messages.ts";
import { type FinishedState, isFailed, isFinished, type TaskState } from "../../runs/states.ts";
import { decidingSetups, judgeSetups } from "../rules/setups.ts";
import { judgeRule, NO_UPSTREAM } from "../rules/trigger-rules.ts";
import type { Reason } from "../state/reasons.ts";
import { type DagRun, instanceId, slotOf, type Tally, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { causedBy, tallyOf } from "./database.ts";

export type Judgement = "ready" | "wait" | { state: FinishedState; reason: Reason };

/** Only for an instance with no state, or one that is up for retry or reschedule. It changes nothing. */
export function judge(world: World, row: TaskInstance): Judgement {
  const run = world.run(row.run);
  const task = world.taskOf(row);
  const { triggerRule } = task.options;
  const byRule = judgeRule(triggerRule, tallyFor(world, row), row.mapIndex);
  const setups = setupsOf(world, row);
  const verdict = judgeSetups(
    task,
    byRule,
    setups.map(({ state }) => state),
  );

  let ending = earlierSkip(world, row);
  if (!ending && verdict !== byRule && verdict !== "ready" && verdict !== "wait") {
    const setup = setups.find(({ state }) => (verdict === "skipped" ? state === verdict : isFailed(state)));
    ending = { state: verdict, reason: { kind: "setup", ...causedBy(setup ?? setups[0]!) } };
  }
  if (!ending && verdict !== "ready" && verdict !== "wait") {
    const cause = causedBy(upstreamCause(world, row, verdict));
    ending = { state: verdict, reason: { kind: "trigger-rule", rule: triggerRule, ...cause } };
  }
  if (!ending && task.mapping) {
    const sources = task.mapping.sources.flatMap(
      (index) => world.instances.get(instanceId(run.firstSlot + index, -1)) ?? [],
    );
    const source =
      sources.find(({ state }) => isFailed(state)) ?? sources.find(({ state }) => state === "skipped");
    if (source) {
      const state = isFailed(source.state) ? "upstream_failed" : "skipped";
      ending = { state, reason: { kind: "map-source", ...causedBy(source) } };
    }
  }
  // The scheduler pays no heed to `waitForPastDependsBeforeSkipping`.
  if (ending) return ending;
  return verdict === "ready" && !pastBlocker(world, row) && waitsUntil(row) <= world.now ? "ready" : "wait";
}

/** The setup tasks that have a say in whether it runs. */
export function setupsOf(world: World, row: TaskInstance): TaskInstance[] {
  const run = world.run(row.run);
  return decidingSetups(world.dagOf(row).tasks, world.taskOf(row)).flatMap((index) =>
    world.instancesOf(run, index),
  );
}

export function tallyFor(world: World, row: TaskInstance): Tally {
  const task = world.taskOf(row);
  if (!task.mapping?.group) return tallyOf(world, world.run(row.run), task);
  const upstream = world.upstreamOf(row);
  const tally = { ...NO_UPSTREAM, total: upstream.length };
  for (const { state } of upstream) if (isFinished(state)) tally[state]++;
  return tally;
}

function waitsUntil({ reason }: TaskInstance): number {
  if (reason.kind === "rescheduled") return reason.until;
  return (reason.kind === "try-failed" ? reason.retryAt : null) ?? Number.NEGATIVE_INFINITY;
}

/** A cleared task is skipped again for as long as a finished parent's XCom names it. */
function earlierSkip(world: World, row: TaskInstance): Exclude<Judgement, string> | undefined {
  for (const id of world.skippers.get(slotOf(row.id)) ?? []) {
    const decider = world.instance(id);
    const { skipped } = (world.xcoms.get(id, SKIP_KEY)?.value ?? {}) as { skipped?: string[] };
    if (!isFinished(decider.state) || decider.mapIndex !== row.mapIndex) continue;
    if (!Array.isArray(skipped) || !skipped.includes(row.taskId)) continue;
    if (!world.taskOf(row).upstream.includes(decider.taskIndex)) continue;
    return { state: "skipped", reason: notChosen(world, decider, skipped, true) };
  }
  return undefined;
}

export function notChosen(world: World, decider: TaskInstance, skipped: string[], again: boolean): Reason {
  const left = new Set(skipped);
  const { graph, branches, downstream } = world.taskOf(decider);
  const { tasks } = world.dagOf(decider);
  const choices =
    graph.branching?.by === "task-ids"
      ? downstream.map((index) => tasks[index]!.id)
      : branches.map(({ to }) => to);
  const chosen = choices.filter((id) => !left.has(id));
  return { kind: "not-chosen", decider: decider.id, chosen, again };
}

/** The upstream instance that best accounts for the verdict: the earliest with a state that the rule minds. */
function upstreamCause(world: World, row: TaskInstance, verdict: FinishedState): TaskInstance {
  const rule = world.taskOf(row).options.triggerRule;
  const minded = (state: TaskState): boolean => {
    if (verdict === "upstream_failed") return isFailed(state);
    if (rule === "all_skipped") return state === "success" || isFailed(state);
    if (rule === "all_failed" || rule === "one_failed") return state === "success" || state === "skipped";
    return state === verdict;
  };
  const finished = world.upstreamOf(row).filter((upstream) => isFinished(upstream.state));
  const suspects = finished.filter((upstream) => minded(upstream.state));
  return (suspects.length ? suspects : finished).reduce((a, b) => (a.since <= b.since ? a : b));
}

export interface PastBlocker {
  previous: DagRun;
  /** Absent when the previous run has no instance of the task. */
  instance?: TaskInstance;
}

/** What `dependsOnPast` and `waitForDownstream` are waiting for, if anything. */
export function pastBlocker(world: World, row: TaskInstance): PastBlocker | undefined {
  const task = world.taskOf(row);
  const { dependsOnPast, waitForDownstream, ignoreFirstDependsOnPast, startDate } = task.options;
  const { dagId, logicalDate } = world.run(row.run);
  if (!dependsOnPast || logicalDate === null) return undefined;

  const { catchup } = world.dag(dagId).options;
  const earlier = world
    .runsOf(dagId)
    .filter((run) => run.logicalDate !== null && run.logicalDate < logicalDate)
    .sort((a, b) => b.logicalDate! - a.logicalDate!);
  const previous = earlier.find((run) => !catchup || run.type === "scheduled");
  if (!previous || (catchup && startDate && previous.logicalDate! < Date.parse(startDate))) return undefined;

  if (world.instancesOf(previous, task.index).length === 0) {
    const isFirst = earlier.every((run) => world.instancesOf(run, task.index).length === 0);
    return ignoreFirstDependsOnPast && isFirst ? undefined : { previous };
  }
  const instance = [task.index, ...(waitForDownstream ? task.downstream : [])]
    .flatMap((index) => world.instancesOf(previous, index))
    .find(({ state }) => state !== "success" && state !== "skipped");
  return instance && { previous, instance };
}
