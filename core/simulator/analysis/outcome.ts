// Works out how a run ends, without playing it: no processes, events or limits on concurrency. It takes
// the scheduler's passes in the same order as the simulator, and costs one visit to each task and edge.

import type { JsonValue } from "../../../sdk/api/json.ts";
import { isFailed, isFinished, type TaskState } from "../../runs/states.ts";
import type { DagPlan, TaskPlan } from "../components/dag-processor.ts";
import { retryDelay } from "../rules/retry-delay.ts";
import { decidingSetups, isTeardown, judgeSetups } from "../rules/setups.ts";
import { canBeSkipped, skipsFor } from "../rules/skips.ts";
import { judgeRule, NO_UPSTREAM } from "../rules/trigger-rules.ts";

/** One way for a run to go. Every other task succeeds, and every other decider makes its first choice. */
export interface Case {
  /** What a decider returns. */
  choices: { task: string; returns: JsonValue }[];
  /** The tasks that fail on every try. */
  fails: string[];
}

export interface RunOutcome {
  state: "success" | "failed";
  /** By task index. */
  states: TaskState[];
  /** By task index: 1 if it started. */
  ran: Uint8Array;
}

/** Seconds from the start of a task that fails every try to its last failure, each try taking one. */
function secondsToFail(dag: DagPlan, { id: taskId, options }: TaskPlan): number {
  // Past a few tries the order of events no longer changes.
  const retries = Math.min(options.retries, 50);
  let seconds = 1;
  for (let tryNumber = 1; tryNumber <= retries; tryNumber++) {
    seconds += 1 + retryDelay(options, { dagId: dag.id, taskId, logicalDate: null, tryNumber });
  }
  return seconds;
}

export function outcomeOf(dag: DagPlan, { choices, fails }: Case): RunOutcome {
  const { tasks } = dag;
  const chosen = new Map(choices.map(({ task, returns }) => [task, returns]));
  const failing = new Set(fails);
  const states = tasks.map((): TaskState => "none");
  const ran = new Uint8Array(tasks.length);
  const tallies = tasks.map((task) => ({ ...NO_UPSTREAM, total: task.upstream.length }));
  let unjudged = new Set(tasks.keys());
  let running: { task: TaskPlan; endsAt: number }[] = [];

  const set = (index: number, state: TaskState): void => {
    const before = states[index]!;
    states[index] = state;
    if (!isFinished(state)) return;
    for (const next of tasks[index]!.downstream) {
      if (isFinished(before)) tallies[next]![before]--;
      tallies[next]![state]++;
      unjudged.add(next);
    }
    for (const next of tasks[index]!.watchers) unjudged.add(next);
  };
  const finish = (task: TaskPlan): void => {
    if (!failing.has(task.id)) {
      for (const id of skipsFor(dag, task, chosen.get(task.id) ?? task.choices[0])) {
        const { index } = dag.byId.get(id)!;
        if (canBeSkipped(dag, states[index]!)) set(index, "skipped");
      }
    } else if (dag.options.failFast) {
      for (const [index, state] of states.entries()) {
        if (state !== "success" && state !== "failed" && !isTeardown(tasks[index]!))
          set(index, state === "running" ? "failed" : "skipped");
      }
    }
    set(task.index, failing.has(task.id) ? "failed" : "success");
  };

  for (let now = 0; unjudged.size > 0 || running.length > 0; ) {
    const waiting = [...unjudged].filter((index) => states[index] === "none");
    const verdicts = waiting.map((index) => {
      const task = tasks[index]!;
      const setups = decidingSetups(tasks, task).map((setup) => states[setup]!);
      return judgeSetups(task, judgeRule(task.options.triggerRule, tallies[index]!), setups);
    });
    unjudged = new Set();
    for (const [at, verdict] of verdicts.entries()) {
      const task = tasks[waiting[at]!]!;
      if (verdict === "wait") continue;
      set(task.index, verdict === "ready" ? "running" : verdict);
      if (verdict !== "ready") continue;
      ran[task.index] = 1;
      running.push({ task, endsAt: now + (failing.has(task.id) ? secondsToFail(dag, task) : 1) });
    }
    const nextEnd = running.reduce((first, { endsAt }) => Math.min(first, endsAt), Number.POSITIVE_INFINITY);
    now = unjudged.size > 0 ? now + 1 : nextEnd;
    const ending = running.filter(({ endsAt }) => endsAt <= now).sort((a, b) => a.task.index - b.task.index);
    running = running.filter(({ endsAt }) => endsAt > now);
    for (const { task } of ending) if (states[task.index] === "running") finish(task);
  }

  const isRed = (state: TaskState, index: number): boolean =>
    state === "none" || (isFailed(state) && tasks[index]!.isLeaf);
  return { state: states.some(isRed) ? "failed" : "success", states, ran };
}
