import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("customers", { queue: "typescript" });

const work = async () => console.log("Done");

const download = dag.task("download", work)();

const clean = dag.taskGroup("clean");
const dedupe = clean.task("dedupe", work)();
const check = clean.task("check", work)();
clean.task("trim", work)();

const publish = dag.task("publish", work)();

dedupe.before(check);
download.before(clean);

await new Bundle(dag).serve();
