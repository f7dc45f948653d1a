import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";

const dag = new Dag("file_router", { queue: "typescript" });

const parser = (format: string, rows: number) =>
  dag.task(`parse_${format}`, async () => rows)();

const parsers = new Map([
  ["csv", parser("csv", 120)],
  ["json", parser("json", 48)],
  ["xml", parser("xml", 7)],
]);

async function route() {
  const name = await getClient().getVariableOrThrow("upload");
  const chosen = parsers.get(name.split(".").at(-1)!);
  if (!chosen) {
    throw new Error(`No parser for ${name}`);
  }
  return chosen;
}
const router = dag.switch(route);

// A skipped parser has no result to wire in.
async function record() {
  const client = getClient();
  const key = "return_value";
  const taskId = await client.getXCom<string>({ key, taskId: "route" });
  const rows = await client.getXCom({ key, taskId: taskId! });
  return `${taskId} read ${rows} rows`;
}
const recorded = dag.task(record, {
  triggerRule: "none_failed_min_one_success",
})();

for (const task of parsers.values()) {
  router.case(task);
  task.before(recorded);
}

await new Bundle(dag).serve();
