"""For each class of real operator, a class of ours that says the same to the recorder."""

import functools
from typing import Any

from dagwright.host.sites import is_users
from dagwright.own import real
from dagwright.sdk import sensor
from dagwright.sdk.callables import CallsFunction
from dagwright.sdk.operator import BaseOperator
from dagwright.sdk.stub import StubOperator
from dagwright.standard import operators, sensors

_BY_NAME: dict[str, type[BaseOperator]] = {"_StubOperator": StubOperator} | {
    name: kind
    for module in (sensor, operators, sensors)
    for name, kind in vars(module).items()
    if isinstance(kind, type)
    and issubclass(kind, BaseOperator)
    and not issubclass(kind, operators.ScriptedOperator)
}
_WORK = ("execute", "poke", "choose_branch")


def _is_users(member: Any) -> bool:
    while hasattr(member, "__wrapped__"):
        member = member.__wrapped__
    return hasattr(member, "__code__") and is_users(member.__code__)


def _only_decorates(kind: type) -> bool:
    return kind.__module__.startswith("airflow.") and ("decorator" in kind.__module__)


@functools.cache
def kind_of(theirs: Any, calls_function: bool) -> type[BaseOperator]:
    """It extends our operator of the same name, or that of its nearest ancestor, with the methods that differ."""
    ancestors = theirs.__mro__
    known = next(
        each for each in ancestors if each.__module__.startswith("airflow.") and each.__name__ in _BY_NAME
    )
    base = _BY_NAME[known.__name__]
    members: dict[str, Any] = {}
    for each in reversed(ancestors[: ancestors.index(known)]):
        for name, member in vars(each).items():
            is_own_method = _is_users(member) and not hasattr(BaseOperator, name)
            if is_own_method or (
                name in (*_WORK, "pre_execute", "post_execute") and not _only_decorates(each)
            ):
                members[name] = getattr(member, "__wrapped__", member)
    work = [members[name] for name in _WORK if name in members]
    is_scripted = not all(map(_is_users, work)) or (base is BaseOperator and not work)
    if calls_function and not issubclass(base, CallsFunction):
        base = CallsFunction
    names = {each.__name__ for each in ancestors}
    if names & {"BranchMixIn", "BranchSQLOperator"} and known.__name__ != "LatestOnlyOperator":
        members["_branches_by"] = "task-ids"
    members |= {
        "template_fields": tuple(_fields_of(theirs)),
        "custom_operator_name": "@asset"
        if "_AssetMainOperator" in names
        else getattr(theirs, "custom_operator_name", None),
        "_is_scripted": lambda _: is_scripted,
    }
    if base is not StubOperator and issubclass(theirs, real.BaseOperator) and not calls_function:
        members["_inputs"] = BaseOperator._inputs
    return type(base)(theirs.__name__, (base,), members)


def _fields_of(kind: Any) -> Any:
    fields = kind.template_fields
    return [fields] if isinstance(fields, str) else fields if isinstance(fields, (list, tuple, set)) else ()
