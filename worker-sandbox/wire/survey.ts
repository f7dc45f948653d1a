import * as v from "valibot";
import type { Survey } from "../../core/code/survey.ts";
import { conformsTo } from "./conforms.ts";

export function decodeSurvey(wire: unknown): Survey {
  const [text, number] = [v.string(), v.number()];
  const span = { file: text, start: number, end: number };
  const code = {
    argument: v.optional(text),
    parts: v.array(number),
    wiring: text,
    unfollowed: v.array(text),
  };
  const statement = {
    start: number,
    end: number,
    fingerprint: text,
    sets: v.array(text),
    names: v.array(text),
  };
  const schema = v.object({
    parts: v.array(v.object({ ...span, name: text, fingerprint: text, via: v.array(v.object(span)) })),
    owners: v.array(v.object({ dag: text, task: v.optional(text), code: v.array(v.object(code)) })),
    files: v.array(v.object({ path: text, fingerprints: v.array(text), wasRead: v.boolean() })),
    statements: v.array(v.object({ path: text, statements: v.array(v.object(statement)) })),
  });
  return conformsTo(schema)(wire) ? (wire as Survey) : v.parse(schema, wire);
}
