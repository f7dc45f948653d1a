"""Resolves the names that user code imports from Airflow. `core/python/imports.ts` judges where they come from."""

import functools
import re
import typing
from types import SimpleNamespace
from typing import Any, cast

from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.run import context
from dagwright.sdk import (
    absent_base,
    airflow_2,
    assets,
    attrs,
    dag,
    decorators,
    exceptions,
    group,
    nodes,
    opaque,
    operator,
    params,
    pendulum,
    secrets,
    sensor,
    states,
    timetables,
    xcom,
    yaml,
)
from dagwright.sdk.signatures import RECORD, check_name
from dagwright.standard import operators, sensors, triggers
from dagwright.standard.recorded import as_recorded, with_templates

PACKAGES = ("airflow", "attr", "attrs", "pendulum", "yaml")

_OFFERED = {
    assets: "Asset AssetAlias AssetAll AssetAny AssetWatcher Metadata",
    context: "get_current_context",
    dag: "DAG dag",
    decorators: "task setup teardown asset",
    group: "TaskGroup task_group",
    nodes: "Label EdgeModifier chain chain_linear cross_downstream",
    operator: "BaseOperator",
    params: "Param ParamsDict literal",
    pendulum: "days_ago",
    secrets: "Variable Connection BaseHook",
    sensor: "BaseSensorOperator PokeReturnValue",
    xcom: "XComArg",
}
_NAMES: dict[str, Any] = {
    name: getattr(module, name) for module, names in _OFFERED.items() for name in names.split()
}
_NAMES |= {
    name: value
    for module in (exceptions, states, timetables, operators, sensors, triggers)
    for name, value in vars(module).items()
    if isinstance(value, type) and value.__module__ == module.__name__
}
_NAMES |= {
    "Context": dict,
    "Dataset": assets.Asset,
    "DatasetAlias": assets.AssetAlias,
    "DummyOperator": operators.EmptyOperator,
    "BaseEventTrigger": triggers.BaseTrigger,
    "apply_defaults": lambda function: function,
    "get_parsing_context": lambda: SimpleNamespace(dag_id=None, task_id=None),
    "timezone": pendulum,
}

for _name in RECORD["operators"]:
    if _name in _NAMES:
        as_recorded(_NAMES[_name])

_STANDARD_MODULE = re.compile(r"airflow\.(?:providers\.standard|operators|sensors)\.")
_OPERATOR = re.compile(r"(?:Operator|Sensor|TaskMarker)(?:Async)?$")
_HELPER = re.compile(r"(?:Builder|Generator|Config|Hook|Trigger|Notifier|Link|Key|Instance|Spec)$")
"""A class that takes a `task_id` and is no operator."""


class _Member(StandIn):
    """A name that one of `PACKAGES` may have and we lack. It may also be a module, with names that we have."""

    def __getattr__(self, name: str) -> Any:
        if name == "__name__":
            return self._stands_for.rpartition(".")[2]
        return super().__getattr__(name) if name.startswith("__") else find(self._stands_for, name)


def names_in(module: str) -> list[str]:
    return [name for name in _NAMES if not name.startswith("_")] if module == "airflow.sdk" else []


def find(module: str, name: str) -> Any:
    check_name(module, name)
    if (module.startswith("pendulum") or module.endswith(".timezone")) and hasattr(pendulum, name):
        return getattr(pendulum, name)
    if "yaml" in module.split(".") and hasattr(yaml, name):
        return getattr(yaml, name)
    if module in ("attr", "attrs") and name in attrs.NAMES:
        return attrs.NAMES[name]
    if module == "typing_extensions" and hasattr(typing, name):
        return getattr(typing, name)
    if module.startswith("airflow.models") and name == "Variable":
        return secrets.ModelVariable
    is_airflows = module.partition(".")[0] == "airflow"
    if (is_airflows and name == "__version__") or (module, name) == ("airflow.version", "version"):
        return "{}.{}.0".format(*target.version)
    if is_airflows and name == "TriggerRule" and target.is_airflow_2:
        return airflow_2.OldTriggerRule
    if is_airflows and name in _NAMES:
        return _NAMES[name]
    if name in RECORD["operators"] and _STANDARD_MODULE.match(module):
        return _recorded_class(name)
    if _OPERATOR.search(name):
        return _operator_class(name)
    if name.endswith(("Error", "Exception", "Warning")):
        return _exception_class(name)
    return _Member(f"{module}.{name}")


def _scripted_class(name: str, base: type[operator.BaseOperator]) -> type[operator.BaseOperator]:
    members = {"_branches_by": "task-ids" if "Branch" in name else None, "_takes": None}
    return type(base)(name, (base,), members)


@functools.cache
def _operator_class(name: str) -> type[operator.BaseOperator]:
    made = _scripted_class(name, operators.ScriptedOperator)
    cast(Any, made)._absent_base = name
    return with_templates(made, RECORD["sqlOperators"][name]) if name in RECORD["sqlOperators"] else made


@functools.cache
def _recorded_class(name: str) -> type[operator.BaseOperator]:
    return as_recorded(_scripted_class(name, operators.KnownScriptedOperator))


@functools.cache
def _exception_class(name: str) -> type:
    return type(name, (Warning if name.endswith("Warning") else Exception,), {})


def _on_call(callee: StandIn, args: tuple[Any, ...], kwargs: dict[str, Any], function: str | None) -> Any:
    name = callee._stands_for.rpartition(".")[2]
    if "task_id" in kwargs and name[:1].isupper() and not _HELPER.search(name):
        return _operator_class(name)(**kwargs)
    return opaque.result_of(callee, args, kwargs, function)


StandIn.on_call = _on_call
StandIn.as_node = opaque.node_for
StandIn.as_bases = absent_base.bases_for
