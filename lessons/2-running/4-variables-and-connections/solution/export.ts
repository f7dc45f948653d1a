import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";

const dag = new Dag("export", { queue: "typescript" });

async function pick_path() {
  const bucket = await getClient().getVariable("bucket");
  return `${bucket}/orders.csv`;
}

async function load(args: { path: string }) {
  const { host } = await getClient().getConnectionOrThrow("warehouse");
  return `Loaded ${args.path} into ${host}`;
}

const path = dag.task(pick_path)();
dag.task(load)({ path });

await new Bundle(dag).serve();
