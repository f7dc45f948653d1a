"""Spares Airflow work that it repeats for each task or edge. No answer changes."""

import functools
import inspect
from collections import defaultdict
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


_INSTANTIATED, _GIVEN = "_BaseOperator__instantiated", "_BaseOperator__init_kwargs"
_ALL_THAT_SETATTR_USES = {
    *(_INSTANTIATED, _GIVEN, "_BaseOperator__from_mapped", "_lock_for_execution", "_set_xcomargs_dependency"),
    *("getattr", "super", "__setattr__", "template_fields"),
}


def _is_plain(kind: type, name: str) -> bool:
    """Whether setting it on a new operator does nothing else."""
    hooks = [each for each in kind.__mro__ if vars(each).keys() & {"__setattr__", "__getattr__"}]
    return (
        hooks == [real.BaseOperator, object]
        and not hasattr(kind, f"_convert_{name}")
        and not inspect.isdatadescriptor(inspect.getattr_static(kind, name, None))
    )


def _quicken_assignment() -> None:
    """A new operator sets some seventy attributes, and Airflow looks for a converter for each. Few have one."""
    assign = real.BaseOperator.__setattr__
    # A version that does anything else there is left alone.
    if not isinstance(assign, FunctionType) or set(assign.__code__.co_names) != _ALL_THAT_SETATTR_USES:
        return
    plain: defaultdict[type, dict[str, bool]] = defaultdict(dict)

    def quickly(task: Any, name: str, value: Any) -> None:
        own, known = task.__dict__, plain[type(task)]
        if name not in known:
            known[name] = _is_plain(type(task), name)
        if known[name] and _INSTANTIATED not in own and name not in own.get(_GIVEN, ()):
            own[name] = value
        else:
            assign(task, name, value)

    real.BaseOperator.__setattr__ = quickly


def install() -> None:
    _quicken_assignment()
    inspect.signature = _remembered_signature
    # Airflow's own hash reads every task id, at each edge. Equal Dags have equal ids.
    real.DAG.__hash__ = lambda dag: hash(dag.dag_id)
