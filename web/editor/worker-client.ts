import { type Remote, wrap } from "comlink";

export interface WorkerClient<Api> {
  /** Rejects if the worker cannot load, or is stopped first. After `limitMs` it is stopped, with `whyLate`. */
  ask<Answer>(
    question: (api: Remote<Api>) => Promise<Answer>,
    limitMs: number,
    whyLate: string,
  ): Promise<Answer>;
  stop(why?: string): void;
  isStopped(): boolean;
}

/** A worker whose every question ends, which Comlink alone does not see to. */
export function workerClient<Api>(worker: Worker): WorkerClient<Api> {
  const api = wrap<Api>(worker);
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = (why?: string): void => {
    worker.terminate();
    stopping.abort(new Error(why));
  };
  worker.onerror = () =>
    stop("A part of Dagwright could not be loaded. Check the connection, and try again.");
  return {
    stop,
    isStopped: () => signal.aborted,
    ask(question, limitMs, whyLate) {
      return new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const timer = setTimeout(stop, limitMs, whyLate);
        const giveUp = (): void => reject(signal.reason);
        signal.addEventListener("abort", giveUp);
        void question(api)
          .then(resolve, reject)
          .finally(() => {
            clearTimeout(timer);
            signal.removeEventListener("abort", giveUp);
          });
      });
    },
  };
}
