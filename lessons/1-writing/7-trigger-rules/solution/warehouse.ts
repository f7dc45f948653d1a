import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("warehouse", { queue: "typescript" });

const work = async () => console.log("Done");

const load = dag.task("load", async () => {
  throw new Error("The disk is full");
})();

const cleanup = dag.task("cleanup", work, { triggerRule: "all_done" })();

const publish = dag.task("publish", work)();

load.before(cleanup);
cleanup.before(publish);
load.before(publish);

await new Bundle(dag).serve();
