import type { Goal, Question, Setup } from "../../goal.ts";

export const setup: Setup = { dag: "catalog" };

export const question: Question = {
  choices: {
    rebuild: "`rebuild` is still running",
    workers: "No worker is free",
    triggerer: "The triggerer is down",
    scheduler: "The scheduler is down",
  },
  answer: "triggerer",
  onRun: (run) =>
    run.task("refresh")?.state === "deferred" &&
    run.of("rebuild").state === "success" &&
    run.view.deployment().stopped,
};

export const goals: Goal[] = [
  {
    text: "`refresh` defers and is woken, and `announce` runs.",
    onRun: (run) => run.ran("refresh", "announce") && run.task("refresh")!.states.includes("deferred"),
  },
];
