import { recallOrRun } from "../../../worker-sandbox/guest/recent-evaluations.ts";
import { surveyProject } from "../../../worker-sandbox/guest/survey.ts";
import { python } from "../../../worker-sandbox/python/testing/python.ts";
import { decodeSurvey } from "../../../worker-sandbox/wire/survey.ts";
import { compareVersions } from "../versions.ts";

export const CONDITIONS = { now: Date.parse("2027-01-05T15:30:00Z"), seed: 1 };

export async function versionOf(files) {
  const project = { files, python };
  const { evaluation } = await recallOrRun(project, CONDITIONS);
  const survey = async (request) => decodeSurvey(await surveyProject(project, CONDITIONS, request));
  return { evaluation, source: { files, survey } };
}

/** Of two projects, each as text by path. */
export async function compareFiles(before, after) {
  const changedFiles = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  const [old, now] = [before, after].map((files) => new Map(Object.entries(files)));
  return compareVersions(await versionOf(old), await versionOf(now), { changedFiles, now: CONDITIONS.now });
}
