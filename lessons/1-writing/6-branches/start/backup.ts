import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("backup", { queue: "typescript" });

const work = async () => console.log("Done");

const full = dag.task("full", work)();
const quick = dag.task("quick", work)();

async function is_monday() {
  return false;
}
dag.if(is_monday).then(full).else(quick);

const report = dag.task("report", work)();
report.after(full, quick);

await new Bundle(dag).serve();
