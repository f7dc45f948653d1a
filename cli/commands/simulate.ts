import { readFileSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { DagGraph } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { BOUNDS } from "../../core/simulator/config.ts";
import { reportRun } from "../../core/simulator/report.ts";
import type { TaskProcesses } from "../../core/simulator/runtime.ts";
import { checkExpectations } from "../../core/simulator/scenario/expectations.ts";
import { lineOfIssue, parseScenario, ScenarioError } from "../../core/simulator/scenario/parse.ts";
import { parseDate, type Scenario } from "../../core/simulator/scenario/schema.ts";
import { variablesOf } from "../../core/simulator/scenario/settings.ts";
import { Session, type Stop } from "../../core/simulator/session.ts";
import { decodeFile } from "../../core/source/decode.ts";
import { liveTaskProcesses } from "../../worker-sandbox/live/live-processes.ts";
import { threadTaskProcesses } from "../../worker-sandbox/node/task-sandbox.ts";
import type { Rendering } from "../../worker-sandbox/own-python/render.ts";
import type { DisposableProcesses } from "../../worker-sandbox/python/by-language.ts";
import { withPythonThread } from "../../worker-sandbox/python/node-host.ts";
import { type Command, DAG_OPTION, type Invocation, type Result, UsageError } from "../command.ts";
import { namedInterpreter, ownPythonFor } from "../engine.ts";
import { printProblems } from "../print.ts";
import { type DiskProject, type Loaded, loadDags, locateProject } from "../project.ts";
import { playLive } from "./simulate-live.ts";
import { playWithOwnAirflow } from "./simulate-own.ts";
import { expectationsText, runText } from "./simulate-text.ts";

function readScenarioFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UsageError(`There is no scenario file ${path}.`);
  if (stats.size > LIMITS.fileBytes)
    throw new UsageError(`${path} is over the limit of ${formatCount(LIMITS.fileBytes)} bytes.`);
  return decodeFile(path, readFileSync(path));
}

function badScenario(error: ScenarioError, file: string, text: string): Result {
  const problems = error.issues.map(
    (issue): Problem => ({
      code: "bad-scenario",
      severity: "error",
      message: issue.message,
      file,
      line: lineOfIssue(text, issue),
    }),
  );
  return {
    exitCode: 2,
    json: { ok: false, message: error.message, runs: [], problems },
    text: () => "",
    stderr: printProblems(problems),
  };
}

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

async function play(
  project: DiskProject,
  hosts: Hosts,
  given: Scenario,
  { option, flag }: Invocation,
): Promise<Result> {
  const conditions = {
    now: given.now === undefined ? Date.now() : parseDate(given.now)!,
    seed: given.seed ?? 1,
    env: given.env,
    variables: variablesOf(given),
  };
  const loaded = await loadDags(project, option("dag"), conditions);
  const { evaluation, dags, problems } = loaded;
  const scenario = withoutLostDags(given, loaded);
  const start = dags.map(({ id }) => id);

  const playDags = async (all: DagGraph[], processes = hosts.take()): Promise<Played> => {
    const session = new Session({ dags: all, start, scenario, processes });
    const stop = await session.play();
    await session.dispose();
    return { session, stop };
  };
  const hasPython = evaluation.dags.some(({ language }) => language === "python");
  const python = hasPython ? await ownPythonFor(project) : undefined;
  let played: Played;
  if (!python) played = await playDags(evaluation.dags);
  else if (flag("live")) played = await playLive(python, project, evaluation.dags, scenario, playDags);
  else played = await playWithOwnAirflow(python, project, evaluation, scenario, conditions, playDags);
  const { session, stop, renderings } = played;
  problems.push(...(played.problems ?? []));

  const runs = session.view.runs().map((run) => {
    const report = reportRun(session.view, run);
    for (const [at, { id }] of (renderings ? session.view.instances(run.id) : []).entries()) {
      const { rendered } = renderings!.get(id) ?? {};
      if (Object.keys(rendered ?? {}).length > 0) Object.assign(report.tasks[at]!, { rendered });
    }
    return report;
  });
  const expectations = checkExpectations(scenario, runs).filter(
    ({ dagId }) => option("dag") === undefined || runs.some((run) => run.dagId === dagId),
  );
  let message: string | undefined;
  if (stop === "limit")
    message = `The simulation was stopped at its limit of ${formatCount(BOUNDS.events)} events.`;
  else if (loaded.ok && runs.length === 0) message = session.view.whyNoRun();
  const passed = expectations.length
    ? expectations.every(({ met }) => met)
    : runs.every(({ state }) => state === "success");
  const ok = loaded.ok && message === undefined && passed;
  return {
    exitCode: ok ? 0 : 1,
    json: { ok, message, runs, expectations, problems },
    text: () =>
      [
        ...runs.map((run) => runText(run, evaluation.dags.find(({ id }) => id === run.dagId)!, flag("logs"))),
        ...(expectations.length ? [expectationsText(expectations)] : []),
      ].join("\n\n"),
    stderr: [printProblems(problems), message].filter(Boolean).join("\n"),
  };
}

export const simulate: Command = {
  name: "simulate",
  args: "PATH",
  summary: "Play one run of each Dag, and say why each task ends as it does",
  formats: ["text", "json"],
  options: {
    ...DAG_OPTION,
    scenario: { value: "FILE", help: "JSON that sets the clock, Variables, outcomes and what to expect" },
    logs: { help: "Print each task's log" },
    live: { help: "Run TypeScript handlers for real, and Python tasks too with --python" },
  },
  async run(invocation) {
    const project = locateProject(invocation.args[0]!);
    const path = invocation.option("scenario");
    const text = path === undefined ? "{}" : readScenarioFile(path);
    const hosts = hostsOf(() => {
      const isLive = invocation.flag("live");
      const scripts = (isLive ? liveTaskProcesses : threadTaskProcesses)(project.root);
      return isLive && namedInterpreter() ? scripts : withPythonThread(scripts, project.root, project.entry);
    });
    try {
      return await play(project, hosts, parseScenario(text), invocation);
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      return badScenario(error, relative(project.root, resolve(path!)).replaceAll(sep, "/"), text);
    } finally {
      hosts.dispose();
    }
  },
};
