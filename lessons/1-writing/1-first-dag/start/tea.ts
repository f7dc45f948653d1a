import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("tea", { queue: "typescript" });

dag.task("boil_water", async () => {
  console.log("The kettle is on");
})();

dag.task("find_cup", async () => {
  console.log("Found the blue one");
})();

await new Bundle(dag).serve();
