import type { Problem } from "../../core/graph/problem.ts";
import { groupBy } from "../../core/lists-by-key.ts";
import type { ProblemFilter } from "../state/problem-filter.ts";
import { wordSearch } from "../ui/word-search.ts";

export interface ProblemGroup {
  /** A file, or a code. */
  name: string;
  problems: Problem[];
}

export function holdingText(problems: Problem[], text: string): Problem[] {
  const holds = wordSearch(text);
  return problems.filter(({ message, file, code, dag, task }) => holds([message, file, code, dag, task]));
}

/** Given problems that come worst first, so do the groups. */
export function groupProblems(problems: Problem[], by: ProblemFilter["groupBy"]): ProblemGroup[] {
  const groups = groupBy(problems, (problem) => problem[by]);
  return Array.from(groups, ([name, problems]) => ({ name, problems }));
}
