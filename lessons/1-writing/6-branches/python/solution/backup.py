from airflow.sdk import DAG, task

with DAG("backup"):

    @task.branch
    def pick():
        return "quick"

    @task
    def full():
        print("Done")

    @task
    def quick():
        print("Done")

    @task(trigger_rule="none_failed_min_one_success")
    def report():
        print("Done")

    pick() >> [full(), quick()] >> report()
