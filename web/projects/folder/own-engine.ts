// A worker of `dagwright open --python`, as the page sees it. Only the served folder's home hands one out.

import type { GraphGuest, SentRequest } from "../../../worker-sandbox/guest/graph-guest.ts";
import type { GuestWorker } from "../../../worker-sandbox/host/guest-worker.ts";
import { fileChangesBetween, withFileChanges } from "../../../worker-sandbox/wire/file-changes.ts";
import { JsonLine } from "../../../worker-sandbox/wire/json-line.ts";
import { ask } from "./server.ts";

export function spawnOnServer(): GuestWorker<GraphGuest> {
  const worker = crypto.randomUUID();
  const line = new JsonLine();
  let files: Map<string, string> | undefined;
  let isEnded = false;

  async function send<Answer>(
    method: keyof GraphGuest,
    request: SentRequest,
    more: object = {},
  ): Promise<Answer> {
    const isFirst = !files;
    files = withFileChanges(files ?? new Map(), request.changes);
    const question = { ...request, ...more, worker, isFirst, method, changes: [...request.changes] };
    const { answer } = await ask<{ answer?: object }>("engine", question);
    if (answer) return line.unpack(answer) as Answer;
    if (isEnded) throw new Error("A newer request took its place");
    // The server has no such worker any more.
    const changes = fileChangesBetween(new Map(), files);
    files = undefined;
    return send(method, { ...request, changes }, more);
  }

  return {
    api: {
      evaluate: (request) => send("evaluate", request),
      edit: (request, dagId, intent) => send("edit", request, { dagId, intent }),
      offers: (request, dagId) => send("offers", request, { dagId }),
      optionSources: (request, dagId, taskId) => send("optionSources", request, { dagId, taskId }),
      survey: (request, survey) => send("survey", request, { survey }),
    },
    // The server keeps the time.
    lastWaited: Date.now,
    terminate() {
      isEnded = true;
      if (files) ask("engine-end", { worker }).catch(() => {});
    },
  };
}
