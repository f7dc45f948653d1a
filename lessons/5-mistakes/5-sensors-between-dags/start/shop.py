from datetime import datetime, timedelta

from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.sdk import DAG, task

START = datetime(2027, 1, 1)

with DAG("ingest", schedule="0 4 * * *", start_date=START):

    @task
    def load():
        print("Loaded the orders")

    load()

with DAG("report", schedule="0 6 * * *", start_date=START):
    wait = ExternalTaskSensor(
        task_id="wait",
        external_dag_id="ingest",
        external_task_id="load",
    )

    @task
    def summarize():
        print("The orders are in")

    wait >> summarize()
