from airflow.sdk import DAG, Connection, Variable, task

with DAG("export"):

    @task
    def pick_path():
        bucket = Variable.get("bucket", default=None)
        return f"{bucket}/orders.csv"

    @task
    def load(path):
        host = "localhost"
        return f"Loaded {path} into {host}"

    load(pick_path())
