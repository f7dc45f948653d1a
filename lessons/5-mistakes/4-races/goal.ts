import type { Goal, Question } from "../../goal.ts";

export const question: Question = {
  choices: { failed: "The run fails", success: "The run succeeds", running: "The run never ends" },
  answer: "success",
  onRun: (run) => run.state,
};

export const goals: Goal[] = [
  {
    text: "The rule of `publish` allows a skip, and no failure.",
    onGraph: (graph) => String(graph.task("publish")?.options.triggerRule).startsWith("none_failed"),
  },
  {
    text: "`orders` fails, and so does the run.",
    onRun: (run) =>
      run.task("publish")?.state === "upstream_failed" &&
      run.task("orders")?.state === "failed" &&
      run.state === "failed",
  },
];
