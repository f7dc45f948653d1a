// Airflow's configuration can replace some defaults, and the API gives the result as if the code had set it.

import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../../sdk/options.ts";
import type { DagGraph, Options } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";
import type { DeployedDag } from "../api.ts";
import type { Defaults } from "./deployed-side.ts";

const CONFIGURED = {
  dag: ["maxActiveTasks", "maxActiveRuns", "maxConsecutiveFailedDagRuns", "catchup"],
  task: ["owner", "retries", "retryDelay", "executionTimeout", "queue", "weightRule"],
};
/** With fewer, it is likelier that the code has stopped setting the option. */
const FEWEST_WITNESSES = 3;

type Pair = [own: Options, told: Options];

function agreedOn(names: string[], table: Record<string, OptionInfo>, pairs: Pair[]): Options {
  const agreed: Options = {};
  for (const name of names) {
    const values = pairs.filter(([own]) => own[name] === undefined).map(([, told]) => told[name]);
    const [first] = values;
    if (values.length < FEWEST_WITNESSES || first === undefined || first === table[name]!.default) continue;
    if (values.every((value) => value === first)) agreed[name] = first;
  }
  return agreed;
}

/** A value counts as the deployment's default if it stands wherever the code sets none, and no `default_args` gave it. */
export function defaultsOf(pairs: [own: DagGraph, told: DeployedDag][]): Defaults {
  const tasks = pairs.flatMap(([own, { graph }]) =>
    own.tasks.flatMap(({ id, options }): Pair[] => {
      const told = topologyOf(graph).tasks.get(id);
      return told ? [[{ queue: own.options.queue!, ...options }, told.options]] : [];
    }),
  );
  const wasDropped = (name: string): boolean =>
    pairs.some(([own, told]) => told.defaultArgs.includes(name) && own.taskDefaults?.[name] === undefined);
  return {
    dag: agreedOn(
      CONFIGURED.dag,
      DAG_OPTIONS,
      pairs.map(([own, { graph }]) => [own.options, graph.options]),
    ),
    task: agreedOn(
      CONFIGURED.task.filter((name) => !wasDropped(name)),
      TASK_OPTIONS,
      tasks,
    ),
  };
}
