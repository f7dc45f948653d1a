import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("monthly", { queue: "typescript" });

const work = async () => console.log("Done");

const collect = dag.task("collect", work)();

const render = dag.task("render", work, {
  owner: "finance",
  queue: "reports",
  priorityWeight: 10,
})();

const send = dag.task("send", work)();

render.after(collect).before(send);

await new Bundle(dag).serve();
