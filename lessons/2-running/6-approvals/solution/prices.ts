import { Bundle, Dag } from "@apache-airflow/ts-sdk";
import { approval } from "@apache-airflow/ts-sdk/hitl";

const dag = new Dag("prices", { queue: "typescript" });

const work = async () => console.log("Done");

const question = approval({
  subject: "Publish the new prices?",
  responseTimeout: 86_400,
  defaults: "Reject",
});

const draft = dag.task("draft", work)();
const signOff = dag.task("sign_off", question)();
const publish = dag.task("publish", work)();

signOff.after(draft).before(publish);

await new Bundle(dag).serve();
