import { awaitedDelta, linksOf } from "../../../core/graph/links.ts";
import type { Goal, Question, Setup } from "../../goal.ts";
import type { Graph } from "../../outcome.ts";

// The sandbox does not run the sensor, so the run is stopped before it is taken to succeed.
export const setup: Setup = { dag: "report", pauseAt: 0 };

const HOUR = 3600;

/** How far before its own date `wait` looks for `load`. NaN if it does not. */
function hoursBack(graph: Graph): number {
  const sensor = graph.task("wait");
  const isLinked = linksOf(graph.evaluation.dags).some(
    ({ from, to }) => from.task === "load" && to.task === "wait",
  );
  return ((sensor && isLinked ? awaitedDelta(sensor) : undefined) ?? Number.NaN) / HOUR;
}

export const question: Question = {
  choices: {
    latest: "The latest one, whenever that was",
    4: "That of 04:00, the same day",
    6: "One of 06:00",
  },
  answer: "6",
  onGraph: (graph) => 6 - hoursBack(graph),
};

export const goals: Goal[] = [
  {
    text: "`wait` looks for `load` in that morning's run of `ingest`.",
    onGraph: (graph) =>
      hoursBack(graph) >= 0 && hoursBack(graph) <= 6 && !graph.hasProblem("dates-never-meet"),
  },
  {
    text: "It gives up after an hour at most.",
    onGraph: (graph) => Number(graph.task("wait")?.operator?.arguments.timeout) <= HOUR,
  },
];
