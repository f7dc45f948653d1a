import { Bundle, Dag } from "@apache-airflow/ts-sdk";
import manifest from "./models.json" with { type: "json" };

const dag = new Dag("models", {
  queue: "typescript",
  schedule: "@hourly",
  maxActiveTasks: 4,
});

const models: Record<string, string[]> = manifest;

const tasks = new Map(
  Object.keys(models).map((name) => {
    const build = async () => console.log(`create table ${name}`);
    return [name, dag.task(name, build)()];
  }),
);

for (const [name, sources] of Object.entries(models)) {
  for (const source of sources) {
    tasks.get(source)!.before(tasks.get(name)!);
  }
}

await new Bundle(dag).serve();
