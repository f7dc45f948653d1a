// One warm process of the user's interpreter. All talk is over stdio, so a script that starts a container will do.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { on } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { PYTHON_CONSTANTS } from "../python/constants.ts";
import type { Job, Listener, ReadFile } from "./messages.ts";

const LIBRARY = import.meta.glob(["./dagwright/**/*.py"], {
  query: "?raw",
  import: "default",
  eager: true,
  base: "../python/lib",
});

const BOOT = [
  "import json, sys",
  "sys.path[:] = filter(None, sys.path)",
  "start = json.loads(sys.stdin.buffer.readline())",
  "exec(start['library']['./dagwright/own/boot.py'])",
  "main(start)",
].join("; ");

const MARK = "dagwright:";
const ENDED = `${MARK}null`;
const OLDEST_MINOR = 12;
const GREETING_SECONDS = 20;
const IMPORT_SECONDS = 60;
/** Each job has Airflow's own limit. This is for the warm process itself. */
const SILENCE_SECONDS = 600;
const KILL_AFTER_MS = 1_000;

/** Real locations, with a last slash. */
export interface Places {
  root: string;
  folder: string;
}

export interface Versions {
  airflow: string;
  python: string;
}

export class PythonEnded extends Error {}

export class PythonProcess {
  readonly #path: string;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string[]>;
  readonly #closed: Promise<string>;
  #said = "";
  /** Rejects with a message for the user. */
  readonly ready: Promise<Versions>;

  constructor(path: string, places: Places) {
    this.#path = path;
    // In a group of its own, Ctrl+C does not reach it before it has cleared up. It ends when its input does.
    const env = { ...process.env, PYTHONHASHSEED: "0", DO_NOT_TRACK: "True" };
    const child = spawn(path, ["-c", BOOT], { env, detached: true });
    this.#child = child;
    this.#closed = new Promise((resolve) => {
      child.on("error", ({ code }: NodeJS.ErrnoException) =>
        resolve(code === "ENOENT" ? "does not exist" : `cannot be run (${code})`),
      );
      child.on("exit", (code, signal) =>
        resolve(`ended ${signal ? `by ${signal}` : `with exit code ${code}`}`),
      );
    });
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text) => this.#hear(text));
    const lines = createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY });
    this.#lines = on(lines, "line");
    // What it wrote last, to either stream, is given a moment to arrive.
    this.#closed.then(() => setTimeout(() => lines.emit("line", ENDED), 50));
    // Only a wait for an answer, which has a timer, keeps the command alive.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
    this.ready = this.#start(places).catch((error) => {
      this.end();
      throw error;
    });
    this.ready.catch(() => {});
  }

  /** One job at a time. It gives an `Answer` as JSON, and throws `PythonEnded` if the warm process is gone. */
  async ask(job: Job, read: ReadFile, signal?: AbortSignal, listener?: Listener): Promise<string> {
    const cancel = (): void => this.#send({ cancel: true });
    this.#said = "";
    this.#send(job);
    signal?.addEventListener("abort", cancel);
    try {
      for (;;) {
        const json = await this.#receive(SILENCE_SECONDS, "answer");
        if (json.startsWith('{"tell"')) listener?.(JSON.parse(json).tell, (told) => this.#send(told));
        else if (json.startsWith('{"ask"')) this.#send({ text: await read(JSON.parse(json).ask) });
        else return json;
      }
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Resolves once it is gone, with all that it started. */
  async end(): Promise<void> {
    const { stdin, pid } = this.#child;
    const kill = (): void => {
      try {
        process.kill(-pid!, "SIGKILL");
      } catch {
        // It has gone by itself.
      }
    };
    stdin.end();
    const timer = setTimeout(kill, KILL_AFTER_MS);
    await this.#closed;
    clearTimeout(timer);
  }

  async #start(places: Places): Promise<Versions> {
    this.#send({ library: LIBRARY, constants: PYTHON_CONSTANTS, ...places });
    const { hello, forks }: { hello: number[]; forks: boolean } = JSON.parse(
      await this.#receive(GREETING_SECONDS, "answer as Python 3 does"),
    );
    const python = hello.join(".");
    if (hello[1]! < OLDEST_MINOR)
      throw new Error(`${this.#path} is Python ${python}, and --python needs 3.${OLDEST_MINOR} or later.`);
    if (!forks) throw new Error(`${this.#path} cannot fork, which Airflow needs. On Windows, use WSL.`);
    this.#child.stdin.write("\n");
    const { airflow }: { airflow?: string } = JSON.parse(
      await this.#receive(IMPORT_SECONDS, "import Airflow"),
    );
    if (airflow) return { airflow, python };
    throw new Error(
      `${this.#path} has no Airflow. Install apache-airflow there, or name another interpreter.`,
    );
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  #hear(text: string): void {
    this.#said = (this.#said + text).slice(-2_000);
  }

  /** The next message, as JSON. `task` completes "did not". */
  async #receive(seconds: number, task: string): Promise<string> {
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      this.end();
    }, seconds * 1000);
    try {
      for (;;) {
        const [line = ""] = (await this.#lines.next()).value as string[];
        if (line === ENDED) return await this.#fail(isLate, seconds, task);
        if (line.startsWith(MARK)) return line.slice(MARK.length);
        this.#hear(line && `${line}\n`);
      }
    } finally {
      clearTimeout(timer);
    }
  }

  async #fail(isLate: boolean, seconds: number, task: string): Promise<never> {
    const ending = await this.#closed;
    const last = this.#said.trim().split("\n").at(-1)!.slice(-300);
    const what = isLate
      ? `did not ${task} within ${seconds} s, and was stopped`
      : `${ending}${this.#child.pid ? `, and did not ${task}` : ""}`;
    throw new PythonEnded(`The interpreter ${this.#path} ${what}.${last && ` It said: ${last}`}`);
  }
}
