import type { ReactNode } from "react";
import type { EventOf } from "../../../core/simulator/public/session.ts";
import { Json } from "../text.tsx";

/** A request that a handler made, and what it got. */
export function Exchange({ event: { request, reply, unanswered } }: { event: EventOf<"http"> }): ReactNode {
  const { method, url, ...sent } = request;
  const status = reply?.status ?? 200;
  const outcome = reply ? (reply.error ?? status) : unanswered ? "no answer" : "not kept";
  const tone = !reply ? "warning" : reply.error !== undefined || status >= 400 ? "error" : "done";
  return (
    <Json value={{ ...(reply && { response: reply }), request: { url, ...sent } }}>
      <b className="mono clip">{`${method} ${url}`}</b>
      <span className={`tag tone-${tone}`}>{outcome}</span>
    </Json>
  );
}
