import { Bundle, Dag, triggerDagRun } from "@apache-airflow/ts-sdk";
import { invoicing, payroll } from "./ledgers.ts";

const dag = new Dag("month_end", { queue: "typescript", schedule: "@monthly" });

const freeze = dag.task("freeze", async () => {
  console.log("No more bookings");
})();

const close = dag.task("close", async () => {
  console.log("The books are closed");
})();

for (const { dagId } of [payroll, invoicing]) {
  const run = triggerDagRun({
    dagId,
    waitForCompletion: true,
    deferrable: true,
  });
  const task = dag.task(`run_${dagId}`, run)();
  task.after(freeze).before(close);
}

await new Bundle(dag, payroll, invoicing).serve();
