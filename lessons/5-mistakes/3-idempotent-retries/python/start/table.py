"""Stands for a table in a database. Its rows are kept in a Variable."""

from airflow.sdk import Variable


def select():
    return Variable.get("table", deserialize_json=True)


def insert(rows):
    Variable.set("table", select() + rows, serialize_json=True)


def delete_day(day):
    kept = [row for row in select() if row["day"] != day]
    Variable.set("table", kept, serialize_json=True)
