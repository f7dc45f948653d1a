import { Dag } from "@apache-airflow/ts-sdk";

const queue = "typescript";

export const payroll = new Dag("payroll", { queue });

async function hours() {
  return 6240;
}
async function pay(args: { hours: number }) {
  return args.hours * 31;
}
payroll.task(pay, { retries: 1 })({ hours: payroll.task(hours)() });

export const invoicing = new Dag("invoicing", { queue });

invoicing.task("send", async () => 418)();
