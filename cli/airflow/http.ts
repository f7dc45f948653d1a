// Talks HTTP to one Airflow. The credentials stay in this file, and go to that origin alone.

import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { AirflowError } from "../../core/deployed/api.ts";
import type { Transport } from "../../core/deployed/rest/rest-api.ts";
import { LIMITS } from "../../core/limits.ts";
import { MASK } from "../../core/share/secrets-in-text.ts";

export interface Credentials {
  token?: string;
  username?: string;
  password?: string;
}

export interface Patience {
  /** How long the server may send nothing. */
  silenceMs: number;
  /** The wait before each further attempt, where the server names none. */
  backoffMs: number[];
}

const PATIENCE: Patience = { silenceMs: 30_000, backoffMs: [500, 1_500, 4_000] };
const AT_ONCE = 4;
const MOST_REDIRECTS = 3;
/** A shorter one is a word that any reply may hold. */
const SHORTEST_MASKED = 12;
const NDJSON = "application/x-ndjson";
const HOW_TO_SIGN_IN = "Set AIRFLOW_TOKEN, or AIRFLOW_USERNAME and AIRFLOW_PASSWORD.";

const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "there is no host of that name",
  ECONNRESET: "the connection was cut",
  UND_ERR_SOCKET: "the connection was cut",
  UND_ERR_CONNECT_TIMEOUT: "no connection was made in time",
  ERR_SSL_WRONG_VERSION_NUMBER: "it does not speak HTTPS",
};
const PASSING_FAULTS = ["ECONNRESET", "UND_ERR_SOCKET", "EAI_AGAIN", "EPIPE"];

interface Reply {
  status: number;
  headers: Headers;
  /** Empty where the lines were handed over. */
  body: string;
  isWhole: boolean;
}

interface Exchange {
  url: URL;
  headers: Record<string, string>;
  /** Only to sign in. Every other request is a GET. */
  body?: string;
  take?: (line: string) => void;
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function detailOf({ body }: Reply): string {
  const { detail } = (jsonOf(body) ?? {}) as { detail?: unknown };
  return typeof detail === "string" ? `: ${detail.slice(0, 300).replace(/\.$/, "")}` : "";
}

function waitAskedFor({ headers }: Reply): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const ms = /^\d+$/.test(value) ? Number(value) * 1_000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** `base` is the address of Airflow's own page, with no slash at its end. */
export function httpTransport(base: string, credentials: Credentials, patience = PATIENCE): Transport {
  const { origin } = new URL(base);
  const { username, password } = credentials;
  const canSignIn = username !== undefined && password !== undefined;
  const inTurn = pLimit(AT_ONCE);
  let { token } = credentials;
  let signingIn: Promise<void> | undefined;

  /** A proxy's error page, or a task's log, may repeat the token. */
  const masked = (text: string): string =>
    token && token.length >= SHORTEST_MASKED ? text.replaceAll(token, MASK) : text;

  async function once({ url, headers, body, take }: Exchange): Promise<Reply> {
    const silence = new AbortController();
    const timer = setTimeout(() => {
      silence.abort(new AirflowError(`Airflow at ${base} sent nothing for ${patience.silenceMs / 1_000} s.`));
    }, patience.silenceMs);
    try {
      const method = body === undefined ? "GET" : "POST";
      const response = await fetch(url, {
        method,
        headers,
        body,
        redirect: "manual",
        signal: silence.signal,
      });
      const byLine = response.ok ? take : undefined;
      const most = byLine ? LIMITS.airflowLogBytes : LIMITS.airflowReplyBytes;
      let [held, length, isWhole] = ["", 0, true];
      for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
        timer.refresh();
        const end = byLine ? chunk.lastIndexOf("\n") + 1 : 0;
        if (end > 0) {
          for (const line of masked(held + chunk.slice(0, end)).split("\n")) if (line) byLine!(line);
          held = "";
        }
        held += chunk.slice(end);
        length += chunk.length;
        isWhole = length <= most && held.length <= LIMITS.airflowReplyBytes;
        if (!isWhole) break;
      }
      if (byLine && isWhole && held) byLine(masked(held));
      return {
        status: response.status,
        headers: response.headers,
        body: byLine ? "" : masked(held),
        isWhole,
      };
    } finally {
      clearTimeout(timer);
    }
  }

  async function followed(exchange: Exchange, left = MOST_REDIRECTS): Promise<Reply> {
    const reply = await once(exchange);
    const location = reply.status >= 300 && reply.status < 400 ? reply.headers.get("location") : null;
    if (location === null) return reply;
    const url = URL.canParse(location, exchange.url.href) ? new URL(location, exchange.url) : undefined;
    if (url?.origin !== origin) {
      throw new AirflowError(
        `${base} redirects to ${masked(url?.origin ?? "no address")}, which is not followed. If Airflow is there, give that address.`,
      );
    }
    if (left === 0) throw new AirflowError(`${base} redirects in a circle.`);
    return followed({ ...exchange, url }, left - 1);
  }

  async function retried(exchange: Exchange): Promise<Reply> {
    let hasTaken = false;
    const take: Exchange["take"] =
      exchange.take &&
      ((line) => {
        hasTaken = true;
        exchange.take!(line);
      });
    for (let attempt = 0; ; attempt++) {
      let wait = patience.backoffMs[attempt];
      try {
        const reply = await followed({ ...exchange, take });
        if (reply.status !== 429 && reply.status < 500) return reply;
        const asked = waitAskedFor(reply);
        const fault = `Airflow at ${base} ${reply.status === 429 ? "has had too many requests" : "is failing"} (${reply.status}${detailOf(reply)})`;
        if (asked !== undefined && asked > patience.silenceMs)
          throw new AirflowError(
            `${fault}, and asks for a wait of ${Math.ceil(asked / 1_000)} s.`,
            reply.status,
          );
        if (wait === undefined)
          throw new AirflowError(
            `${fault}: ${exchange.url.pathname} was tried ${attempt + 1} times.`,
            reply.status,
          );
        wait = asked ?? wait;
      } catch (error) {
        if (error instanceof AirflowError) throw error;
        const { code = "", message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        if (wait === undefined || hasTaken || !PASSING_FAULTS.includes(code)) {
          const advice = /CERT|SIGNATURE/.test(code)
            ? " NODE_EXTRA_CA_CERTS names a file of certificates to trust."
            : "";
          throw new AirflowError(
            `Cannot reach Airflow at ${base}: ${NETWORK_FAULTS[code] ?? masked(message)}.${advice}`,
          );
        }
      }
      await sleep(wait);
    }
  }

  const notAirflow = (what: string): string =>
    `${base} does not answer as Airflow 3 does: ${what}. Give the address of Airflow's own page, with its base path if it has one.`;

  async function signIn(): Promise<void> {
    const reply = await retried({
      url: new URL(`${base}/auth/token`),
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ username, password }),
    });
    // The reply is not quoted, since it may repeat the password.
    if ([400, 401, 403].includes(reply.status))
      throw new AirflowError(
        `Airflow at ${base} refused AIRFLOW_USERNAME and AIRFLOW_PASSWORD (${reply.status}).`,
        401,
      );
    const { access_token } = (jsonOf(reply.body) ?? {}) as { access_token?: unknown };
    if (typeof access_token !== "string")
      throw new AirflowError(notAirflow(`/auth/token gave no token (${reply.status})`));
    // A server may hand out the same token again, and then the reply has it masked.
    if (access_token !== MASK) token = access_token;
  }

  /** Requests that find the token stale at the same time share one sign-in. */
  async function renew(stale: string | undefined): Promise<void> {
    if (token !== stale) return;
    signingIn ??= signIn().finally(() => {
      signingIn = undefined;
    });
    await signingIn;
  }

  async function get(target: string, take?: Exchange["take"], mayRenew = canSignIn): Promise<Reply> {
    if (token === undefined && canSignIn) await renew(undefined);
    const used = token;
    const headers = {
      accept: take ? NDJSON : "application/json",
      ...(used && { authorization: `Bearer ${used}` }),
    };
    const reply = await retried({ url: new URL(`${base}/api/v2${target}`), headers, take });
    const { status } = reply;
    if (status < 300) return reply;
    const [path, detail] = [target.split("?")[0], detailOf(reply)];
    // Airflow answers 403 to a token that it cannot verify.
    if (status === 401 || (status === 403 && /token/i.test(detail))) {
      if (mayRenew) return renew(used).then(() => get(target, take, false));
      const fault = used
        ? `refused the token (${status}${detail}). It may have expired.`
        : "asks who you are.";
      throw new AirflowError(`Airflow at ${base} ${fault} ${HOW_TO_SIGN_IN}`, 401);
    }
    if (status === 403)
      throw new AirflowError(`This user has no permission to read ${path} (403${detail}).`, status);
    // Airflow's own 404 names what is missing.
    if (status === 404 && /^(?:: Not Found)?$/.test(detail))
      throw new AirflowError(notAirflow(`it has no /api/v2${path}`));
    throw new AirflowError(`Airflow refused to give ${path} (${status}${detail}).`, status);
  }

  return {
    json: (target) =>
      inTurn(async () => {
        const { body, isWhole } = await get(target);
        const path = target.split("?")[0];
        if (!isWhole)
          throw new AirflowError(
            `The reply to ${path} is over the limit of ${LIMITS.airflowReplyBytes / 1e6} MB.`,
            413,
          );
        const value = jsonOf(body);
        if (value === undefined)
          throw new AirflowError(notAirflow(`its reply to /api/v2${path} is not JSON`));
        return value;
      }),
    lines: (target, take) => inTurn(async () => (await get(target, take)).isWhole),
  };
}
