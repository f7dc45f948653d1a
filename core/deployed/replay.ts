// A real run as a scenario. It scripts what tasks and users did, and leaves the rest to the rules,
// so that the same night can be played on other code.

import { RETURN_KEY } from "../../sdk/runtime/messages.ts";
import type { JsonValue } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";
import type { TaskState } from "../runs/states.ts";
import { SecretFilter } from "../share/secrets.ts";
import { SECOND } from "../simulator/config.ts";
import type { Action, Attempt, DagScenario, Scenario, Script } from "../simulator/scenario/schema.ts";
import { Session } from "../simulator/session.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import { isoDate } from "../simulator/time.ts";
import { nameOf } from "../simulator/why/words.ts";
import { listOf } from "../words.ts";
import type { Account } from "./account.ts";
import type { RunEvent } from "./api.ts";
import type { Course } from "./course.ts";
import { skippedBy } from "./run-graph.ts";
import { retriesOf } from "./seen-run.ts";

export interface Replay {
  scenario: Scenario;
  /** What was masked as secret, and where the replay ends otherwise than the run did. */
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

/** The executor's own delay often decides which of two tasks ends first. Less than a second is left out. */
function secondsQueued({ seen: { row } }: Course): number {
  const ms = row.queuedAt === null || row.startDate === null ? 0 : row.startDate - row.queuedAt;
  return ms < SECOND ? 0 : ms / SECOND;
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
  if (!first) return undefined;
  // A mapped task's instances share one wait. The shortest is the executor's; the rest was for each other's slots.
  const queued = Math.min(...tried.map(({ course }) => secondsQueued(course))) || undefined;
  if (first.row.mapIndex < 0) {
    const { row, course, attempts } = first;
    const skips = skippedBy(course.seen, account.graph);
    return { attempts, queued, seconds: secondsOf(course), returns: results.get(row.id), skips };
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
    queued,
    secondsByIndex: byIndex(({ course }) => secondsOf(course)),
    returnsByIndex: byIndex(({ row }) => results.get(row.id)),
  };
}

function markOf(
  { taskId, mapIndex }: { taskId: string; mapIndex: number },
  state: "success" | "failed" | "skipped",
): Action {
  return { op: "mark", task: taskId, ...(mapIndex >= 0 && { mapIndex }), state };
}

/** Each is taken when the replay next comes to rest. */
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
    const ended = [...account.courses.values()].filter(({ overruledBy }) => overruledBy === event);
    // Downstream first, or the first mark would let the others start.
    return ended
      .reverse()
      .map(({ seen: { row } }) => markOf(row, row.state === "skipped" ? row.state : event.state));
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

function scenarioOf(account: Account, own: DagScenario): Scenario {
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

/** The instances that end otherwise than they did, upstream first, when it is played on the deployed Dag. */
async function strayed(
  account: Account,
  own: DagScenario,
): Promise<{ rows: TaskInstance[]; names: string[] }> {
  const scenario = JSON.parse(JSON.stringify(scenarioOf(account, { ...own, skipHandlers: true })));
  const session = new Session({ dags: [account.graph], scenario });
  await session.play();
  const played = new Map(session.view.instances(0).map((row) => [nameOf(row), row.state]));
  const rows = [...account.courses.keys()]
    .map((id) => account.world.instance(id))
    .filter((row) => played.get(nameOf(row)) !== row.state);
  return {
    rows,
    names: [
      ...rows.map(nameOf),
      ...(session.view.run(0)?.state === account.seen.run.state ? [] : ["the run"]),
    ],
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
  const scripts = new Map<string, Script>();
  for (const [id, rows] of byTask) {
    const script = scriptOf(account, rows, results);
    if (script) scripts.set(id, script);
  }
  const actions = seen.events.flatMap((event) => actionsOf(account, event));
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
  let { rows, names: others } = await strayed(account, own);
  // Up to Airflow 3.1 a decider also skips a task that has started. A mark does that by any version's rules.
  const lateSkips = rows
    .filter(({ reason }) => reason.kind === "not-chosen")
    .map((row) => markOf(row, "skipped"));
  if (lateSkips.length > 0) {
    const withSkips = [...actions, ...lateSkips];
    const { names } = await strayed(account, { ...own, actions: withSkips });
    if (names.length < others.length) [own.actions, others] = [withSkips, names];
  }
  return {
    scenario: JSON.parse(JSON.stringify(scenarioOf(account, own))),
    notes: [
      ...(masked.length > 0 ? [`What looks secret is masked in ${listOf(masked)}.`] : []),
      ...(others.length > 0
        ? [`Played on the deployed Dag, ${listOf(others)} will not end as in the real run.`]
        : []),
    ],
  };
}
