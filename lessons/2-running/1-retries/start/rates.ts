import { Bundle, Dag, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("rates", { queue: "typescript" });

async function download() {
  if (getContext().tryNumber < 3) {
    throw new Error("503: the service is busy");
  }
  return 1.08;
}

async function store(args: { rate: number }) {
  console.log(`Stored ${args.rate}`);
}

const rate = dag.task(download, { retries: 1 })();
dag.task(store)({ rate });

await new Bundle(dag).serve();
