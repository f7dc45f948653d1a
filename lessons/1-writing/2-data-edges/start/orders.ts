import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("orders", { queue: "typescript" });

let shared = 0;

const count = dag.task("count", async () => {
  shared = 245;
  return 245;
})();

async function report() {
  return `${shared} orders`;
}
dag.task("report", report)().after(count);

await new Bundle(dag).serve();
