import type { ProcessCommand, ProcessReport, TaskProcesses } from "../../core/simulator/runtime.ts";
import type { TaskWorkerApi } from "../guest/task-guest.ts";
import { crashReport, decodeReport } from "../wire/reports.ts";
import { answerOf, type GuestWorker, started, WorkerStopped } from "./guest-worker.ts";

/** A worker answers after this long with what it has, so that silence means one command is stuck. */
const SLICE_MS = 1_000;

function failureReport(error: Error): ProcessReport {
  const { message } = error;
  const report = crashReport(message);
  if (error instanceof WorkerStopped && error.isPastLimit)
    report.outputs.unshift({
      type: "log",
      level: "error",
      logger: "sandbox",
      message,
      failure: true,
      pastLimit: true,
    });
  return report;
}

/**
 * Runs task processes in a worker. If one of them takes the worker down, only that one crashes: the
 * others are rebuilt in a new worker from the commands that they had been given.
 */
export class TaskSandbox implements TaskProcesses {
  readonly isSandboxed = true;
  readonly #spawn: () => GuestWorker<TaskWorkerApi>;
  readonly #files: Map<string, string>;
  /** Of the processes that have not ended. */
  readonly #histories = new Map<number, ProcessCommand[]>();
  #worker: GuestWorker<TaskWorkerApi> | undefined;
  #loaded: Promise<void> | undefined;
  #isDisposed = false;

  constructor(spawn: () => GuestWorker<TaskWorkerApi>, files: Map<string, string>) {
    this.#spawn = spawn;
    this.#files = files;
    this.#worker = spawn();
  }

  async resume(commands: ProcessCommand[]): Promise<ProcessReport[]> {
    const reports: ProcessReport[] = [];
    let batchSize = commands.length;
    while (reports.length < commands.length) {
      const batch = commands.slice(reports.length, reports.length + batchSize);
      let answers: ProcessReport[];
      try {
        answers = await this.#ask(batch);
      } catch (error) {
        this.#worker = this.#loaded = undefined;
        if (this.#isDisposed) throw error;
        // Taken one at a time, the commands show which of them is at fault.
        batchSize = 1;
        answers = batch.length === 1 ? [failureReport(error as Error)] : [];
      }
      for (const report of answers) this.#remember(commands[reports.push(report) - 1]!, report);
    }
    return reports;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#worker?.onCrash?.(new Error("The run was closed"));
    this.#worker?.terminate();
  }

  async #ask(batch: ProcessCommand[]): Promise<ProcessReport[]> {
    if (this.#isDisposed) throw new Error("The run was closed");
    this.#worker ??= this.#spawn();
    this.#loaded ??= this.#load(this.#worker);
    await this.#loaded;
    return this.#slice(this.#worker, batch);
  }

  async #load(worker: GuestWorker<TaskWorkerApi>): Promise<void> {
    if (worker.ready) await started(worker);
    await answerOf(worker, worker.api.load(this.#files));
    const past = [...this.#histories.values()].flat();
    while (past.length > 0) past.splice(0, (await this.#slice(worker, past)).length);
  }

  #slice(worker: GuestWorker<TaskWorkerApi>, batch: ProcessCommand[]): Promise<ProcessReport[]> {
    const checked = worker.api.resume(batch, SLICE_MS).then((reports) => {
      if (reports.length === 0 || reports.length > batch.length)
        throw new Error("The sandbox's answer is damaged");
      return reports.map(decodeReport);
    });
    return answerOf(worker, checked);
  }

  #remember(command: ProcessCommand, { outputs }: ProcessReport): void {
    if (command.type === "start") this.#histories.set(command.pid, []);
    if (command.type === "kill" || outputs.at(-1)?.type === "exit") this.#histories.delete(command.pid);
    this.#histories.get(command.pid)?.push(command);
  }
}
