from datetime import datetime

from airflow.sdk import DAG, task
from airflow.timetables.interval import CronDataIntervalTimetable

ORDERS = {"2027-01-04": 40, "2027-01-05": 50, "2027-01-06": 60}

with DAG(
    "daily_orders",
    schedule=CronDataIntervalTimetable("@daily", timezone="UTC"),
    start_date=datetime(2027, 1, 1),
):

    @task
    def count(start, end):
        print(f"From {start} up to {end}")
        return sum(n for day, n in ORDERS.items() if start <= day < end)

    count(
        start="{{ data_interval_start | ds }}",
        end="{{ data_interval_end | ds }}",
    )
