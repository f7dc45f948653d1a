// Under `--python` the page's workers are here, beside the interpreter.

import * as v from "valibot";
import type { Intent } from "../../core/edits/intent.ts";
import { type Scenario, scenarioSchema } from "../../core/simulator/scenario/schema.ts";
import type { GraphGuest } from "../../worker-sandbox/guest/graph-guest.ts";
import { answerOf, type GuestWorker, started } from "../../worker-sandbox/host/guest-worker.ts";
import type { OwnPython } from "../../worker-sandbox/own-python/own-python.ts";
import { renderFile } from "../../worker-sandbox/own-python/render.ts";
import { spawnOwnPythonThread } from "../../worker-sandbox/own-python/thread.ts";
import { JsonLine } from "../../worker-sandbox/wire/json-line.ts";
import { type Api, call } from "./api.ts";

/** A tab that is closed does not say so. One whose worker has gone sends its files again. */
const MOST_WORKERS = 6;

const splice = v.object({ start: v.number(), end: v.number(), insert: v.string() });
const conditions = v.looseObject({ now: v.number(), seed: v.number() });
const question = v.object({
  worker: v.string(),
  isFirst: v.boolean(),
  method: v.picklist(["evaluate", "edit", "offers", "optionSources", "survey"]),
  entry: v.optional(v.string()),
  first: v.optional(v.string()),
  isGlance: v.optional(v.boolean()),
  sliceMs: v.optional(v.number()),
  conditions,
  changes: v.array(v.tuple([v.string(), v.nullable(splice)])),
  dagId: v.optional(v.string()),
  taskId: v.optional(v.string()),
  survey: v.optional(
    v.object({ dags: v.array(v.string()), files: v.array(v.string()), statements: v.array(v.string()) }),
  ),
  intent: v.optional(v.looseObject({ op: v.string() })),
});

const renderQuestion = v.object({
  entry: v.string(),
  run: v.object({
    starts: v.tuple([v.unknown()]),
    scripted: v.array(v.string()),
    xcoms: v.record(v.string(), v.array(v.unknown())),
  }),
  scenario: v.custom<Scenario>((given) => v.is(scenarioSchema, given)),
  conditions,
});

export function engineApi(python: OwnPython): Api {
  /** The one used last comes last. */
  const workers = new Map<string, GuestWorker<GraphGuest> & { line: JsonLine }>();

  function end(id: string): undefined {
    workers.get(id)?.onCrash?.(new Error("A newer request took its place"));
    workers.get(id)?.terminate();
    workers.delete(id);
  }

  async function answer(asked: v.InferOutput<typeof question>): Promise<object> {
    const { worker: id, isFirst, method, entry, conditions, changes, dagId, taskId, intent } = asked;
    if (isFirst) end(id);
    const worker = isFirst
      ? Object.assign(spawnOwnPythonThread(python, { listsDisk: false }), { line: new JsonLine() })
      : workers.get(id);
    if (!worker) return { isLost: true };
    workers.delete(id);
    workers.set(id, worker);
    for (const oldest of [...workers.keys()].slice(0, -MOST_WORKERS)) end(oldest);
    if (worker.ready) await started(worker);
    const { first, isGlance, sliceMs } = asked;
    const request = { entry, first, isGlance, sliceMs, conditions, changes: new Map(changes) };
    const questions = {
      evaluate: () => worker.api.evaluate(request),
      edit: () => worker.api.edit(request, dagId, intent as Intent),
      offers: () => worker.api.offers(request, dagId!),
      optionSources: () => worker.api.optionSources(request, dagId!, taskId),
      survey: () => worker.api.survey(request, asked.survey!),
    };
    const answer = await answerOf<object>(worker, questions[method]());
    return { answer: worker.line.pack(answer) };
  }

  async function render({ entry, run, scenario, conditions }: v.InferOutput<typeof renderQuestion>) {
    return (await renderFile(python, entry, [run], scenario, conditions))[0]![0];
  }

  return new Map([
    ["engine", call(question, answer)],
    ["render", call(renderQuestion, render)],
    ["engine-end", call(v.object({ worker: v.string() }), ({ worker }) => end(worker) ?? {})],
  ]);
}
