// Finds the tasks that end otherwise when others take longer. Each other order is really played, from a
// scenario, so whatever is reported can be played again.

import type { DagRunState } from "../../../sdk/runtime/messages.ts";
import { mostTelling, type TaskState } from "../../runs/states.ts";
import { listOf, quote } from "../../words.ts";
import type { DagPlan } from "../components/dag-processor.ts";
import { BOUNDS, SECOND } from "../config.ts";
import { reachable } from "../rules/priority.ts";
import { withScripts } from "../scenario/edit.ts";
import { type Scenario, type Script, TEN_YEARS } from "../scenario/schema.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { nameOf } from "../why/words.ts";
import { slowdowns, suspectsIn } from "./suspects.ts";

export interface Race {
  task: string;
  /** The one that it has in this run comes first. */
  states: TaskState[];
  /** Where it has one state, yet may run before a decider skips it: the numbers of tries that it may get. */
  tries?: number[];
}

/** How a task ends. For a mapped one, the most telling state and the highest try number. */
export interface TaskEnding {
  state: TaskState;
  tryNumber: number;
}

export interface OtherOrder {
  /** Laid over the scripts of the Dag's tasks, these play it. */
  tasks: Record<string, Script>;
  /** The tasks that then end otherwise. */
  endings: Record<string, TaskEnding>;
  /** The run's. */
  state: DagRunState;
  sentence: string;
}

export interface Races {
  races: Race[];
  /** Between them, they show every state of every race. */
  otherOrders: OtherOrder[];
  /** If the search was cut: the tasks whose rules allow a race that it did not show. */
  untriedRaces?: string[];
}

/** A simulation at rest. `cost` is in events, and counts a real process as many. */
export interface Played {
  world: World;
  cost: number;
}

/** Plays a scenario for some Dags. Undefined if it has not come to rest within so many events. */
export type Replay = (
  scenario: Scenario,
  start: readonly string[],
  most: number,
) => Promise<Played | undefined>;

/** What the search needs of a run. It is read at once, since the simulation may move in time meanwhile. */
interface Observed {
  run: DagRun;
  dag: DagPlan;
  /** Among the runs of its Dag. A run's id may be made from the time. */
  place: number;
  /** The Dag whose start led to it. */
  origin: string;
  rows: TaskInstance[];
  endings: Map<string, TaskEnding>;
  suspects: ReturnType<typeof suspectsIn>;
}

/** By run id, for the finished runs whose rules allow a race. With no `replay`, none is tried. */
export async function findRaces(
  { world, cost }: Played,
  scenario: Scenario,
  replay?: Replay,
): Promise<Map<number, Races>> {
  const observed = world.runs.values().flatMap((run) => observe(world, run) ?? []);
  const costPerInstance = cost / world.instances.size;
  const spent = new Map<string, number>();
  let left: number = BOUNDS.racesInAll;
  const found = new Map<number, Races>();

  for (const each of observed) {
    const { dag, rows, origin } = each;
    const room = (): number => Math.min(left, BOUNDS.racesOfDag - (spent.get(dag.id) ?? 0));
    const spend = (amount: number): void => {
      left -= amount;
      spent.set(dag.id, (spent.get(dag.id) ?? 0) + amount);
    };
    let start: readonly string[] = [origin];
    let price = rows.length * costPerInstance;
    const play = async (tasks: OtherOrder["tasks"]): Promise<Ending | undefined> => {
      if (!replay || price > room()) return undefined;
      const played = await replay(withScripts(scenario, dag.id, tasks), start, room());
      price = played?.cost ?? room();
      spend(price);
      return played && endingIn(played.world, each);
    };
    // A Dag is played by itself, unless the others have a part in how its run ends.
    if (world.settings.start.length > 1) {
      const alone = await play({});
      if (!alone || differences(each, alone).length > 0) [start, price] = [world.settings.start, cost];
    }

    const orders: OtherOrder[] = [];
    const tried = new Set([""]);
    let isCut = false;
    for (const slow of slowdowns(dag, rows, each.suspects)) {
      spend(rows.length);
      const key = String(slow.map(({ id }) => id).sort());
      const ending = tried.has(key) ? null : await play(slowerScripts(each, slow));
      tried.add(key);
      if (ending) orders.push(orderOf(each, slow, ending));
      isCut ||= ending === undefined;
      if (isCut && (!replay || price > room())) break;
    }
    found.set(each.run.id, summarise(each, orders, isCut));
  }
  return found;
}

function observe(world: World, run: DagRun): Observed | undefined {
  const suspects = run.endDate === null ? [] : suspectsIn(world, run);
  if (suspects.length === 0) return undefined;
  let first = run;
  while (first.triggeredBy !== null) first = world.run(world.instances.get(first.triggeredBy)?.run ?? 0);
  return {
    run,
    dag: world.dag(run.dagId),
    place: world.runsOf(run.dagId).indexOf(run),
    origin: first.dagId,
    rows: world.instancesIn(run),
    endings: endingsIn(world, run),
    suspects,
  };
}

function endingsIn(world: World, run: DagRun): Map<string, TaskEnding> {
  const endingOf = (rows: TaskInstance[]): TaskEnding => ({
    state: mostTelling(rows.map(({ state }) => state)),
    tryNumber: Math.max(0, ...rows.map(({ tryNumber }) => tryNumber)),
  });
  const { tasks } = world.dag(run.dagId);
  return new Map(tasks.map(({ id, index }) => [id, endingOf(world.instancesOf(run, index))]));
}

const isSame = (a: TaskEnding, b: TaskEnding): boolean => a.state === b.state && a.tryNumber === b.tryNumber;

interface Ending {
  state: DagRunState;
  endings: Map<string, TaskEnding>;
}

function hasTimedOut({ reason }: TaskInstance): boolean {
  return reason.kind === "run-timeout" || (reason.kind === "try-failed" && reason.failure.kind === "timeout");
}

/** Undefined if the run did not end, or ran into a timeout that it had kept clear of: that shows no race. */
function endingIn(world: World, { dag, place, rows }: Observed): Ending | undefined {
  const run = world.runsOf(dag.id)[place];
  if (!run || run.endDate === null) return undefined;
  if (world.instancesIn(run).filter(hasTimedOut).length > rows.filter(hasTimedOut).length) return undefined;
  return { state: run.state, endings: endingsIn(world, run) };
}

/** Only what a race can reach counts. Elsewhere a slower task may change what depends on the clock. */
function differences({ dag, suspects, endings }: Observed, other: Ending): [string, TaskEnding][] {
  const starts = suspects.map(({ row }) => row.taskIndex);
  const reach = dag.options.failFast ? undefined : reachable(dag.tasks, starts, "downstream");
  return [...other.endings].filter(
    ([id, ending]) => !isSame(ending, endings.get(id)!) && (reach?.has(dag.byId.get(id)!.index) ?? true),
  );
}

/** Long enough for all else to go as far as it can, tasks that this run skipped included. */
function slowSeconds({ run, dag }: Observed): number {
  return Math.ceil(((run.endDate! - run.createdAt) / SECOND + dag.tasks.length) / 10) * 10;
}

function slowerScripts(observed: Observed, slow: TaskInstance[]): OtherOrder["tasks"] {
  const seconds = Math.min(slowSeconds(observed), TEN_YEARS);
  const scripts = new Map<string, Script>();
  for (const { taskId, taskIndex, mapIndex } of slow) {
    const others = (scripts.get(taskId) ?? observed.dag.tasks[taskIndex]!.script).secondsByIndex;
    scripts.set(taskId, mapIndex < 0 ? { seconds } : { secondsByIndex: { ...others, [mapIndex]: seconds } });
  }
  return Object.fromEntries(scripts);
}

function changeClause(own: TaskEnding, { state, tryNumber }: TaskEnding): string {
  if (state !== own.state) return `ends as ${state}`;
  return tryNumber === 0 ? "never starts" : `gets to try ${tryNumber} before it ends as ${state}`;
}

function orderOf(observed: Observed, slow: TaskInstance[], ending: Ending): OtherOrder {
  const changes = differences(observed, ending);
  const effects = [
    listOf(changes.map(([id, other]) => `${quote(id)} ${changeClause(observed.endings.get(id)!, other)}`)),
    ...(ending.state === observed.run.state
      ? []
      : [`the run ${ending.state === "failed" ? "fails" : "succeeds"}`]),
  ];
  return {
    tasks: slowerScripts(observed, slow),
    endings: Object.fromEntries(changes),
    state: ending.state,
    sentence: `If ${listOf(slow.map(nameOf))} ${slow.length === 1 ? "takes" : "take"} longer, ${effects.join(", and ")}.`,
  };
}

/** Keeps the orders that show something new, those that slow the fewest tasks first. */
function summarise({ endings, suspects }: Observed, orders: OtherOrder[], isCut: boolean): Races {
  const seen = new Map([...endings].map(([id, ending]) => [id, [ending]]));
  const sizeOf = ({ tasks }: OtherOrder): number => Object.keys(tasks).length;
  const otherOrders = orders
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .filter((order) => {
      const news = Object.entries(order.endings).filter(
        ([id, ending]) => !seen.get(id)!.some((each) => isSame(each, ending)),
      );
      for (const [id, ending] of news) seen.get(id)!.push(ending);
      return news.length > 0;
    });
  const races = [...seen].flatMap(([task, all]): Race[] => {
    const states = [...new Set(all.map(({ state }) => state))];
    if (states.length > 1) return [{ task, states }];
    return all.length > 1 ? [{ task, states, tries: all.map(({ tryNumber }) => tryNumber) }] : [];
  });
  const untried = new Set(
    suspects.flatMap(({ row }) => (seen.get(row.taskId)!.length > 1 ? [] : row.taskId)),
  );
  return { races, otherOrders, ...(isCut && untried.size > 0 && { untriedRaces: [...untried] }) };
}
