// In a live process `fetch` is Node's own. This tells the supervisor of each exchange.

import type { HttpExchange, HttpReply } from "../../core/simulator/scenario/http.ts";
import { type ReadRequest, readRequest } from "../guest/read-request.ts";

/** A body past either of these is passed on as it comes, and not kept. */
const MOST_BYTES = 1_000_000;
const MOST_MS = 3_000;
/** Those that code acts on. The rest change from call to call, or hold a session. */
const KEPT_HEADERS =
  /^(?:content-(?:type|range|disposition)|link|location|retry-after|etag|last-modified)$|total|count\b|page|next|cursor|ratelimit/;

/** Undefined if it is too large, too slow, cut short or no text. */
async function textOf({ body }: Response): Promise<string | undefined> {
  if (!body) return "";
  const reader = body.getReader();
  const parts: Uint8Array[] = [];
  let [size, isGivenUp] = [0, false];
  const giveUp = (): void => {
    isGivenUp = true;
    reader.cancel().catch(() => {});
  };
  const timer = setTimeout(giveUp, MOST_MS);
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      size += part.value.length;
      if (size > MOST_BYTES) giveUp();
    }
    return isGivenUp ? undefined : new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(parts));
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

function bodyOf(text: string, type = ""): Pick<HttpReply, "json" | "text"> {
  try {
    if (type.includes("json")) return { json: JSON.parse(text) };
  } catch {
    // A server may call anything JSON.
  }
  return text === "" ? {} : { text };
}

async function replyOf(response: Response): Promise<HttpReply | undefined> {
  const text = await textOf(response.clone());
  const headers = Object.fromEntries([...response.headers].filter(([name]) => KEPT_HEADERS.test(name)));
  if (text === undefined || response.status > 599) return undefined;
  return { status: response.status, headers, ...bodyOf(text, headers["content-type"]) };
}

export function watchFetch(tell: (exchange: HttpExchange) => void): void {
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    let read: ReadRequest;
    try {
      read = readRequest(input, init);
    } catch {
      // Node's own words say what is wrong with it.
      return realFetch(input, init);
    }
    const { request, laterBody, signal } = read;
    laterBody?.then((body) => Object.assign(request, { body })).catch(() => {});
    const report = (reply: HttpReply | undefined): void =>
      tell({
        request: (request.body?.length ?? 0) > MOST_BYTES ? { ...request, body: undefined } : request,
        reply,
      });
    const start = performance.now();
    try {
      const response = await realFetch(input, init);
      report(await replyOf(response));
      return response;
    } catch (error) {
      const { cause = error } = Object(error);
      // In a replay, the handler's own signal must come first again.
      const seconds = Math.ceil((performance.now() - start) / 1000) + 1;
      report(
        signal?.aborted ? { error: "ETIMEDOUT", seconds } : { error: String(cause.code ?? cause.message) },
      );
      throw error;
    }
  };
}
