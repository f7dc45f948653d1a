import type { Goal, Question, Setup } from "../../goal.ts";

export const setup: Setup = { pauseAt: 3 * 3600 };

export const question: Question = {
  choices: {
    worker: "Its worker has died",
    name: "It waits for the wrong file name",
    late: "The partner has sent nothing",
    scheduler: "The scheduler is down",
  },
  answer: "name",
  onRun(run) {
    const { state, log } = run.task("wait_for_file")!;
    return state === "running" && /orders-eu\.csv.*orders_eu\.csv/.test(log) && "name";
  },
};

export const goals: Goal[] = [
  {
    text: "`load` imports the partner's file.",
    onRun: (run) => run.ran("wait_for_file", "load") && run.task("load")?.result === "Imported orders_eu.csv",
  },
];
