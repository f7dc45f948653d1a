import { Bundle, Dag, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("invoices", { queue: "typescript" });

const work = async () => console.log("Done");

const file = dag.task("render", async () => {
  return "invoices.pdf";
})();

async function send(args: { file: string }) {
  if (getContext().tryNumber === 1) {
    throw new Error("The mail server is down");
  }
  console.log(`Sent ${args.file}`);
}
const sent = dag.task(send)({ file });

dag.task("confirm", work)().after(sent);
dag.task("archive", work)().after(file);

await new Bundle(dag).serve();
