import type { DagGraph } from "../../core/graph/graph.ts";
import { topologyOf } from "../../core/graph/topology.ts";
import type { SourceFrame } from "../../core/runs/source.ts";
import type { RunReport, TaskReport } from "../../core/simulator/report.ts";
import type { Expectation } from "../../core/simulator/scenario/expectations.ts";
import { durationText, plural } from "../../core/words.ts";
import { printable } from "../print.ts";

const VALUE_WIDTH = 60;
const NAME_WIDTH = 40;

const nameOf = ({ id, mapIndex }: TaskReport): string => (mapIndex < 0 ? id : `${id}[${mapIndex}]`);
const frameText = ({ file, line, name }: SourceFrame): string =>
  `at ${name ? `${name} (${file}:${line})` : `${file}:${line}`}`;

function elapsed({ startDate, endDate }: { startDate: string | null; endDate: string | null }): string {
  return startDate && endDate ? durationText(Date.parse(endDate) - Date.parse(startDate)) : "";
}

function valueText({ returnValue }: TaskReport): string {
  if (returnValue === undefined) return "";
  const json = JSON.stringify(returnValue);
  return `→ ${json.length > VALUE_WIDTH ? `${[...json.slice(0, VALUE_WIDTH + 1)].slice(0, -1).join("")}… (cut)` : json}`;
}

/** What lies under a task's line: why, unless it simply succeeded, then its log or where it threw. */
function detailLines(task: TaskReport, withLogs: boolean): string[] {
  const why = task.state === "success" ? [] : [task.why];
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
  return [...why, ...logs];
}

export function runText(run: RunReport, dag: DagGraph, withLogs: boolean): string {
  const places = new Map(topologyOf(dag).order.map(({ id }, place) => [id, place]));
  const widest = (cell: (task: TaskReport) => string): number =>
    run.tasks.reduce((width, task) => Math.max(width, cell(task).length), 0);
  const columns: ((task: TaskReport) => string)[] = [
    nameOf,
    ({ state }) => state ?? "none",
    ({ tryNumber }) => (tryNumber ? `try ${tryNumber}` : ""),
    (task) => (task.tries.length ? elapsed(task) : ""),
  ];
  const widths = columns.map((cell) => Math.min(NAME_WIDTH, widest(cell)));
  const lines = [
    `${run.dagId} ${run.runId}: ${run.state}${elapsed(run) && ` after ${elapsed(run)}`}`,
    `  ${run.why}`,
    "",
  ];
  for (const task of run.tasks.toSorted((a, b) => places.get(a.id)! - places.get(b.id)!)) {
    const cells = columns.map((cell, index) => cell(task).padEnd(widths[index]!));
    lines.push(`  ${[...cells, valueText(task)].join("  ")}`.trimEnd());
    for (const line of detailLines(task, withLogs)) lines.push(`      ${line}`);
  }
  return lines.map(printable).join("\n").trimEnd();
}

export function expectationsText(expectations: Expectation[]): string {
  const unmet = expectations.filter(({ met }) => !met);
  const total = `${expectations.length - unmet.length} of ${plural(expectations.length, "expectation")} met.`;
  return [...unmet.map(({ message }) => printable(message)), total].join("\n");
}
