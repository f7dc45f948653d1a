import { Bundle, Dag, triggerDagRun } from "@apache-airflow/ts-sdk";

const dag = new Dag("catalog", { queue: "typescript" });

const work = async () => console.log("Done");

const startAndWait = triggerDagRun({
  dagId: "rebuild",
  waitForCompletion: true,
  deferrable: true,
});
const refresh = dag.task("refresh", startAndWait)();
dag.task("announce", work)().after(refresh);

const rebuild = new Dag("rebuild", { queue: "typescript" });
rebuild.task("index", work)();

await new Bundle(dag, rebuild).serve();
