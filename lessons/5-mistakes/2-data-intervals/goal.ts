import type { Goal, Question } from "../../goal.ts";

export const question: Question = {
  choices: { 0: "None", 40: "The 40 of 4 January", 50: "The 50 of 5 January" },
  answer: "0",
  onRun: (run) => run.task("count")?.result,
};

export const goals: Goal[] = [
  {
    text: "The runs on 5 and 6 January each count the day before: 40, then 50.",
    onRun: (run) => run.returned("count", [40, 50]),
  },
];
