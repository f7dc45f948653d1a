// Keeps the end of a task's log, from records that arrive one by one.

import * as v from "valibot";
import { formatCount, LIMITS } from "../../limits.ts";
import type { LogEntry, LogLine } from "../../runs/source.ts";
import { json, maybe, text, time } from "./replies.ts";

const exception = v.object({
  exc_type: v.string(),
  exc_value: v.string(),
  frames: v.optional(v.array(v.object({ filename: v.string(), lineno: v.number(), name: text })), []),
});

/** A task may log any field under these names, so one that is not as expected is passed over. */
const record = v.object({
  event: json,
  timestamp: v.fallback(maybe(time), null),
  level: v.fallback(text, null),
  logger: v.fallback(text, null),
  /** The exception that was raised last comes first. */
  error_detail: v.fallback(v.array(exception), []),
  /** What a task that skips itself says. */
  reason: v.fallback(text, null),
  sources: v.fallback(v.array(v.string()), []),
});

const withException = v.object({ error_detail: v.pipe(v.array(exception), v.nonEmpty()) });

function levelOf(level: string | null): LogLine["level"] {
  if (level === "critical" || level === "exception") return "error";
  return level === "debug" || level === "warning" || level === "error" ? level : "info";
}

const cut = (message: string): string =>
  message.length > LIMITS.logLineCharacters
    ? `${message.slice(0, LIMITS.logLineCharacters)}… (cut)`
    : message;

export class LogTail {
  #records: unknown[] = [];
  #count = 0;
  /** The last exception, which is kept however much is logged after it. */
  #thrown: unknown;

  add(item: unknown): void {
    this.#count++;
    if (v.is(withException, item)) this.#thrown = item;
    if (this.#records.push(item) >= 2 * LIMITS.logLinesKept)
      this.#records = this.#records.slice(-LIMITS.logLinesKept);
  }

  /** `isWhole` is false if the log went on past the last record. */
  entries(isWhole: boolean): LogEntry[] {
    const entries: LogEntry[] = [];
    let sources: string[] = [];
    const kept = this.#records.slice(-LIMITS.logLinesKept);
    if (this.#thrown && !kept.includes(this.#thrown)) kept.unshift(this.#thrown);
    for (const item of kept) {
      const read = v.parse(record, v.is(record, item) ? item : { event: item });
      const event = typeof read.event === "string" ? read.event : JSON.stringify(read.event);
      if (read.sources.length > 0) sources = read.sources;
      if (/^::(?:end)?group::/.test(event)) continue;
      const [thrown] = read.error_detail;
      const line: LogLine = {
        level: levelOf(read.level),
        logger: read.logger ?? "task.stdout",
        message: cut(
          thrown ? `${thrown.exc_type}: ${thrown.exc_value}` : [event, read.reason ?? []].flat().join(" "),
        ),
        frames: thrown?.frames
          .map(({ filename, lineno, name }) => ({ file: filename, line: lineno, name: name ?? undefined }))
          .reverse(),
      };
      entries.push({ at: read.timestamp ?? entries.at(-1)?.at ?? 0, line });
    }
    const errors = isWhole ? entries.filter(({ line }) => line.level === "error") : [];
    const failure = errors.findLast(({ line }) => line.frames) ?? errors.at(-1);
    if (failure) failure.line.failure = true;

    const note = (message: string, beside?: LogEntry): LogEntry => ({
      at: beside?.at ?? 0,
      line: { level: "warning", logger: "dagwright", message: cut(message) },
    });
    if (entries.length === 0) return [note(["Airflow has no log of this try.", ...sources].join(" "))];
    const earlier = this.#count - kept.length;
    return [
      ...(earlier > 0 ? [note(`${formatCount(earlier)} earlier lines are left out.`, entries[0])] : []),
      ...entries,
      ...(isWhole ? [] : [note("The log goes on, and is too long to read to its end.", entries.at(-1))]),
    ];
  }
}
