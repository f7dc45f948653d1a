from datetime import timedelta

from airflow.providers.standard.sensors.time_delta import TimeDeltaSensor
from airflow.sdk import DAG, task

with DAG("reminder"):

    @task
    def send():
        print("Done")

    @task
    def backup():
        print("Done")

    wait = TimeDeltaSensor(
        task_id="wait",
        delta=timedelta(hours=1),
    )
    wait >> send()
    backup()
