"""Writes down a loaded Dag as `core/python/records.ts` reads it."""

import math
from collections.abc import Callable, Container
from datetime import UTC, date, datetime, timedelta
from enum import Enum
from typing import Any

from dagwright.host.branches import choices_of
from dagwright.host.errors import describe
from dagwright.host.mentions import Mentions
from dagwright.host.sites import sites
from dagwright.host.stand_ins import StandIn
from dagwright.run.lazy import LazyXComSequence
from dagwright.sdk.airflow_2 import context_keys
from dagwright.sdk.assets import AssetCondition
from dagwright.sdk.callables import CallsFunction, Parameters, parameters_of
from dagwright.sdk.dag import DAG
from dagwright.sdk.nodes import Node
from dagwright.sdk.operator import OPTIONS, BaseOperator
from dagwright.sdk.params import Deferred, Param, references_in, value_of
from dagwright.sdk.stub import StubOperator, annotation_of, schema_of
from dagwright.sdk.timetables import AssetOrTimeSchedule, timing_of, zone_name
from dagwright.sdk.xcom import RETURN_KEY, XComArg

type Record = dict[str, Any]

SENSOR_DATES = ("execution_delta", "execution_date_fn")
"""They are read from the task, since `default_args` may give them too."""

_AS_THEY_ARE = {str, int, bool, type(None)}


def _is_result(value: Any, of: Container[BaseOperator]) -> bool:
    return isinstance(value, XComArg) and all(each.operator in of for each in value._references())


def to_json(value: Any, wired: Container[BaseOperator] = (), within: tuple[int, ...] = ()) -> Any:
    """For showing: what JSON lacks becomes words that are the same in every run.

    The results of the `wired` tasks are left out, since they are listed as inputs.
    """
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, Enum):
        return to_json(value.value, wired, within)
    if isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    # A value may hold itself.
    if (
        isinstance(value, (dict, list, tuple, set, frozenset, LazyXComSequence))
        and len(within) < 20
        and id(value) not in within
    ):
        within = (*within, id(value))
        if isinstance(value, dict):
            return {
                str(key): to_json(item, wired, within)
                for key, item in value.items()
                if not _is_result(item, wired)
            }
        return [to_json(item, wired, within) for item in value if not _is_result(item, wired)]
    if isinstance(value, datetime):
        return (
            value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC).isoformat(timespec="milliseconds")[:-6]
            + "Z"
        )
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, XComArg):
        return f"the result of {', '.join(each.operator.task_id for each in value._references())}"
    if isinstance(value, (date, float)):
        return str(value)
    if isinstance(value, (Deferred, StandIn, AssetCondition)):
        return repr(value)
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def _options(given: dict[str, Any]) -> Record:
    return {
        name: to_json(value)
        for name, value in given.items()
        if value is not None and not isinstance(value, StandIn)
    }


def _takes_none(parameters: Parameters, name: str) -> bool:
    if name in parameters.defaults and parameters.defaults[name] is None:
        return True
    return {"type": "null"} in schema_of(annotation_of(parameters.function, name)).get("anyOf", [])


def _result_input(task: BaseOperator, name: str, parameters: Parameters | None) -> Record:
    source = task._sources[name]
    found: Record = {"name": name, "kind": "task", "from": source.operator.task_id}
    if source.key != RETURN_KEY:
        found["key"] = source.key
    # Annotations are slow to read, and under the default rule no result is ever missing.
    elif parameters and task.trigger_rule != "all_success" and _takes_none(parameters, name):
        found["optional"] = True
    return found


def _inputs(task: BaseOperator, given: dict[str, Any], parameters: Parameters | None) -> list[Record]:
    inputs: list[Record] = []
    for name, value in given.items():
        # Airflow draws no edge for a result that is put into a list or dict which the task already holds.
        paths = [path for path, _ in references_in(value, name) if path in task._sources]
        is_shown = parameters or (task._expansion and name in task._expansion.inputs)
        if is_shown and not paths and name not in task._sources:
            inputs.append({"name": name, "kind": "literal", "value": to_json(value)})
        for path in paths:
            inputs.append(_result_input(task, path, parameters))
    listed = {each["name"] for each in inputs}
    inputs += [_result_input(task, path, parameters) for path in task._sources if path not in listed]
    if parameters and not (task._expansion and task._expansion.is_rows):
        inputs += [
            {"name": name, "kind": "unwired", "optional": name in parameters.defaults}
            for name in parameters.names
            if name not in given and name not in context_keys() and task.custom_operator_name != "@asset"
        ]
    return inputs


def _signature(parameters: Parameters) -> Record:
    function = parameters.function
    return {
        "parameters": [
            {"name": name, "schema": schema_of(annotation_of(function, name))}
            | ({"default": to_json(parameters.defaults[name])} if name in parameters.defaults else {})
            for name in parameters.names
        ],
        "returns": schema_of(annotation_of(function, "return")),
    }


def _branching(task: BaseOperator) -> Record | None:
    if task._branches_by == "short-circuit":
        reaches_all = task._arguments.get("ignore_downstream_trigger_rules", True)
        return {"by": "short-circuit", "skips": "descendants" if reaches_all else "children"}
    if task._branches_by != "task-ids":
        return None
    choices = choices_of(task)
    return {"by": "task-ids"} | ({"choices": choices} if choices else {})


def _is_shown(node: Node, dag: DAG | None) -> bool:
    """A group with no id, or one of another Dag, is no part of the graph, though its tasks and edges are."""
    return bool(node.node_id) and node._dag is dag


def _group_around(node: Node) -> str | None:
    group = node.task_group
    while group and not _is_shown(group, node._dag):
        group = group.task_group
    return group and group.group_id


def _task(task: BaseOperator) -> Record:
    own = vars(task)
    given = task._inputs()
    parameters = (
        parameters_of(task.python_callable)
        if isinstance(task, CallsFunction) and "python_callable" in own
        else None
    )
    function = (
        parameters.function if parameters else task._arguments.get("python_callable", type(task).execute)
    )
    mapper = task._mapped_by
    is_plain_empty = type(task).execute.__qualname__ == "EmptyOperator.execute" and not (
        task.outlets or own.get("on_execute_callback") or own.get("on_success_callback")
    )
    operator = task.custom_operator_name or type(task).__name__
    notions = {
        "branching": _branching(task),
        "empty": is_plain_empty or None,
        "scripted": f"a {operator}" if task._is_scripted() else None,
        "opaque": own.get("_opaque"),
        "templateFields": list(task.template_fields) or None if task._is_scripted() else None,
        "setup": task.is_setup or None,
        "teardown": {"failsRun": bool(task.on_failure_fail_dagrun)} if task.is_teardown else None,
        "mapped": mapper
        and mapper._expansion
        and {"length": mapper._expansion.length} | ({} if mapper is task else {"group": mapper.node_id}),
        "outlets": [each._record() for each in task.outlets if isinstance(each, AssetCondition)] or None,
        "stub": _signature(parameters) if parameters and isinstance(task, StubOperator) else None,
    }
    arguments = {
        name: value for name, value in task._arguments.items() if name not in ("op_args", "op_kwargs")
    }
    arguments |= {name: own[name] for name in SENSOR_DATES if own.get(name)}
    if arguments:
        arguments = to_json(arguments, {source.operator for source in task._sources.values()})
    return {
        "id": task.task_id,
        "name": task._name,
        "group": _group_around(task),
        "options": _options({name: own[name] for name in sorted(OPTIONS.intersection(own))}),
        "operator": {"type": operator, "arguments": arguments},
        "inputs": _inputs(task, given, parameters),
        "trace": task._trace,
        "function": sites.of_function(function),
    } | {name: value for name, value in notions.items() if value is not None}


def _timing(schedule: Any) -> Record:
    if isinstance(schedule, AssetOrTimeSchedule):
        return _timing(schedule.timetable) | _timing(schedule.assets)
    timing = timing_of(schedule)
    return {"timetable": to_json(schedule).strip("<>").rpartition(".")[2]} if timing is None else timing


def _rule(param: Any) -> Record:
    if not isinstance(param, Param):
        return {}
    parts = {
        "description": isinstance(param.description, str) and param.description,
        "schema": isinstance(param.schema, dict) and to_json(param.schema),
        "required": not param._has_default,
    }
    return {name: part for name, part in parts.items() if part}


def record(dag: DAG) -> Record:
    tasks = [_task(task) for task in dag.tasks]
    mentions = Mentions()
    given = {
        name: value for name, value in vars(dag).items() if not name.startswith(("_", "task_", "default_"))
    }
    return {
        "id": dag.dag_id,
        "options": _options(given | {"schedule": None, "params": None}),
        "params": {name: to_json(value_of(param)) for name, param in dag.params.items()},
        "paramRules": {name: rule for name, param in dag.params.items() if (rule := _rule(param))} or None,
        "defaults": _options(dag.default_args),
        "timing": {"timeZone": zone_name(dag.timezone)} | _timing(dag.schedule),
        "tasks": tasks,
        "mentions": [(task.task_id, found) for task in dag.tasks if (found := mentions.of(task))],
        "groups": [
            {
                "id": group.group_id,
                "name": group._name,
                "parent": _group_around(group),
                "prefixGroupId": bool(group.prefix_group_id),
                "trace": group._trace,
            }
            for group in dag.task_group_dict.values()
        ],
        "drawings": [
            {
                "from": start.node_id,
                "to": end.node_id,
                "label": each.label and str(each.label),
                "pairs": [(one.task_id, other.task_id) for one, other in pairs],
                "trace": each.trace,
            }
            for each in dag._drawings
            for start, end, pairs in (
                [(each.start, each.end, each.pairs)]
                if _is_shown(each.start, dag) and _is_shown(each.end, dag)
                else [(*pair, [pair]) for pair in each.pairs]
            )
        ],
        "trace": dag._trace,
    }


def records(dags: list[DAG], mirror: Callable[[Any], DAG] = lambda dag: dag) -> Record:
    """The file has run by now, so what fails here is a failure of ours, and costs one Dag."""
    written, failures = [], []
    for dag in dags:
        try:
            written.append(record(mirror(dag)))
        except Exception as error:
            failures.append(
                {"dag": dag.dag_id, "message": describe(error), "trace": getattr(dag, "_trace", [])}
            )
    return {"dags": written, "failures": failures}
