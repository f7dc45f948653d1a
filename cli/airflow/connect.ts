import { type AirflowApi, AirflowError } from "../../core/deployed/api.ts";
import { restApi } from "../../core/deployed/rest/rest-api.ts";
import { UsageError } from "../command.ts";
import { printable } from "../print.ts";
import { type Credentials, httpTransport } from "./http.ts";

export interface Airflow {
  /** The address of its own page. */
  url: string;
  api: AirflowApi;
}

/** An Airflow that cannot be read gives another exit code than a run that failed. */
export function orUsageError<T>(work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw error instanceof AirflowError ? new UsageError(printable(error.message)) : error;
  });
}

/** The address is not quoted in a refusal, since it may hold a secret. */
function baseOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new UsageError("--airflow takes an address that starts with http:// or https://.");
  if (url.username || url.password)
    throw new UsageError("Leave the user out of the address, and set AIRFLOW_USERNAME and AIRFLOW_PASSWORD.");
  return url.origin + url.pathname.replace(/\/+$/, "").replace(/\/api\/v2$/, "");
}

/** They leave the environment, which the project's code and other programs would inherit. */
function takeCredentials(): Credentials {
  const [token, username, password] = ["AIRFLOW_TOKEN", "AIRFLOW_USERNAME", "AIRFLOW_PASSWORD"].map(
    (name) => {
      const value = process.env[name];
      delete process.env[name];
      return value || undefined;
    },
  );
  const bare = token?.trim().replace(/^Bearer +/i, "");
  if (bare !== undefined && !/^[!-~]+$/.test(bare))
    throw new UsageError("AIRFLOW_TOKEN holds a space or another character that no token has.");
  if (bare === undefined && (username === undefined) !== (password === undefined))
    throw new UsageError("Set both AIRFLOW_USERNAME and AIRFLOW_PASSWORD.");
  return { token: bare, username, password };
}

/** Makes no request. Call it before any of the project's code runs. */
export function connect(address: string): Airflow {
  const url = baseOf(address);
  return { url, api: restApi(httpTransport(url, takeCredentials())) };
}
