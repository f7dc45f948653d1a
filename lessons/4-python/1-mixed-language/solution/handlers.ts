import { Bundle, TaskHandler } from "@apache-airflow/ts-sdk";

async function load(args: { regionCode: string }) {
  return `Loaded ${args.regionCode}`;
}

const bundle = new Bundle();
bundle.register(new TaskHandler("sales", "etl.load", load));
await bundle.serve();
