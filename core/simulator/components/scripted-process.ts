// A task process played from the scenario. It says what a real one would, so one supervisor drives both.

import type { JsonValue } from "../../../sdk/api/json.ts";
import {
  DATE_TIME_TRIGGER,
  RESUME_METHOD,
  RETURN_KEY,
  type Request,
  SKIP_KEY,
  type Terminal,
} from "../../../sdk/runtime/messages.ts";
import { isPlainObject } from "../../../sdk/values.ts";
import type { Task } from "../../graph/graph.ts";
import type { LogLine } from "../../runs/source.ts";
import { isRejection, skipsFor } from "../rules/skips.ts";
import type { LifecycleMark, ProcessOutput } from "../runtime.ts";
import type { Attempt, Script } from "../scenario/schema.ts";
import { instanceId, type TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { isoDate, toMs } from "../time.ts";
import type { DagPlan, TaskPlan } from "./dag-processor.ts";
import { mayRetry } from "./outcomes.ts";
import { plainFieldsOf } from "./templates.ts";

const mark = (step: LifecycleMark["step"], detail?: JsonValue): ProcessOutput => ({
  type: "step",
  step,
  detail,
});
const OPENING = [mark(1), mark(2), mark(3), mark(4, { scripted: true })];
const INVOKE = mark(6);
const EXIT: ProcessOutput = { type: "exit", code: 0 };

/** What a runtime says of a stub that its bundle has no handler for. */
export function handlerlessOutputs(world: World): ProcessOutput[] {
  const removed: Terminal = { type: "TaskState", end_date: isoDate(world.now), state: "removed" };
  return [
    ...OPENING.slice(0, 3),
    mark(4, { found: false }),
    { type: "frame", frame: [0, removed, null] },
    EXIT,
  ];
}

export function attemptOf(row: TaskInstance, script: Script): Attempt {
  const attempts = script.attemptsByIndex?.[row.mapIndex] ?? script.attempts;
  if (!attempts) return script.attemptsByIndex ? "success" : "run";
  return attempts[Math.max(0, Math.min(row.tryNumber - row.attemptsFrom, attempts.length) - 1)]!;
}

/** A try that is resumed has done its work. */
export function workMsOf(row: TaskInstance, { seconds = 1, secondsByIndex }: Script): number {
  return row.resume ? 0 : toMs(secondsByIndex?.[row.mapIndex] ?? seconds);
}

export function isScripted(attempt: Attempt, script: Script): boolean {
  const { returns, returnsByIndex, skips, defers, reschedules } = script;
  const runsBody = attempt === "run" || attempt === "kill" || attempt === "sigterm";
  return !runsBody || [returns, returnsByIndex, skips, defers, reschedules].some((key) => key !== undefined);
}

/** Whether the try's work does not run, and the scenario does not say how it ends either. */
export function isMadeUp({ scripted }: Task, attempt: Attempt, script: Script): boolean {
  const isTold = [script.returns, script.returnsByIndex, script.skips, script.response].some(
    (key) => key !== undefined,
  );
  return !isTold && (attempt === "assume" || (attempt !== "success" && scripted !== undefined));
}

export function renderFaultOf(world: World, row: TaskInstance): string | undefined {
  return world.taskOf(row).graph.renderFaults?.[`${world.run(row.run).runId} ${row.mapIndex}`];
}

/** The keys of a task's result that other tasks read one by one. */
function keysReadOf({ tasks }: DagPlan, { id, downstream }: TaskPlan): Set<string> {
  const inputs = downstream.flatMap((index) => tasks[index]!.graph.inputs);
  return new Set(inputs.flatMap((input) => (input.kind === "task" && input.from === id && input.key) || []));
}

function resultOf(dag: DagPlan, task: TaskPlan, script: Script, attempt: Attempt): JsonValue | undefined {
  if (script.returns !== undefined) return script.returns;
  if (script.response) return { paramsInput: {}, ...script.response };
  return attempt === "assume" || dag.scenario.skipHandlers ? task.choices[0] : undefined;
}

/** What is left to play of a try whose templates a real process has rendered. */
export function scriptedWork(world: World, row: TaskInstance): ProcessOutput[] {
  const script = world.scriptOf(row);
  const outputs = scriptedOutputs(world, row, script, attemptOf(row, script));
  return outputs.slice(outputs.indexOf(INVOKE));
}

export function scriptedOutputs(
  world: World,
  row: TaskInstance,
  script: Script,
  attempt: Attempt,
): ProcessOutput[] {
  const run = world.run(row.run);
  const dag = world.dag(run.dagId);
  const task = dag.tasks[row.taskIndex]!;
  const { dagId: dag_id, runId: run_id } = run;
  const outputs = [...OPENING];
  let requests = 0;
  const ask = (request: Request): void => {
    outputs.push({ type: "frame", frame: [requests++, request] });
  };
  const push = (key: string, value: JsonValue): void => {
    const map_index = row.mapIndex < 0 ? null : row.mapIndex;
    ask({ type: "SetXCom", key, value, dag_id, run_id, task_id: task.id, map_index });
  };
  const end = (terminal: Terminal): ProcessOutput[] => {
    outputs.push({ type: "frame", frame: [0, terminal, null] }, EXIT);
    return outputs;
  };

  const fail = (retry_reason: string, end_date: string, log: Pick<LogLine, "logger" | "failure">) => {
    outputs.push(mark(7, { error: retry_reason }));
    outputs.push({ type: "log", level: "error", message: retry_reason, ...log });
    return end(
      mayRetry(row)
        ? { type: "RetryTask", end_date, retry_reason }
        : { type: "TaskState", end_date, state: "failed" },
    );
  };
  const fault = renderFaultOf(world, row);
  if (fault !== undefined) return fail(fault, isoDate(world.now), { logger: "task", failure: true });

  const args: [string, JsonValue][] = [];
  for (const input of task.graph.inputs) {
    if (input.kind === "literal") args.push([input.name, input.value]);
    if (input.kind !== "task") continue;
    ask({ type: "GetXCom", key: RETURN_KEY, dag_id, run_id, task_id: input.from, map_index: null });
    const source = instanceId(run.firstSlot + dag.byId.get(input.from)!.index, -1);
    args.push([input.name, world.xcoms.get(source, RETURN_KEY)?.value ?? null]);
  }
  const rendered = plainFieldsOf(task.graph);
  outputs.push(
    { type: "step", step: 5, detail: Object.fromEntries(args), ...(rendered && { rendered }) },
    INVOKE,
  );
  if (attempt === "hang") return outputs;

  const endsAt = world.now + workMsOf(row, script);
  const end_date = isoDate(endsAt);
  const pause = script.reschedules?.[row.reschedules];
  if (pause !== undefined) {
    return end({ type: "RescheduleTask", end_date, reschedule_date: isoDate(endsAt + toMs(pause)) });
  }
  if (script.defers !== undefined && !row.resume) {
    const trigger_kwargs = { moment: isoDate(endsAt + toMs(script.defers)) };
    return end({
      type: "DeferTask",
      classpath: DATE_TIME_TRIGGER,
      trigger_kwargs,
      next_method: RESUME_METHOD,
    });
  }

  const result = script.returnsByIndex?.[row.mapIndex] ?? resultOf(dag, task, script, attempt);
  if (attempt === "fail" || (task.graph.operator?.arguments.failOnReject && isRejection(result))) {
    return fail("The scenario fails this try.", end_date, { logger: "scenario" });
  }
  outputs.push(mark(7, attempt === "skip" || result === undefined ? {} : { returned: result }));
  if (attempt === "skip") return end({ type: "TaskState", end_date, state: "skipped" });

  const skipped = script.skips ?? skipsFor(dag, task, result);
  if (skipped.length > 0) {
    push(SKIP_KEY, { skipped });
    ask({ type: "SkipDownstreamTasks", tasks: skipped });
  }
  for (const key of isPlainObject(result) ? keysReadOf(dag, task) : [])
    if (Object.hasOwn(result as object, key)) push(key, (result as Record<string, JsonValue>)[key]!);
  if (result !== undefined) push(RETURN_KEY, result);
  return end({ type: "SucceedTask", end_date, task_outlets: [], outlet_events: [] });
}
