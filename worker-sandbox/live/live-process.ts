import type { LogLine } from "../../core/runs/source.ts";
import type { ProcessCommand, ProcessOutput, ProcessReport } from "../../core/simulator/runtime.ts";
import type { RuntimeFrame, SupervisorFrame } from "../../sdk/runtime/messages.ts";
import { cutMessage, LogLimit } from "../guest/log-limit.ts";
import { decodeReport } from "../wire/reports.ts";

/** A busy process is looked at this often, and the simulation's clock moves on by as much. */
const SLICE_MS = 1_000;
/** How long a process that has reported its state gets to finish its log. */
const WIND_DOWN_MS = 2_000;

export type StartCommand = Extract<ProcessCommand, { type: "start" }>;
export type Signal = "SIGTERM" | "SIGINT" | "SIGKILL";

/** The supervisor's end of one real task process. It keeps the simulation's clock in step with the real one. */
export abstract class LiveProcess {
  readonly #log = new LogLimit((line) => this.#outputs.push({ type: "log", ...line }));
  #outputs: ProcessOutput[] = [{ type: "step", step: 1 }];
  #terminal: ProcessOutput | undefined;
  #exit: ProcessOutput | undefined;
  /** The real time less the simulation's, from when it was ready. */
  #offset = 0;
  /** What it has done since the simulation's clock last moved. */
  #instant = { now: Number.NaN, ranMs: 0, asked: new Set<string>() };
  /** The last two replies that it got. One that asks again and hears the same is polling. */
  #replies: string[] = [];
  #changed: (() => void) | undefined;

  /** Resolves once the process is ready for its task, or has ended. No simulated time passes meanwhile. */
  protected abstract launch(command: StartCommand): Promise<void>;
  protected abstract reply(frame: SupervisorFrame, now: number): void;
  protected abstract signal(signal: Signal): void;

  /** Passes on a command, and waits until the process asks for something, ends, or has had its slice of time. */
  async resume(command: ProcessCommand): Promise<ProcessReport> {
    if (command.type === "start") {
      await this.launch(command);
      this.#offset = performance.now() - command.now;
    }
    for (const frame of command.type === "frames" ? command.frames : []) {
      this.#replies = [...this.#replies.slice(-1), JSON.stringify(frame[1])];
      this.reply(frame, command.now);
    }
    const isAtWork = this.#replies[0] !== this.#replies[1];
    if (command.type === "signal") this.signal(command.signal);
    const nextTimer = command.now + SLICE_MS;
    if (command.now !== this.#instant.now) this.#instant = { now: command.now, ranMs: 0, asked: new Set() };
    const began = performance.now();
    await this.until(
      () => this.hasSpoken(),
      command.type === "clock" ? nextTimer + this.#offset - performance.now() : SLICE_MS,
    );
    this.#instant.ranMs += performance.now() - began;
    const { ranMs, asked } = this.#instant;
    const requests = this.#outputs.flatMap((each) => (each.type === "frame" ? each.frame[1].type : []));
    // A request takes no simulated time, so one that polls must wait for the clock, or that would never move.
    if (ranMs >= SLICE_MS && requests.some((type) => asked.has(type)))
      return { outputs: [], nextTimer: command.now + Math.round(ranMs), isAtWork };
    for (const type of requests) asked.add(type);
    // Its log comes by other ways than its messages, and must not be cut short by the terminal one.
    if (this.#terminal) await this.until(() => false, WIND_DOWN_MS);
    const outputs = [
      ...this.#outputs.splice(0),
      ...[this.#terminal, this.#exit].filter((each) => each !== undefined),
    ];
    this.#terminal = undefined;
    const report = decodeReport({ outputs, nextTimer: this.#exit ? null : nextTimer });
    if (report.outputs.at(-1)?.type === "exit") this.kill();
    return { ...report, isAtWork };
  }

  kill(reason?: string): void {
    this.signal("SIGKILL");
    this.ended(1, reason);
  }

  protected hasSpoken(): boolean {
    return this.#terminal !== undefined || this.#outputs.some(({ type }) => type === "frame");
  }

  protected heard(output: ProcessOutput): void {
    this.#outputs.push(output);
    this.#changed?.();
  }

  protected heardFrame(frame: RuntimeFrame): void {
    if (frame.length === 3) this.#terminal = { type: "frame", frame };
    else this.#outputs.push({ type: "frame", frame });
    this.#changed?.();
  }

  protected heardLine(line: LogLine): void {
    if (line.failure) this.#outputs.push({ type: "log", ...line, message: cutMessage(line.message) });
    else if (line.level !== "debug") this.#log.write(() => line);
  }

  protected ended(code: number, reason: string | undefined): void {
    this.#exit ??= { type: "exit", code, reason };
    this.#changed?.();
  }

  /** Waits until `holds`, the process's end, or `ms`, whichever is first. */
  protected until(holds: () => boolean, ms?: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(resolve, Math.max(ms, 0));
      this.#changed = () => {
        if (!this.#exit && !holds()) return;
        clearTimeout(timer);
        resolve();
      };
      this.#changed();
    });
  }
}
