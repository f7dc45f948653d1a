import { distinctProblems, withCosts } from "../../core/checks/report/shared.ts";
import { PROBLEM_CODES } from "../../core/graph/codes.ts";
import type { Evaluation } from "../../core/graph/graph.ts";
import { unreadFolders } from "../../core/project/listing.ts";
import type { Project } from "../../core/project/project.ts";
import { readSettings } from "../../core/project/settings.ts";

/** Adds, to an evaluation that is about to be shown, what concerns the project and no one run. */
export function forTheUser(evaluation: Evaluation, { files, entry }: Project): Evaluation {
  const settings = readSettings(files, PROBLEM_CODES);
  const more = settings.problems.concat(entry === undefined ? unreadFolders(files) : []);
  const problems = more.length > 0 ? distinctProblems(evaluation.problems.concat(more)) : evaluation.problems;
  return { ...evaluation, problems: withCosts({ ...evaluation, problems }, files), ignored: settings.ignore };
}
