// A real run as a scenario. It scripts what tasks and users did, and leaves the rest to the rules,
// so that the same night can be played on other code.

import { RETURN_KEY } from "../../sdk/runtime/messages.ts";
import type { JsonValue } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";
import type { TaskState } from "../runs/states.ts";
import { SecretFilter } from "../share/secrets.ts";
import { SECOND } from "../simulator/config.ts";
import type { Action, Attempt, DagScenario, Scenario, Script } from "../simulator/scenario/schema.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import { isoDate } from "../simulator/time.ts";
import { nameOf } from "../simulator/why/words.ts";
import { listOf } from "../words.ts";
import type { Account } from "./account.ts";
import type { RunEvent } from "./api.ts";
import type { Course } from "./course.ts";
import { inRealOrder } from "./real-order.ts";
import { skippedBy } from "./run-graph.ts";
import { retriesOf } from "./seen-run.ts";
import { originOf } from "./waits.ts";

export interface Replay {
  scenario: Scenario;
  /** What was masked as secret, what stands for a race, and where the replay ends otherwise than the run did. */
  notes: string[];
}

const ATTEMPT_OF: Partial<Record<TaskState, Attempt>> = {
  success: "success",
  failed: "fail",
  up_for_retry: "fail",
  skipped: "skip",
};

/** None for an instance that never got to run. */
function attemptsOf(account: Account, row: TaskInstance): Attempt[] {
  const { tries, seen } = account.courses.get(row.id)!;
  // Where a Clear is not known, only what came after it can be played.
  const isCleared = account.seen.events.some(({ op }) => op === "clear" || op === "mark");
  const first = isCleared ? 1 : Math.max(1, seen.row.maxTries - retriesOf(account.graph, row.taskId) + 1);
  const outcomes = new Map(tries.map(({ tryNumber, outcome }) => [tryNumber, outcome]));
  const attempts: Attempt[] = [];
  for (
    let tryNumber = Math.min(first, row.tryNumber);
    tryNumber <= (tries.at(-1)?.tryNumber ?? -1);
    tryNumber++
  ) {
    const outcome = outcomes.has(tryNumber) ? outcomes.get(tryNumber) : "failed";
    attempts.push((outcome && ATTEMPT_OF[outcome]) ?? "hang");
  }
  // The replay has none of Airflow's latency, and would get further in the same time.
  const wasWaiting = row.reason.kind === "run-timeout" || row.state === "queued";
  return attempts.length === 0 && wasWaiting ? ["hang"] : attempts;
}

/** Of its last try that has ended. */
function secondsOf({ tries }: Course): number | undefined {
  const last = tries.findLast(({ endDate }) => endDate !== null);
  return last && Math.max(0, last.endDate! - last.startDate) / SECOND;
}

/** `results` are by instance. */
function scriptOf(
  account: Account,
  rows: TaskInstance[],
  results: Map<number, JsonValue>,
): Script | undefined {
  const tried = rows
    .map((row) => ({ row, course: account.courses.get(row.id)!, attempts: attemptsOf(account, row) }))
    .filter(({ attempts }) => attempts.length > 0);
  const [first] = tried;
  // It takes no time, even where the handlers are skipped.
  if (!first)
    return rows.some((row) => row.tryNumber > 0 && account.world.taskOf(row).graph.empty)
      ? { empty: true }
      : undefined;
  if (first.row.mapIndex < 0) {
    const { row, course, attempts } = first;
    const skips = skippedBy(course.seen, account.graph);
    return { attempts, seconds: secondsOf(course), returns: results.get(row.id), skips };
  }
  const byIndex = <Value>(
    read: (each: (typeof tried)[number]) => Value | undefined,
  ): Record<string, Value> | undefined => {
    const entries = tried
      .map((each) => [each.row.mapIndex, read(each)])
      .filter(([, value]) => value !== undefined);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return {
    attempts: ["success"],
    attemptsByIndex: byIndex(({ attempts }) =>
      attempts.every((each) => each === "success") ? undefined : attempts,
    ),
    secondsByIndex: byIndex(({ course }) => secondsOf(course)),
    returnsByIndex: byIndex(({ row }) => results.get(row.id)),
  };
}

/** Each is taken when the replay next comes to rest, but for the mark that cut a run short. */
function actionsOf(account: Account, event: RunEvent): Action[] {
  const { byId, tasks } = account.world.dag(account.graph.id);
  const reach = "upstream" in event && {
    downstream: event.downstream || undefined,
    upstream: event.upstream || undefined,
  };
  if (event.op === "mark") {
    const { task, mapIndex, state } = event;
    return byId.has(task) ? [{ op: "mark", task, mapIndex, state, ...reach }] : [];
  }
  if (event.op === "mark-run") {
    const mark = { op: event.op, state: event.state };
    const isMidway = [...account.courses.values()].some(
      ({ overruledBy, tries }) => overruledBy === event && tries.at(-1)?.outcome === null,
    );
    // After a Clear or another mark, the replay's clock is no longer the real one.
    const isOnClock = account.seen.events.find(({ op }) => op === "clear" || op.startsWith("mark")) === event;
    return [
      isMidway && isOnClock ? { ...mark, at: Math.max(0, event.at - originOf(account)) / SECOND } : mark,
    ];
  }
  if (event.op !== "clear") return [];
  const roots = tasks
    .filter(({ upstream }) => upstream.length === 0)
    .map(({ id }) => ({ task: id, downstream: true }));
  const targets = event.targets?.filter(({ task }) => byId.has(task)) ?? roots;
  return targets.map((target) => ({
    op: "clear",
    ...reach,
    ...target,
    onlyFailed: event.onlyFailed || undefined,
  }));
}

/** Airflow keeps only a task's last result. A list that was longer before a Clear gets its length back until then. */
function restoreLengths(account: Account, scripts: Map<string, Script>, clear: Action | undefined): void {
  const { world } = account;
  if (clear?.op !== "clear") return;
  for (const { index, graph } of world.dag(account.graph.id).tasks) {
    const length = graph.mapped?.length;
    if (typeof length !== "object" || !("task" in length)) continue;
    const script = scripts.get(length.task);
    const [returns, count] = [script?.returns, world.instancesOf(world.run(account.runId), index).length];
    if (!Array.isArray(returns) || returns.length === 0 || returns.length >= count) continue;
    script!.returns = Array.from({ length: count }, (_, at) => returns[at] ?? null);
    clear.tasks = { [length.task]: { returns }, ...clear.tasks };
  }
}

function scenarioOf(account: Account, own: DagScenario): Scenario & { now: string } {
  const { run, pools, instances } = account.seen;
  const used = new Set(instances.flatMap(({ row }) => (row.state === "scheduled" ? row.pool : [])));
  const lacking = [...used].filter((pool) => pools?.every(({ name }) => name !== pool));
  return {
    format: 1,
    now: isoDate(Math.max(run.runAfter, run.logicalDate ?? 0)),
    logicalDate: run.logicalDate === null ? null : isoDate(run.logicalDate),
    ...(lacking.length > 0 && { pools: Object.fromEntries(lacking.map((pool) => [pool, 0])) }),
    dags: Object.fromEntries([[run.dagId, own]]),
  };
}

/** The run's conf and results with their secrets masked, and a name for each that had one. */
function withoutSecrets({ seen, courses, world }: Account, files?: ReadonlyMap<string, string>) {
  const filter = new SecretFilter(files);
  filter.learn(seen.run.conf);
  for (const { row, values } of seen.instances) filter.learn(values.get(RETURN_KEY) ?? null, row.taskId);
  const masked: string[] = [];
  const safe = (value: JsonValue, name: string, what: string): JsonValue => {
    const { kept, leftOut } = filter.json(value, name);
    if (leftOut.length > 0) masked.push(what);
    return kept;
  };
  const conf = safe(seen.run.conf, "conf", "the run's conf") as typeof seen.run.conf;
  const results = new Map<number, JsonValue>();
  for (const [id, course] of courses) {
    const [row, value] = [world.instance(id), course.seen.values.get(RETURN_KEY)];
    if (value !== undefined) results.set(id, safe(value, row.taskId, `the result of ${nameOf(row)}`));
  }
  return { conf, results, masked };
}

/** `files` are the project's, if there is one: its secrets are then known under any name. */
export async function replayOf(account: Account, files?: ReadonlyMap<string, string>): Promise<Replay> {
  const { world, seen } = account;
  const { conf, results, masked } = withoutSecrets(account, files);
  const byTask = new Map<string, TaskInstance[]>();
  for (const id of account.courses.keys()) addUnder(byTask, world.instance(id).taskId, world.instance(id));
  const deeds = seen.events.flatMap((event) =>
    actionsOf(account, event).map((action) => ({ event, action })),
  );
  const actions = deeds.map(({ action }) => action);
  const scripts = new Map<string, Script>();
  for (const [id, rows] of byTask) {
    const script = scriptOf(account, rows, results);
    if (script) scripts.set(id, script);
  }
  restoreLengths(
    account,
    scripts,
    actions.findLast(({ op }) => op === "clear"),
  );
  const own: DagScenario = {
    ...(Object.keys(conf).length > 0 && { conf }),
    tasks: Object.fromEntries(scripts),
    ...(actions.length > 0 && { actions }),
  };
  const atRest = deeds.flatMap(({ event, action }) => (action.at === undefined ? event.at : []));
  const { timed, notes } = await inRealOrder(account, own, {
    atRest,
    scenarioOf: (part) => scenarioOf(account, part),
  });
  return {
    scenario: JSON.parse(JSON.stringify(scenarioOf(account, timed))),
    notes: [...(masked.length > 0 ? [`What looks secret is masked in ${listOf(masked)}.`] : []), ...notes],
  };
}
