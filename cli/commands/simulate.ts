import { relative, resolve, sep } from "node:path";
import type { Problem } from "../../core/graph/problem.ts";
import { filterOfRuns, runWithoutSecrets } from "../../core/share/secrets-in-runs.ts";
import { lineOfIssue, parseScenario, ScenarioError } from "../../core/simulator/scenario/parse.ts";
import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import { type Command, DAG_OPTION, type Invocation, type Result } from "../command.ts";
import { printProblems } from "../print.ts";
import { type DiskProject, locateProject } from "../project.ts";
import { readScenarioFile } from "../scenario-file.ts";
import { environmentOf } from "../secrets.ts";
import { playProject } from "./simulate-play.ts";
import { checkRecordOption, recordTo } from "./simulate-record.ts";
import { expectationsText, recordingText, runText } from "./simulate-text.ts";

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

async function play(project: DiskProject, scenario: Scenario, { option, flag }: Invocation): Promise<Result> {
  const [dagId, file, isLive] = [option("dag"), option("record"), flag("live")];
  if (file !== undefined) checkRecordOption(file, isLive);
  const outcome = await playProject(project, scenario, { dagId, isLive });
  const recorded = file === undefined ? undefined : await recordTo(file, project, outcome, dagId);

  const filter = filterOfRuns(outcome.runs, scenario, environmentOf(project, isLive));
  const masked = <Said extends { message: string }>(said: Said): Said => ({
    ...said,
    message: filter.text(said.message).kept,
  });
  const runs = outcome.runs.map((run) => runWithoutSecrets(run, filter));
  const [expectations, problems] = [outcome.expectations.map(masked), outcome.problems.map(masked)];
  const message = outcome.message ?? recorded?.fault;
  const ok = outcome.ok && message === undefined;
  return {
    exitCode: ok ? 0 : 1,
    json: { ok, message, runs, expectations, problems, recording: recorded?.recording },
    text: () =>
      [
        ...runs.map((run) => runText(run, outcome.dags.find(({ id }) => id === run.dagId)!, flag("logs"))),
        ...(expectations.length ? [expectationsText(expectations)] : []),
        ...(recorded?.recording ? [recordingText(recorded.recording)] : []),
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
    record: { value: "FILE", help: "With --live, write a scenario that replays the run offline" },
  },
  async run(invocation) {
    const project = locateProject(invocation.args[0]!);
    const path = invocation.option("scenario");
    const text = path === undefined ? "{}" : readScenarioFile(path);
    try {
      return await play(project, parseScenario(text), invocation);
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      return badScenario(error, relative(project.root, resolve(path!)).replaceAll(sep, "/"), text);
    }
  },
};
