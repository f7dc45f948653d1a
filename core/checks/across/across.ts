import type { Evaluation } from "../../graph/graph.ts";
import type { Problem } from "../../graph/problem.ts";
import type { Mention } from "../../mentions/mention.ts";
import type { Project } from "../../project/project.ts";
import { attempt } from "../../source/own-failure.ts";
import { dagCircle } from "./circles.ts";
import { earlyRead } from "./early-reads.ts";
import { assetNeverUpdated, unknownDagId } from "./missing-targets.ts";
import { type ProjectCheck, SeenProject } from "./project-check.ts";
import { datesNeverMeet } from "./sensor-dates.ts";
import { unknownTaskId } from "./unknown-ids.ts";

const CHECKS: ProjectCheck[] = [
  unknownTaskId,
  earlyRead,
  unknownDagId,
  assetNeverUpdated,
  datesNeverMeet,
  dagCircle,
];

/** Whether a problem holds only for the set of Dags in which it was found. */
export const isAcrossDags = ({ code }: Problem): boolean => CHECKS.some((check) => check.code === code);

export function checkAcrossDags(evaluation: Evaluation, mentions: Mention[], project: Project): Problem[] {
  const problems: Problem[] = [];
  const place = { file: evaluation.dags[0]?.entry ?? ".", line: 1 };
  let seen: SeenProject | undefined;
  for (const { code, find } of CHECKS) {
    attempt(`check the project for ${code}`, place, problems, () => {
      seen ??= new SeenProject(evaluation, mentions, project);
      for (const finding of find(seen)) problems.push({ code, ...finding });
    });
  }
  return problems;
}
