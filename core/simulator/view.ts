import type { JsonValue } from "../../sdk/api/json.ts";
import { RETURN_KEY } from "../../sdk/runtime/messages.ts";
import type { DagGraph } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";
import type {
  Bookmark,
  Changes,
  Form,
  Warning,
  Why,
  WithActions,
  WithHistory,
  WithReasons,
} from "../runs/extras.ts";
import type { LogEntry, Run, StoredState, XCom } from "../runs/source.ts";
import { criticalPath } from "./analysis/critical-path.ts";
import { type Hop, hopsOf } from "./analysis/traffic.ts";
import { hasExpired } from "./components/api-server.ts";
import { type Selection, selectInstances, selectToClear } from "./components/clearing.ts";
import { instancesOn } from "./components/executor.ts";
import type { Connection, Executor } from "./scenario/schema.ts";
import type { Worker } from "./scenario/settings.ts";
import type { EventOf, SimEvent } from "./state/events.ts";
import type { DagRun, TaskInstance, Variable } from "./state/rows.ts";
import type { World } from "./state/world.ts";
import { handoverIn, handoverSentence, SHOW_ON_KUBERNETES } from "./why/handovers.ts";
import { noRunSentence, runSentence, sentenceOf } from "./why/sentences.ts";
import { whyInstance, whyRun } from "./why/why.ts";

/** The parts of Airflow as they stand. Numbers are ids of task instances. */
export interface Deployment {
  executor: Executor;
  /** Components and workers, by the names that `stop` and `start` actions take. */
  stopped: string[];
  /** Celery's. Under Kubernetes, an instance's `worker` is its pod. */
  workers: (Worker & { instances: number[] })[];
  /** Handed to the executor: in the broker, or waiting for a pod. */
  queued: number[];
  /** Those with a supervisor. */
  running: number[];
  /** Those of `running` whose supervisor has died, which Airflow has yet to notice. */
  lost: number[];
  /** Those that the triggerer waits for. */
  deferred: number[];
}

/** A simulation at its current moment: a run source with every extra, and the parts of Airflow besides. */
export class View implements WithReasons, WithHistory, WithActions {
  readonly #world: World;
  readonly #moment: () => number;
  /** Event indexes by instance, built when first asked for. */
  #eventsOf = new Map<number, number[]>();
  #indexed = 0;
  #revision = 0;

  constructor(world: World, moment: () => number) {
    this.#world = world;
    this.#moment = moment;
  }

  get now(): number {
    return this.#world.now;
  }

  runs(): DagRun[] {
    return this.#world.runs.values();
  }

  run(id: number): DagRun | undefined {
    return this.#world.runs.get(id);
  }

  dagOf({ dagId }: Run): DagGraph {
    return this.#world.dag(dagId).graph;
  }

  instances(runId: number, taskId?: string): TaskInstance[] {
    const run = this.run(runId);
    if (!run) return [];
    if (taskId === undefined) return this.#world.instancesIn(run);
    const task = this.#world.dag(run.dagId).byId.get(taskId);
    return task ? this.#world.instancesOf(run, task.index) : [];
  }

  instance(id: number): TaskInstance | undefined {
    return this.#world.instances.get(id);
  }

  selection(runId: number, selection: Selection, op: "clear" | "mark"): TaskInstance[] {
    return (op === "clear" ? selectToClear : selectInstances)(this.#world, this.#world.run(runId), selection);
  }

  logs(instance: number, tryNumber: number): LogEntry[] {
    return this.history(instance, "log").flatMap(({ event }) => (event.tryNumber === tryNumber ? event : []));
  }

  xcoms(instance: number): readonly XCom[] {
    return this.#world.xcoms.all(instance);
  }

  returnValue(instance: number): JsonValue | undefined {
    return this.#world.xcoms.get(instance, RETURN_KEY)?.value;
  }

  rendered(instance: number): Record<string, JsonValue> | undefined {
    return this.history(instance, "step").findLast(({ event }) => event.step === 5)?.event.rendered;
  }

  stateStore(instance: number): StoredState[] {
    return this.#world.stateStores.all(instance).filter((row) => !hasExpired(this.#world, row));
  }

  form(instance: number): Form | undefined {
    const row = this.instance(instance);
    const detail = this.#world.forms.get(instance);
    if (row?.reason.kind !== "awaiting-input" || !detail) return undefined;
    return { ...detail, moment: row.since + 1, until: row.reason.until };
  }

  variables(): [key: string, variable: Variable][] {
    return this.#world.variables.entries();
  }

  connections(): [id: string, connection: Connection][] {
    return this.#world.connections.entries();
  }

  history<Type extends SimEvent["type"]>(
    instance: number,
    ...types: Type[]
  ): { moment: number; event: EventOf<Type> }[] {
    const { events } = this.#world;
    for (; this.#indexed < events.length; this.#indexed++) {
      const event = events[this.#indexed]!;
      if (!("instance" in event)) continue;
      addUnder(this.#eventsOf, event.instance, this.#indexed);
    }
    return (this.#eventsOf.get(instance) ?? [])
      .filter(
        (index) => index < this.#moment() && (!types.length || types.includes(events[index]!.type as Type)),
      )
      .map((index) => ({ moment: index + 1, event: events[index] as EventOf<Type> }));
  }

  changesSince(seen?: Bookmark): Changes {
    const bookmark = { moment: this.#moment(), revision: this.#revision };
    if (seen?.revision !== this.#revision) return { instances: null, bookmark };
    const instances = new Set<number>();
    for (
      let index = Math.min(seen.moment, bookmark.moment);
      index < Math.max(seen.moment, bookmark.moment);
      index++
    ) {
      const event = this.#world.events[index]!;
      if (event.type === "run-state" && event.from === null) return { instances: null, bookmark };
      if (event.type === "task-state" || event.type === "xcom") instances.add(event.instance);
      // Expansion replaces the unmapped instance, which has no event of its own for that.
      if (event.type === "task-state" && event.from === null)
        instances.add(event.instance - event.row.mapIndex - 1);
    }
    return { instances, bookmark };
  }

  sentence(instance: number): string {
    return sentenceOf(this.#world, this.#world.instance(instance));
  }

  runSentence(run: number): string {
    return runSentence(this.#world, this.#world.run(run));
  }

  why(instance: number): Why {
    return whyInstance(this.#world, this.#world.instance(instance));
  }

  whyRun(run: number): Why {
    return whyRun(this.#world, this.#world.run(run));
  }

  warning(run: number): Warning | undefined {
    const handover = handoverIn(this.#world, this.#world.run(run));
    return handover && { sentence: handoverSentence(this.#world, handover), fix: SHOW_ON_KUBERNETES };
  }

  whyNoRun(): string {
    return noRunSentence(this.#world);
  }

  deployment(): Deployment {
    const world = this.#world;
    const { executor, workers } = world.settings;
    return {
      executor,
      stopped: world.stopped.entries().map(([name]) => name),
      workers: workers.map((worker) => ({ ...worker, instances: instancesOn(world, worker.name) })),
      queued: [...new Set(world.queued.value)].filter((id) => world.instance(id).state === "queued"),
      running: world.pids.entries().map(([id]) => id),
      lost: world.processes.values().flatMap((each) => (each.stuck === "worker-lost" ? each.instance : [])),
      deferred: world.triggers
        .values()
        .flatMap(({ instance, since }) => (world.instance(instance).since === since ? instance : [])),
    };
  }

  queueOf(instance: number): string {
    return this.#world.taskOf(this.#world.instance(instance)).options.queue;
  }

  /** Which part of Airflow sent what to which, to bring an event about. */
  hops(event: SimEvent): Hop[] {
    return hopsOf(event, this.#world.settings.executor);
  }

  criticalPath(run: number): TaskInstance[] {
    return criticalPath(this.#world, this, this.#world.run(run));
  }

  /** For the session, when it changes the past. */
  forgetAfter(moment: number): void {
    if (moment === this.#world.events.length) return;
    this.#eventsOf = new Map();
    this.#indexed = 0;
    this.#revision++;
  }
}
