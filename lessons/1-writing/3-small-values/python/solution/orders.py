from airflow.sdk import DAG, task

with DAG("orders"):

    @task
    def extract():
        rows = [{"id": n, "cents": 1250} for n in range(5000)]
        return len(rows)

    @task
    def report(orders):
        return f"{orders} orders"

    report(extract())
