// What has been read of one real run. Lists are read whole, and what takes a request for each instance within bounds.

import { dequal } from "dequal";
import type { JsonValue } from "../../sdk/api/json.ts";
import { RETURN_KEY, SKIP_KEY } from "../../sdk/runtime/messages.ts";
import type { DagGraph } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { formatCount } from "../limits.ts";
import type { LogEntry, SourceFrame, XCom } from "../runs/source.ts";
import { isFinished } from "../runs/states.ts";
import type {
  AirflowApi,
  DeployedDag,
  InstanceKey,
  Pool,
  RealInstance,
  RealRun,
  RealTry,
  RunEvent,
} from "./api.ts";
import { unlessRefused } from "./refusals.ts";

/** A part is absent until it has been read. */
export interface SeenInstance {
  row: RealInstance;
  /** What Airflow has put away of it, at each retry and Clear. */
  earlier?: RealTry[];
  /** By try number. */
  logs: Map<number, LogEntry[]>;
  /** By key. Undefined where it has none. */
  values: Map<string, JsonValue | undefined>;
  xcoms?: XCom[];
}

export interface SeenRun {
  dag: DeployedDag;
  run: RealRun;
  instances: SeenInstance[];
  events: RunEvent[];
  /** Read only if a task may be waiting for it. */
  previous?: SeenRun;
  /** Read only if a task is scheduled. */
  pools?: Pool[];
  /** What could not be read, or was left unread, by its subject. */
  unseen: Map<string, string>;
}

/** How many instances have each part read without being asked for. */
export const GLANCE = { tries: 20, logs: 10, choices: 50, results: 50 };
export const WHOLE: typeof GLANCE = { tries: Infinity, logs: Infinity, choices: Infinity, results: Infinity };

export const keyOf = ({ taskId, mapIndex }: { taskId: string; mapIndex: number }): string =>
  `${mapIndex} ${taskId}`;

/** Whether its row tells of a try. One that is scheduled or queued has the next number already, and the last dates. */
export const hasTry = ({ state, tryNumber, queuedAt, startDate }: RealTry): boolean =>
  tryNumber > 0 && queuedAt !== null && startDate !== null && state !== "scheduled" && state !== "queued";

export const retriesOf = (dag: DagGraph, taskId: string): number =>
  Number(topologyOf(dag).tasks.get(taskId)?.options.retries ?? 0);

/** Reads the parts of one run. A part that is refused is noted in `unseen`, and the rest goes on. */
export class RunReader {
  readonly seen: SeenRun;
  readonly #api: AirflowApi;

  constructor(api: AirflowApi, seen: SeenRun) {
    this.#api = api;
    this.seen = seen;
  }

  /** With an earlier reading, what has not changed since is not asked for again. */
  static async read(api: AirflowApi, dag: DeployedDag, run: RealRun, before?: SeenRun): Promise<RunReader> {
    const known = new Map(before?.instances.map((each) => [keyOf(each.row), each]));
    const instances = (await api.instances(runKeyOf(run))).map((row): SeenInstance => {
      const old = known.get(keyOf(row));
      return old && isFinished(row.state) && dequal(old.row, row)
        ? old
        : { row, logs: new Map(), values: new Map() };
    });
    return new RunReader(api, { dag, run, instances, events: [], unseen: new Map() });
  }

  /** Reads what the reasons rest on. */
  async readEvidence(most = GLANCE): Promise<void> {
    const { seen } = this;
    const { instances, run } = seen;
    const some = (...states: string[]): boolean => instances.some(({ row }) => states.includes(row.state));
    seen.events =
      (await this.#unlessRefused("Clears and marks", () => this.#api.events(runKeyOf(run)))) ?? [];
    const marked = new Set(seen.events.flatMap((event) => (event.op === "mark" ? event.task : [])));
    const retried = instances
      .filter((each) => this.#hasHistory(each))
      .sort((a, b) => Number(a.row.state === "success") - Number(b.row.state === "success"));
    const failed = instances
      .filter(
        ({ row }) =>
          hasTry(row) && (["failed", "up_for_retry"].includes(row.state) || marked.has(row.taskId)),
      )
      .sort((a, b) => (a.row.endDate ?? Infinity) - (b.row.endDate ?? Infinity));
    await Promise.all([
      ...this.#first(most.tries, retried, "Earlier tries").map((each) => this.readTries(each)),
      ...this.#first(most.logs, failed, "Logs of failures").map((each) =>
        this.readLog(each, each.row.tryNumber),
      ),
      some("skipped") && this.#readValues(SKIP_KEY, most.choices, "Branch choices"),
      some("scheduled") && this.#readPools(),
      some("none") && this.#readPrevious(),
    ]);
  }

  readResults(most = GLANCE): Promise<void> {
    return this.#readValues(RETURN_KEY, most.results, "Results");
  }

  async readTries(instance: SeenInstance): Promise<void> {
    const { tryNumber } = instance.row;
    if (instance.earlier || !this.#hasHistory(instance)) return;
    const tries = await this.#unlessRefused("Earlier tries", () => this.#api.tries(this.#keyOf(instance)));
    const known = tries?.filter((each) => each.tryNumber > 0 && each.tryNumber <= tryNumber);
    // The last is the row itself.
    instance.earlier = known?.at(-1)?.tryNumber === tryNumber ? known.slice(0, -1) : known;
  }

  async readLog(instance: SeenInstance, tryNumber: number): Promise<void> {
    if (instance.logs.has(tryNumber)) return;
    const { row } = instance;
    const isOver = tryNumber < row.tryNumber || isFinished(row.state) || row.state === "up_for_retry";
    const entries = await this.#unlessRefused("Logs", () =>
      this.#api.log({ ...this.#keyOf(instance), tryNumber, isOver }),
    );
    const refusal = {
      level: "warning",
      logger: "dagwright",
      message: this.seen.unseen.get("Logs")!,
    } as const;
    instance.logs.set(
      tryNumber,
      entries?.map(({ at, line }) => ({
        at: at || (row.startDate ?? 0),
        line: { ...line, frames: line.frames?.flatMap((frame) => this.#inBundle(frame)) },
      })) ?? [{ at: row.startDate ?? 0, line: refusal }],
    );
  }

  async readXComs(instance: SeenInstance): Promise<void> {
    if (instance.xcoms) return;
    const keys = (await this.#unlessRefused("XComs", () => this.#api.xcomKeys(this.#keyOf(instance)))) ?? [];
    const shown = this.#first(GLANCE.results, keys, "A task's XComs");
    await Promise.all(shown.map((key) => this.#readValue(instance, key, "XComs")));
    instance.xcoms = shown.flatMap((key) => {
      const value = instance.values.get(key);
      return value === undefined ? [] : { key, value };
    });
  }

  #hasHistory({ row }: SeenInstance): boolean {
    const wasCleared = row.maxTries > retriesOf(this.seen.dag.graph, row.taskId);
    return row.queuedAt !== null && (row.tryNumber > 1 || wasCleared);
  }

  #keyOf({ row: { taskId, mapIndex } }: SeenInstance): InstanceKey {
    return { ...runKeyOf(this.seen.run), taskId, mapIndex };
  }

  /** A worker may keep the bundle in another folder than the Dag processor does. */
  #inBundle(frame: SourceFrame): SourceFrame[] {
    const { bundleFolder, graph } = this.seen.dag;
    if (bundleFolder && frame.file.startsWith(bundleFolder))
      return [{ ...frame, file: frame.file.slice(bundleFolder.length) }];
    return frame.file.endsWith(`/${graph.entry}`) ? [{ ...frame, file: graph.entry }] : [];
  }

  #first<Item>(most: number, items: Item[], subject: string): Item[] {
    if (items.length > most)
      this.seen.unseen.set(subject, `${subject}: only ${most} of ${formatCount(items.length)} were read.`);
    return items.slice(0, most);
  }

  #unlessRefused<T>(subject: string, read: () => Promise<T>): Promise<T | undefined> {
    return unlessRefused(this.seen.unseen, subject, read);
  }

  async #readValue(instance: SeenInstance, key: string, subject: string): Promise<void> {
    if (instance.values.has(key)) return;
    const xcom = await this.#unlessRefused(subject, () => this.#api.xcom({ ...this.#keyOf(instance), key }));
    if (xcom !== undefined) instance.values.set(key, xcom?.value);
  }

  async #readValues(key: string, most: number, subject: string): Promise<void> {
    const query = { ...runKeyOf(this.seen.run), key, most: Math.min(most, Number.MAX_SAFE_INTEGER) };
    const owners = await this.#unlessRefused(subject, () => this.#api.xcomOwners(query));
    if (owners === null)
      this.seen.unseen.set(subject, `${subject} were not read, since they are more than ${most}.`);
    const wanted = new Set(owners?.map(keyOf));
    const instances = this.seen.instances.filter(({ row }) => wanted.has(keyOf(row)));
    await Promise.all(instances.map((each) => this.#readValue(each, key, subject)));
  }

  async #readPools(): Promise<void> {
    this.seen.pools = await this.#unlessRefused("Pools", () => this.#api.pools());
  }

  async #readPrevious(): Promise<void> {
    const { dag, run } = this.seen;
    if (run.logicalDate === null || !dag.graph.tasks.some(({ options }) => options.dependsOnPast)) return;
    const [previous] = await this.#api.runs({ dagId: run.dagId, limit: 1, before: run.logicalDate });
    this.seen.previous = previous && (await RunReader.read(this.#api, dag, previous)).seen;
  }
}

const runKeyOf = ({ dagId, runId }: RealRun): { dagId: string; runId: string } => ({ dagId, runId });
