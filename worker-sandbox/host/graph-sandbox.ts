import type { Survey, SurveyRequest } from "../../core/code/survey.ts";
import type { Intent } from "../../core/edits/intent.ts";
import type { Offer } from "../../core/edits/offer.ts";
import type { EditOutcome } from "../../core/edits/outcome.ts";
import type { OptionSource } from "../../core/edits/typescript/option-sources.ts";
import type { DagGraph, Evaluation } from "../../core/graph/graph.ts";
import type { Engine, EngineRequest, Reading } from "../../core/workspace/engine.ts";
import type { GraphGuest, SandboxRequest, SentRequest } from "../guest/graph-guest.ts";
import { Decoder } from "../wire/decode.ts";
import { fileChangesBetween } from "../wire/file-changes.ts";
import { decodeSurvey } from "../wire/survey.ts";
import { answerOf, type GuestWorker, started, type WorkerStopped } from "./guest-worker.ts";
import { StoppedEntries } from "./stopped-entries.ts";

type Worker = GuestWorker<GraphGuest>;
type Question<T> = (guest: GraphGuest, sent: SentRequest) => Promise<T>;

/** A keystroke that comes while many entries run waits this long at most, and for the entry that is running. */
const SLICE_MS = 60;
const REPLACED = "A newer request took its place";

/** Evaluates and edits projects in workers. A request that finds the worker busy gets another. */
export class GraphSandbox implements Engine {
  #spawn: () => Worker;
  readonly #decoder = new Decoder();
  readonly #stopped = new StoppedEntries();
  /** The last is the one that has answered most, whose caches are warmest. */
  readonly #idle: Worker[] = [];
  readonly #busy = new Map<Worker, () => void>();
  readonly #answers = new WeakMap<Worker, number>();
  readonly #lastFiles = new WeakMap<Worker, Map<string, string>>();
  readonly #onRunning: ((entry: string) => void) | undefined;

  /** `onRunning` hears of each entry as it starts to run. */
  constructor(spawn: () => Worker, onRunning?: (entry: string) => void) {
    this.#spawn = spawn;
    this.#onRunning = onRunning;
  }

  /** From now on, uses workers of another kind. It resolves once the first has started, or failed to. */
  async switchTo(spawn: () => Worker): Promise<void> {
    this.dispose();
    this.#spawn = spawn;
    this.prepare();
    await this.#idle[0]!.ready?.catch(() => {});
  }

  /** Starts a worker ahead of need, unless one is free already. */
  prepare(spares = 1): void {
    while (this.#idle.length < spares) this.#idle.unshift(this.#spawn());
  }

  async evaluate(
    request: SandboxRequest,
    signal?: AbortSignal,
    goesOn?: (reading: Reading) => boolean,
  ): Promise<Evaluation> {
    try {
      for (;;) {
        const answer = await this.#read(
          request,
          (guest, sent) => guest.evaluate({ ...sent, sliceMs: goesOn && SLICE_MS }),
          signal,
        );
        const reading = this.#decoder.reading(answer);
        if (!reading) return this.#decoder.evaluation(answer);
        if (!goesOn?.(reading)) throw new Error(REPLACED);
      }
    } catch (error) {
      const file = (error as WorkerStopped).file ?? request.entry ?? [...request.files.keys()][0] ?? ".";
      const problem = {
        code: "sandbox-stopped",
        severity: "error",
        message: stopped(error),
        file,
        line: 1,
      } as const;
      return { dags: [], handlers: [], sites: [], problems: [problem], failedEntries: [file] };
    }
  }

  glance(request: EngineRequest, signal?: AbortSignal): Promise<DagGraph[]> {
    return this.#read(request, (guest, sent) => guest.evaluate({ ...sent, isGlance: true }), signal)
      .then((answer) => this.#decoder.someDags(answer))
      .catch(() => []);
  }

  async edit(request: EngineRequest, dagId: string | undefined, intent: Intent): Promise<EditOutcome> {
    try {
      return this.#decoder.editOutcome(
        await this.#ask(request, (guest, sent) => guest.edit(sent, dagId, intent)),
      );
    } catch (error) {
      return { ok: false, code: "sandbox-stopped", message: stopped(error) };
    }
  }

  /** The options of a task, or of the Dag, that are not a plain literal in its call. */
  async optionSources(request: EngineRequest, dagId: string, taskId?: string): Promise<OptionSource[]> {
    return this.#decoder.optionSources(
      await this.#read(request, (guest, sent) => guest.optionSources(sent, dagId, taskId)),
    );
  }

  async offers(request: EngineRequest, dagId: string): Promise<Offer[]> {
    return this.#decoder.offers(await this.#read(request, (guest, sent) => guest.offers(sent, dagId)));
  }

  /** Reads the code that `diff` compares. It rejects if the sandbox is stopped. */
  async survey(request: EngineRequest, asked: SurveyRequest): Promise<Survey> {
    return decodeSurvey(await this.#read(request, (guest, sent) => guest.survey(sent, asked)));
  }

  dispose(): void {
    for (const worker of this.#idle.splice(0)) worker.terminate();
    for (const abandon of this.#busy.values()) abandon();
  }

  /**
   * An entry that takes its worker down fails alone: the others run in the next worker. This is not for an edit, where
   * it may be the trial's text that hangs.
   */
  async #read<T>(request: EngineRequest, question: Question<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await this.#ask(request, question, signal);
    } catch (error) {
      const { file, isPastLimit, read } = error as WorkerStopped;
      if (!isPastLimit || file === undefined || Object.hasOwn(this.#stopped.of(request), file)) throw error;
      this.#stopped.add(file, stopped(error), read, request);
      return this.#read(request, question, signal);
    }
  }

  #release(worker: Worker): void {
    const answersOf = (each: Worker): number => this.#answers.get(each) ?? 0;
    this.#answers.set(worker, answersOf(worker) + 1);
    this.#idle.push(worker);
    this.#idle.sort((a, b) => answersOf(a) - answersOf(b));
  }

  #asChanges({ files, ...request }: EngineRequest, worker: Worker): SentRequest {
    const changes = fileChangesBetween(this.#lastFiles.get(worker) ?? new Map(), files);
    this.#lastFiles.set(worker, new Map(files));
    return { ...request, changes, stopped: this.#stopped.of({ ...request, files }) };
  }

  async #ask<T>(request: EngineRequest, question: Question<T>, signal?: AbortSignal): Promise<T> {
    const worker = this.#idle.pop() ?? this.#spawn();
    const abandon = (): void => worker.onCrash?.(new Error(REPLACED));
    this.#busy.set(worker, abandon);
    try {
      if (worker.ready) await started(worker);
      if (signal?.aborted) {
        this.#release(worker);
        throw signal.reason;
      }
      signal?.addEventListener("abort", abandon);
      const answer = await answerOf(
        worker,
        question(worker.api, this.#asChanges(request, worker)),
        this.#onRunning,
      );
      this.#release(worker);
      return answer;
    } finally {
      this.#busy.delete(worker);
      signal?.removeEventListener("abort", abandon);
    }
  }
}

function stopped(error: unknown): string {
  const { file, message } = error as WorkerStopped;
  return `The sandbox was stopped${file ? ` while it ran ${file}` : ""}. ${message.replace(/\.$/, "")}.`;
}
