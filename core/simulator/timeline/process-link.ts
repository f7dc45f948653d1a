import type { ProcessCommand, ProcessReport, TaskProcesses } from "../runtime.ts";

/** Shared by all simulations, since several may use one host in turn. */
let lastHostPid = 0;

interface Linked {
  /** Null while no process of the host stands for it. */
  hostPid: number | null;
  /** What it has been told, and at which journal position. */
  history: { position: number; command: ProcessCommand }[];
}

/**
 * Joins a simulation's processes to a host's. A real process cannot go back in time, so after a rewind
 * it is started afresh, when next needed, and told again all that it had been told by then.
 */
export class ProcessLink {
  readonly #host: TaskProcesses | undefined;
  readonly #linked = new Map<number, Linked>();
  /** The host's processes that have not exited. */
  readonly #alive = new Set<number>();
  #toKill: number[] = [];

  constructor(host: TaskProcesses | undefined) {
    this.#host = host;
  }

  /** How many of the simulation's processes have been real ones. */
  get size(): number {
    return this.#linked.size;
  }

  async exchange(commands: readonly ProcessCommand[], position: number): Promise<ProcessReport[]> {
    const preface = this.#takeKills();
    const batch = commands.map((command) => {
      if (command.type === "start") this.#linked.set(command.pid, { hostPid: null, history: [] });
      const linked = this.#linked.get(command.pid)!;
      if (linked.hostPid === null) {
        linked.hostPid = ++lastHostPid;
        this.#alive.add(linked.hostPid);
        for (const earlier of linked.history) preface.push({ ...earlier.command, pid: linked.hostPid });
      }
      linked.history.push({ position, command });
      return { ...command, pid: linked.hostPid };
    });

    const reports = (await this.#resume([...preface, ...batch])).slice(preface.length);
    for (const [index, { type, pid }] of batch.entries()) {
      if (type === "kill" || reports[index]!.outputs.at(-1)?.type === "exit") this.#alive.delete(pid);
    }
    return reports;
  }

  /** Forgets every command that was sent at or after this journal position. */
  rewind(position: number): void {
    for (const linked of this.#linked.values()) {
      if ((linked.history.at(-1)?.position ?? -1) < position) continue;
      linked.history = linked.history.filter((entry) => entry.position < position);
      if (linked.hostPid !== null && this.#alive.delete(linked.hostPid)) this.#toKill.push(linked.hostPid);
      linked.hostPid = null;
    }
  }

  async close(): Promise<void> {
    this.rewind(0);
    if (this.#toKill.length > 0) await this.#resume(this.#takeKills());
  }

  #takeKills(): ProcessCommand[] {
    const kills = this.#toKill.map((pid): ProcessCommand => ({ type: "kill", pid, now: 0 }));
    this.#toKill = [];
    return kills;
  }

  /** If the host itself fails, its processes have crashed, and the simulation goes on. */
  async #resume(commands: ProcessCommand[]): Promise<ProcessReport[]> {
    try {
      if (!this.#host) throw new Error("there is nowhere to run handlers");
      return await this.#host.resume(commands);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      return commands.map(() => ({ outputs: [{ type: "exit", code: 1, reason }], nextTimer: null }));
    }
  }
}
