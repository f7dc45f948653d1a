import type { Goal, Question } from "../../goal.ts";

export const question: Question = {
  choices: {
    "orders/2027-01-03.csv": "`orders/2027-01-03.csv`",
    "orders/2027-01-05.csv": "`orders/2027-01-05.csv`",
    "orders/{{ ds }}.csv": "`orders/{{ ds }}.csv`",
  },
  answer: "orders/{{ ds }}.csv",
  onRun: (run) => run.task("write")?.result,
};

export const goals: Goal[] = [
  {
    text: "In each of the three runs, `write` returns the path of that run's day.",
    onRun: (run) =>
      run.returned(
        "write",
        [3, 4, 5].map((day) => `orders/2027-01-0${day}.csv`),
      ),
  },
];
