import type { DagGraph, Task } from "../../core/graph/graph.ts";
import { topologyOf } from "../../core/graph/topology.ts";
import type { SourceFrame } from "../../core/runs/source.ts";
import type { RunReport, TaskReport } from "../../core/simulator/report.ts";
import type { Expectation } from "../../core/simulator/scenario/expectations.ts";
import { untriedSentence } from "../../core/simulator/why/words.ts";
import { durationText, listOf, plural } from "../../core/words.ts";
import type { JsonValue } from "../../sdk/api/json.ts";
import { printable } from "../print.ts";
import type { RecordingReport } from "./simulate-record.ts";

const VALUE_WIDTH = 60;
const RENDERED_WIDTH = 200;
const NAME_WIDTH = 40;

const nameOf = ({ id, mapIndex }: TaskReport): string => (mapIndex < 0 ? id : `${id}[${mapIndex}]`);
const frameText = ({ file, line, name }: SourceFrame): string =>
  `at ${name ? `${name} (${file}:${line})` : `${file}:${line}`}`;

function elapsed({ startDate, endDate }: { startDate: string | null; endDate: string | null }): string {
  return startDate && endDate ? durationText(Date.parse(endDate) - Date.parse(startDate)) : "";
}

function valueText(value: JsonValue, width: number): string {
  const json = JSON.stringify(value);
  return json.length > width ? `${[...json.slice(0, width + 1)].slice(0, -1).join("")}… (cut)` : json;
}

/** The template fields that rendering changed. */
function renderedLines({ rendered = {} }: TaskReport, { operator }: Task): string[] {
  return Object.entries(rendered)
    .filter(([name, value]) => {
      const written = operator?.arguments[name];
      return written !== undefined && JSON.stringify(written) !== JSON.stringify(value);
    })
    .map(([name, value]) => `${name} = ${valueText(value, RENDERED_WIDTH)}`);
}

function requestLines({ requests }: TaskReport): string[] {
  return requests.map(({ tryNumber, method, url, response }) => {
    const outcome = response ? ` → ${response.error ?? response.status}` : "";
    return `try ${tryNumber} ${"fetch".padEnd(7)} ${method} ${url}${outcome}`;
  });
}

/** What the run's state does not vouch for. */
function unseenText({ tasks }: RunReport): string {
  const counted = (flag: "assumed" | "stoppedBySandbox", words: string): string => {
    const count = tasks.filter((task) => task[flag]).length;
    return count ? `, ${count} of ${plural(tasks.length, "task")} ${words}` : "";
  };
  return counted("assumed", "assumed") + counted("stoppedBySandbox", "stopped by the sandbox");
}

function raceLines({ dagId, otherOrders = [], untriedRaces }: RunReport): string[] {
  const lines = otherOrders.flatMap(({ sentence, tasks }) => [
    `  A race. ${sentence}`,
    `    To play that order, add to the scenario: ${JSON.stringify({ dags: { [dagId]: { tasks } } })}`,
  ]);
  return untriedRaces ? [...lines, `  ${untriedSentence(untriedRaces)}`] : lines;
}

function waysPastSandbox({ dagId, tasks }: RunReport): string[] {
  const stopped = tasks.find((task) => task.stoppedBySandbox);
  if (!stopped) return [];
  const scenario = (script: object): string => JSON.stringify({ dags: { [dagId]: script } });
  return [
    `  To get past the sandbox, give --scenario a file that pins a result: ${scenario({ tasks: { [stopped.id]: { returns: null } } })}`,
    `    Or one that assumes every task: ${scenario({ skipHandlers: true })}`,
  ];
}

/** What lies under a task's line: why, unless it simply succeeded, then its log or where it threw. */
function detailLines(task: TaskReport, withLogs: boolean): string[] {
  const why = task.state === "success" && !(task.assumed && withLogs) ? [] : [task.why];
  if (!withLogs) {
    const thrown = task.logs.findLast(({ failure, tryNumber }) => failure && tryNumber === task.tryNumber);
    return [
      ...why,
      ...(task.state === "failed" ? (thrown?.frames ?? []) : []).map((frame) => `  ${frameText(frame)}`),
    ];
  }
  const logs = task.logs.flatMap(({ tryNumber, level, message, frames = [], failure }) =>
    [...message.split("\n"), ...(failure ? frames : []).map((frame) => `  ${frameText(frame)}`)].map(
      (line) => `try ${tryNumber} ${level.padEnd(7)} ${line}`,
    ),
  );
  return [...why, ...requestLines(task), ...logs];
}

export function runText(run: RunReport, dag: DagGraph, withLogs: boolean): string {
  const { order, tasks } = topologyOf(dag);
  const places = new Map(order.map(({ id }, place) => [id, place]));
  const widest = (cell: (task: TaskReport) => string): number =>
    run.tasks.reduce((width, task) => Math.max(width, cell(task).length), 0);
  const columns: ((task: TaskReport) => string)[] = [
    nameOf,
    ({ state, assumed }) => (assumed ? `${state} (assumed)` : (state ?? "none")),
    ({ tryNumber }) => (tryNumber ? `try ${tryNumber}` : ""),
    (task) => (task.tries.length ? elapsed(task) : ""),
  ];
  const widths = columns.map((cell) => Math.min(NAME_WIDTH, widest(cell)));
  const lines = [
    `${run.dagId} ${run.runId}: ${run.state}${elapsed(run) && ` after ${elapsed(run)}`}${unseenText(run)}`,
    `  ${run.why}`,
    ...raceLines(run),
    ...waysPastSandbox(run),
    "",
  ];
  for (const task of run.tasks.toSorted((a, b) => places.get(a.id)! - places.get(b.id)!)) {
    const cells = columns.map((cell, index) => cell(task).padEnd(widths[index]!));
    const result = task.returnValue === undefined ? "" : `→ ${valueText(task.returnValue, VALUE_WIDTH)}`;
    lines.push(`  ${[...cells, result].join("  ")}`.trimEnd());
    for (const line of [...renderedLines(task, tasks.get(task.id)!), ...detailLines(task, withLogs)])
      lines.push(`      ${line}`);
  }
  return lines.map(printable).join("\n").trimEnd();
}

export function expectationsText(expectations: Expectation[]): string {
  const unmet = expectations.filter(({ met }) => !met);
  const total = `${expectations.length - unmet.length} of ${plural(expectations.length, "expectation")} met.`;
  return [...unmet.map(({ message }) => printable(message)), total].join("\n");
}

export function recordingText({
  file,
  answers,
  pinned,
  masked,
  leftInDotenv,
  unmet,
}: RecordingReport): string {
  const lines = [
    `Recorded ${file}, with ${plural(answers, "HTTP answer")} and ${plural(pinned.length, "pinned task")}. Its replay ${unmet.length ? "differs from this run" : "passes"}.`,
    ...unmet.map((message) => `  ${message}`),
    ...pinned.map(({ dagId, taskId, reason }) => `  Pinned ${taskId} of ${dagId}: ${reason}`),
  ];
  if (masked.length) lines.push(`  Secrets are masked in: ${listOf(masked)}.`);
  if (leftInDotenv.length) lines.push(`  A replay still takes these from .env: ${listOf(leftInDotenv)}.`);
  lines.push("It holds the data that the tasks saw, so read it before you share it.");
  return lines.map(printable).join("\n");
}
