import { setTimeout as sleep } from "node:timers/promises";
import { Bundle, Dag, getClient, getContext } from "@apache-airflow/ts-sdk";

const dag = new Dag("balance", {
  queue: "typescript",
  schedule: "@daily",
  startDate: new Date("2027-03-01"),
  catchup: true,
});

async function fetch() {
  console.log(`Bookings of ${getContext().runId}`);
  return 100;
}

async function add_up(args: { booked: number }) {
  const client = getClient();
  const before = await client.getVariable("balance");
  await sleep(5_000);
  const balance = Number(before) + args.booked;
  await client.setVariable("balance", String(balance));
  return balance;
}

dag.task(add_up, { dependsOnPast: true })({ booked: dag.task(fetch)() });

await new Bundle(dag).serve();
