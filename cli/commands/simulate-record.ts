// `simulate --live --record FILE`.

import { type Recording, record } from "../../core/share/recording/record.ts";
import { ScenarioError } from "../../core/simulator/scenario/parse.ts";
import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import { UsageError } from "../command.ts";
import { namedInterpreter } from "../engine.ts";
import type { DiskProject } from "../project.ts";
import { checkScenarioTarget, writeScenarioFile } from "../scenario-file.ts";
import { environmentOf } from "../secrets.ts";
import { type Outcome, playProject } from "./simulate-play.ts";

export type RecordingReport = Omit<Recording, "scenario"> & { file: string; answers: number };

/** Before the run, since that has real effects and may not bear repeating. */
export function checkRecordOption(file: string, isLive: boolean): void {
  if (!isLive) throw new UsageError("--record needs --live: it is a real run that is recorded.");
  checkScenarioTarget(file, "--record");
}

/** `fault` says why the file is missing or is no test yet. */
export async function recordTo(
  file: string,
  project: DiskProject,
  { session, runs }: Outcome,
  dagId: string | undefined,
): Promise<{ recording?: RecordingReport; fault?: string }> {
  if (runs.length === 0) return { fault: "Nothing ran, so nothing was recorded." };
  const replay = async (scenario: Scenario): Promise<Outcome["runs"]> => {
    try {
      return (await playProject(project, scenario, { dagId })).runs;
    } catch (error) {
      // Without its secrets, the code may make other Dags. The expectations then tell of that.
      if (error instanceof ScenarioError || error instanceof UsageError) return [];
      throw error;
    }
  };
  const { scenario, ...recording } = await record({
    source: session.view,
    scenario: session.exportScenario(),
    environment: environmentOf(project, true),
    isPythonLive: namedInterpreter() !== undefined,
    replay,
  });
  const tooLarge = writeScenarioFile(file, scenario);
  const fault = tooLarge
    ? `${tooLarge} Cut down its answers, or record less.`
    : recording.unmet[0] && `The replay of ${file} differs from the live run.`;
  return { recording: { file, answers: scenario.http!.length, ...recording }, fault };
}
