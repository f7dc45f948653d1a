import { DEFAULT_QUEUE } from "../../../sdk/package.ts";
import { AIRFLOW } from "../config.ts";
import { toMs } from "../time.ts";
import {
  type Action,
  type Connection,
  type DagScenario,
  type Executor,
  type HttpAnswer,
  parseDate,
  type Scenario,
  SERVICES,
} from "./schema.ts";
import { variablesOf } from "./variables.ts";

export { asText, variablesOf } from "./variables.ts";

export interface DagAction {
  dagId: string;
  action: Action;
}

/** When an action is taken: at an exact step of an instant, as saved from a session; at a time; or at rest. */
export type ActionList = "placed" | "timed" | "untimed";

/** A Celery worker. */
export interface Worker {
  name: string;
  queues: string[];
  concurrency: number;
}

/** A scenario with its defaults filled in, in the form that the engine reads. */
export interface Settings {
  start: readonly string[];
  startsAt: number;
  logicalDate: number | null;
  seed: number;
  env: Record<string, string>;
  http: readonly HttpAnswer[];
  parallelism: number;
  executor: Executor;
  workers: Worker[];
  podStartMs: number;
  stopped: readonly string[];
  pools: Map<string, number>;
  variables: Map<string, string>;
  connections: Map<string, Connection>;
  dags: Map<string, DagScenario>;
  /** In the order they are due. `at` is in epoch milliseconds; for an untimed action, the earliest time. */
  actions: Record<ActionList, (DagAction & { at: number })[]>;
}

export const POD_START_SECONDS = 10;

/** A worker of a deployment that is set up for both Python and TypeScript. */
export const STOCK_WORKER: Pick<Worker, "queues"> = { queues: [AIRFLOW.queue, DEFAULT_QUEUE] };
const STOCK_WORKERS: NonNullable<Scenario["workers"]> = {
  "worker-1": STOCK_WORKER,
  "worker-2": STOCK_WORKER,
};

export function workersOf({ executor, workers = STOCK_WORKERS }: Scenario): Worker[] {
  if (executor !== "celery") return [];
  return Object.entries(workers).map(([name, worker]) => ({
    name,
    queues: [AIRFLOW.queue],
    concurrency: AIRFLOW.workerConcurrency,
    ...worker,
  }));
}

/** The components and workers that can be stopped and started in the scenario's deployment. */
export function stoppable(scenario: Scenario): string[] {
  const services = SERVICES.filter((service) => service !== "broker" || scenario.executor === "celery");
  return [...services, ...workersOf(scenario).map(({ name }) => name)];
}

function actionsOf(dags: Settings["dags"], startsAt: number): Settings["actions"] {
  const lists: Settings["actions"] = { placed: [], timed: [], untimed: [] };
  for (const [dagId, { actions = [] }] of dags) {
    let latest = startsAt;
    for (const action of actions) {
      const at = action.at === undefined ? latest : startsAt + toMs(action.at);
      latest = Math.max(latest, at);
      const list = action.at === undefined ? "untimed" : action.step === undefined ? "timed" : "placed";
      lists[list].push({ dagId, action, at });
    }
  }
  for (const list of Object.values(lists))
    list.sort((a, b) => a.at - b.at || (a.action.step ?? 0) - (b.action.step ?? 0));
  return lists;
}

export function settingsOf(scenario: Scenario & { now: string }, start: readonly string[]): Settings {
  const startsAt = parseDate(scenario.now)!;
  const dags = new Map(Object.entries(scenario.dags ?? {}));
  return {
    start,
    startsAt,
    logicalDate: scenario.logicalDate === null ? null : parseDate(scenario.logicalDate ?? scenario.now)!,
    seed: scenario.seed ?? 1,
    env: scenario.env ?? {},
    http: scenario.http ?? [],
    parallelism: scenario.executor === "sequential" ? 1 : (scenario.parallelism ?? AIRFLOW.parallelism),
    executor: scenario.executor ?? "local",
    workers: workersOf(scenario),
    podStartMs: toMs(scenario.podStartSeconds ?? POD_START_SECONDS),
    stopped: scenario.stopped ?? [],
    pools: new Map(Object.entries(scenario.pools ?? {})),
    variables: new Map(Object.entries(variablesOf(scenario))),
    connections: new Map(Object.entries(scenario.connections ?? {})),
    dags,
    actions: actionsOf(dags, startsAt),
  };
}
