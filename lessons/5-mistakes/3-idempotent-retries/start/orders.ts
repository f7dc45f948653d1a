import { Bundle, Dag } from "@apache-airflow/ts-sdk";
import * as table from "./table.ts";

const dag = new Dag("orders", { queue: "typescript" });

async function load({ day }: { day: string }) {
  const rows = [11, 12, 13].map((id) => ({ id, day }));
  await table.insert(rows);
  console.log(`Inserted ${rows.length} rows`);
}

async function count() {
  return (await table.select()).length;
}

const loaded = dag.task(load, { retries: 1 })({ day: "tue" });
dag.task(count)().after(loaded);

await new Bundle(dag).serve();
