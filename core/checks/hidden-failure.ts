import { freeName } from "../free-name.ts";
import type { DagGraph, Task } from "../graph/graph.ts";
import type { Fix } from "../graph/problem.ts";
import { listOf } from "../words.ts";
import type { Check } from "./check.ts";
import type { DagSource } from "./dag-source.ts";
import { confirmerOf } from "./flow/confirm-by-playing.ts";
import { type Flow, type FlowTask, flowOf } from "./flow/flow.ts";
import { verdictGivenUpstream } from "./flow/verdict-given-upstream.ts";

/** Each edge of a fix is proved by a run of its own. */
const MOST_EDGES_IN_FIX = 20;

function leafFix(id: string, hidden: string[]): Fix | undefined {
  if (hidden.length > MOST_EDGES_IN_FIX) return undefined;
  return {
    title: `Add a last task, "${id}", that fails the run`,
    intent: {
      op: "batch",
      intents: [
        { op: "add-task", id },
        { op: "set-option", task: id, name: "triggerRule", value: "none_failed" },
        ...hidden.map((from) => ({ op: "connect" as const, from, to: id })),
      ],
    },
  };
}

function freshId({ tasks, groups }: DagGraph): string {
  const taken = new Set([...tasks, ...groups].map(({ id }) => id));
  return freeName("outcome", "_", (id) => taken.has(id));
}

/** One with a callback or an outlet goes to a worker, and still has nothing to fail at. */
const cannotFail = ({ empty, operator }: Task): boolean =>
  empty === true || /^(?:Empty|Dummy)Operator$/.test(operator?.type ?? "");

const FAILS = /^[^#/\n]*\b(?:raise\b(?! +AirflowSkip)|throw\b|exit\([1-9])/m;
const READS_STATES = /\bget_?task_?(?:instances?|states?)\b|\bget_ti_count\b/i;

/** A watcher runs on a failure, and fails so that the run does. One that runs in any case first looks at the states. */
function isWatcher({ task, rule, needs }: FlowTask, source: DagSource): boolean {
  if (rule === "all_success") return false;
  if (source.endingOf(task) === "throws") return true;
  if (/(?:^|[;&\n])\s*(?:exit +[1-9]\d*|false)[\s;]*$/.test(`${task.operator?.arguments.bash_command}`))
    return true;
  const text = source.textOf(task);
  return FAILS.test(text) && (!needs.ready.some.includes("success") || READS_STATES.test(text));
}

/** For each task, the upstream tasks whose failure may end there and reach no leaf, with the runs in which. */
function suspects({ tasks, space }: Flow, throwing: Set<string>): Map<FlowTask, [FlowTask, bigint][]> {
  const reachesLeaf = new Set<FlowTask>();
  const absorbed = new Map<FlowTask, [FlowTask, bigint][]>();
  for (const flow of [...tasks.values()].reverse()) {
    if (flow.downstream.length === 0) reachesLeaf.add(flow);
    const ready = verdictGivenUpstream(space, flow, flow.needs.ready);
    const skipped = verdictGivenUpstream(space, flow, flow.needs.skipped);
    absorbed.set(flow, []);
    for (const upstream of flow.upstream) {
      const possible =
        (throwing.has(flow.task.id) ? null : ready(upstream, "failed")) ?? skipped(upstream, "failed");
      if (possible !== null) absorbed.get(flow)!.push([upstream, possible]);
      else if (reachesLeaf.has(flow)) reachesLeaf.add(upstream);
    }
  }
  // A task that cannot fail stands for those whose failure it passes on.
  const causesAt = (flow: FlowTask): [FlowTask, bigint][] => {
    const found = new Map(absorbed.get(flow));
    for (const [each, possible] of found) {
      if (!cannotFail(each.task) || reachesLeaf.has(each)) continue;
      const ended = new Map(absorbed.get(each));
      for (const above of each.upstream)
        if (!ended.has(above) && !found.has(above)) found.set(above, possible);
    }
    return [...found].filter(([each]) => !cannotFail(each.task) && !reachesLeaf.has(each));
  };
  return new Map(Array.from(tasks.values(), (flow) => [flow, causesAt(flow)]));
}

export const hiddenFailure: Check = {
  code: "hidden-failure",
  severity: "warning",
  *find(dag, source) {
    // Setups and teardowns have rules of their own for what fails a run.
    if (dag.tasks.some(({ setup, teardown }) => setup || teardown)) return;
    const flow = flowOf(dag);
    const confirm = confirmerOf(dag);
    const watchers = [...flow.tasks.values()]
      .filter((each) => isWatcher(each, source))
      .map(({ task }) => task.id);
    const isHidden = ([{ task }, possible]: [FlowTask, bigint]): boolean =>
      confirm(
        () => flow.space.example(possible),
        [task.id, ...watchers],
        ({ succeeded, stateOf }) => succeeded && stateOf(task.id) === "failed",
      ) ?? true;

    let leafId: string | undefined;
    for (const [{ task, rule, needs }, upstream] of suspects(flow, new Set(watchers))) {
      const hidden = upstream.filter(isHidden).map(([each]) => each.task.id);
      if (hidden.length === 0) continue;
      leafId ??= freshId(dag);
      yield {
        message: `"${task.id}" hides failures of ${listOf(hidden.map((id) => `"${id}"`))}: ${rule} does not pass them on, and only the last tasks decide whether a run failed.`,
        // A rule that asks for one success among several is there to put up with the others' failure.
        severity: needs.ready.some.join() === "success" ? "info" : "warning",
        at: source.placeOfKey(task.declared, "triggerRule"),
        task: task.id,
        fix: leafFix(leafId, hidden),
      };
    }
  },
};
