import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("nightly", { queue: "typescript" });

const step = (id: string) => dag.task(id, async () => console.log(id))();

const download = step("download");
const load = step("load");
const cleanup = step("cleanup");

download.before(load).before(cleanup);

await new Bundle(dag).serve();
