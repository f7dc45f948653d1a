import * as v from "valibot";
import { jsonValue } from "../../core/graph/json-schema.ts";
import type { ProcessReport } from "../../core/simulator/runtime.ts";
import { frameSchema } from "./frames.ts";

const text = v.string();

const textByName = v.record(text, text);
const request = v.object({ method: text, url: text, headers: textByName, body: v.optional(text) });
const reply = v.object({
  status: v.optional(v.number()),
  headers: v.optional(textByName),
  json: v.optional(jsonValue),
  text: v.optional(text),
  error: v.optional(text),
  seconds: v.optional(v.number()),
});

const reportSchema: v.GenericSchema<unknown, ProcessReport> = v.object({
  nextTimer: v.nullable(v.pipe(v.number(), v.finite())),
  disk: v.optional(
    v.object({
      read: v.array(text),
      written: v.array(v.tuple([text, v.optional(v.union([v.instance(Uint8Array), v.literal("folder")]))])),
    }),
  ),
  outputs: v.array(
    v.variant("type", [
      v.object({
        type: v.literal("step"),
        step: v.picklist([1, 2, 3, 4, 5, 6, 7]),
        detail: v.optional(jsonValue),
        rendered: v.optional(v.record(text, jsonValue)),
      }),
      v.object({ type: v.literal("frame"), frame: frameSchema }),
      v.object({ type: v.literal("fetch"), id: v.number(), request }),
      v.object({ type: v.literal("http"), request, reply: v.optional(reply) }),
      v.object({
        type: v.literal("log"),
        level: v.picklist(["debug", "info", "warning", "error"]),
        logger: text,
        message: text,
        frames: v.optional(v.array(v.object({ file: text, line: v.number(), name: v.optional(text) }))),
        failure: v.optional(v.boolean()),
        standIn: v.optional(text),
        pastLimit: v.optional(v.boolean()),
      }),
      v.object({ type: v.literal("exit"), code: v.number(), reason: v.optional(text) }),
    ]),
  ),
});

export function crashReport(reason: string): ProcessReport {
  return { outputs: [{ type: "exit", code: 1, reason }], nextTimer: null };
}

/** A report that breaks the protocol counts as a crash of its process. */
export function decodeReport(wire: unknown): ProcessReport {
  const parsed = v.safeParse(reportSchema, wire);
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  return crashReport(
    `it sent a message that Airflow would not accept (${issue.path?.at(-1)?.key}: ${issue.message})`,
  );
}
