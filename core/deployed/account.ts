// Accounts for a real run by the simulator's rules. The run is written into a simulator's database in the
// order in which it happened, and at each verdict of the real scheduler ours is asked for its own.

import { cached } from "../cached.ts";
import type { DagGraph } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";
import { isFinished, type TaskState } from "../runs/states.ts";
import { causedBy, setState } from "../simulator/components/database.ts";
import { judge, notChosen } from "../simulator/components/dependencies.ts";
import type { Reason } from "../simulator/state/reasons.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import { World } from "../simulator/state/world.ts";
import { isoDate } from "../simulator/time.ts";
import { rowAt } from "../simulator/why/sentences.ts";
import { nameOf, STATE_VERBS } from "../simulator/why/words.ts";
import type { RealRun } from "./api.ts";
import type { Course } from "./course.ts";
import { slotReason, told, tryReason } from "./own-reasons.ts";
import { graphOfRun, skippedBy } from "./run-graph.ts";
import { hasTimedOut, runReason, suspicion, UNACCOUNTED } from "./run-reason.ts";
import { addRun } from "./run-rows.ts";
import type { SeenRun } from "./seen-run.ts";

export class Account {
  readonly seen: SeenRun;
  readonly world: World;
  readonly graph: DagGraph;
  readonly runId: number;
  /** By instance, upstream first. */
  readonly courses = new Map<number, Course>();
  /** By instance: a sentence to follow its own. */
  readonly remarks = new Map<number, string>();
  /** The instances whose state our rules do not give. */
  readonly unaccounted = new Set<number>();
  /** By task: the instances that had it skipped, each with all that it skipped. */
  readonly #deciders = new Map<string, { id: number; skipped: string[] }[]>();
  readonly #choices = new Map<number, Reason>();
  #firstFailure: TaskInstance | undefined;

  /** `idOf` gives a run its handle. */
  constructor(seen: SeenRun, idOf: (run: RealRun) => number, now: number) {
    this.seen = seen;
    this.graph = graphOfRun(seen);
    this.world = new World([this.graph], [], { now: isoDate(now) });
    this.runId = idOf(seen.run);
    const { world } = this;
    if (seen.previous) {
      const reason = told(`it is so in the run ${seen.previous.run.runId}`);
      for (const [id, course] of addRun(world, seen.previous, idOf(seen.previous.run)))
        setState(world, world.instance(id), course.seen.row.state, reason, "scheduler");
    }
    this.courses = addRun(world, seen, this.runId);
    for (const [id, course] of this.courses) {
      const decider = { id, skipped: skippedBy(course.seen, this.graph) ?? [] };
      for (const task of decider.skipped) addUnder(this.#deciders, task, decider);
    }
    this.#playInOrder();
    this.#judgeAtRest();
    this.#setClock(now);
    if (world.run(this.runId).since < 0) this.#endRun();
  }

  #endRun(): void {
    const { world } = this;
    const run = world.run(this.runId);
    world.runs.set(run.id, {
      ...run,
      reason: runReason(world, this.seen, run),
      since: world.events.length - 1,
    });
  }

  #setClock(now: number): void {
    this.world.clock.value = { now, steps: 0 };
  }

  #playInOrder(): void {
    const { world, seen } = this;
    const steps: [at: number, take: () => void][] = [];
    /** By task index: when the last of its instances came into its state. */
    const settled = new Map<number, number>();
    for (const [id, course] of this.courses) {
      const { row } = course.seen;
      const task = world.taskOf(world.instance(id));
      let at = seen.run.runAfter;
      for (const [index, each] of course.tries.entries()) {
        const state =
          course.isOwn && index === course.tries.length - 1 ? row.state : (each.outcome ?? "running");
        at = each.outcome ? (each.endDate ?? each.startDate) : each.startDate;
        steps.push([at, () => this.#endTry(id, state, index)]);
      }
      // A mark keeps the date of the verdict that it replaces, which the tasks after it have gone by.
      if (course.tries.length === 0 && row.endDate !== null && row.endDate < (course.overruledBy?.at ?? 0))
        steps.push([row.endDate, () => this.#takeOwnVerdict(id)]);
      if (!course.isOwn) {
        const fallback = (): number =>
          row.startDate !== null && seen.run.endDate !== null
            ? seen.run.endDate
            : task.upstream.reduce((latest, index) => Math.max(latest, settled.get(index) ?? 0), 0);
        at = Math.max(at, course.overruledBy?.at ?? row.endDate ?? fallback());
        steps.push([at, () => this.#decide(id, this.#reasonNow(id))]);
      }
      settled.set(task.index, Math.max(at, settled.get(task.index) ?? 0));
    }
    // A mark does not reopen a run, which then stays as the states before the mark left it.
    const { endDate } = seen.run;
    if (endDate !== null && seen.events.some(({ op, at }) => op === "mark" && at > endDate))
      steps.push([endDate, () => this.#endRun()]);
    for (const [at, take] of steps.sort(([a], [b]) => a - b)) {
      this.#setClock(at);
      take();
    }
  }

  #endTry(id: number, state: TaskState, index: number): void {
    const { world } = this;
    const course = this.courses.get(id)!;
    const { tryNumber, maxTries, startDate, endDate } = course.tries[index]!;
    const tries = course.tries.slice(0, index + 1).map(({ maxTries: _, ...each }) => each);
    const changes = { tryNumber, maxTries, startDate, endDate, tries, worker: course.seen.row.host };
    const before = world.instance(id);
    const reason =
      (state === "skipped" && this.#notChosen(before)) ||
      tryReason(world, { ...before, ...changes, state }, course);
    const row = setState(world, before, state, reason, "api-server", changes);
    if (state === "failed") this.#firstFailure ??= row;
  }

  #takeOwnVerdict(id: number): void {
    const row = this.world.instance(id);
    const choice = this.#notChosen(row);
    const verdict = choice ? ({ state: "skipped", reason: choice } as const) : judge(this.world, row);
    if (typeof verdict === "object") setState(this.world, row, verdict.state, verdict.reason, "scheduler");
    else if (verdict === "ready" && this.world.taskOf(row).graph.empty)
      setState(this.world, row, "success", { kind: "empty" }, "scheduler");
  }

  #decide(id: number, reason: Reason | undefined): void {
    const { world } = this;
    const { state, tryNumber, maxTries, startDate, endDate } = this.courses.get(id)!.seen.row;
    const dates = isFinished(state) ? { startDate, endDate } : { startDate: null, endDate: null };
    const before = world.instance(id);
    if (reason) this.unaccounted.delete(id);
    else this.unaccounted.add(id);
    const why = reason ?? told(`${UNACCOUNTED}. By them, ${this.#expected(before)}.${suspicion(this.seen)}`);
    setState(world, before, state, why, "scheduler", { tryNumber, maxTries, ...dates });
  }

  #expected(row: TaskInstance): string {
    const judgement = judge(this.world, row);
    if (typeof judgement === "object") return `it would be ${judgement.state}`;
    return judgement === "ready" ? "it would have run" : "it would still be waiting";
  }

  #notChosen(row: TaskInstance): Reason | undefined {
    const { world } = this;
    const decider = this.#deciders
      .get(row.taskId)
      ?.find(({ id }) => [-1, row.mapIndex].includes(world.instance(id).mapIndex));
    if (!decider) return undefined;
    return cached(this.#choices, decider.id, () =>
      notChosen(world, world.instance(decider.id), decider.skipped, false),
    );
  }

  /** What accounts for the real state of an instance that did not come into it by a try, as things stand. */
  #reasonNow(id: number): Reason | undefined {
    const { world, seen } = this;
    const {
      seen: { row: real },
      overruledBy,
    } = this.courses.get(id)!;
    const { state } = real;
    const row = world.instance(id);
    const { graph, mapping } = world.taskOf(row);
    if (overruledBy?.op === "mark") return { kind: "marked" };
    if (overruledBy?.op === "mark-run") return told(`someone marked its run as ${overruledBy.state}`);
    if (overruledBy) return this.#firstFailure && { kind: "fail-fast", ...causedBy(this.#firstFailure) };
    if (state === "scheduled" || state === "queued") return slotReason(seen, real);
    if (state === "none") {
      if (seen.dag.paused && seen.run.state === "running") return told("the Dag is paused");
      return { kind: real.tryNumber > 0 ? "cleared" : "created" };
    }
    if (state === "restarting") return { kind: "cleared" };
    if (state === "success" && real.tryNumber > 0 && real.queuedAt === null) return { kind: "empty" };
    if (state === "removed" && !graph.operator) return told("the Dag no longer has this task");

    const choice = state === "skipped" && this.#notChosen(row);
    if (choice) return choice;
    const judgement = judge(world, row);
    if (typeof judgement === "object" && judgement.state === state) return judgement.reason;
    if (state === "removed" && real.mapIndex >= 0) return { kind: "index-gone" };
    if (mapping && real.mapIndex < 0 && judgement === "ready") {
      const source =
        typeof mapping.length === "object" && "task" in mapping.length ? mapping.length.task : null;
      if (state === "skipped") return { kind: "empty-map", source };
      if (state === "upstream_failed")
        return told("it could not be expanded: what it is mapped over gave no list");
    }
    return state === "skipped" && hasTimedOut(world, seen) ? { kind: "run-timeout" } : undefined;
  }

  /** The dates are not always those of the verdict: a Clear keeps the old ones, and machines' clocks differ. */
  #judgeAtRest(): void {
    const { world } = this;
    const isPast = (event: number): boolean => world.instance(rowAt(world, event).id).since !== event;
    for (const [id, { isOwn, overruledBy }] of this.courses) {
      const row = world.instance(id);
      if (isOwn) this.#checkStart(row);
      if (isOwn || overruledBy) continue;
      const cause = "cause" in row.reason ? row.reason.cause : undefined;
      if (!this.unaccounted.has(id) && (cause === undefined || !isPast(cause))) continue;
      this.#setClock(row.endDate ?? world.now);
      const reason = this.#reasonNow(id);
      if (reason || cause === undefined) this.#decide(id, reason);
      else {
        const since = world.instance(rowAt(world, cause).id);
        this.remarks.set(
          id,
          `Since then ${nameOf(since)} ${STATE_VERBS[since.state]}, but this task was not cleared.`,
        );
      }
    }
  }

  /** A task that ran needs accounting for too, if its rule had already ruled that out. */
  #checkStart(row: TaskInstance): void {
    const judgement = judge(this.world, row);
    if (typeof judgement !== "object" || judgement.reason.kind !== "trigger-rule") return;
    const { cause, rule } = judgement.reason;
    const upstream = rowAt(this.world, cause);
    if (this.world.events[cause]!.at >= row.startDate! || upstream.endDate! >= row.startDate!) return;
    this.unaccounted.add(row.id);
    this.remarks.set(
      row.id,
      `Our rules do not account for its running: its rule is ${rule}, and ${nameOf(upstream)} ${STATE_VERBS[upstream.state]}.${suspicion(this.seen)}`,
    );
  }
}
