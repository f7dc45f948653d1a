import { expect, test } from "vitest";
import { DAG_FILE, expectedOf } from "../../worker-sandbox/python/testing/broken-templates.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const problemsOf = (text) =>
  dagwright(folderWith({ "d.py": text }), "check", ".", "--format", "json").json.problems;

test("Airflow's own Jinja finds the broken templates that the sandbox finds", () => {
  expect(problemsOf(DAG_FILE)).toMatchObject(expectedOf(expect));
});

test("real sensors and assets are checked across Dags", () => {
  const problems = problemsOf(`from datetime import timedelta
from airflow.sdk import DAG, Asset
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
DAGS = [a := DAG("a", schedule="0 4 * * *"), c := DAG("c", schedule=Asset("x"))]
with DAG("b", schedule="0 9 * * *"):
    ExternalTaskSensor(task_id="misses", external_dag_id="a", execution_delta=timedelta(hours=2))
    ExternalTaskSensor(task_id="meets", external_dag_id="a", execution_delta=timedelta(hours=5))
    ExternalTaskSensor(task_id="by_default", external_dag_id="a", default_args={"execution_delta": timedelta(hours=5)})
`);
  expect(problems).toMatchObject([
    { code: "asset-never-updated" },
    { code: "dates-never-meet", task: "misses" },
  ]);
});
