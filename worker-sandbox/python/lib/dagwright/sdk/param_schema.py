"""Tests a `Param`'s value against the common keywords of JSON Schema. Any other keyword passes."""

import re
from collections.abc import Callable
from typing import Any

_NUMBER, _LIST = (int, float), (list, tuple)
_TYPES: dict[str, Any] = {
    "array": _LIST,
    "boolean": bool,
    "integer": _NUMBER,
    "null": type(None),
    "number": _NUMBER,
    "object": dict,
    "string": str,
}
_FORMATS = {"date": r"\d{4}-\d\d-\d\d$", "time": r"\d\d?:\d\d?:\d"}


def _has_type(value: Any, name: str) -> bool:
    if isinstance(value, bool) or not isinstance(value, _TYPES.get(name, ())):
        return isinstance(value, bool) and name == "boolean"
    return name != "integer" or value % 1 == 0


_KEYWORDS: dict[str, tuple[Any, Callable[[Any, Any], Any]]] = {
    "type": (
        object,
        lambda value, names: any(
            _has_type(value, name) for name in ([names] if isinstance(names, str) else names)
        ),
    ),
    "enum": (object, lambda value, choices: value in choices),
    "const": (object, lambda value, only: value == only),
    "minimum": (_NUMBER, lambda value, bound: value >= bound),
    "maximum": (_NUMBER, lambda value, bound: value <= bound),
    "exclusiveMinimum": (_NUMBER, lambda value, bound: value > bound),
    "exclusiveMaximum": (_NUMBER, lambda value, bound: value < bound),
    "multipleOf": (int, lambda value, step: value % step == 0 or not isinstance(step, int)),
    "minLength": (str, lambda value, bound: len(value) >= bound),
    "maxLength": (str, lambda value, bound: len(value) <= bound),
    "pattern": (str, lambda value, pattern: re.search(pattern, value)),
    "format": (str, lambda value, name: re.match(_FORMATS.get(name, ""), value)),
    "minItems": (_LIST, lambda value, bound: len(value) >= bound),
    "maxItems": (_LIST, lambda value, bound: len(value) <= bound),
    "uniqueItems": (_LIST, lambda value, wanted: not wanted or len(set(map(repr, value))) == len(value)),
    "items": (_LIST, lambda value, schema: not any(broken_keyword(item, schema) for item in value)),
    "required": (dict, lambda value, names: all(name in value for name in names)),
    "properties": (
        dict,
        lambda value, schemas: (
            not any(broken_keyword(value[name], schemas[name]) for name in value.keys() & schemas.keys())
        ),
    ),
}
"""For each keyword, the values that it concerns, and its test."""


def unknown_type(schema: Any) -> Any:
    names = schema.get("type", ()) if isinstance(schema, dict) else ()
    return next(
        (name for name in (names if isinstance(names, _LIST) else [names]) if name not in _TYPES), None
    )


def broken_keyword(value: Any, schema: Any) -> str | None:
    for keyword, setting in schema.items() if isinstance(schema, dict) else ():
        concerns, passes = _KEYWORDS.get(keyword, ((), bool))
        try:
            if isinstance(value, concerns) and not passes(value, setting):  # pyright: ignore[reportCallIssue]
                return keyword
        except TypeError:
            return keyword
    return None
