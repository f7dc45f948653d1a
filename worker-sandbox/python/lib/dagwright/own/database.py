"""Where top-level code finds and leaves Variables and Connections. Each job starts with none."""

import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dagwright.own import home, real

_CONTEXT = "_AIRFLOW_PROCESS_CONTEXT"

_empty = b""


def _file() -> Path:
    return Path(home.location(), "airflow.db")


def create() -> None:
    global _empty
    engine = importlib.import_module("airflow.settings").engine
    tables = {real.find(name, f"models.{name.lower()}").__table__ for name in ("Variable", "Connection")}
    # A write fails without the tables that these refer to.
    for table in tables | {key.column.table for each in tables for key in each.foreign_keys}:
        table.create(engine)
    engine.dispose()
    _empty = _file().read_bytes()


def empty() -> None:
    # A job that was killed may have left a journal beside it.
    for file in _file().parent.glob(f"{_file().name}*"):
        file.unlink()
    _file().write_bytes(_empty)


@contextmanager
def shared_with_sdk() -> Iterator[None]:
    """The SDK leaves Variables to the Dag processor, and a `DagBag` has none."""
    stored, sdk = real.find("Variable", "models.variable"), real.find("Variable", "sdk")
    store = stored.set

    def write(*args: Any, **options: Any) -> None:
        # The SDK then reads the database too. That is slow, so it waits until there is something to find.
        os.environ[_CONTEXT] = "server"
        store(*args, **options)

    with (
        patch.object(stored, "set", write),
        patch.multiple(sdk, create=True, set=write, delete=stored.delete),
    ):
        try:
            yield
        finally:
            os.environ.pop(_CONTEXT, None)
