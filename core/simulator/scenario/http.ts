// Which of a scenario's answers a request gets.

import { memoized } from "../../cached.ts";
import { fits } from "./pattern.ts";
import type { HttpAnswer } from "./schema.ts";

export interface HttpRequest {
  method: string;
  url: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  /** Absent unless it is text. */
  body?: string;
}

/** A response, or with `error` a failure of the network. */
export type HttpReply = Omit<HttpAnswer, "url" | "method" | "body" | "times">;

export interface HttpExchange {
  request: HttpRequest;
  /** Absent if the scenario has no answer, or a real response was too large or too slow to keep, or no text. */
  reply?: HttpReply;
  /** Set if the scenario has no answer. It goes on from "fetch", and says for what. */
  unanswered?: string;
}

/** As `fetch` spells a URL: with a path, a host in lower case, and spaces escaped. */
const spelledUrl = memoized(({ url }: HttpAnswer): string => (URL.canParse(url) ? new URL(url).href : url));

/** The first answer that matches and is not used up, by its index. `uses` says how often one has been given. */
export function answerTo(
  request: HttpRequest,
  answers: readonly HttpAnswer[],
  uses: (index: number) => number,
): { index: number } | { unanswered: string } {
  let nearMiss = "";
  for (const [index, answer] of answers.entries()) {
    const { method = request.method, body, times = Number.POSITIVE_INFINITY } = answer;
    if (!fits(answer.url, request.url) && !fits(spelledUrl(answer), request.url)) continue;
    if (method.toUpperCase() !== request.method.toUpperCase()) nearMiss ||= `is for ${method.toUpperCase()}`;
    else if (body !== undefined && !fits(body, request.body ?? "")) nearMiss = "expects another body";
    else if (uses(index) >= times) nearMiss = "is used up";
    else return { index };
  }
  const hint = nearMiss && ` (the one for that URL ${nearMiss})`;
  return { unanswered: `has no answer in the scenario for ${request.method} ${request.url}${hint}` };
}
