// `import { simulate } from "dagwright"`.

import { fileURLToPath } from "node:url";
import { groupBy } from "../../core/lists-by-key.ts";
import { mostTelling } from "../../core/runs/states.ts";
import type { TaskReport } from "../../core/simulator/report.ts";
import { resultOf } from "../../core/simulator/scenario/expectations.ts";
import { parseScenario } from "../../core/simulator/scenario/parse.ts";
import { suggest } from "../../core/simulator/scenario/pieces.ts";
import type * as own from "../../core/simulator/scenario/schema.ts";
import { type Outcome, playProject } from "../commands/simulate-play.ts";
import { locateProject } from "../project.ts";
import { readScenarioFile } from "../scenario-file.ts";
import type * as api from "./api.d.ts";
import { choose } from "./choose.ts";

type Declares<Declared, Own extends Declared> =
  Exclude<keyof Own, keyof Declared> | Exclude<keyof Declared, keyof Own>;
type None<Keys extends never> = Keys;
/** This does not compile while `api.d.ts` and the scenario's schema have different keys. */
export type KeysAgree = None<
  | Declares<api.Scenario, own.Scenario>
  | Declares<api.DagScenario, own.DagScenario>
  | Declares<api.Script, own.Script>
  | Declares<api.HttpAnswer, own.HttpAnswer>
  | Declares<api.Connection, own.Connection>
>;

const OPTIONS = ["dag", "task", "inputs", "scenario", "live"];

const pathOf = (place: string | URL): string => (typeof place === "string" ? place : fileURLToPath(place));

function taskOf(instances: TaskReport[]): api.Task {
  const state = mostTelling(instances.map((each) => each.state ?? "none"));
  const telling = instances.find((each) => (each.state ?? "none") === state)!;
  return {
    ...telling,
    returnValue: telling.mapIndex < 0 ? telling.returnValue : resultOf(instances),
    logs: instances.flatMap(({ logs }) => logs),
    requests: instances.flatMap(({ requests }) => requests),
    instances,
  };
}

function failuresOf({ ok, message, runs, expectations }: Outcome): string[] {
  if (ok) return [];
  const unmet = expectations.filter(({ met }) => !met).map((each) => each.message);
  const failedTasks = runs.flatMap(({ tasks }) => tasks.filter(({ state }) => state === "failed"));
  return [
    ...(message ? [message] : []),
    ...(expectations.length
      ? unmet
      : runs.flatMap((run) => (run.state === "success" ? [] : `${run.dagId}: ${run.why}`))),
    ...failedTasks.map(({ id, why }) => `${id}: ${why}`),
  ];
}

export async function simulate(
  path: string | URL,
  options: api.SimulateOptions = {},
): Promise<api.Simulation> {
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not an option of simulate. ${suggest(unknown, OPTIONS)}`);
  const { dag: dagId, scenario = {}, live: isLive } = options;
  const isFile = typeof scenario === "string" || scenario instanceof URL;
  const text = isFile ? readScenarioFile(pathOf(scenario)) : JSON.stringify(scenario);
  const outcome = await playProject(locateProject(pathOf(path)), parseScenario(text), {
    dagId,
    isLive,
    adapt: (loaded, given) => choose(loaded, given, options),
  });
  const { ok, runs, message } = outcome;
  const [first] = runs;
  if (!first) throw new Error(message);
  const byTask = groupBy(first.tasks, ({ id }) => id);
  const tasks = Array.from(byTask, ([id, instances]) => [id, taskOf(instances)]);
  return { ok, failures: failuresOf(outcome), state: first.state, tasks: Object.fromEntries(tasks), runs };
}
