from datetime import datetime

from airflow.sdk import dag, task


@dag(schedule="@daily", start_date=datetime(2027, 1, 1))
def legacy():
    @task
    def report(**context):
        day = context["logical_date"]
        return day.strftime("%Y-%m-%d")

    report()


legacy()
