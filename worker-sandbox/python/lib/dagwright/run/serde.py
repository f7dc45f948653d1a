"""Values as XCom stores them: JSON, with a tag on what JSON lacks."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

from dagwright.host.stand_ins import StandIn
from dagwright.run.lazy import LazyXComSequence
from dagwright.sdk import pendulum

_TAGGED: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "builtins.tuple": (tuple, list, tuple),
    "builtins.set": (set, list, set),
    "builtins.frozenset": (frozenset, list, frozenset),
    "datetime.datetime": (datetime, datetime.isoformat, pendulum.DateTime.fromisoformat),
    "datetime.date": (date, date.isoformat, date.fromisoformat),
    "datetime.timedelta": (timedelta, timedelta.total_seconds, lambda seconds: timedelta(seconds=seconds)),
    "decimal.Decimal": (Decimal, str, Decimal),
}


def serialize(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"XCom cannot hold {value}, which JSON lacks")
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, StandIn):
        value._use()
    if dataclasses.is_dataclass(value):
        StandIn("Airflow's way of storing objects in XCom")._use()
    if isinstance(value, LazyXComSequence):
        raise TypeError(
            "XCom cannot hold the results of a mapped task as they are given. Make a list() of them"
        )
    for name, (kind, encode, _) in _TAGGED.items():
        if isinstance(value, kind):
            return {"__classname__": name, "__version__": 1, "__data__": serialize(encode(value))}
    if isinstance(value, Mapping):
        return {str(key): serialize(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [serialize(item) for item in value]
    raise TypeError(
        f"XCom cannot hold a {type(value).__name__}. Return JSON: dicts, lists, strings and numbers"
    )


def deserialize(value: Any) -> Any:
    if isinstance(value, list):
        return [deserialize(item) for item in value]
    if not isinstance(value, dict):
        return value
    if str(value.get("__classname__")) in _TAGGED:
        return _TAGGED[value["__classname__"]][2](deserialize(value["__data__"]))
    return {key: deserialize(item) for key, item in value.items()}
