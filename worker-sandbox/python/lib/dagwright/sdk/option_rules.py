"""The values that Airflow refuses for the options of a task and of a Dag."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from dagwright.host.refusals import refuse
from dagwright.sdk.params import Deferred
from dagwright.sdk.signatures import RECORD
from dagwright.sdk.states import WeightRule

type Rule = tuple[Callable[[Any], Any], str]
"""A test of a value, and the words for those that pass it."""

_KINDS: dict[str, tuple[type, str]] = {
    "bool": (bool, "True or False"),
    "datetime": (datetime, "a datetime"),
    "dict": (dict, "a dict"),
    "float": (float, "a fraction"),
    "int": (int, "a whole number"),
    "Sequence": (Sequence, "a list"),
    "str": (str, "text"),
    "timedelta": (timedelta, "a timedelta"),
}
_FREE_IN_AIRFLOW_2 = (
    "python_version default_args dag_display_name priority_weight tooltip ui_color ui_fgcolor".split()
)


def of_type(names: str) -> Rule:
    types, words = zip(*(_KINDS[name] for name in names.split()), strict=True)
    return (lambda value: value is None or isinstance(value, types)), " or ".join(words)


def one_of(*choices: str) -> Rule:
    return (lambda value: value in choices), " or ".join(map(repr, choices))


def check_values(given: Mapping[str, Any], rules: dict[str, Rule]) -> None:
    for name, value in given.items():
        if name not in rules:
            continue
        passes, wanted = rules[name]
        try:
            if passes(value):
                continue
        except (TypeError, ValueError, AttributeError):
            pass
        is_plain = value is None or isinstance(value, (str, int, float, date, timedelta))
        shown = repr(value)[:60] if is_plain else f"this {type(value).__name__}"
        shown = "a value that is known only in a run" if isinstance(value, Deferred) else shown
        refuse(ValueError(f"{name} must be {wanted}, not {shown}"), value, since_3=name in _FREE_IN_AIRFLOW_2)


def _is_link(link: str) -> Any:
    parts = urlsplit(link)
    return parts.path if parts.scheme == "mailto" else parts.scheme and parts.netloc


def _is_schedule(value: Any) -> bool:
    """Cron text is checked in `core`, and a list as its assets are read."""
    if isinstance(value, timedelta):
        return value > timedelta(0)
    return not (
        isinstance(value, (int, float, date, Deferred))
        or callable(value)
        or (isinstance(value, dict) and value)
    )


_DURATION: Rule = (of_type("timedelta int float")[0], "a timedelta or a number of seconds")
TEXT: Rule = (lambda value: isinstance(value, str), "text")
_SWITCH: Rule = (of_type("int")[0], "True or False")

MAPPED_TASK_RULES: dict[str, Rule] = {
    "start_date": of_type("datetime"),
    "end_date": of_type("datetime"),
    "retries": (lambda value: value is None or int(value) is not None, "a whole number"),
    "retry_delay": _DURATION,
    "max_retry_delay": _DURATION,
    "pool_slots": (lambda value: isinstance(value, int) and value >= 1, "a whole number from 1 up"),
    "params": (lambda value: not value or isinstance(value, Mapping), "a dict"),
    # A name with a dot is a plugin's.
    "weight_rule": (
        lambda value: value is None or value in WeightRule or (isinstance(value, str) and "." in value),
        one_of(*map(str, WeightRule))[1],
    ),
}
"""Airflow looks at a mapped task's other options only as each instance starts."""

TASK_RULES: dict[str, Rule] = (
    {name: of_type(types) for name, types in RECORD["task"]["types"].items()}
    | MAPPED_TASK_RULES
    | {
        "trigger_rule": TEXT,
        "execution_timeout": of_type("timedelta"),
        "priority_weight": (lambda value: isinstance(value, int), "a whole number"),
        # A factor, since Airflow 3.2.
        "retry_exponential_backoff": (of_type("int float")[0], "True, False or a number"),
        "resources": (
            lambda value: value is None or value.keys() <= {"cpus", "ram", "disk", "gpus"},
            "a dict of cpus, ram, disk and gpus",
        ),
    }
)

DAG_RULES: dict[str, Rule] = {name: of_type(types) for name, types in RECORD["dag"]["types"].items()} | {
    "start_date": of_type("datetime"),
    "end_date": of_type("datetime"),
    "doc_md": of_type("str"),
    "default_args": (lambda value: isinstance(value, dict), "a dict"),
    "dag_display_name": TEXT,
    "catchup": _SWITCH,
    "is_paused_upon_creation": _SWITCH,
    "deadline": (
        lambda value: not isinstance(value, (str, int, float, date, timedelta)),
        "a DeadlineAlert, or a list of them",
    ),
    "access_control": of_type("dict"),
    "params": MAPPED_TASK_RULES["params"],
    "schedule": (_is_schedule, "cron text, a timedelta above zero, a timetable, assets or None"),
    "tags": (
        lambda tags: (
            tags is None
            or (
                all(isinstance(tag, str) and len(tag) <= 100 for tag in tags)
                if isinstance(tags, Collection)
                else iter(tags)
            )
        ),
        "a list of texts of at most 100 characters",
    ),
    "owner_links": (
        lambda links: all(map(_is_link, links.values())),
        "a dict of whole URLs or mailto: links",
    ),
}
