import { Bundle, Dag, getClient, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("invoice", { queue: "typescript" });

const net = dag.task("net", () => 100)();
const tax = dag.task("tax", () => 19)();

async function total(args: { net: number; tax: number; unit: string }) {
  const sum = args.net + args.tax;
  return `${sum} ${args.unit}`;
}
dag.task(total)({ net, tax, unit: "EUR" });

await new Bundle(dag).serve();
