import { LIMITS } from "../../core/limits.ts";
import { addUnder } from "../../core/lists-by-key.ts";
import type { Progress } from "../guest/progress.ts";

/** A running guest, wherever it is hosted. */
export interface GuestWorker<Api> {
  api: Api;
  /** Set while a worker that is slow to start is starting. That time is not the user code's. */
  ready?: Promise<unknown>;
  /** Called if the worker dies, where its host can tell. */
  onCrash?: (error: Error) => void;
  /** Called with every message that the worker sends. */
  onMessage?: (message: Progress | null) => void;
  /** By entry, the files that it has told of reading. */
  read?: Map<string, string[]>;
  /** When it last waited for another process. That has limits of its own, so the time counts from then. */
  lastWaited?(): number;
  terminate(): void;
}

/** The guards stop loops and calls at the limit. This is for what they cannot see, such as a regular expression. */
const PATIENCE_MS = LIMITS.computeMs + 4_000;
const SILENT = `The code ran out of memory, or did not stop at the limit of ${LIMITS.computeMs / 1000} s of computing`;

/** Why a worker gave no answer, with the file that it was running, if any. */
export class WorkerStopped extends Error {
  readonly file: string | undefined;
  /** It ran out of time, or out of the memory that Node gives a thread. */
  readonly isPastLimit: boolean;
  /** The project's other files that `file` had read. */
  readonly read: string[];

  constructor(cause: Error, file: string | undefined, read: string[] = []) {
    super(cause.message, { cause });
    this.file = file;
    this.read = read;
    this.isPastLimit =
      cause.message === SILENT || ("code" in cause && cause.code === "ERR_WORKER_OUT_OF_MEMORY");
  }
}

/** Waits until a worker can be asked. One that fails to start is ended. */
export async function started(worker: GuestWorker<unknown>): Promise<void> {
  try {
    await new Promise((resolve, reject) => {
      worker.onCrash = reject;
      worker.ready!.then(resolve, reject);
    });
    worker.ready = undefined;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** Waits for a worker's answer. If none comes, the worker is ended and the error says why. */
export async function answerOf<T>(
  worker: GuestWorker<unknown>,
  answer: Promise<T>,
  onRunning?: (entry: string) => void,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let file: string | undefined;
  const read = worker.read ?? new Map<string, string[]>();
  worker.read = read;
  const silence = new Promise<never>((_resolve, reject) => {
    const giveUp = (): void => {
      const left = worker.lastWaited ? worker.lastWaited() + PATIENCE_MS - Date.now() : 0;
      if (left > 0) timer = setTimeout(giveUp, left);
      else reject(new Error(SILENT));
    };
    timer = setTimeout(giveUp, PATIENCE_MS);
    worker.onCrash = reject;
    worker.onMessage = (told) => {
      if (Array.isArray(told?.read)) addUnder(read, told.read[0], told.read[1]);
      if (told?.running === undefined) return;
      file = typeof told.running === "string" ? told.running : undefined;
      if (file !== undefined) onRunning?.(file);
      clearTimeout(timer);
      timer = setTimeout(giveUp, PATIENCE_MS);
    };
  });
  try {
    return await Promise.race([answer, silence]);
  } catch (error) {
    worker.terminate();
    throw new WorkerStopped(Object(error), file, read.get(file ?? ""));
  } finally {
    worker.onMessage = undefined;
    clearTimeout(timer);
  }
}
