import time

from airflow.sdk import DAG, task

with DAG("report"):

    @task
    def orders():
        time.sleep(10)
        raise OSError("The shop does not answer")

    @task.branch
    def any_refunds():
        return None

    @task
    def refunds():
        print("Done")

    @task
    def publish():
        print("Done")

    [orders(), any_refunds() >> refunds()] >> publish()
