import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("report", { queue: "typescript" });

const work = async () => console.log("Done");

const orders = dag.task("orders", async () => {
  await sleep(10_000);
  throw new Error("The shop does not answer");
})();

async function any_refunds() {
  return false;
}
const refunds = dag.task("refunds", work)();
dag.if(any_refunds).then(refunds);

const publish = dag.task("publish", work, { triggerRule: "none_failed" })();
publish.after(orders, refunds);

await new Bundle(dag).serve();
