"""Spares Airflow work that it repeats for each task or edge. No answer changes."""

import functools
import inspect
from types import FunctionType
from typing import Any

from dagwright.own import real

_signature = inspect.signature


@functools.lru_cache(1)
def _last_signature(function: FunctionType, _code: object, _defaults: int) -> inspect.Signature:
    return _signature(function)


@functools.wraps(_signature)
def _remembered_signature(obj: Any, **options: Any) -> inspect.Signature:
    """Airflow asks five times in a row. A function with attributes may state a signature of its own."""
    if options or type(obj) is not FunctionType or vars(obj) or obj.__kwdefaults__:
        return _signature(obj, **options)
    return _last_signature(obj, obj.__code__, id(obj.__defaults__))


def install() -> None:
    inspect.signature = _remembered_signature
    # Airflow's own hash reads every task id, at each edge. Equal Dags have equal ids.
    real.DAG.__hash__ = lambda dag: hash(dag.dag_id)
