import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";

const dag = new Dag("dashboard", { queue: "typescript" });

async function sales() {
  return 200;
}

async function rate() {
  const text = await getClient().getVariable("usd_rate");
  if (!Number(text)) {
    throw new Error(`Not a number: ${text}`);
  }
  return Number(text);
}

async function convert(args: { eur: number; rate: number }) {
  return Math.round(args.eur * args.rate);
}

async function publish(args: { usd: number }) {
  return args.usd;
}

const usd = dag.task(convert)({
  eur: dag.task(sales)(),
  rate: dag.task(rate)(),
});
dag.task(publish)({ usd });

await new Bundle(dag).serve();
