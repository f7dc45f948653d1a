import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("orders", { queue: "typescript" });

const count = dag.task("count", async () => {
  return 245;
})();

async function report(args: { orders: number }) {
  return `${args.orders} orders`;
}
dag.task("report", report)({ orders: count });

await new Bundle(dag).serve();
