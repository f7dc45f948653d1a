import { Bundle, Dag, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("daily_report", {
  queue: "typescript",
  schedule: "@daily",
  startDate: new Date("2027-01-01"),
});

dag.task("report", async () => {
  console.log(`Run ${getContext().runId}`);
})();

await new Bundle(dag).serve();
