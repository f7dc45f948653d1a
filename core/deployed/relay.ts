// The page's way to a running Airflow: through `dagwright open --airflow`, which holds the token.

import { type AirflowApi, AirflowError } from "./api.ts";

export type Answer = { value: unknown } | { fault: string; status?: number };

/** `ask` makes one call of the command's server. Undefined if it was started without `--airflow`. */
export async function relayedAirflow(
  ask: (name: string, input: object) => Promise<unknown>,
): Promise<{ url: string; api: AirflowApi } | undefined> {
  const { url } = (await ask("airflow", {})) as { url?: string };
  const relayed =
    (name: keyof AirflowApi) =>
    async <Value>(input: object = {}): Promise<Value> => {
      const answer = (await ask(`airflow-${name}`, input)) as Answer;
      if ("fault" in answer) throw new AirflowError(answer.fault, answer.status);
      return answer.value as Value;
    };
  const api: AirflowApi = {
    dags: relayed("dags"),
    dag: relayed("dag"),
    runs: relayed("runs"),
    run: relayed("run"),
    instances: relayed("instances"),
    events: relayed("events"),
    xcomOwners: relayed("xcomOwners"),
    xcomKeys: relayed("xcomKeys"),
    xcom: relayed("xcom"),
    tries: relayed("tries"),
    log: relayed("log"),
    pools: relayed("pools"),
    lacks: relayed("lacks"),
  };
  return url === undefined ? undefined : { url, api };
}
