import { downstreamOf } from "../../core/graph/downstream.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import type { ProcessCommand, ProcessOutput, ProcessReport } from "../../core/simulator/runtime.ts";
import { SourceError } from "../../core/source/source-error.ts";
import { bundleOf } from "../../sdk/bundle.ts";
import type { BundleRecord } from "../../sdk/records.ts";
import { RUNTIME_LOGGER, type RuntimeHost } from "../../sdk/runtime/host.ts";
import type { RuntimeFrame, SupervisorFrame } from "../../sdk/runtime/messages.ts";
import { TaskRuntime } from "../../sdk/runtime/task-runtime.ts";
import { describeThrown, framesOf } from "./failure.ts";
import { format } from "./format.ts";
import { cutMessage, FLOODED, LogLimit } from "./log-limit.ts";
import type { Catalog } from "./modules/catalog.ts";
import { Network } from "./network.ts";
import type { Print } from "./node/process.ts";
import { GuestProcess } from "./process.ts";
import { enterRealm, type RealmChange } from "./realm.ts";
import { currentFrames, userFrames } from "./stack.ts";
import { StandInError } from "./stand-ins.ts";
import { claimStrayErrors } from "./stray-errors.ts";
import { idle } from "./turn.ts";

export type StartCommand = Extract<ProcessCommand, { type: "start" }>;
type Exit = Omit<Extract<ProcessOutput, { type: "exit" }>, "type">;

export const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/** One try's process: the project's modules, evaluated afresh, and a task runtime to serve them. */
export class TaskProcess {
  readonly #guest: GuestProcess;
  readonly #runtime: TaskRuntime;
  readonly #network: Network;
  readonly #startup: SupervisorFrame;
  readonly #log = new LogLimit((line) => this.#emit({ type: "log", ...line }));
  #outputs: ProcessOutput[] = [];
  #phase: "loading" | "loaded" | "serving" | "reported" = "loading";
  #exit: Exit | undefined;
  #openRequests = 0;
  #realmChanges: RealmChange[] = [];

  constructor(catalog: Catalog, { entry, now, seed, env, startup }: StartCommand, computeMs?: number) {
    this.#startup = startup;
    this.#guest = new GuestProcess({
      catalog,
      entry,
      now,
      seed,
      env,
      computeMs,
      print: this.#print,
      serve: (bundle) => this.#serve(bundle),
      scope: () => this.#runtime.scope,
      network: () => this.#network,
    });
    const { clock, standIns } = this.#guest;
    this.#network = new Network({
      clock,
      standIns,
      ask: (id, request) => this.#ask({ type: "fetch", id, request }),
    });
    this.#runtime = new TaskRuntime(this.#runtimeHost());
  }

  /** Carries out a command, and waits until the process is idle. */
  async resume(command: ProcessCommand): Promise<ProcessReport> {
    const { clock, disk, guard, events } = this.#guest;
    disk.receive(command.disk);
    claimStrayErrors((error) => {
      if (!events.emit("unhandledRejection", error)) this.#crash(error);
    });
    guard.resume();
    const leaveRealm = enterRealm(this.#realmChanges);
    const isDue = (): boolean => (clock.nextTimerAt ?? Number.POSITIVE_INFINITY) <= command.now;
    // Timers that are overdue fire at their own times, in their order.
    while (!this.#exit && isDue()) await this.#turn(() => clock.fireNext());
    clock.advanceTo(command.now);
    if (!this.#exit && command.type !== "clock") await this.#turn(() => this.#obey(command));
    if (!this.#exit && this.#phase === "loaded" && !clock.isAwaited) await this.#turn(() => this.#serveAll());
    this.#realmChanges = leaveRealm();
    guard.pause();
    const outputs = this.#outputs;
    this.#outputs = [];
    if (this.#exit) outputs.push({ type: "exit", ...this.#exit });
    // No time passes over a request, so a file that grows between requests is not sent after each.
    const use = this.#exit || this.#openRequests === 0 ? disk.takeUse() : undefined;
    return { outputs, nextTimer: this.#exit ? null : (clock.nextTimerAt ?? null), disk: use };
  }

  async #turn(work: () => void): Promise<void> {
    try {
      work();
    } catch (error) {
      this.#crash(error);
    }
    await idle();
    const { reads } = this.#network;
    while (reads.length > 0 && !this.#guest.guard.tripped) await reads.shift()!().then(idle);
    const { tripped } = this.#guest.guard;
    if (tripped) this.#crash(tripped);
    if (this.#phase === "reported") this.#exit ??= { code: 0 };
  }

  #obey(command: ProcessCommand): void {
    if (command.type === "start") {
      this.#emit({ type: "step", step: 1 });
      this.#guest.run().then(() => {
        if (this.#phase === "loading") this.#phase = "loaded";
      }, this.#crash);
    } else if (command.type === "frames") {
      const { frames, answers = [] } = command;
      this.#openRequests -= frames.length + answers.length;
      for (const frame of frames) this.#runtime.receive(frame);
      for (const answer of answers) this.#network.receive(answer);
    } else if (command.type === "signal") {
      const { signal } = command;
      const isHeard = this.#guest.events.emit(signal, signal);
      if (this.#phase === "serving") this.#runtime.abort(signal);
      else if (!isHeard)
        this.#exit = {
          code: SIGNAL_EXIT_CODES[signal],
          reason: `${signal} came before it served its bundle`,
        };
    }
  }

  async #serve(bundle: BundleRecord): Promise<void> {
    this.#phase = "serving";
    await this.#runtime.run(bundle, this.#startup);
  }

  /** A file that calls no `serve()` is not ready to deploy, but its Dags can be tried. */
  #serveAll(): void {
    this.#serve(bundleOf([...this.#guest.dags, ...this.#guest.handlers])).catch(this.#crash);
  }

  /** A process that is past a limit or has exited says nothing more, whatever its code catches. */
  #emit(output: ProcessOutput): void {
    if (!this.#exit && !this.#guest.guard.tripped) this.#outputs.push(output);
  }

  #failureLine(error: unknown): ProcessOutput {
    const message = cutMessage(describeThrown(error));
    const frames = framesOf(this.#guest, error);
    const standIn = error instanceof StandInError && { standIn: error.absent.name };
    return {
      type: "log",
      level: "error",
      logger: RUNTIME_LOGGER,
      message,
      frames,
      failure: true,
      ...standIn,
      ...(error instanceof SourceError && error.problem.code === "limit" && { pastLimit: true }),
    };
  }

  readonly #crash = (thrown: unknown): void => {
    if (this.#exit) return;
    const error = this.#guest.guard.tripped ?? thrown;
    this.#outputs.push(this.#failureLine(error));
    this.#exit = { code: this.#guest.exitCode ?? 1, reason: cutMessage(describeThrown(error)) };
  };

  readonly #print: Print = (stream, values) => {
    const error = values.find((value) => value instanceof Error);
    this.#write(() => ({
      level: stream === "stdout" ? "info" : "error",
      logger: `task.${stream}`,
      message: format(...values),
      frames: error ? userFrames(error) : currentFrames(),
    }));
  };

  #write(make: Parameters<LogLimit["write"]>[0]): void {
    this.#log.write(make);
    if (this.#log.isFlooded) this.#guest.stop(`Stopped here: ${FLOODED}.`);
  }

  #ask(request: ProcessOutput): void {
    if (++this.#openRequests > LIMITS.openRequests) {
      this.#guest.stop(
        `Stopped here, past the limit of ${formatCount(LIMITS.openRequests)} requests at once.`,
      );
    }
    this.#emit(request);
  }

  #send(frame: RuntimeFrame): void {
    if (frame.length === 2) {
      this.#ask({ type: "frame", frame });
    } else {
      this.#emit({ type: "frame", frame });
      this.#phase = "reported";
    }
  }

  #runtimeHost(): RuntimeHost {
    const { clock, env, standIns } = this.#guest;
    return {
      env,
      downstreamOf,
      now: () => clock.now,
      setTimeout: clock.setTimeout,
      send: (frame) => this.#send(frame),
      log: (level, message) => this.#write(() => ({ level, logger: RUNTIME_LOGGER, message })),
      // What follows from a stand-in's failure says less than that failure does.
      failed: (error) => this.#emit(this.#failureLine(standIns.failure ?? error)),
      vouch: () => {
        if (standIns.failure) throw standIns.failure;
      },
      mark: (step, detail) => this.#emit({ type: "step", step, detail }),
      exit: (code, reason) => {
        this.#exit ??= { code, reason };
      },
    };
  }
}
