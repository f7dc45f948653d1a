// Why an instance has not moved on. This is worked out when asked, since nothing records a wait.

import { isFinished } from "../../runs/states.ts";
import { type PastBlocker, pastBlocker, setupsOf, tallyFor } from "../components/dependencies.ts";
import { liesAhead } from "../components/scheduler.ts";
import { type Limit, limitReached } from "../components/slots.ts";
import { isTriggerRule, judgeRule } from "../rules/trigger-rules.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";

export type Wait =
  | { kind: "run"; run: DagRun }
  | { kind: "future"; until: number }
  | { kind: "unknown-rule"; rule: string }
  | { kind: "upstream"; rule: string; unfinished: TaskInstance[] }
  /** Everything upstream is done, and the rule still gives no verdict. */
  | { kind: "never"; rule: string; removed?: TaskInstance }
  | ({ kind: "past" } & PastBlocker)
  | { kind: "limit"; limit: Limit }
  | { kind: "scheduler" };

export const isWaiting = ({ state, reason }: TaskInstance): boolean =>
  (state === "none" || state === "scheduled") && reason.kind !== "told";

/** For an instance that is scheduled or has no state. */
export function waitOf(world: World, row: TaskInstance): Wait {
  const run = world.run(row.run);
  if (run.state !== "running" && run.reason.kind !== "deadlock") return { kind: "run", run };
  if (liesAhead(world, run)) return { kind: "future", until: run.logicalDate! };
  if (row.state === "scheduled") {
    const limit = limitReached(world, row);
    return limit ? { kind: "limit", limit } : { kind: "scheduler" };
  }

  const task = world.taskOf(row);
  const rule = task.options.triggerRule;
  if (judgeRule(rule, tallyFor(world, row), row.mapIndex) === "wait") {
    if (!isTriggerRule(rule)) return { kind: "unknown-rule", rule };
    const upstream = world.upstreamOf(row);
    const unfinished = upstream.filter(({ state }) => !isFinished(state));
    if (unfinished.length > 0) return { kind: "upstream", rule, unfinished };
    return { kind: "never", rule, removed: upstream.find(({ state }) => state === "removed") };
  }
  const setups = setupsOf(world, row).filter(({ state }) => !isFinished(state));
  if (setups.length > 0) return { kind: "upstream", rule, unfinished: setups };
  const past = pastBlocker(world, row);
  return past ? { kind: "past", ...past } : { kind: "scheduler" };
}
