import table
from airflow.sdk import DAG, task

with DAG("orders"):

    @task(retries=1)
    def load(day):
        rows = [{"id": n, "day": day} for n in (11, 12, 13)]
        table.delete_day(day)
        table.insert(rows)
        print(f"Inserted {len(rows)} rows")

    @task
    def count():
        return len(table.select())

    load("tue") >> count()
