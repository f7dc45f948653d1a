import { existsSync } from "node:fs";
import { receiveMessageOnPort } from "node:worker_threads";
import { isOnNoDisk } from "../../core/project/listing.ts";
import { type Files, unlessUnreadable } from "../../core/project/project.ts";
import { isPackageFile } from "../../core/project/resolve.ts";
import type { FileRecord } from "../../core/python/records.ts";
import { SourceError } from "../../core/source/source-error.ts";
import type { DagReader, ParseRequest, ParseSurroundings } from "../python/reader.ts";
import type { Answer, Job } from "./messages.ts";
import type { Line, ToWorker } from "./thread.ts";

/** The result of a job on `entry`. A `SourceError` says why there is none. */
export function resultOf<Result>(answer: Answer, entry: string): Result {
  if ("result" in answer) return answer.result as Result;
  if ("failed" in answer) throw new Error(answer.failed);
  if ("unusable" in answer)
    throw new SourceError("python-stopped", answer.unusable, { file: entry, line: 1 });
  const { how, file = entry, line = 1 } = answer.died;
  throw how === null
    ? new SourceError("limit", "Stopped here, past Airflow's import timeout.", { file, line })
    : new SourceError("python-stopped", `Python ended ${how} while it ran ${entry}.`, { file, line });
}

/** Airflow looks for a Variable in the environment first. */
export function withVariables(env: Record<string, string>, variables: Record<string, string>): object {
  const entries = Object.entries(variables).map(([key, value]) => [
    `AIRFLOW_VAR_${key.toUpperCase()}`,
    value,
  ]);
  return { ...env, ...Object.fromEntries(entries) };
}

/** Reads Dag files with the user's own interpreter, from a worker. */
export class OwnReader implements DagReader {
  readonly #line: Line;
  #received = 0;
  #generation = 0;
  #listing = "";
  #version = 0;
  /** Those that were not on the disk when they were listed. */
  #newFiles: string[] = [];
  /** Kept for one evaluation, so that each of its files does not wait for the same failure. */
  #unusable: Answer | undefined;
  /** Those of this evaluation. Looking at them marks no Dag file as depending on them. */
  #files: Files = new Map();
  /** What each Dag file last read. It is sent with the next job, which then need not stop to ask. */
  readonly #lastRead = new Map<string, string[]>();

  constructor(line: Line) {
    this.#line = line;
  }

  dataVersion(files: Files): number {
    this.#unusable = undefined;
    this.#files = files;
    this.#ask({ job: "check" });
    const paths = [...(unlessUnreadable(() => files.keys()) ?? [])].filter(
      (path) => !isPackageFile(path) && !isOnNoDisk(path),
    );
    const listing = JSON.stringify([this.#generation, paths]);
    if (listing === this.#listing) return this.#version;
    this.#listing = listing;
    this.#newFiles = paths.filter((path) => !existsSync(this.#line.folder + path));
    return ++this.#version;
  }

  parse(
    { entry, variables, importPaths }: ParseRequest,
    { files, now, seed, env }: ParseSurroundings,
  ): FileRecord {
    const textOf = (path: string) => [path, unlessUnreadable(() => this.#files.get(path)) ?? null];
    const job = {
      job: "parse",
      entry,
      importPaths,
      now,
      seed,
      env: withVariables(env, variables),
      newFiles: this.#newFiles,
      texts: Object.fromEntries((this.#lastRead.get(entry) ?? []).map(textOf)),
    };
    const { read, ...record } = resultOf<FileRecord & { read: string[] }>(this.#ask(job, files), entry);
    this.#lastRead.set(entry, read);
    for (const path of read) unlessUnreadable(() => files.get(path));
    return record;
  }

  syntaxOf(text: string): unknown {
    return resultOf(this.#ask({ job: "syntax", text: text.replace(/^\uFEFF/, "") }), ".");
  }

  #ask(job: Job, files?: Files): Answer {
    if (this.#unusable) return this.#unusable;
    const { port, sent } = this.#line;
    port.postMessage(job);
    for (;;) {
      while (Atomics.load(sent, 0) === this.#received) Atomics.wait(sent, 0, this.#received);
      this.#received++;
      const message: ToWorker = receiveMessageOnPort(port)!.message;
      if ("ask" in message) {
        port.postMessage({ text: unlessUnreadable(() => files?.get(message.ask)) });
        continue;
      }
      this.#generation = message.generation;
      const answer: Answer = JSON.parse(message.answer);
      if ("unusable" in answer) this.#unusable = answer;
      return answer;
    }
  }
}
