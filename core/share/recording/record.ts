// Turns a live run into a scenario that replays it offline. A replay shows which tasks have to be pinned.

import { dequal } from "dequal";
import type { DagGraph } from "../../graph/graph.ts";
import { reach } from "../../graph/topology.ts";
import type { WithHistory, WithReasons } from "../../runs/extras.ts";
import { type RunReport, reportRun, type TaskReport } from "../../simulator/report.ts";
import { checkExpectations } from "../../simulator/scenario/expectations.ts";
import type { HttpAnswer, Scenario } from "../../simulator/scenario/schema.ts";
import { type Environment, filterOfRuns } from "../secrets-in-runs.ts";
import { isSecretName, MASK } from "../secrets-in-text.ts";
import { draftOf, type LiveRun, type RecordedTask, readLiveRun } from "./draft.ts";

export interface RecordOptions {
  /** The live run, at its end. */
  source: WithReasons & WithHistory;
  /** What it was given, with its time and actions. */
  scenario: Scenario;
  environment: Environment;
  /** Python tasks ran for real too, and so are pinned. */
  isPythonLive: boolean;
  /** Plays a scenario in the sandbox. */
  replay(scenario: Scenario): Promise<RunReport[]>;
}

export interface Recording {
  scenario: Scenario;
  /** The tasks whose code a replay does not run. `reason` is a sentence. */
  pinned: { dagId: string; taskId: string; reason: string }[];
  /** Each thing in which a secret was masked. */
  masked: string[];
  /** The variables of `.env` that it does not hold, and that a replay still takes from there. */
  leftInDotenv: string[];
  /** How its replay differs from the live run. Empty if it passes. */
  unmet: string[];
}

/** Each round pins only the tasks that nothing upstream can be blamed for. After these, it pins all that differ. */
const CAREFUL_ROUNDS = 20;

/** The variables that show in the recording anyway, those that will be masked, and a mask for those sent in headers. */
function envOf(
  { dotenv, shell }: Environment,
  { exchanges }: LiveRun,
  draft: Scenario,
): Record<string, string> {
  const urls = exchanges.map(({ request }) => request.url).join("\n");
  const headers = exchanges.flatMap(({ request }) => Object.values(request.headers)).join("\n");
  const written = JSON.stringify([draft.http, draft.dags]);
  const entries = Object.entries({ ...dotenv, ...shell }).flatMap(([name, value]) => {
    const isInDotenv = Object.hasOwn(dotenv, name);
    if (isInDotenv && isSecretName(name)) return [[name, value]];
    // Anything short turns up by chance.
    if (value.length < 8) return [];
    if ((isInDotenv ? written : urls).includes(value)) return [[name, value]];
    return headers.includes(value) ? [[name, MASK]] : [];
  });
  return Object.fromEntries(entries);
}

/** Like requests get their answers in turn, and the last one for good. A wide pattern must not hide a narrow one. */
function inSequences(answers: HttpAnswer[]): HttpAnswer[] {
  const sequences = new Map<string, { answer: HttpAnswer; times: number }[]>();
  for (const answer of answers) {
    const key = JSON.stringify([answer.method, answer.url, answer.body]);
    const sequence = sequences.get(key) ?? sequences.set(key, []).get(key)!;
    if (dequal(sequence.at(-1)?.answer, answer)) sequence.at(-1)!.times++;
    else sequence.push({ answer, times: 1 });
  }
  const narrowness = ({ method, url, body }: HttpAnswer): number => {
    const isExact = !`${url}${body}`.includes("*") && (body !== undefined || method === "GET");
    return isExact ? Number.MAX_SAFE_INTEGER : url.length + (body?.length ?? 0);
  };
  return [...sequences.values()]
    .flatMap((all) =>
      all.map(({ answer, times }, at) => (at + 1 < all.length ? { ...answer, times } : answer)),
    )
    .sort((a, b) => narrowness(b) - narrowness(a));
}

const hasRun = (instances: TaskReport[]): boolean => instances.some(({ tries }) => tries.length > 0);

/** By task id, how the replay of each task that ran both times differs. */
function differencesIn(
  run: RunReport,
  tasks: Map<string, RecordedTask>,
  scenario: Scenario,
): Map<string, string> {
  const differences = new Map<string, string>();
  const ran = new Set(run.tasks.filter((task) => hasRun([task])).map(({ id }) => id));
  for (const { dagId, taskId, met } of checkExpectations(scenario, [run]))
    if (!met && dagId === run.dagId && taskId !== undefined)
      differences.set(
        taskId,
        "A replay gives another result. It may depend on the time, on chance or on this machine.",
      );
  for (const { id, mapIndex, state, stoppedBySandbox, logs } of run.tasks) {
    const live = tasks.get(id)?.instances[Math.max(mapIndex, 0)];
    if (!stoppedBySandbox && state === live?.state) continue;
    const failure = logs.findLast((line) => line.failure)?.message.split("\n", 1)[0];
    const lack = stoppedBySandbox && /^StandInError: (.*), so this cannot run here/.exec(failure ?? "")?.[1];
    differences.set(id, lack ? `${lack}.` : `In a replay it is ${state}${failure ? `: ${failure}` : "."}`);
  }
  const isOpen = (recorded?: RecordedTask): boolean =>
    recorded !== undefined && recorded.replay !== "pinned" && hasRun(recorded.instances);
  return new Map([...differences].filter(([id]) => ran.has(id) && isOpen(tasks.get(id))));
}

function below(dag: DagGraph, ids: ReadonlyMap<string, unknown>): ReadonlyMap<string, unknown> {
  const children = dag.edges.filter(({ from }) => ids.has(from)).map(({ to }) => to);
  return reach(dag, children, "downstream");
}

export async function record(options: RecordOptions): Promise<Recording> {
  const { source, scenario: played, environment, isPythonLive, replay } = options;
  const live = readLiveRun(source);
  const reports = source.runs().map((run) => reportRun(source, run));
  const filter = filterOfRuns(reports, played, environment);
  const graphs = new Map(source.runs().map((run) => [run.dagId, source.dagOf(run)]));
  const sendsBodies = new Set(live.exchanges.filter(({ request }) => request.body).map(({ by }) => by));

  const pinned: Recording["pinned"] = [];
  const pin = (dagId: string, recorded: RecordedTask, reason: string): void => {
    recorded.replay = "pinned";
    pinned.push({ dagId, taskId: recorded.task.id, reason: filter.text(reason).kept });
  };
  for (const [dagId, { tasks }] of isPythonLive ? live.dags : []) {
    for (const recorded of tasks.values()) {
      // What a trigger or a person's answer sets off is the simulation's own doing, in a replay too.
      const { language, kind, empty } = recorded.task;
      const isOwnWork = !empty && !["trigger", "approval", "hitl"].includes(kind);
      if (language === "python" && isOwnWork && hasRun(recorded.instances))
        pin(dagId, recorded, "It is a Python task, whose real work cannot be replayed.");
    }
  }

  for (let round = 1; ; round++) {
    const draft = draftOf(played, live);
    const env = { ...envOf(environment, live, draft), ...draft.env };
    const { kept, leftOut: masked } = filter.forReplay({ ...draft, env });
    const scenario = { ...kept, http: inSequences(kept.http!) };
    const runs = await replay(scenario);
    let isSettled = true;
    for (const [dagId, { tasks }] of live.dags) {
      const run = runs.find((each) => each.dagId === dagId);
      const differences = run ? differencesIn(run, tasks, scenario) : new Map<string, string>();
      const blameless = round < CAREFUL_ROUNDS ? below(graphs.get(dagId)!, differences) : undefined;
      for (const [id, reason] of differences) {
        if (blameless?.has(id)) continue;
        const recorded = tasks.get(id)!;
        if (recorded.replay === "exact" && sendsBodies.has(recorded)) recorded.replay = "loose";
        else pin(dagId, recorded, reason);
        isSettled = false;
      }
    }
    if (!isSettled) continue;
    const unmet = checkExpectations(scenario, runs).filter(({ met }) => !met);
    return {
      scenario,
      pinned,
      masked,
      leftInDotenv: Object.keys(environment.dotenv).filter((name) => !Object.hasOwn(env, name)),
      unmet: unmet.map(({ message }) => filter.text(message).kept),
    };
  }
}
