import { dirname } from "pathe";
import { LIMITS } from "../../core/limits.ts";
import { readDotenv } from "../../core/project/dotenv.ts";
import type { Files } from "../../core/project/project.ts";
import { Targets } from "../../core/project/target.ts";
import type {
  DiskChange,
  FetchAnswer,
  ProcessCommand,
  ProcessOutput,
  ProcessReport,
} from "../../core/simulator/runtime.ts";
import type { Request, SupervisorFrame } from "../../sdk/runtime/messages.ts";
import { cutMessage, LogLimit } from "../guest/log-limit.ts";
import { SIGNAL_EXIT_CODES, type StartCommand } from "../guest/task-process.ts";
import type { Interpreter } from "./interpreter.ts";
import type { ReplyGuesses } from "./reply-guesses.ts";
import type { DiskNews, RunDiskUse } from "./run-disk.ts";

/** Where the try reads replies. It has those that the run went on without, by id: each a guess, or null. */
interface Wait {
  type: "wait";
  guesses: Record<number, string | null>;
}

type Said = [at: number, output: ProcessOutput | Wait];

/** A try that polls would go on for ever on one guess. */
const MOST_GUESSES = 1_000;

/**
 * One try of a Python task. Python cannot wait, so it runs ahead on its own clock, guessing at replies, and what
 * it said is let out as the simulation catches up. Where a guess was wrong or lacking, it runs again from its start.
 */
export class PythonProcess {
  readonly #interpreter: Interpreter;
  readonly #files: Files;
  readonly #guesses: ReplyGuesses;
  readonly #start: StartCommand;
  readonly #requests = new Map<number, Request>();
  readonly #replies: Record<number, [at: number, body: SupervisorFrame[1 | 2] | FetchAnswer]> = {};
  readonly #log = new LogLimit((line) => this.#due.push({ type: "log", ...line }));
  readonly #diskNews: DiskNews[] = [];
  #diskUse: RunDiskUse | undefined;
  #said: Said[] = [];
  #released = 0;
  #due: ProcessOutput[] = [];
  #guessesLeft = MOST_GUESSES;
  #leftMs: number;
  #lastRunMs = 0;

  constructor(
    interpreter: Interpreter,
    files: Files,
    guesses: ReplyGuesses,
    start: StartCommand,
    computeMs: number = LIMITS.computeMs,
  ) {
    this.#interpreter = interpreter;
    this.#files = files;
    this.#guesses = guesses;
    this.#start = start;
    this.#leftMs = computeMs;
  }

  async resume(command: ProcessCommand): Promise<ProcessReport> {
    if (command.type === "signal") {
      const exit = {
        type: "exit",
        code: SIGNAL_EXIT_CODES[command.signal],
        reason: `it was sent ${command.signal}`,
      } as const;
      return { outputs: [exit], nextTimer: null };
    }
    for (const [id, body, error] of command.type === "frames" ? command.frames : []) {
      this.#replies[id] = [command.now, error ?? body];
      this.#guesses.learn(this.#requests.get(id)!, error ?? body);
    }
    for (const answer of (command.type === "frames" && command.answers) || [])
      this.#replies[answer.id] = [command.now, answer];
    if (command.disk) this.#diskNews.push({ at: command.now, changes: command.disk });
    if (command.type === "start" || this.#hasLookedAt(command.disk ?? [])) this.#run();
    const nextTimer = this.#releaseUntil(command.now);
    const outputs = this.#due.splice(0);
    // Only the run that reaches the end is sure to stand, so its writes alone count.
    return { outputs, nextTimer, disk: outputs.at(-1)?.type === "exit" ? this.#diskUse : undefined };
  }

  /** It may have run ahead past the moment at which another task wrote a file that it waits for. */
  #hasLookedAt(changes: DiskChange[]): boolean {
    const seen = new Set(changes.length > 0 ? this.#diskUse?.seen : []);
    return changes.some(([path]) => seen.has(path) || seen.has(dirname(path)));
  }

  #run(): void {
    const { entry, startup, rendersOnly, now, seed, env } = this.#start;
    this.#leftMs = Math.max(0, this.#leftMs - this.#lastRunMs);
    const began = performance.now();
    this.#said = this.#interpreter.run<Said[]>(
      "run",
      {
        ...new Targets(this.#files).requestFor(entry),
        startup: startup[1],
        rendersOnly,
        replies: this.#replies,
      },
      {
        files: this.#files,
        now,
        seed,
        env: { ...readDotenv(this.#files), ...env },
        computeMs: this.#leftMs,
        disk: this.#diskNews,
        guessReply: (request) =>
          this.#guessesLeft-- > 0 ? JSON.stringify(this.#guesses.guess(JSON.parse(request))) : undefined,
      },
    );
    this.#diskUse = this.#interpreter.diskUse;
    this.#lastRunMs = performance.now() - began;
    // A run that was stopped for its time may not have got as far as the last one.
    const failure = this.#said.findIndex(([, output]) => output.type === "log" && output.failure);
    if (failure >= 0) this.#released = Math.min(this.#released, failure);
  }

  /** When it has more to say, or null if it has ended or waits for a reply. */
  #releaseUntil(now: number): number | null {
    for (let next = this.#said[this.#released]; next; next = this.#said[this.#released]) {
      const [at, output] = next;
      if (at > now) return at;
      if (output.type === "wait") {
        if (Object.keys(output.guesses).some((id) => !(id in this.#replies))) return null;
        this.#passWait(at, output);
      } else {
        this.#release(output);
        this.#released++;
      }
    }
    return null;
  }

  #passWait(askedAt: number, { guesses }: Wait): void {
    const misses = Object.entries(guesses).filter(([id, guess]) => {
      const [at, reply] = this.#replies[Number(id)]!;
      return at > askedAt || JSON.stringify(reply) !== guess;
    });
    if (misses.length === 0) {
      this.#released++;
      return;
    }
    // The time spent on a wrong guess is not the user's, and is given back once.
    if (this.#guessesLeft > 0 && misses.some(([, guess]) => guess !== null))
      this.#guessesLeft = this.#lastRunMs = 0;
    this.#run();
  }

  #release(output: ProcessOutput): void {
    if (output.type === "frame" && output.frame.length === 2) {
      this.#requests.set(...output.frame);
      this.#guesses.learnFromSent(output.frame[1]);
    }
    if (output.type !== "log") this.#due.push(output);
    else if (output.failure) this.#due.push({ ...output, message: cutMessage(output.message) });
    else this.#log.write(() => output);
  }
}
