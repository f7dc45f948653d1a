import time

from airflow.sdk import DAG, task

with DAG("exports"):

    @task
    def query():
        time.sleep(60)

    for name in "orders", "items", "refunds":
        query.override(task_id=name, pool="warehouse")()

    query.override(task_id="audit")()
