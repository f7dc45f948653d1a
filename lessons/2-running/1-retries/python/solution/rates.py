from datetime import timedelta

from airflow.sdk import DAG, task

with DAG("rates"):

    @task(retries=2, retry_delay=timedelta(seconds=30))
    def download(ti=None):
        if ti.try_number < 3:
            raise OSError("503: busy")
        return 1.08

    @task
    def store(rate):
        print(f"Stored {rate}")

    store(download())
