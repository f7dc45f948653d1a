import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("revenue", { queue: "typescript" });

type Order = { euros: number; paid: boolean };

async function download() {
  const response = await fetch("https://shop.example.com/orders");
  return (await response.json()) as Order[];
}

async function total({ orders }: { orders: Order[] }) {
  const paid = orders.filter((order) => order.paid);
  return paid.reduce((sum, order) => sum + order.euros, 0);
}

dag.task(total)({ orders: dag.task(download)() });

await new Bundle(dag).serve();
