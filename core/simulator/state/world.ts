import type { HITLDetail } from "../../../sdk/runtime/messages.ts";
import type { DagGraph } from "../../graph/graph.ts";
import type { StoredState, XCom } from "../../runs/source.ts";
import { type DagPlan, planDag, type TaskPlan } from "../components/dag-processor.ts";
import type { DiskWrite, Handover } from "../components/disks.ts";
import type { Lane } from "../components/queueing.ts";
import type { Trigger } from "../components/triggerer.ts";
import type { ProcessCommand } from "../runtime.ts";
import type { Connection, Scenario, Script, Service } from "../scenario/schema.ts";
import { type ActionList, type Settings, settingsOf } from "../scenario/settings.ts";
import type { Agenda, Timer } from "./agenda.ts";
import type { SimEvent } from "./events.ts";
import { Counts, Journal, JournaledValue, OwnedRows, Table } from "./journal.ts";
import type { List } from "./list.ts";
import type { Process } from "./process.ts";
import type { Assumption } from "./reasons.ts";
import {
  type AssetEvent,
  type DagRun,
  instanceId,
  type Progress,
  type Tally,
  type TaskInstance,
  type Variable,
} from "./rows.ts";

/** The whole state of one simulated deployment. Only `step` changes it, and only through the journal. */
export class World {
  readonly journal = new Journal();
  readonly events: SimEvent[] = [];
  /** For each event, the journal position that shows the state just after it. */
  readonly positions: number[] = [];
  readonly settings: Settings;
  /** The number of events at which the step under way is to break off, so that an action can come in. */
  breaksAt = Number.POSITIVE_INFINITY;

  // The metadata database. Keys are run ids, slots or instance ids, as the names below say.
  readonly runs = new Table<number, DagRun>(this.journal);
  readonly instances = new Table<number, TaskInstance>(this.journal);
  /** By slot: how many instances a mapped task has, once it is expanded. */
  readonly mapLengths = new Table<number, number>(this.journal);
  readonly xcoms = new OwnedRows<XCom>(this.journal);
  readonly stateStores = new OwnedRows<StoredState>(this.journal);
  readonly forms = new Table<number, HITLDetail>(this.journal);
  readonly triggers = new Table<number, Trigger>(this.journal);
  /** By Dag: the updates that it has heard of, while its condition waits for more. */
  readonly assetQueues = new Table<string, readonly AssetEvent[]>(this.journal);
  readonly assetHistory = new JournaledValue<List<{ at: number; event: AssetEvent }>>(
    this.journal,
    undefined,
  );
  readonly variables = new Table<string, Variable>(this.journal);
  readonly connections = new Table<string, Connection>(this.journal);

  // Indexes over it, which keep the cost of an event in step with what the event touches.
  readonly runsOfDag = new Table<string, readonly number[]>(this.journal);
  readonly unfinishedRunsOfDag = new Table<string, readonly number[]>(this.journal);
  readonly progress = new Table<number, Progress>(this.journal);
  /** By slot. */
  readonly tallies = new Table<number, Tally>(this.journal);
  /** By slot: the instances that have told Airflow to skip the task. */
  readonly skippers = new Table<number, readonly number[]>(this.journal);
  /** By run: the tasks to judge in its next pass. */
  readonly unjudged = new Table<number, List<number>>(this.journal);
  readonly usedSlots = new Counts<string>(this.journal);

  // What the components keep in memory.
  readonly agenda = new JournaledValue<Agenda>(this.journal, null);
  /** By run: when its next scheduler pass is due. */
  readonly passes = new Table<number, number>(this.journal);
  readonly queueingDue = new JournaledValue(this.journal, false);
  readonly lanes = new Table<string, Lane>(this.journal);
  readonly queued = new JournaledValue<readonly number[]>(this.journal, []);
  readonly processes = new Table<number, Process>(this.journal);
  /** By instance. */
  readonly pids = new Table<number, number>(this.journal);
  /** By Celery worker: the pid of the last process that it started. */
  readonly lastPidOn = new Counts<string>(this.journal);
  readonly lastPid = new JournaledValue(this.journal, 0);
  /** By pid: when a process that polls an unchanged run would like to ask again. */
  readonly idlePolls = new Table<number, number>(this.journal);
  readonly lastTriggerClock = new JournaledValue(this.journal, Number.NEGATIVE_INFINITY);
  /** Commands that wait to be sent to task processes. */
  readonly outbox = new JournaledValue<List<ProcessCommand>>(this.journal, undefined);

  // The disks of the machines that tasks run on.
  /** By machine. */
  readonly diskWrites = new Table<string, List<DiskWrite>>(this.journal);
  readonly writesOfPath = new Table<string, List<DiskWrite>>(this.journal);
  /** By pid: its machine's writes, as they stood at its last command. */
  readonly diskWritesHeard = new Table<number, List<DiskWrite>>(this.journal);
  readonly diskBytes = new JournaledValue(this.journal, 0);
  /** By the instance that read. */
  readonly handovers = new Table<number, Handover>(this.journal);

  /** The components and workers that are not running. */
  readonly stopped = new Table<string, true>(this.journal);
  /** Timers that came due while the component that acts on them could not. */
  readonly parked = new JournaledValue<List<Timer>>(this.journal, undefined);
  /** Counts each time that the API server goes out of reach or comes back. */
  readonly apiChanges = new JournaledValue(this.journal, 0);

  // The scenario's course.
  /** By slot: scripts that an action has changed. */
  readonly scripts = new Table<number, Script>(this.journal);
  /** By instance: what its latest try takes for granted. */
  readonly assumptions = new Table<number, Assumption>(this.journal);
  /** By the index of an HTTP answer. */
  readonly answersGiven = new Counts<number>(this.journal);
  readonly actionsTaken = new Counts<ActionList>(this.journal);
  /** `steps` counts the steps taken since the clock last moved. */
  readonly clock: JournaledValue<{ now: number; steps: number }>;

  readonly #graphs: Map<string, DagGraph>;
  readonly #projectDagIds: Set<string>;
  readonly #plans = new Map<string, DagPlan>();

  constructor(dags: readonly DagGraph[], start: readonly string[], scenario: Scenario & { now: string }) {
    this.settings = settingsOf(scenario, start);
    this.clock = new JournaledValue(this.journal, { now: this.settings.startsAt, steps: 0 });
    this.#graphs = new Map(dags.filter((dag) => dag.loads).map((dag) => [dag.id, dag]));
    this.#projectDagIds = new Set(dags.map(({ id }) => id));
    for (const [key, value] of this.settings.variables) this.variables.set(key, { value, description: null });
    for (const [id, connection] of this.settings.connections) this.connections.set(id, connection);
    for (const name of this.settings.stopped) this.stopped.set(name, true);
  }

  /** The stopped component that keeps this one from working: itself, or the database that it needs. */
  outageOf(service: Service): Service | undefined {
    if (this.stopped.get(service)) return service;
    return service !== "broker" && this.stopped.get("database") ? "database" : undefined;
  }

  get now(): number {
    return this.clock.value.now;
  }

  /** A step that works through a list asks before each item, and leaves the rest to a later step. */
  get mustBreak(): boolean {
    return this.events.length >= this.breaksAt;
  }

  emit(event: SimEvent): void {
    this.events.push(event);
    this.positions.push(this.journal.position);
  }

  graphs(): Iterable<DagGraph> {
    return this.#graphs.values();
  }

  hasDag(dagId: string): boolean {
    return this.#graphs.has(dagId);
  }

  /** A Dag that the project does not declare may well be deployed from elsewhere. */
  isOutside(dagId: string): boolean {
    return !this.#projectDagIds.has(dagId);
  }

  /** The run of an outside Dag is assumed to have succeeded. */
  stateOfRun(dagId: string, runId: string): DagRun["state"] | undefined {
    return this.isOutside(dagId) ? "success" : this.findRun(dagId, runId)?.state;
  }

  dag(dagId: string): DagPlan {
    let plan = this.#plans.get(dagId);
    if (!plan) {
      plan = planDag(this.#graphs.get(dagId)!, this.settings.dags.get(dagId) ?? {});
      this.#plans.set(dagId, plan);
    }
    return plan;
  }

  run(id: number): DagRun {
    return this.runs.get(id)!;
  }

  runsOf(dagId: string): DagRun[] {
    return (this.runsOfDag.get(dagId) ?? []).map((id) => this.run(id));
  }

  findRun(dagId: string, runId: string): DagRun | undefined {
    return this.runsOf(dagId).find((run) => run.runId === runId);
  }

  instance(id: number): TaskInstance {
    return this.instances.get(id)!;
  }

  dagOf(instance: TaskInstance): DagPlan {
    return this.dag(this.run(instance.run).dagId);
  }

  taskOf(instance: TaskInstance): TaskPlan {
    return this.dagOf(instance).tasks[instance.taskIndex]!;
  }

  /** One instance, several for an expanded task, or none when the run is outside the task's dates. */
  instancesOf(run: DagRun, taskIndex: number): TaskInstance[] {
    const slot = run.firstSlot + taskIndex;
    const single = this.instances.get(instanceId(slot, -1));
    if (single) return [single];
    const length = this.mapLengths.get(slot) ?? 0;
    return Array.from({ length }, (_, mapIndex) => this.instance(instanceId(slot, mapIndex)));
  }

  instancesIn(run: DagRun): TaskInstance[] {
    return this.dag(run.dagId).tasks.flatMap((task) => this.instancesOf(run, task.index));
  }

  /** Within a mapped group, an instance follows only those of its own map index. */
  upstreamOf(instance: TaskInstance): TaskInstance[] {
    const run = this.run(instance.run);
    const { upstream, mapping, options } = this.taskOf(instance);
    const group = options.triggerRule.startsWith("one_") ? undefined : mapping?.group;
    return upstream.flatMap((index) => {
      if (!group || this.dagOf(instance).tasks[index]!.mapping?.group !== group)
        return this.instancesOf(run, index);
      const at = (mapIndex: number) => this.instances.get(instanceId(run.firstSlot + index, mapIndex));
      return at(-1) ?? at(instance.mapIndex) ?? [];
    });
  }

  processOf(instance: TaskInstance): Process | undefined {
    return this.processes.get(this.pids.get(instance.id) ?? -1);
  }

  scriptOf(instance: TaskInstance): Script {
    const slot = this.run(instance.run).firstSlot + instance.taskIndex;
    return this.scripts.get(slot) ?? this.taskOf(instance).script;
  }
}
