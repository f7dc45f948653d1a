import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("exports", { queue: "typescript" });

async function query() {
  await sleep(60_000);
}

for (const id of ["orders", "items", "refunds"]) {
  dag.task(id, query, { pool: "warehouse" })();
}

dag.task("audit", query)();

await new Bundle(dag).serve();
