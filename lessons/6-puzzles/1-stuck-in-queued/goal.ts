import type { Goal, Question, Setup } from "../../goal.ts";

export const setup: Setup = { pauseAt: 300 };

export const question: Question = {
  choices: {
    "workers-busy": "Every worker is busy",
    stopped: "The broker is down",
    "no-worker": "No worker takes from its queue",
    code: "Its handler hangs",
  },
  answer: "no-worker",
  onRun(run) {
    const { workers, stopped } = run.view.deployment();
    const isServed = workers.some(({ queues }) => queues.includes("reports"));
    return run.task("render")?.state === "queued" && stopped.length === 0 && !isServed && "no-worker";
  },
};

export const goals: Goal[] = [
  {
    text: "`render` and `send` run, on Celery.",
    onRun: (run) => run.ran("render", "send") && run.view.deployment().executor === "celery",
  },
];
