import { Dag } from "@apache-airflow/ts-sdk";

export const sales = new Dag("sales", { queue: "typescript" });

sales.task("count", async () => 245)();

export const refunds = new Dag("refunds", { queue: "typescript" });

refunds.task("count", async () => 7)();
