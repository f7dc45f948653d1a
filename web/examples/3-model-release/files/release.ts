import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";
import { approval } from "@apache-airflow/ts-sdk/hitl";

const dag = new Dag("model_release", {
  queue: "typescript",
  schedule: "@weekly",
});

type Model = { name: string; score: number };

function train(name: string, minutes: number, score: number) {
  const fit = async (): Promise<Model> => {
    await sleep(minutes * 60_000);
    return { name, score };
  };
  return dag.task(name, fit, { executionTimeout: 3600 })();
}

async function pick_best(models: { a: Model; b: Model; c: Model }) {
  return Object.values(models).reduce((x, y) => (y.score > x.score ? y : x));
}
const best = dag.task(pick_best)({
  a: train("linear", 2, 0.81),
  b: train("forest", 14, 0.9),
  c: train("boosted", 25, 0.93),
});

const question = approval({
  subject: ({ best }: { best: Model }) =>
    `Release ${best.name} (${best.score})?`,
});
const signOff = dag.task("sign_off", question)({ best });

async function is_better(args: { best: Model }) {
  const live = await getClient().getVariableOrThrow("live_score");
  return args.best.score > Number(live);
}
dag.if(is_better, { best }).then(signOff);

async function release(args: { best: Model }) {
  await getClient().setVariable("live_score", String(args.best.score));
}
dag.task(release)({ best }).after(signOff);

await new Bundle(dag).serve();
