import time
from datetime import timedelta

from airflow.sdk import DAG, task

with DAG("rates"):

    @task(retries=2, execution_timeout=timedelta(minutes=10))
    def download(ti=None):
        if ti.try_number == 1:
            print("Waiting for the server")
            time.sleep(6 * 3600)
        return 1.08

    download()
