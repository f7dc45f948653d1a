// Where the rules allow a race in a finished run, and which tasks to slow down to bring it out.
//
// If every instance gets one verdict whichever of its upstream ends first, and no decider or failFast can
// catch it at different stages, the run has only one ending. Most runs are so, and nothing is played for them.

import { isFailed, isFinished } from "../../runs/states.ts";
import type { DagPlan } from "../components/dag-processor.ts";
import { setupsOf, tallyFor } from "../components/dependencies.ts";
import { reachable } from "../rules/priority.ts";
import { judgeRule, NO_UPSTREAM, type Verdict } from "../rules/trigger-rules.ts";
import { type DagRun, slotOf, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { rowAt } from "../why/sentences.ts";

export interface Suspect {
  row: TaskInstance;
  /** The instances that have a say in its state. */
  rivals: TaskInstance[];
  /** Those of them that would settle it by ending first. */
  settlers: TaskInstance[];
}

/** Upstream instances that ended alike mostly have a like effect. */
const SETTLERS_PER_STATE = 3;

export function suspectsIn(world: World, run: DagRun): Suspect[] {
  const rows = world.instancesIn(run);
  const failed = rows.find(({ state, reason }) => state === "failed" && reason.kind === "try-failed");
  if (failed && world.dag(run.dagId).options.failFast) return besideFailure(world, rows, failed);
  return rows.flatMap((row) => suspect(world, row) ?? []);
}

function besideFailure(world: World, rows: TaskInstance[], failed: TaskInstance): Suspect[] {
  const before = reachable(world.dagOf(failed).tasks, [failed.taskIndex], "upstream");
  const others = rows.filter((row) => row !== failed && (row.mapIndex >= 0 || !before.has(row.taskIndex)));
  const rivals = [failed, ...others];
  return others.map((row) => ({ row, rivals, settlers: [failed, row] }));
}

function suspect(world: World, row: TaskInstance): Suspect | undefined {
  const { options, mapping } = world.taskOf(row);
  const deciders = (world.skippers.get(slotOf(row.id)) ?? []).map((id) => world.instance(id));
  const tally = tallyFor(world, row);
  const sources = mapping?.sources.flatMap((index) => world.instancesOf(world.run(row.run), index)) ?? [];
  const needed = [...setupsOf(world, row), ...sources];
  const isUniform = tally.total < 2 || tally.success === tally.total;
  if (isUniform && deciders.length + needed.length === 0) return undefined;

  const judged = (some: TaskInstance[]): Verdict => {
    const part = { ...NO_UPSTREAM, total: tally.total };
    for (const { state } of some) if (isFinished(state)) part[state]++;
    return judgeRule(options.triggerRule, part, row.mapIndex);
  };
  const upstream = world.upstreamOf(row).filter((each) => !deciders.includes(each));
  const firsts = new Map<TaskInstance, Verdict>(upstream.map((each) => [each, judged([each])]));
  for (const each of needed) {
    if (each.state !== "success") firsts.set(each, isFailed(each.state) ? "upstream_failed" : "skipped");
  }
  for (const each of deciders) firsts.set(each, "skipped");
  const verdicts = new Set([...firsts.values(), judged(upstream)]);
  verdicts.delete("wait");
  // A mapped task that starts early may not know its length yet.
  const expandsEarly = sources.length > 0 && tally.total > 1 && [...firsts.values()].includes("ready");
  if (verdicts.size < 2 && !expandsEarly) return undefined;

  const counts = new Map<string, number>();
  const settlers = [...firsts].flatMap(([each, verdict]) => {
    counts.set(each.state, (counts.get(each.state) ?? 0) + 1);
    return verdict !== "wait" && counts.get(each.state)! <= SETTLERS_PER_STATE
      ? [each, ...originOf(world, each)]
      : [];
  });
  // A decider may also catch it still at work.
  return { row, rivals: [...firsts.keys(), ...(deciders.length > 0 ? [row] : [])], settlers };
}

/** What brought an instance that did not run to its state. The rest of its upstream may well be late. */
function originOf(world: World, { reason }: TaskInstance): TaskInstance[] {
  const first = "firstCause" in reason ? rowAt(world, reason.firstCause) : undefined;
  const choice = first?.reason ?? reason;
  const origin = world.instances.get(choice.kind === "not-chosen" ? choice.decider : (first?.id ?? -1));
  return origin ? [origin] : [];
}

/** Sets of instances to slow down, the likeliest first. `rows` are all of the run's. A set may come up twice. */
export function* slowdowns(
  dag: DagPlan,
  rows: TaskInstance[],
  suspects: Suspect[],
): Generator<TaskInstance[]> {
  const rowsOf = dag.tasks.map((): TaskInstance[] => []);
  for (const row of rows) rowsOf[row.taskIndex]!.push(row);
  const upstreamOf = ({ taskIndex }: TaskInstance) =>
    dag.tasks[taskIndex]!.upstream.flatMap((index) => rowsOf[index]!);

  /** Only a task that runs can be slow, so one that did not is held up by the nearest that did. */
  const holdingUp = (late: TaskInstance[], first?: TaskInstance): TaskInstance[] => {
    const spared = reachable(dag.tasks, first ? dag.tasks[first.taskIndex]!.upstream : [], "upstream");
    const seen = new Set(late);
    for (const row of seen) if (row.tries.length === 0) for (const each of upstreamOf(row)) seen.add(each);
    return [...seen].filter((row) => row.tries.length > 0 && row !== first && !spared.has(row.taskIndex));
  };

  for (const { rivals, settlers } of suspects) for (const first of settlers) yield holdingUp(rivals, first);
  for (const { settlers } of suspects) for (const last of settlers) yield holdingUp([last]);
  for (const first of new Set(suspects.flatMap(({ settlers }) => settlers))) yield holdingUp(rows, first);
}
