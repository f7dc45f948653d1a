import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";

const dag = new Dag("stock", { queue: "typescript" });

async function extract() {
  return 812;
}

async function load(args: { rows: number }) {
  const client = getClient();
  const db = await client.getConnectionOrThrow("warehouse_prod");
  return `${args.rows} rows into ${db.host}`;
}

const rows = dag.task(extract)();
dag.task(load, { retries: 8 })({ rows });

await new Bundle(dag).serve();
