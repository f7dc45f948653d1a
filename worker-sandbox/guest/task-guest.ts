import { type Files, receivedFiles } from "../../core/project/project.ts";
import type { ProcessCommand, ProcessReport, TaskProcesses } from "../../core/simulator/runtime.ts";
import { Catalog } from "./modules/catalog.ts";
import { type StartCommand, TaskProcess } from "./task-process.ts";

type Begin = (command: StartCommand) => Pick<TaskProcess, "resume">;

/** Runs task processes where it is itself running: in a worker, or in a test. */
export class TaskGuest implements TaskProcesses {
  readonly isSandboxed = true;
  readonly #begin: Begin;
  readonly #processes = new Map<number, ReturnType<Begin>>();

  /** `begin` makes processes of another language. */
  constructor(files: Files, { computeMs, begin }: { computeMs?: number; begin?: Begin } = {}) {
    const catalog = new Catalog(files, "guarded");
    this.#begin = begin ?? ((command) => new TaskProcess(catalog, command, computeMs));
  }

  /** With `sliceMs`, it starts no further command once that long has passed, and reports on fewer. */
  async resume(commands: ProcessCommand[], sliceMs = Number.POSITIVE_INFINITY): Promise<ProcessReport[]> {
    const deadline = performance.now() + sliceMs;
    const reports: ProcessReport[] = [];
    for (const command of commands) {
      reports.push(await this.#carryOut(command));
      if (performance.now() > deadline) break;
    }
    return reports;
  }

  async #carryOut(command: ProcessCommand): Promise<ProcessReport> {
    const { type, pid } = command;
    if (type === "start") this.#processes.set(pid, this.#begin(command));
    if (type === "kill") this.#processes.delete(pid);
    const report = await this.#processes.get(pid)?.resume(command);
    if (report?.outputs.at(-1)?.type === "exit") this.#processes.delete(pid);
    return report ?? { outputs: [], nextTimer: null };
  }
}

/** What a run worker exposes. */
export interface TaskWorkerApi {
  /** Comes first. In a Node worker, these are laid over the files on disk. */
  load(files: Map<string, string>): Promise<void>;
  resume(commands: ProcessCommand[], sliceMs: number): Promise<unknown[]>;
}

export function createTaskWorkerApi(disk?: Files): TaskWorkerApi {
  let guest: TaskGuest;
  return {
    async load(files) {
      guest = new TaskGuest(receivedFiles(files, disk));
    },
    resume: (commands, sliceMs) => guest.resume(commands, sliceMs),
  };
}
