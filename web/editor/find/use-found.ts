// Searches in a worker, which is ended if a pattern takes too long or a newer query comes.

import { useEffect, useState } from "react";
import { changesBetween } from "../../../core/share/sync.ts";
import { presentFiles, useDocuments } from "../../state/workspace.ts";
import { type WorkerClient, workerClient } from "../worker-client.ts";
import { useFind } from "./query.ts";
import type { Found } from "./search.ts";
import type { Searcher } from "./search-worker.ts";
import SearchWorker from "./search-worker.ts?worker";

export type Outcome = Found | { fault: string } | undefined;

const PAUSE_MS = { query: 60, code: 500 };
const LIMIT_MS = { load: 60_000, search: 4_000 };
const TOO_SLOW =
  "The search took too long, and was stopped. A repeat inside a repeat, as in (a+)+, can do that.";

/** Searches now, and again when the query or the text changes. Returns what stops that. */
function keepSearching(show: (outcome: Outcome) => void): () => void {
  let client: WorkerClient<Searcher> | undefined;
  let sent = new Map<string, string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isSearching = false;
  let newest = 0;

  async function outcomeOf(turn: number): Promise<Outcome> {
    const { query } = useFind.getState();
    if (isSearching) client?.stop();
    if (query.text === "") return undefined;
    if (client?.isStopped() !== false) [client, sent] = [workerClient(new SearchWorker()), new Map()];
    const changes = changesBetween(sent, presentFiles());
    sent = presentFiles();
    await client.ask((api) => api.take(changes), LIMIT_MS.load, "The search could not be started.");
    if (turn !== newest) return undefined;
    isSearching = true;
    return client
      .ask((api) => api.search(query), LIMIT_MS.search, TOO_SLOW)
      .finally(() => (isSearching = false));
  }

  function searchAfter(pauseMs: number): void {
    const turn = ++newest;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const outcome = await outcomeOf(turn).catch(({ message }: Error) => ({ fault: message }));
      if (turn === newest) show(outcome);
    }, pauseMs);
  }

  searchAfter(0);
  const stops = [
    useFind.subscribe(({ query }, before) => query !== before.query && searchAfter(PAUSE_MS.query)),
    useDocuments.subscribe(({ files }, before) => files !== before.files && searchAfter(PAUSE_MS.code)),
  ];
  return () => {
    newest++;
    clearTimeout(timer);
    client?.stop();
    for (const stop of stops) stop();
  };
}

export function useFound(): Outcome {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => keepSearching(setOutcome), []);
  return outcome;
}
