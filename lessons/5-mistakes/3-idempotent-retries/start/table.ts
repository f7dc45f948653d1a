// Stands for a table in a database. Its rows are kept in a Variable.

import { getClient } from "@apache-airflow/ts-sdk";

type Row = { id: number; day: string };

async function save(rows: Row[]) {
  await getClient().setVariable("table", JSON.stringify(rows));
}

export async function select(): Promise<Row[]> {
  return JSON.parse(await getClient().getVariableOrThrow("table"));
}

export async function insert(rows: Row[]) {
  await save([...(await select()), ...rows]);
}

export async function deleteDay(day: string) {
  await save((await select()).filter((row) => row.day !== day));
}
