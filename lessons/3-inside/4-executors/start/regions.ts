import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("regions", { queue: "typescript" });

const regions = ["north", "south", "east", "west"];

for (const region of regions) {
  dag.task(region, async () => {
    console.log(`Counting sales: ${region}`);
  })();
}

await new Bundle(dag).serve();
