"""Holds the standard provider's operators to their recorded signatures, and to the values that they accept."""

import functools
import inspect
from collections.abc import Callable, Iterator
from datetime import time
from typing import Any

from dagwright.host.refusals import refuse
from dagwright.sdk.operator import BASE_ARGUMENTS, BaseOperator, default_args_for, named_arguments
from dagwright.sdk.option_rules import Rule, check_values, of_type, one_of
from dagwright.sdk.params import reject_unknown
from dagwright.sdk.sensor import check_sensor
from dagwright.sdk.signatures import RECORD, with_newer
from dagwright.sdk.states import DagRunState, TaskInstanceState, WeekDay

_RUN_STATES: Rule = (
    lambda states: all(state in DagRunState for state in states or ()),
    f"a list of {one_of(*map(str, DagRunState))[1]}",
)
_WEEK_DAYS: Rule = (
    lambda days: all(
        not isinstance(day, str) or day.upper() in WeekDay.__members__
        for day in ([days] if isinstance(days, (str, int)) else days)
    ),
    "a day's whole English name, or several",
)

_RULES: dict[str, dict[str, Rule]] = {
    "BranchDayOfWeekOperator": {"week_day": _WEEK_DAYS},
    "DayOfWeekSensor": {"week_day": _WEEK_DAYS},
    "DateTimeSensor": {"target_time": of_type("str datetime")},
    "ExternalTaskMarker": {
        "recursion_depth": (lambda depth: depth > 0, "above zero"),
        "logical_date": of_type("str datetime"),
    },
    "ExternalPythonOperator": {"python": (bool, "the path of an interpreter")},
    "HITLOperator": {"options": (lambda options: options, "a list with something in it")},
    "PythonVirtualenvOperator": {"python_version": of_type("str")},
    "TimeSensor": {"target_time": (lambda moment: isinstance(moment, time), "a datetime.time")},
    "TriggerDagRunOperator": {
        "logical_date": of_type("str datetime"),
        "allowed_states": _RUN_STATES,
        "failed_states": _RUN_STATES,
    },
    "_BasePythonVirtualenvOperator": {
        "python_callable": (
            lambda function: (
                inspect.isfunction(function)
                and function.__name__ != "<lambda>"
                and not inspect.isgeneratorfunction(function)
            ),
            "a function made with def, with no yield",
        ),
        "serializer": (
            lambda name: name in (None, "pickle", "cloudpickle", "dill"),
            "'pickle', 'cloudpickle' or 'dill'",
        ),
    },
}


def _external_task(given: dict[str, Any]) -> Iterator[str]:
    targets = [
        name
        for name in ("external_task_id", "external_task_ids", "external_task_group_id")
        if given.get(name)
    ]
    timings = [name for name in ("execution_delta", "execution_date_fn") if given.get(name) is not None]
    yield from (f"takes {names[0]} or {names[1]}, not both" for names in (targets, timings) if len(names) > 1)
    states = [
        *(given.get("allowed_states") or ["success"]),
        *(given.get("skipped_states") or ()),
        *(given.get("failed_states") or ()),
    ]
    if len(set(states)) < len(states):
        yield "has one state in two of allowed_states, skipped_states and failed_states"
    known, of = (TaskInstanceState, "a task") if targets else (DagRunState, "a Dag Run")
    yield from (
        f"waits for {state!r}, which is no state of {of}" for state in states if state and state not in known
    )


def _human_choice(given: dict[str, Any]) -> Iterator[str]:
    chosen = given.get("defaults") or ()
    chosen = [chosen] if isinstance(chosen, str) else list(chosen)
    if "options" in given and any(each not in given["options"] for each in chosen):
        yield "has defaults that are not among its options"
    if len(chosen) > 1 and not given.get("multiple"):
        yield "has several defaults, which needs multiple=True"
    if "_options" in (given.get("params") or ()):
        yield "cannot have a param named _options"
    if "options" in given and any(
        each not in given["options"] for each in given.get("options_mapping") or ()
    ):
        yield "has keys in options_mapping that are not among its options"


_CLASHES: dict[str, Callable[[dict[str, Any]], Any]] = {
    "ApprovalOperator": lambda given: [
        f"sets {name} itself" for name in ("options", "multiple") if name in given
    ],
    "BranchDateTimeOperator": lambda given: (
        ["needs a target_lower or a target_upper"]
        if given["target_lower"] is given["target_upper"] is None
        else []
    ),
    "ExternalTaskSensor": _external_task,
    "HITLOperator": _human_choice,
    "PythonVirtualenvOperator": lambda given: (
        ["cannot pass arguments to Python 2"]
        if str(given.get("python_version")).startswith("2")
        and (given.get("op_args") or given.get("op_kwargs"))
        else []
    ),
}
"""What is wrong with its arguments taken together, as the ends of sentences."""


def with_templates[T: type[BaseOperator]](cls: T, facts: dict[str, str]) -> T:
    cls.template_fields = tuple(facts["templateFields"].split())
    cls.template_ext = tuple(facts["templateExt"].split())
    return cls


def as_recorded[T: type[BaseOperator]](cls: T) -> T:
    """An argument that Airflow's class takes and ours has no use for becomes an attribute."""
    owner = cls.__name__
    init = vars(cls).get("__init__") or (lambda self, **given: super(cls, self).__init__(**given))
    facts = RECORD["operators"][owner]
    lineage = [owner, *facts["bases"].split()]
    takes, needs = with_newer(facts["takes"], *lineage), frozenset(facts["needs"].split())
    known = BASE_ARGUMENTS | takes
    unused = takes - named_arguments(cls)
    rules = {name: rule for each in lineage for name, rule in _RULES.get(each, {}).items()}
    clashes = [_CLASHES[each] for each in lineage if each in _CLASHES]
    has_more_to_do = unused or rules or clashes

    @functools.wraps(init)
    def checked(self: BaseOperator, *args: Any, **given: Any) -> None:
        if args:
            raise TypeError(f"{type(self).__name__} takes keyword arguments only")
        # Our classes inherit from each other, and only the outermost of them speaks for the task.
        if self._recorded_as is not cls and issubclass(self._recorded_as or cls, cls):
            return init(self, **given)
        if not has_more_to_do and known >= given.keys() >= needs:
            return init(self, **given)
        defaults = default_args_for(given)
        if not takes.isdisjoint(defaults):
            given = {name: defaults[name] for name in takes.intersection(defaults)} | given
        # A class that is mixed in behind this one may take more, as may one that we have no record of.
        if (
            not known.issuperset(given)
            and self._takes is not None
            and type(self).__mro__[-len(cls.__mro__) :] == cls.__mro__
        ):
            given = reject_unknown(owner, given, known)
        if missing := needs.difference(given):
            error = TypeError(f"{owner} needs the argument {min(missing)!r}")
            if not missing <= unused:
                raise error
            refuse(error)
        if rules:
            check_values(given, rules)
        if "BaseSensorOperator" in lineage:
            check_sensor(given)
        for clash in clashes:
            for words in clash(given):
                refuse(ValueError(f"{owner} {words}"), *(given[name] for name in takes.intersection(given)))
        vars(self).update({name: given.pop(name) for name in unused.intersection(given)})
        return init(self, **given)

    for name in unused:
        setattr(cls, name, facts["defaults"].get(name))
    cls.__init__ = checked  # pyright: ignore[reportAttributeAccessIssue]
    cls._recorded_as, cls._takes = cls, takes
    return with_templates(cls, facts)
