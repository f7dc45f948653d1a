import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("sales", { queue: "typescript" });

async function extract() {
  return 245;
}

async function load(args: { rows: number }) {
  console.log(`Loaded ${args.rows} rows`);
}

const rows = dag.task(extract)();
dag.task(load)({ rows });

await new Bundle(dag).serve();
