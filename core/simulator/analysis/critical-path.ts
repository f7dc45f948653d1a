import type { WithHistory } from "../../runs/extras.ts";
import { type DagRun, holdsSlot, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";

/**
 * Walks back from the instance that ran last, each time to the instance that it last waited for: the one
 * whose slot it took, or else the last of those upstream. Only a history tells of slots.
 */
export function criticalPath(world: World, source: WithHistory | undefined, run: DagRun): TaskInstance[] {
  const endOf = (row: TaskInstance): number => row.endDate ?? world.now;
  const latest = (rows: TaskInstance[]): TaskInstance | undefined =>
    rows.reduce<TaskInstance | undefined>((a, b) => (a && endOf(a) >= endOf(b) ? a : b), undefined);

  const path = new Set<TaskInstance>();
  const ran = (row: TaskInstance): boolean => row.tries.length > 0 && row.startDate !== null;
  for (let row = latest(world.instancesIn(run).filter(ran).reverse()); row; ) {
    // Tries that take turns at one slot lead back to an instance that is on the path already.
    const holder = source && ran(row) && !path.has(row) ? slotHolder(world, source, row) : undefined;
    if (ran(row)) path.add(row);
    const startDate = row.startDate!;
    row =
      holder ??
      latest(world.upstreamOf(row).filter(({ endDate }) => endDate !== null && endDate <= startDate));
  }
  return [...path].reverse();
}

/** If its latest try had to wait to be queued, the instance of its run that made room; best one of its own pool. */
function slotHolder(world: World, source: WithHistory, row: TaskInstance): TaskInstance | undefined {
  const changes = source.history(row.id, "task-state");
  const at = changes.findLastIndex(({ event }) => event.row.state === "queued" && event.at <= row.startDate!);
  const [scheduled, queued] = [changes[at - 1]!, changes[at]!];
  if (scheduled.event.at === queued.event.at) return undefined;

  const holders: TaskInstance[] = [];
  for (let index = queued.moment - 1; world.events[index]!.at === queued.event.at; index--) {
    const event = world.events[index]!;
    if (event.type === "task-state" && event.from && holdsSlot(event.from) && !holdsSlot(event.row.state))
      holders.push(world.instance(event.instance));
  }
  const { pool } = world.taskOf(row).options;
  const ofRun = holders.filter(({ run }) => run === row.run);
  return ofRun.find((holder) => world.taskOf(holder).options.pool === pool) ?? ofRun[0];
}
