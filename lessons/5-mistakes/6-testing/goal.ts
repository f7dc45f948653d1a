import type { Goal, Question, Setup } from "../../goal.ts";

export const setup: Setup = { tab: "scenario" };

export const question: Question = {
  choices: { success: "It passes", failed: "It fails: the total is wrong" },
  answer: "success",
  onRun: (run) => run.state,
};

export const goals: Goal[] = [
  {
    text: "The scenario expects `total` to return 50.",
    onScenario: ({ dags }) => dags?.revenue?.expect?.returns?.total === 50,
  },
  { text: "`total` returns 50.", onRun: (run) => run.returned("total", [50]) },
];
