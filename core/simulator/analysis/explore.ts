// Tries every branch choice, alone and with each single failure, simplest cases first.

import type { DagGraph } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import { formatCount } from "../../limits.ts";
import { isFailed } from "../../runs/states.ts";
import { listOf, plural, quote } from "../../words.ts";
import { type DagPlan, planDag, type TaskPlan } from "../components/dag-processor.ts";
import { BOUNDS } from "../config.ts";
import type { DagScenario, Script } from "../scenario/schema.ts";
import { type Case, outcomeOf, type RunOutcome } from "./outcome.ts";

export interface HiddenFailure {
  task: string;
  /** The nearest task downstream that does not pass the failure on. */
  hiddenBy: string;
  /** The simplest case in which the task fails and the run succeeds. */
  case: Case;
}

export interface Exploration {
  /** Upstream first. A task is listed only if the cases that were left out could not have run it either. */
  neverRuns: string[];
  hiddenFailures: HiddenFailure[];
  cases: number;
  /** False if the bound cut the search short. What it found still holds. */
  complete: boolean;
  /** What was tried, in words. */
  summary: string;
}

/** A case, and the place in the Dag's order from which further changes to it may be made. */
type Branch = Case & { from: number };

/** A failure upstream never lets a task with one of these rules run. */
const STOPPED_BY_FAILURE = new Set(["all_success", "none_failed", "none_failed_min_one_success"]);
/** These skip a task although nothing upstream was skipped. */
const SKIPS_BY_ITSELF = new Set(["all_failed", "one_failed", "one_done", "all_skipped"]);

/** `work` bounds the search: each case costs one unit for every task and edge. */
export function explore(graph: DagGraph, work: number = BOUNDS.exploration): Exploration {
  const dag = planDag(graph, {});
  const order = topologyOf(graph).order.map(({ id }) => dag.byId.get(id)!);
  const most = Math.max(1, Math.floor(work / (graph.tasks.length + graph.edges.length + 1)));
  const hasRun = new Uint8Array(dag.tasks.length);
  const hidden = new Map<string, HiddenFailure>();
  let cases = 0;

  const play = (branch: Branch): Uint8Array => {
    const outcome = outcomeOf(dag, branch);
    cases++;
    for (let index = 0; index < hasRun.length; index++) hasRun[index]! |= outcome.ran[index]!;
    const [id, another] = branch.fails;
    const task = id === undefined || another !== undefined ? undefined : dag.byId.get(id)!;
    if (
      task &&
      outcome.state === "success" &&
      outcome.states[task.index] === "failed" &&
      !hidden.has(task.id)
    ) {
      const { choices, fails } = branch;
      hidden.set(task.id, {
        task: task.id,
        hiddenBy: absorber(dag, task, outcome),
        case: { choices, fails },
      });
    }
    return outcome.ran;
  };
  /** Plays `starts` and every other choice that follows from them. False if the bound is reached first. */
  const search = (starts: Iterable<Branch>, played: [Branch, Uint8Array][] = []): boolean => {
    const queue = [starts];
    for (const branches of queue) {
      for (const branch of branches) {
        if (cases >= most) return false;
        const ran = play(branch);
        played.push([branch, ran]);
        queue.push(otherChoices(order, branch, ran));
      }
    }
    return true;
  };

  const withoutFailure: [Branch, Uint8Array][] = [];
  const triedChoices = search([{ choices: [], fails: [], from: 0 }], withoutFailure);
  const needsFailure = spread(order, (task) => !STOPPED_BY_FAILURE.has(task.options.triggerRule));
  const loud = alwaysFailsRun(dag, order);
  const matters = (task: TaskPlan): boolean => !loud[task.index] && !hidden.has(task.id);
  const inDoubt = (): boolean => order.some(({ index }) => needsFailure[index] && !hasRun[index]);
  function* failures(): Generator<Branch> {
    for (const [{ choices, from }, ran] of withoutFailure) {
      const doubt = inDoubt();
      for (const [at, task] of order.entries()) {
        const next = Math.max(from, at + 1);
        if (ran[task.index] && (doubt || matters(task))) yield { choices, fails: [task.id], from: next };
        if (task.options.triggerRule !== "all_failed" || task.upstream.length < 2 || hasRun[task.index])
          continue;
        yield { choices, fails: task.upstream.map((index) => dag.tasks[index]!.id), from: next };
      }
    }
  }
  const complete = triedChoices && search(failures());

  const never = order.filter(
    ({ index }) => !hasRun[index] && triedChoices && (complete || !needsFailure[index]),
  );
  const tried = `Tried ${plural(cases, "case")}`;
  return {
    neverRuns: never.map(({ id }) => id),
    hiddenFailures: order.flatMap(({ id }) => hidden.get(id) ?? []),
    cases,
    complete,
    summary: complete
      ? `${tried}: every branch choice, alone and with each single failure that could matter.`
      : `${tried}, simplest first, and stopped: the bound for a Dag of this size is ${formatCount(most)}.`,
  };
}

function* otherChoices(order: TaskPlan[], branch: Branch, ran: Uint8Array): Generator<Branch> {
  for (let at = branch.from; at < order.length; at++) {
    const task = order[at]!;
    if (!ran[task.index]) continue;
    for (const returns of task.choices.slice(1)) {
      yield { choices: [...branch.choices, { task: task.id, returns }], fails: branch.fails, from: at + 1 };
    }
  }
}

/** By task index: whether the test holds for the task or for anything upstream of it. */
function spread(order: TaskPlan[], test: (task: TaskPlan) => boolean): boolean[] {
  const holds: boolean[] = new Array(order.length).fill(false);
  for (const task of order) holds[task.index] = test(task) || task.upstream.some((index) => holds[index]);
  return holds;
}

/** By task index: whether its failure reaches a leaf in every case, by tasks that nothing can skip. */
function alwaysFailsRun(dag: DagPlan, order: TaskPlan[]): boolean[] {
  const skippable = spread(
    order,
    ({ options, upstream }) =>
      SKIPS_BY_ITSELF.has(options.triggerRule) ||
      upstream.some((index) => dag.tasks[index]!.graph.branching !== undefined),
  );
  const loud: boolean[] = new Array(order.length).fill(false);
  const passesOn = (index: number): boolean =>
    loud[index]! && !skippable[index] && STOPPED_BY_FAILURE.has(dag.tasks[index]!.options.triggerRule);
  for (const { index, downstream } of order.toReversed()) {
    loud[index] = downstream.length === 0 || (!dag.options.failFast && downstream.some(passesOn));
  }
  return loud;
}

function absorber(dag: DagPlan, failed: TaskPlan, { states }: RunOutcome): string {
  let task = failed;
  while (isFailed(states[task.index]!)) task = dag.tasks[task.downstream[0]!]!;
  return task.id;
}

/** How the run of a case ends, by task id. */
export function playCase(
  graph: DagGraph,
  which: Case,
): { state: RunOutcome["state"]; tasks: Map<string, RunOutcome["states"][number]> } {
  const { state, states } = outcomeOf(planDag(graph, {}), which);
  return { state, tasks: new Map(graph.tasks.map(({ id }, index) => [id, states[index]!])) };
}

/** "`pick` returns false and `load` fails". */
export function describeCase({ choices, fails }: Case): string {
  const chooses = ({ task, returns }: Case["choices"][number]): string => {
    if (Array.isArray(returns))
      return `${quote(task)} chooses ${listOf(returns.map((id) => quote(`${id}`))) || "no task"}`;
    if (typeof returns === "object") return `${quote(task)} is rejected`;
    return typeof returns === "string"
      ? `${quote(task)} chooses ${quote(returns)}`
      : `${quote(task)} returns ${returns}`;
  };
  return (
    listOf([...choices.map(chooses), ...fails.map((id) => `${quote(id)} fails`)]) || "every task succeeds"
  );
}

/** The part of a scenario that plays a case in the simulator. It runs no handler. */
export function scenarioOfCase({ choices, fails }: Case): DagScenario {
  const scripts = new Map<string, Script>(choices.map(({ task, returns }) => [task, { returns }]));
  for (const task of fails) scripts.set(task, { ...scripts.get(task), attempts: ["fail"] });
  return { skipHandlers: true, tasks: Object.fromEntries(scripts) };
}
