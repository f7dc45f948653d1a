// In which runs each task can reach each state, in one pass and without running anything. Any task that runs
// may succeed or fail, and a decider may make any of its choices.

import { TASK_OPTIONS } from "../../../sdk/options.ts";
import { memoized } from "../../cached.ts";
import type { DagGraph, Edge, Task } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import { type Decision, decisionsIn } from "./decisions.ts";
import {
  ANY_RUN,
  either,
  type PossibleRuns,
  RunSpace,
  type TaskOutcomes,
  UNTRACKED,
} from "./possible-runs.ts";
import { type EndState, type Needs, RULE_NEEDS, type RuleNeeds } from "./rule-needs.ts";

export interface FlowTask extends Record<EndState, PossibleRuns> {
  task: Task;
  rule: string;
  needs: RuleNeeds;
  upstream: FlowTask[];
  downstream: FlowTask[];
  /** Its rule is met. */
  ready: PossibleRuns;
  /** Its rule is met, and no decider has skipped it. */
  runs: PossibleRuns;
}

export interface Flow {
  /** Upstream first. */
  tasks: Map<string, FlowTask>;
  space: RunSpace;
}

/** What a task does to those after it. */
interface Effects {
  outcome: TaskOutcomes;
  sparing: Decision["sparing"] | undefined;
  /** A Reject or a short circuit, here or above, skips all descendants. */
  sweeps: PossibleRuns;
}

const DEFAULT_RULE = TASK_OPTIONS.triggerRule.default;

export function inStates(task: FlowTask, states: readonly EndState[]): PossibleRuns {
  let possible: PossibleRuns = null;
  for (const state of states) possible = either(possible, task[state]);
  return possible;
}

/** An unknown rule is an error of its own, and should not bring a train of warnings with it. */
function ruleOf({ options: { triggerRule } }: Task): string {
  return typeof triggerRule === "string" && RULE_NEEDS.has(triggerRule) ? triggerRule : DEFAULT_RULE;
}

function runsWithVerdict(space: RunSpace, upstream: FlowTask[], { some, every, early }: Needs): PossibleRuns {
  let possible: PossibleRuns = null;
  for (const each of upstream) possible = either(possible, inStates(each, some));
  if (!early) for (const each of upstream) possible = space.both(possible, inStates(each, every));
  return possible;
}

function analyse(dag: DagGraph): Flow {
  const { order, incoming, outgoing, tasks: byId } = topologyOf(dag);
  const space = new RunSpace();
  const tasks = new Map<string, FlowTask>();
  const effects = new Map<FlowTask, Effects>();
  const decisionOf = decisionsIn(dag);
  const waitsForMishap = ({ to }: Edge): boolean =>
    !RULE_NEEDS.get(ruleOf(byId.get(to)!))!.ready.some.includes("success");

  for (const task of order) {
    const rule = ruleOf(task);
    const needs = RULE_NEEDS.get(rule)!;
    const upstream = [...new Set(incoming.get(task.id)!.map(({ from }) => tasks.get(from)!))];
    const startsAtOnce = upstream.length === 0 || rule === "always";
    const ready = startsAtOnce ? ANY_RUN : runsWithVerdict(space, upstream, needs.ready);

    let spared: PossibleRuns = ANY_RUN;
    let passedOver: PossibleRuns = null;
    let sweeps: PossibleRuns = null;
    // A skip overrides any state, so a task that does not wait for its decider can both run and be skipped.
    let races = rule === "always" || (needs.ready.early && upstream.length > 1);
    for (const each of upstream) {
      const above = effects.get(each)!;
      const choices = task.teardown ? undefined : above.sparing?.get(task.id);
      sweeps = either(sweeps, above.sweeps);
      if (!choices) races ||= above.sweeps !== null;
      else {
        spared = space.both(spared, above.outcome.spares(choices));
        passedOver = either(passedOver, space.both(each.success, above.outcome.passesOver(choices)));
      }
    }
    passedOver = either(passedOver, sweeps);
    const runs = races ? ready : space.both(ready, spared);

    const edges = outgoing.get(task.id)!;
    const decision = decisionOf(task);
    const choices = decision ? decision.choices : 1;
    // The instances of a mapped task can end in several ways at once.
    const hasOneOutcome = !task.mapped && !(races && passedOver !== null);
    const isTracked = choices !== undefined && hasOneOutcome && (decision || edges.some(waitsForMishap));
    const outcome = isTracked ? space.track(task.id, choices) : UNTRACKED;
    const failed = space.both(runs, outcome.doesNotSucceed);
    const ended = (needs: Needs): PossibleRuns => runsWithVerdict(space, upstream, needs);
    const skipped = either(either(ended(needs.skipped), passedOver), task.selfSkip ? runs : null);
    const flow: FlowTask = {
      task,
      rule,
      needs,
      upstream,
      downstream: [],
      ready,
      runs,
      success: space.both(runs, outcome.succeeds),
      failed,
      skipped: space.both(skipped, outcome.doesNotSucceed),
      upstream_failed: space.both(ended(needs.upstream_failed), outcome.doesNotSucceed),
    };
    if (task.branching && "skips" in task.branching && task.branching.skips === "descendants")
      sweeps = either(sweeps, space.both(runs, outcome.passesOver([0])));
    for (const each of upstream) each.downstream.push(flow);
    tasks.set(task.id, flow);
    effects.set(flow, { outcome, sparing: decision?.sparing, sweeps });
  }
  return { tasks, space };
}

/** It holds no tasks where there is nothing to find: every task runs, and every failure reaches a leaf. */
export const flowOf = memoized((dag: DagGraph): Flow => {
  const isPlain = dag.tasks.every((task) => !task.branching && ruleOf(task) === DEFAULT_RULE);
  return isPlain || dag.cyclic ? { tasks: new Map(), space: new RunSpace() } : analyse(dag);
});
