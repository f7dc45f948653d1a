// Runs as plain data.

import type { JsonValue } from "../../sdk/api/json.ts";
import type { DagRunState } from "../../sdk/runtime/messages.ts";
import { hasHistory, type WithReasons } from "../runs/extras.ts";
import { type Instance, isOfNote, type LogLine, type Run, type SourceFrame } from "../runs/source.ts";
import type { TaskState } from "../runs/states.ts";
import type { Races } from "./races/races.ts";
import type { HttpExchange } from "./scenario/http.ts";
import { isoDate } from "./time.ts";

export interface TaskReport {
  id: string;
  mapIndex: number;
  state: Exclude<TaskState, "none"> | null;
  tryNumber: number;
  startDate: string | null;
  endDate: string | null;
  returnValue?: JsonValue;
  /** Its template fields, as its latest try rendered them. */
  rendered?: Record<string, JsonValue>;
  /** Its success was made up: its work, or a part of it, did not run. */
  assumed?: true;
  /** It failed at a limit of the sandbox, and may do well in Airflow. */
  stoppedBySandbox?: true;
  why: string;
  tries: { tryNumber: number; startDate: string; endDate: string | null; state: TaskState | null }[];
  /** What the handler printed, and every warning and error. */
  logs: { tryNumber: number; level: string; message: string; frames?: SourceFrame[]; failure?: boolean }[];
  /** What it asked of `fetch`, over all its tries. */
  requests: (HttpExchange["request"] & { tryNumber: number; response?: HttpExchange["reply"] })[];
}

/** It has its races where they were looked for. */
export interface RunReport extends Partial<Races> {
  dagId: string;
  runId: string;
  state: DagRunState;
  logicalDate: string | null;
  startDate: string | null;
  endDate: string | null;
  why: string;
  tasks: TaskReport[];
}

const dateOrNull = (time: number | null): string | null => (time === null ? null : isoDate(time));

export function reportRun(source: WithReasons, run: Run): RunReport {
  return {
    dagId: run.dagId,
    runId: run.runId,
    state: run.state,
    logicalDate: dateOrNull(run.logicalDate),
    startDate: dateOrNull(run.startDate),
    endDate: dateOrNull(run.endDate),
    why: source.runSentence(run.id),
    tasks: source.instances(run.id).map((row) => reportTask(source, row)),
  };
}

/** A history also has the tries that are too many to list. */
function logOf(source: WithReasons, { id, tries }: Instance): { tryNumber: number; line: LogLine }[] {
  if (hasHistory(source)) return source.history(id, "log").map(({ event }) => event);
  return tries.flatMap(({ tryNumber }) =>
    (source.logs(id, tryNumber) ?? []).map(({ line }) => ({ tryNumber, line })),
  );
}

function reportTask(source: WithReasons, row: Instance): TaskReport {
  return {
    id: row.taskId,
    mapIndex: row.mapIndex,
    state: row.state === "none" ? null : row.state,
    tryNumber: row.tryNumber,
    startDate: dateOrNull(row.startDate),
    endDate: dateOrNull(row.endDate),
    returnValue: source.returnValue(row.id),
    rendered: source.rendered?.(row.id),
    assumed: row.assumed || undefined,
    stoppedBySandbox: row.stoppedBySandbox || undefined,
    why: source.sentence(row.id),
    tries: row.tries.map(({ tryNumber, startDate, endDate, outcome }) => ({
      tryNumber,
      startDate: isoDate(startDate),
      endDate: dateOrNull(endDate),
      state: outcome,
    })),
    requests: (hasHistory(source) ? source.history(row.id, "http") : []).map(
      ({ event: { tryNumber, request, reply } }) => ({
        tryNumber,
        ...request,
        response: reply && reply.error === undefined ? { status: 200, ...reply } : reply,
      }),
    ),
    logs: logOf(source, row).flatMap(({ tryNumber, line }) => {
      const { level, message, frames, failure } = line;
      return isOfNote(line) ? [{ tryNumber, level, message, frames, failure }] : [];
    }),
  };
}
