import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag } from "@apache-airflow/ts-sdk";
import { listFiles } from "./partner.ts";

const dag = new Dag("partner_import", { queue: "typescript" });

const FILE = "orders_eu.csv";

async function wait_for_file() {
  for (let look = 0; look < 144; look++) {
    const files = await listFiles();
    if (files.includes(FILE)) return FILE;
    console.log(`No ${FILE} among ${files}`);
    await sleep(600_000);
  }
  throw new Error("No file after a day");
}

async function load(args: { file: string }) {
  return `Imported ${args.file}`;
}

const file = dag.task(wait_for_file)();
dag.task(load)({ file });

await new Bundle(dag).serve();
