import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("orders", { queue: "typescript" });

async function extract() {
  const rows = [];
  for (let id = 1; id <= 5000; id++) {
    rows.push({ id, cents: 1250 });
  }
  return rows.length;
}

async function report(args: { orders: number }) {
  return `${args.orders} orders`;
}

// A named function gives the task its id.
const orders = dag.task(extract)();
dag.task(report)({ orders });

await new Bundle(dag).serve();
