import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("tea", { queue: "typescript" });

dag.task("boil_water", async () => {
  console.log("The kettle is on");
})();

dag.task("find_cup", async () => {
  console.log("Found the blue one");
})();

dag.task("make_tea", async () => {
  console.log("Tea is ready");
})();

await new Bundle(dag).serve();
