from datetime import datetime

from airflow.sdk import DAG, task

with DAG(
    "export",
    schedule="@daily",
    start_date=datetime(2027, 1, 3),
    catchup=True,
):

    @task
    def write(path):
        print(f"Wrote {path}")
        return path

    write("orders/{{ ds }}.csv")
