import type { Goal, Question } from "../../goal.ts";

export const question: Question = {
  choices: { 2: "2: the load failed", 5: "5: the first try is undone", 8: "8: both tries count" },
  answer: "8",
  onRun: (run) => run.task("count")?.result,
};

export const goals: Goal[] = [
  {
    text: "`load` succeeds on a retry.",
    onRun: (run) => run.ran("load") && run.task("load")!.tries > 1,
  },
  { text: "`count` finds 5 rows.", onRun: (run) => run.returned("count", [5]) },
];
