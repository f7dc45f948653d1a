import { type Survey, type SurveyRequest, surveyOf } from "../../core/code/survey.ts";
import { Draft } from "../../core/edits/draft.ts";
import { projectCodeOf } from "../../core/edits/proof/code.ts";
import { typescriptSurveyor } from "../../core/edits/typescript/code/surveyor.ts";
import { runnerFor } from "./edit.ts";
import type { Conditions } from "./evaluate.ts";
import type { GuestProject } from "./graph-guest.ts";

export async function surveyProject(
  project: GuestProject,
  conditions: Conditions,
  request: SurveyRequest,
): Promise<Survey> {
  const runner = runnerFor(project, conditions);
  const trial = await runner.trial(project.files);
  // A copy of the run, since code that was read for it before may come from files that have changed since.
  const draft = new Draft(runner, project.files, { ...trial, evaluation: { ...trial.evaluation } }, "");
  const surveyors = [typescriptSurveyor(draft), ...(project.python ? [project.python.surveyor(draft)] : [])];
  return surveyOf(
    { ...draft, filesRead: new Set(trial.filesRead?.()) },
    projectCodeOf(draft),
    surveyors,
    request,
  );
}
