import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";

const dag = new Dag("warehouse", {
  queue: "typescript",
  schedule: "30 2 * * *",
});

const SOURCES = { shop: 1840, crm: 312, billing: 977 };

async function load(args: { rows: number }) {
  const db = await getClient().getConnectionOrThrow("warehouse");
  console.log(`${args.rows} rows to ${db.host}`);
  await sleep(args.rows * 50);
  return args.rows;
}

function ingest(source: keyof typeof SOURCES) {
  const group = dag.taskGroup(source);
  const extract = async () => SOURCES[source];
  const rows = group.task(extract, {
    retries: 3,
    retryDelay: 30,
    retryExponentialBackoff: 2,
  })();
  return group.task(load, { pool: "warehouse" })({ rows });
}

async function publish(counts: { shop: number; crm: number; billing: number }) {
  const all = Object.values(counts);
  if (all.includes(0)) {
    throw new Error("A source was empty");
  }
  return all.reduce((sum, rows) => sum + rows);
}

dag.task(publish)({
  shop: ingest("shop"),
  crm: ingest("crm"),
  billing: ingest("billing"),
});

await new Bundle(dag).serve();
