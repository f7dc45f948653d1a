import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("rates", { queue: "typescript" });

const HOUR = 3_600_000;

async function download() {
  if (getContext().tryNumber === 1) {
    console.log("Waiting for the server");
    await sleep(6 * HOUR);
  }
  return 1.08;
}

dag.task(download, { retries: 2, executionTimeout: 600 })();

await new Bundle(dag).serve();
