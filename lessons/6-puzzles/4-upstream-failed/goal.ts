import type { Goal, Question } from "../../goal.ts";

export const question: Question = {
  choices: {
    publish: "In the code of `publish`",
    convert: "In the sum that `convert` does",
    sales: "In the result of `sales`",
    rate: "In a setting that `rate` reads",
  },
  answer: "rate",
  onRun: (run) =>
    run.task("publish")?.state === "upstream_failed" &&
    run.view.why(run.task("publish")!.row.id).chain.at(-1)?.instance.taskId,
};

export const goals: Goal[] = [
  {
    text: "Every task runs, and `publish` returns 216.",
    onRun: (run) => run.ran("sales", "rate", "convert", "publish") && run.task("publish")?.result === 216,
  },
];
