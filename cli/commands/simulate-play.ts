// Plays a project on disk to its end, for the command and for the library.

import type { DagGraph } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { formatCount } from "../../core/limits.ts";
import { liveDag } from "../../core/python/playable.ts";
import type { Rendering } from "../../core/python/render-request.ts";
import { BOUNDS } from "../../core/simulator/config.ts";
import { type RunReport, reportRun } from "../../core/simulator/report.ts";
import type { TaskProcesses } from "../../core/simulator/runtime.ts";
import { checkExpectations, type Expectation } from "../../core/simulator/scenario/expectations.ts";
import { parseDate, type Scenario } from "../../core/simulator/scenario/schema.ts";
import { variablesOf } from "../../core/simulator/scenario/settings.ts";
import { Session, type Stop } from "../../core/simulator/session.ts";
import { liveTaskProcesses } from "../../worker-sandbox/live/live-processes.ts";
import { threadTaskProcesses } from "../../worker-sandbox/node/task-sandbox.ts";
import type { DisposableProcesses } from "../../worker-sandbox/python/by-language.ts";
import { withPythonThread } from "../../worker-sandbox/python/node-host.ts";
import { namedInterpreter, ownPythonFor } from "../engine.ts";
import { showDetail, withProgress } from "../progress.ts";
import { type DiskProject, type Loaded, loadDags } from "../project.ts";
import { liveWithPython } from "./simulate-live.ts";
import { playWithOwnAirflow } from "./simulate-own.ts";

/** A file that does not run takes its Dags with it. That is the fault to report, not their names in the scenario. */
function withoutLostDags(scenario: Scenario, { evaluation }: Loaded): Scenario {
  if (evaluation.failedEntries.length === 0) return scenario;
  const found = Object.entries(scenario.dags ?? {}).filter(([id]) =>
    evaluation.dags.some((dag) => dag.id === id),
  );
  return { ...scenario, dags: Object.fromEntries(found) };
}

/** A host of task processes serves one session. */
interface Hosts {
  take(): TaskProcesses;
  dispose(): void;
}

/** The first starts at once, while the Dags are being read. */
function hostsOf(start: () => DisposableProcesses): Hosts {
  let [host, isTaken] = [start(), false];
  return {
    take() {
      if (isTaken) {
        host.dispose();
        host = start();
      }
      isTaken = true;
      return host;
    },
    dispose: () => host.dispose(),
  };
}

/** A session that has been played to its end. The rest is what the user's own Airflow adds. */
export interface Played {
  session: Session;
  stop: Stop;
  renderings?: Map<number, Rendering>;
  problems?: Problem[];
}

export interface PlayOptions {
  dagId?: string;
  isLive?: boolean;
  /** Once the Dags are read, narrows or changes what is played. */
  adapt?(loaded: Loaded, scenario: Scenario): [Loaded, Scenario];
}

export interface Outcome {
  ok: boolean;
  /** Why it is not `ok`, where no run or expectation says so. */
  message: string | undefined;
  runs: RunReport[];
  expectations: Expectation[];
  problems: Problem[];
  dags: DagGraph[];
  session: Session;
}

const EVENTS_PER_REPORT = 100;

async function playToEnd(session: Session): Promise<Stop> {
  for (;;) {
    const stop = await session.play({ maxEvents: EVENTS_PER_REPORT });
    if (stop !== "paused") return stop;
    showDetail(`${formatCount(session.moment)} events`);
  }
}

async function play(
  project: DiskProject,
  hosts: Hosts,
  given: Scenario,
  options: PlayOptions,
): Promise<Outcome> {
  const { dagId, isLive, adapt } = options;
  const conditions = {
    now: given.now === undefined ? Date.now() : parseDate(given.now)!,
    seed: given.seed ?? 1,
    env: given.env,
    variables: variablesOf(given),
  };
  const read = await loadDags(project, dagId, conditions);
  const fitting = withoutLostDags(given, read);
  const [loaded, scenario] = adapt?.(read, fitting) ?? [read, fitting];
  const { evaluation, dags, problems } = loaded;
  const start = dags.map(({ id }) => id);

  const playDags = async (all: DagGraph[], processes = hosts.take()): Promise<Played> => {
    const session = new Session({ dags: all, start, scenario, processes });
    const stop = await withProgress("Simulating", () => playToEnd(session));
    await session.dispose();
    return { session, stop };
  };
  const hasPython = evaluation.dags.some(({ language }) => language === "python");
  const python = hasPython ? await ownPythonFor(project) : undefined;
  let played: Played;
  if (!python) played = await playDags(evaluation.dags);
  else if (isLive) {
    const processes = await liveWithPython(python, project.root, scenario);
    played = await playDags(evaluation.dags.map(liveDag), processes).finally(processes.dispose);
  } else played = await playWithOwnAirflow(python, project, evaluation, scenario, conditions, playDags);
  const { session, stop, renderings } = played;
  problems.push(...(played.problems ?? []));

  const races = await withProgress("Looking for races", () => session.findRaces());
  const runs = session.view.runs().map((run) => {
    const report = { ...reportRun(session.view, run), races: [], ...races.get(run.id) };
    for (const [at, { id }] of (renderings ? session.view.instances(run.id) : []).entries()) {
      const { rendered } = renderings!.get(id) ?? {};
      if (Object.keys(rendered ?? {}).length > 0) Object.assign(report.tasks[at]!, { rendered });
    }
    return report;
  });
  const expectations = checkExpectations(scenario, runs).filter(
    (each) => dagId === undefined || runs.some((run) => run.dagId === each.dagId),
  );
  let message: string | undefined;
  if (stop === "limit")
    message = `The simulation was stopped at its limit of ${formatCount(BOUNDS.events)} events.`;
  else if (loaded.ok && runs.length === 0) message = session.view.whyNoRun();
  const passed = expectations.length
    ? expectations.every(({ met }) => met)
    : runs.every(({ state }) => state === "success");
  const ok = loaded.ok && message === undefined && passed;
  return { ok, message, runs, expectations, problems, dags: evaluation.dags, session };
}

/** Throws a `ScenarioError` if the scenario does not fit the Dags. */
export async function playProject(
  project: DiskProject,
  scenario: Scenario,
  options: PlayOptions,
): Promise<Outcome> {
  const { isLive } = options;
  const hosts = hostsOf(() => {
    const scripts = (isLive ? liveTaskProcesses : threadTaskProcesses)(project.root);
    return isLive && namedInterpreter() ? scripts : withPythonThread(scripts, project.root, project.entry);
  });
  try {
    return await play(project, hosts, scenario, options);
  } finally {
    hosts.dispose();
  }
}
