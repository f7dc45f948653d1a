import { realpathSync } from "node:fs";
import { findRoot } from "../node/project-root.ts";
import type { Answer, Job, Listener, ReadFile } from "./messages.ts";
import { type Places, PythonEnded, PythonProcess, type Versions } from "./process.ts";

const withSlash = (location: string): string => location.replace(/\/?$/, "/");
const unusable = (reason: string): string => JSON.stringify({ unusable: reason } satisfies Answer);

/** The user's interpreter, on one project. Jobs take turns, and a process that has ended is replaced. */
export class OwnPython {
  readonly path: string;
  readonly places: Places;
  /** How many processes it has had. What an earlier one said may no longer hold. */
  generation = 0;
  #process: PythonProcess | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(path: string, folder: string) {
    this.path = path;
    this.places = { root: withSlash(findRoot(folder)), folder: withSlash(realpathSync.native(folder)) };
  }

  /** Rejects with a message for the user. */
  async start(): Promise<Versions> {
    return (await this.#started()).ready;
  }

  /** Never rejects. */
  async ask(job: Job, read: ReadFile, signal?: AbortSignal, listener?: Listener): Promise<Answer> {
    return JSON.parse(await this.askForJson(job, read, signal, listener));
  }

  /** For an answer that goes on to another thread: text crosses faster than objects do. */
  askForJson(job: Job, read: ReadFile, signal?: AbortSignal, listener?: Listener): Promise<string> {
    const attempt = async (): Promise<string> => {
      const process = await this.#started();
      if (signal?.aborted) return unusable("A newer request took its place.");
      return process.ask(job, read, signal, listener).catch((error) => {
        this.#drop();
        // It ends by itself when a package has changed, so the first end is no fault.
        if (error instanceof PythonEnded && !hasEnded) {
          hasEnded = true;
          return attempt();
        }
        throw error;
      });
    };
    let hasEnded = false;
    const answer = this.#turn.then(attempt).catch(({ message }: Error) => unusable(message));
    this.#turn = answer;
    return answer;
  }

  /** Resolves once its processes are gone. */
  async dispose(): Promise<void> {
    await this.#drop();
  }

  async #started(): Promise<PythonProcess> {
    if (!this.#process) {
      this.#process = new PythonProcess(this.path, this.places);
      this.generation++;
    }
    const process = this.#process;
    await process.ready.catch((error) => {
      if (this.#process === process) this.#process = undefined;
      throw error;
    });
    return process;
  }

  #drop(): Promise<void> | undefined {
    const process = this.#process;
    this.#process = undefined;
    return process?.end();
  }
}
