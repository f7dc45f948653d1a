// The runs of one deployed Dag, as a run source.

import { dequal } from "dequal";
import pLimit from "p-limit";
import { didYouMean } from "../../sdk/nearest.ts";
import { RETURN_KEY } from "../../sdk/runtime/messages.ts";
import { cached } from "../cached.ts";
import type { DagGraph, JsonValue } from "../graph/graph.ts";
import type { Why, WithReasons } from "../runs/extras.ts";
import type { Instance, LogEntry, Run, XCom } from "../runs/source.ts";
import { criticalPath } from "../simulator/analysis/critical-path.ts";
import type { TaskInstance } from "../simulator/state/rows.ts";
import { runSentence, sentenceOf } from "../simulator/why/sentences.ts";
import { whyInstance, whyRun } from "../simulator/why/why.ts";
import { listOf } from "../words.ts";
import { Account } from "./account.ts";
import { type AirflowApi, AirflowError, type DeployedDag, type RealRun } from "./api.ts";
import type { Replay } from "./replay.ts";
import { isOfOtherVersion } from "./run-reason.ts";
import { runOfInstance } from "./run-rows.ts";
import { GLANCE, keyOf, RunReader, type SeenInstance, WHOLE } from "./seen-run.ts";

const LISTED_RUNS = 25;
const POLL_MS = { underWay: 3_000, atRest: 15_000 };
const NOT_READ = "It is being read from Airflow.";

interface Held {
  reader: RunReader;
  /** Worked out when first asked for, after each reading. */
  account?: Account;
}

const isUnderWay = ({ state }: RealRun): boolean => state === "queued" || state === "running";

/**
 * Nothing is asked of Airflow but through `open`, `refresh` and `replay`, until `follow` is called.
 * From then on, a read also fetches what it lacks.
 */
export class DeployedRuns implements WithReasons {
  now = Date.now();
  /** Why the last request failed, while following. What was read before it still stands. */
  fault: string | undefined;

  readonly #api: AirflowApi;
  #dag: DeployedDag;
  readonly #ids = new Map<string, number>();
  readonly #listed = new Map<number, RealRun>();
  readonly #held = new Map<number, Held>();
  /** The runs that are read with their results. */
  readonly #opened = new Set<number>();
  /** What was last handed out, so that an unchanged run or instance stays the same object. */
  readonly #shown = { runs: new Map<number, Run>(), instances: new Map<number, Instance>() };
  readonly #asked = new Set<string>();
  readonly #inTurn = pLimit(1);
  #onChange: (() => void) | undefined;

  constructor(api: AirflowApi, dag: DeployedDag) {
    this.#api = api;
    this.#dag = dag;
  }

  /** The newest version, as Airflow tells it. */
  get dag(): DeployedDag {
    return this.#dag;
  }

  /** Reads a run, by default the newest, with its reasons and results. Undefined if there is no such run. */
  open(runId?: string): Promise<Run | undefined> {
    return this.#inTurn(async () => {
      const dagId = this.#dag.graph.id;
      const [run] =
        runId === undefined
          ? await this.#api.runs({ dagId, limit: 1 })
          : [await this.#api.run({ dagId, runId })];
      if (!run) return undefined;
      const id = this.#idOf(run);
      const held = this.#opened.has(id) ? undefined : this.#held.get(id);
      this.#opened.add(id);
      // A view may have had it read already, all but its results.
      if (held && !isUnderWay(run) && dequal(held.reader.seen.run, run)) {
        await held.reader.readResults();
        held.account = undefined;
      } else await this.#read(run);
      return this.run(id);
    });
  }

  /** Lists the latest runs, and reads again those that have been read and may have changed. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      const dagId = this.#dag.graph.id;
      const latest = await this.#api.runs({ dagId, limit: LISTED_RUNS });
      const names = new Set(latest.map(({ runId }) => runId));
      for (const [id, run] of this.#listed) {
        // It may have been deleted.
        if (!names.has(run.runId) && !this.#held.has(id)) {
          this.#listed.delete(id);
          continue;
        }
        const older =
          !names.has(run.runId) && isUnderWay(run) && (await this.#api.run({ dagId, runId: run.runId }));
        if (older) latest.push(older);
      }
      if (latest.some(({ versions }) => versions.some((each) => each > (this.#dag.version ?? Infinity))))
        this.#dag = (await this.#api.dag({ dagId })) ?? this.#dag;
      for (const run of latest) {
        const id = this.#idOf(run);
        const before = this.#held.get(id)?.reader.seen.run;
        if (before && (isUnderWay(run) || !dequal(before, run))) await this.#read(run);
        this.#listed.set(id, run);
      }
      this.now = Date.now();
    });
  }

  /** Keeps the runs up to date, and calls `onChange` whenever there is more to read. Returns the way to stop. */
  follow(onChange: () => void): () => void {
    this.#onChange = onChange;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const poll = async (): Promise<void> => {
      await this.#reporting(this.refresh());
      const isBusy = this.fault === undefined && [...this.#listed.values()].some(isUnderWay);
      if (this.#onChange === onChange) timer = setTimeout(poll, isBusy ? POLL_MS.underWay : POLL_MS.atRest);
    };
    void poll();
    return () => {
      this.#onChange = undefined;
      clearTimeout(timer);
    };
  }

  /** Of a run that has been read. It takes a request for each result, and for each instance that was tried again. */
  replay(run: number, files?: ReadonlyMap<string, string>): Promise<Replay> {
    return this.#inTurn(async () => {
      const held = this.#held.get(run)!;
      held.reader.seen.unseen.clear();
      await held.reader.readEvidence({ ...WHOLE, logs: GLANCE.logs });
      await held.reader.readResults(WHOLE);
      held.account = undefined;
      return (await import("./replay.ts")).replayOf(this.#account(run)!, files);
    });
  }

  /** Fetches one instance's earlier tries, and the log of one of them. */
  async readLog(instance: number, tryNumber: number): Promise<void> {
    const [held, seen] = [this.#held.get(runOfInstance(instance))!, this.#seen(instance)!];
    await Promise.all([held.reader.readTries(seen), held.reader.readLog(seen, tryNumber)]);
    held.account = undefined;
  }

  /** What the reasons for a run do not cover, in sentences. Show them beside it. */
  unseen(run: number): string[] {
    const seen = this.#held.get(run)?.reader.seen;
    if (!seen) return [];
    const version = `This run is of version ${listOf(seen.run.versions.map(String))} of the Dag. Airflow's API tells only of the newest, which is ${seen.dag.version}, so the reasons go by its edges and options.`;
    return [...(isOfOtherVersion(seen) ? [version] : []), ...seen.unseen.values()];
  }

  isAccountedFor(instance: number): boolean {
    return !this.#account(runOfInstance(instance))?.unaccounted.has(instance);
  }

  runs(): Run[] {
    const oldestFirst = [...this.#listed].sort(([, a], [, b]) => a.runAfter - b.runAfter);
    return oldestFirst.map(([id]) => this.run(id)!);
  }

  run(id: number): Run | undefined {
    const real = this.#listed.get(id);
    if (!real) return undefined;
    const { dagId, runId, type, state, logicalDate, startDate, endDate } = real;
    const run = { id, dagId, runId, type, state, logicalDate, startDate, endDate, triggeredBy: null };
    return same(this.#shown.runs, run);
  }

  dagOf(run: Run): DagGraph {
    return this.#account(run.id)?.graph ?? this.#dag.graph;
  }

  instances(run: number, taskId?: string): Instance[] {
    const account = this.#account(run);
    if (!account) {
      if (this.#listed.has(run)) this.#fetch(`run ${run}`, () => this.#read(this.#listed.get(run)!));
      return [];
    }
    const { world, graph, courses } = account;
    const tasks =
      taskId === undefined ? world.dag(graph.id).tasks : [world.dag(graph.id).byId.get(taskId) ?? []].flat();
    const rows = tasks.flatMap(({ index }) => world.instancesOf(world.run(run), index));
    return rows.filter(({ id }) => courses.has(id)).map((row) => this.#show(row));
  }

  instance(id: number): Instance | undefined {
    const row = this.#account(runOfInstance(id))?.world.instances.get(id);
    return row && this.#show(row);
  }

  logs(instance: number, tryNumber: number): readonly LogEntry[] | undefined {
    const seen = this.#seen(instance);
    if (!seen || tryNumber < 1 || seen.row.queuedAt === null) return [];
    const log = seen.logs.get(tryNumber);
    if (!log) this.#fetch(`log ${instance} ${tryNumber}`, () => this.readLog(instance, tryNumber));
    return log;
  }

  xcoms(instance: number): readonly XCom[] | undefined {
    const seen = this.#seen(instance);
    if (!seen) return [];
    const { reader } = this.#held.get(runOfInstance(instance))!;
    if (!seen.xcoms) this.#fetch(`xcoms ${instance}`, () => reader.readXComs(seen));
    return seen.xcoms;
  }

  returnValue(instance: number): JsonValue | undefined {
    return this.#seen(instance)?.values.get(RETURN_KEY);
  }

  rendered(instance: number): Record<string, JsonValue> | undefined {
    const { rendered = {} } = this.#seen(instance)?.row ?? {};
    return Object.keys(rendered).length > 0 ? rendered : undefined;
  }

  sentence(instance: number): string {
    const account = this.#account(runOfInstance(instance));
    if (!account) return NOT_READ;
    const { world, remarks } = account;
    return [sentenceOf(world, world.instance(instance)), remarks.get(instance) ?? []].flat().join(" ");
  }

  runSentence(run: number): string {
    const world = this.#account(run)?.world;
    return world ? runSentence(world, world.run(run)) : NOT_READ;
  }

  why(instance: number): Why {
    const world = this.#account(runOfInstance(instance))?.world;
    return this.#told(world && whyInstance(world, world.instance(instance)), this.sentence(instance));
  }

  whyRun(run: number): Why {
    const world = this.#account(run)?.world;
    return this.#told(world && whyRun(world, world.run(run)), this.runSentence(run));
  }

  warning(): undefined {
    return undefined;
  }

  whyNoRun(): string {
    return this.fault ?? `Airflow has no run of this Dag${this.#dag.paused ? ", which is paused" : ""}.`;
  }

  criticalPath(run: number): Instance[] {
    const world = this.#account(run)?.world;
    return world ? criticalPath(world, undefined, world.run(run)).map((row) => this.#show(row)) : [];
  }

  /** There is no moment to go to, and of the fixes only those to the code can be made from here. */
  #told(why: Why | undefined, sentence: string): Why {
    const chain = (why?.chain ?? []).map((link) => {
      const { id, since } = link.instance as TaskInstance;
      const isPresent = this.#account(runOfInstance(id))?.world.instances.get(id)?.since === since;
      return { ...link, moment: 0, sentence: isPresent ? this.sentence(id) : link.sentence };
    });
    return {
      sentence,
      chain,
      place: why?.place,
      fixes: why?.fixes.filter(({ kind }) => kind === "intent") ?? [],
    };
  }

  readonly #idOf = ({ runId }: RealRun): number => cached(this.#ids, runId, () => this.#ids.size);

  #account(run: number): Account | undefined {
    const held = this.#held.get(run);
    if (held) held.account ??= new Account(held.reader.seen, this.#idOf, this.now);
    return held?.account;
  }

  #seen(instance: number): SeenInstance | undefined {
    return this.#account(runOfInstance(instance))?.courses.get(instance)?.seen;
  }

  #show(row: TaskInstance): Instance {
    const { id, run, taskId, mapIndex, state, tryNumber, startDate, endDate, tries, worker } = row;
    const instance = { id, run, taskId, mapIndex, state, tryNumber, startDate, endDate, tries, worker };
    return same(this.#shown.instances, instance);
  }

  async #read(run: RealRun): Promise<void> {
    const id = this.#idOf(run);
    const before = this.#held.get(id)?.reader.seen;
    const reader = await RunReader.read(this.#api, this.#dag, run, before);
    await reader.readEvidence();
    if (this.#opened.has(id)) await reader.readResults();
    // What has been looked at is fetched again before the change shows, so that it does not blink.
    const looked = new Map(before?.instances.map((each) => [keyOf(each.row), each]));
    await Promise.all(
      reader.seen.instances.flatMap((each) => {
        const old = looked.get(keyOf(each.row));
        return [
          ...Array.from(old?.logs.keys() ?? [], (tryNumber) => reader.readLog(each, tryNumber)),
          old?.xcoms && reader.readXComs(each),
        ];
      }),
    );
    this.now = Date.now();
    this.#held.set(id, { reader, account: new Account(reader.seen, this.#idOf, this.now) });
    this.#listed.set(id, run);
  }

  /** One that fails is not asked for again until a poll has got through. */
  #fetch(what: string, read: () => Promise<void>): void {
    if (!this.#onChange || this.fault !== undefined || this.#asked.has(what)) return;
    this.#asked.add(what);
    void this.#reporting(this.#inTurn(read).finally(() => this.#asked.delete(what)));
  }

  async #reporting(work: Promise<void>): Promise<void> {
    this.fault = await work.then(
      () => undefined,
      (error: Error) => error.message,
    );
    this.#onChange?.();
  }
}

/** The object that was last handed out for a row, unless the row has changed. */
function same<Row extends { id: number }>(shown: Map<number, Row>, row: Row): Row {
  if (!dequal(shown.get(row.id), row)) shown.set(row.id, row);
  return shown.get(row.id)!;
}

/** The runs of a Dag. It is refused, with the nearest name, if Airflow has no such Dag. */
export async function runsOf(api: AirflowApi, dagId: string): Promise<DeployedRuns> {
  const dag = await api.dag({ dagId });
  if (dag) return new DeployedRuns(api, dag);
  const ids = (await api.dags()).map(({ id }) => id);
  throw new AirflowError(`Airflow has no Dag "${dagId}".${didYouMean(dagId, ids)}`, 404);
}
