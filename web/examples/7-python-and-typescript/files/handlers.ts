import { Bundle, TaskHandler } from "@apache-airflow/ts-sdk";

async function send(args: { readerCount: number }) {
  return `Sent to ${args.readerCount} readers`;
}

await new Bundle(new TaskHandler("newsletter", "send", send)).serve();
