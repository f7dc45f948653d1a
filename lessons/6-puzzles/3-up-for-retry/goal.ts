import type { Goal, Question, Setup } from "../../goal.ts";

export const setup: Setup = { pauseAt: 700 };

export const question: Question = {
  choices: {
    connection: "It asks for a Connection that does not exist",
    flaky: "The warehouse is flaky",
    timeout: "It runs into its timeout",
    input: "`extract` gave it nothing",
  },
  answer: "connection",
  onRun(run) {
    const { state, log } = run.task("load")!;
    return state === "up_for_retry" && log.includes("ConnectionNotFoundError") && "connection";
  },
};

export const goals: Goal[] = [
  {
    text: "`load` gets its Connection, and succeeds on try 1.",
    onRun: (run) =>
      run.ran("load") && run.task("load")!.tries === 1 && run.task("load")!.sent.includes("GetConnection"),
  },
];
