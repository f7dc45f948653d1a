"""`@task.stub`: a task whose body is in another language."""

import inspect
import json
import opcode
import sys
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dagwright.sdk.airflow_2 import context_keys
from dagwright.sdk.callables import CallsFunction, parameters_of
from dagwright.sdk.params import Context
from dagwright.sdk.xcom import RETURN_KEY, PlainXComArg

_EMPTY_BODY = {opcode.opmap[name] for name in ("RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "CACHE")}
# `annotationlib.Format.FORWARDREF`. An older Python has worked out each annotation already.
LENIENTLY: dict[str, Any] = {"format": 3} if sys.version_info >= (3, 14) else {}
_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null", None: "null"}


class StubOperator(CallsFunction):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        parameters = parameters_of(self.python_callable)
        name, code = parameters.function.__name__, parameters.function.__code__
        constants = set(code.co_consts[bool(parameters.function.__doc__) :])
        if not _EMPTY_BODY.issuperset(code.co_code[::2]) or not constants <= {None, ...}:
            raise ValueError(f"The body of the stub {name}() must be empty: `...`, `pass` or a docstring")
        arguments = {} if self._expansion else parameters.by_name(self.op_args, self.op_kwargs)
        if arguments and (parameters.takes_more or parameters.takes_any_name):
            raise ValueError(f"The stub {name}() cannot take *args or **kwargs")
        if arguments and (clashes := context_keys().intersection(parameters.names)):
            raise ValueError(
                f"The parameter {min(clashes)!r} of the stub {name}() is named like a key of Airflow's context"
            )
        for key, value in arguments.items():
            if not (value.key == RETURN_KEY if isinstance(value, PlainXComArg) else _is_json(value)):
                raise ValueError(
                    f"The argument {key!r} of the stub {name}() must be JSON, or one task's whole result"
                )

    def execute(self, context: Context) -> Any:
        raise RuntimeError(
            "A Python worker took this stub, and cannot run it. Give it the queue of its language."
        )


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def annotation_of(function: Callable[..., Any], name: str) -> Any:
    """`Any` where there is none, or it names what the file has not defined."""
    written = inspect.get_annotations(function, **LENIENTLY).get(name, Any)
    try:
        return eval(written, function.__globals__) if isinstance(written, str) else written
    except Exception:
        return Any


def schema_of(annotation: Any, depth: int = 0) -> dict[str, Any]:
    """The JSON that an annotation allows, as a `ValueSchema` of `core/graph/stub-signature.ts`."""
    origin, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if depth > 4:
        return {}
    if origin is typing.Annotated:
        return schema_of(inner[0], depth)
    if origin is typing.Literal:
        return {
            "anyOf": [schema_of(type(value), depth) | {"const": value} for value in inner if _is_json(value)]
        }
    if origin is types.UnionType or origin is typing.Union:
        return {"anyOf": [schema_of(each, depth) for each in inner]}
    if origin is not None and not isinstance(origin, type):
        return {}
    if origin in _SCALARS:
        return {"type": _SCALARS[origin]}
    if typing.is_typeddict(origin):
        fields = {name: schema_of(each, depth + 1) for name, each in origin.__annotations__.items()}
        return {"type": "object", "properties": fields}
    if origin and issubclass(origin, Mapping):
        return {"type": "object"}
    if origin and issubclass(origin, Sequence) and not issubclass(origin, (str, bytes)):
        return {
            "type": "array",
            "items": schema_of(inner[0], depth + 1) if inner and origin is not tuple else {},
        }
    return {}
