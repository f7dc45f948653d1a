from datetime import datetime

from airflow.decorators import dag, task


@dag(schedule_interval="@daily", start_date=datetime(2027, 1, 1))
def legacy():
    @task
    def report(**context):
        day = context["execution_date"]
        return day.strftime("%Y-%m-%d")

    report()


legacy()
