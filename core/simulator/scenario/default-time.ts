import type { DagGraph } from "../../graph/graph.ts";
import { SECOND } from "../config.ts";
import { isoDate } from "../time.ts";
import { withDag } from "./edit.ts";
import type { Scenario } from "./schema.ts";

/**
 * The scenario with its time filled in, so that it plays the same way later. With no time given, it is the
 * present. A Dag whose dates leave out the present would then run no task, so it gets its nearest date.
 * A run waits for a date that lies ahead, so if all of them do, the clock starts at the first.
 */
export function withTime(scenario: Scenario, started: readonly DagGraph[]): Scenario & { now: string } {
  if (scenario.now !== undefined) return { ...scenario, now: scenario.now };
  const present = Math.floor(Date.now() / SECOND) * SECOND;
  const undated = scenario.logicalDate === undefined ? started : [];
  const [earliest = present] = undated.map((dag) => nearestDateOf(dag, present)).sort((a, b) => a - b);
  const now = Math.max(present, earliest);
  let timed = { ...scenario, now: isoDate(now) };
  for (const dag of undated) {
    const nearest = nearestDateOf(dag, now);
    if (nearest !== now) timed = withDag(timed, dag.id, (own) => ({ logicalDate: isoDate(nearest), ...own }));
  }
  return timed;
}

/** The moment nearest to `now` at which some task of the Dag runs. */
function nearestDateOf(dag: DagGraph, now: number): number {
  const dates = dag.tasks.map((task) => {
    const { startDate = dag.options.startDate, endDate = dag.options.endDate } = task.options;
    const started = typeof startDate === "string" ? Math.max(now, Date.parse(startDate)) : now;
    return typeof endDate === "string" ? Math.min(started, Date.parse(endDate)) : started;
  });
  return dates.sort((a, b) => Math.abs(a - now) - Math.abs(b - now))[0] ?? now;
}
