// The secrets that a run meets, and its report without them.

import type { JsonValue } from "../../sdk/api/json.ts";
import type { RunReport, TaskReport } from "../simulator/report.ts";
import type { Scenario } from "../simulator/scenario/schema.ts";
import { SecretFilter } from "./secrets.ts";
import { MASK } from "./secrets-in-text.ts";

/** What tasks had in their environment, besides the scenario's `env`. Only code outside the sandbox has the shell's. */
export interface Environment {
  dotenv: Record<string, string>;
  shell?: Record<string, string>;
}

export function filterOfEnvironments(environments: Environment[], scenario?: Scenario): SecretFilter {
  const filter = new SecretFilter(new Map(), scenario);
  // The shell's PWD is a folder, and no password.
  for (const { dotenv, shell } of environments) filter.learn([dotenv, { ...shell, PWD: "" }]);
  return filter;
}

/** A filter that also knows what tasks were given, sent, got and returned under a secret's name. */
export function filterOfRuns(runs: RunReport[], scenario: Scenario, environment: Environment): SecretFilter {
  const filter = filterOfEnvironments([environment], scenario);
  const tasks = runs.flatMap((run) => run.tasks);
  const requests = tasks.flatMap((task) => task.requests);
  for (const { headers, url, body = null } of requests) filter.learn([headers, url, body]);
  for (const { id, returnValue } of tasks) if (returnValue !== undefined) filter.learn(returnValue, id);
  for (const { rendered } of tasks) if (rendered) filter.learn(rendered);
  for (const { response } of requests) if (response) filter.learn(response as JsonValue);
  return filter;
}

/** A credential may travel under any name. */
function maskedHeaders(headers: Record<string, string>): Record<string, string> {
  const isPlain = (name: string): boolean => name === "accept" || name === "content-type";
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, isPlain(name) ? value : MASK]),
  );
}

export function runWithoutSecrets(run: RunReport, filter: SecretFilter): RunReport {
  // Most tasks of a large run have the same reason.
  const seen = new Map<string, string>();
  const text = (value: string): string =>
    seen.get(value) ?? seen.set(value, filter.text(value).kept).get(value)!;
  const json = <Value>(value: Value, name?: string): Value => {
    try {
      return value === undefined ? value : (filter.json(value as JsonValue, name).kept as Value);
    } catch {
      // It is too deep to be searched.
      return MASK as Value;
    }
  };
  const tasks = run.tasks.map(
    (task): TaskReport => ({
      ...task,
      returnValue: json(task.returnValue, task.id),
      rendered: json(task.rendered),
      why: text(task.why),
      logs: task.logs.map((line) => ({ ...line, message: text(line.message) })),
      requests: task.requests.map((request) => json({ ...request, headers: maskedHeaders(request.headers) })),
    }),
  );
  return { ...run, why: text(run.why), tasks };
}
