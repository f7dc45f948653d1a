import { AirflowError } from "../../core/deployed/api.ts";
import { type DeployedRuns, runsOf } from "../../core/deployed/source.ts";
import type { Why } from "../../core/runs/extras.ts";
import { type Instance, isOfNote, mostTellingOf, type Run } from "../../core/runs/source.ts";
import type { SecretFilter } from "../../core/share/secrets.ts";
import { filterOfRuns, runWithoutSecrets } from "../../core/share/secrets-in-runs.ts";
import { reportRun } from "../../core/simulator/report.ts";
import { durationText } from "../../core/words.ts";
import { didYouMean } from "../../sdk/nearest.ts";
import { connect, orUsageError } from "../airflow/connect.ts";
import { AIRFLOW_OPTION, type Command, type Invocation, type Result, UsageError } from "../command.ts";
import { printable } from "../print.ts";
import { withProgress } from "../progress.ts";
import { checkScenarioTarget, writeScenarioFile } from "../scenario-file.ts";
import { runText } from "./simulate-text.ts";

const LOG_END = 20;
const PATH_SHOWN = 10;

const nameOf = ({ taskId, mapIndex }: Instance): string => (mapIndex < 0 ? taskId : `${taskId}[${mapIndex}]`);
const lengthOf = ({ startDate, endDate }: Instance, now: number): number =>
  (endDate ?? now) - (startDate ?? now);

/** Of the task that is named, else of the run. */
function whyOf(source: DeployedRuns, run: Run, name: string | undefined): Why {
  if (name === undefined) return source.whyRun(run.id);
  const all = source.instances(run.id);
  const instance = all.find((each) => nameOf(each) === name) ?? mostTellingOf(source.instances(run.id, name));
  if (!instance) throw new UsageError(`The run has no task "${name}".${didYouMean(name, all.map(nameOf))}`);
  return source.why(instance.id);
}

/** The chain back to the first cause, and the end of that task's log. */
function causeOf(source: DeployedRuns, { chain, place }: Why, filter: SecretFilter) {
  const first = chain.at(-1)?.instance;
  const log = ((first && source.logs(first.id, first.tryNumber)) ?? []).filter(({ line }) => isOfNote(line));
  const error = log.findLastIndex(({ line }) => line.failure && line.frames);
  // What a task prints may be logged after its error. A callback's many lines must not crowd the error out.
  const end = error < 0 ? log.length : error + Math.ceil(LOG_END / 2);
  return {
    chain: chain.map(({ instance, sentence }) => ({
      id: instance.taskId,
      mapIndex: instance.mapIndex,
      name: nameOf(instance),
      why: filter.text(sentence).kept,
    })),
    logEnd: log
      .slice(0, end)
      .slice(-LOG_END)
      .flatMap(({ line }) => filter.text(line.message).kept.split("\n"))
      .slice(-LOG_END),
    advice: place?.advice,
  };
}

function causeLines({ chain, logEnd, advice }: ReturnType<typeof causeOf>): string[] {
  const first = chain.at(-1);
  if (!first) return [];
  return [
    "Back to the first cause:",
    ...chain.map(({ name, why }) => `  ${name}: ${why}`),
    ...(logEnd.length > 0
      ? [`The end of the log of ${first.name}:`, ...logEnd.map((line) => `  ${line}`)]
      : []),
    ...(advice && logEnd.length === 0 ? [advice] : []),
  ];
}

function pathLine(path: Instance[], now: number): string[] {
  const longest = new Set(path.toSorted((a, b) => lengthOf(b, now) - lengthOf(a, now)).slice(0, PATH_SHOWN));
  const steps = path.flatMap((each, at) => {
    if (longest.has(each)) return `${nameOf(each)} (${durationText(lengthOf(each, now))})`;
    return at === 0 || longest.has(path[at - 1]!) ? "…" : [];
  });
  return steps.length > 0 ? [`Critical path: ${steps.join(" → ")}`] : [];
}

async function explainRun({ option, flag }: Invocation): Promise<Result> {
  const [address, dagId, runId, file] = ["airflow", "dag", "run", "save-scenario"].map(option);
  if (address === undefined || dagId === undefined)
    throw new UsageError("explain needs --airflow URL and --dag ID.");
  if (file !== undefined) checkScenarioTarget(file, "--save-scenario");
  const source = await runsOf(connect(address).api, dagId);
  const run = await source.open(runId);
  if (!run)
    throw new AirflowError(
      runId === undefined ? source.whyNoRun() : `"${dagId}" has no run "${runId}".`,
      404,
    );

  const first = whyOf(source, run, option("task")).chain.at(-1)?.instance;
  if (first?.tries.length) await source.readLog(first.id, first.tryNumber);
  const replay = file === undefined ? undefined : await source.replay(run.id);
  const tooLarge = replay && writeScenarioFile(file!, replay.scenario);

  const whole = reportRun(source, run);
  const filter = filterOfRuns([whole], {}, { dotenv: {} });
  const report = runWithoutSecrets(whole, filter);
  const instances = source.instances(run.id);
  const unaccounted = instances.filter(({ id }) => !source.isAccountedFor(id)).map(nameOf);
  const cause = causeOf(source, whyOf(source, run, option("task")), filter);
  const path = source.criticalPath(run.id);
  const unseen = source.unseen(run.id);
  const ok = run.state === "success" && !tooLarge;
  return {
    exitCode: ok ? 0 : 1,
    json: {
      ok,
      message: tooLarge,
      runs: [{ ...report, ...cause, criticalPath: path.map(nameOf), unaccounted, unseen }],
      expectations: [],
      problems: [],
      scenario: replay && { file, notes: replay.notes },
    },
    text() {
      // The table gives no reason for a success.
      const odd = report.tasks.filter(
        ({ state }, at) => state === "success" && !source.isAccountedFor(instances[at]!.id),
      );
      const parts = [
        odd.map(({ id, why }) => `${id}: ${why}`),
        causeLines(cause),
        pathLine(path, source.now),
        unseen,
        replay
          ? [`Saved ${file}. It holds the run's results, so read it before you share it.`, ...replay.notes]
          : [],
      ];
      const rest = parts.filter((lines) => lines.length > 0).map((lines) => lines.map(printable).join("\n"));
      return [runText(report, source.dagOf(run), flag("logs")), ...rest].join("\n\n");
    },
    stderr: tooLarge,
  };
}

export const explain: Command = {
  name: "explain",
  args: "",
  summary: "Say why a run in a running Airflow went as it did",
  formats: ["text", "json"],
  options: {
    ...AIRFLOW_OPTION,
    dag: { value: "ID", help: "The Dag" },
    run: { value: "ID", help: "The run (default: the newest)" },
    task: { value: "ID", help: "Go back to the first cause from this task, in place of from the run" },
    logs: { help: "Print the logs of the failures" },
    "save-scenario": { value: "FILE", help: "Write the run as a scenario, for simulate to replay" },
  },
  run: (invocation) => withProgress("Asking Airflow", () => orUsageError(explainRun(invocation))),
};
