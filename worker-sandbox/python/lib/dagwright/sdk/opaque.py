"""What an absent package builds: a task, a group or a Dag whose inside is not known, and which keeps its edges."""

import re
from dataclasses import dataclass, field
from typing import Any

from dagwright.host.sites import Trace, sites
from dagwright.host.stand_ins import StandIn, is_setting
from dagwright.host.target import target
from dagwright.sdk.dag import DAG, declaring
from dagwright.sdk.group import TaskGroup, placement
from dagwright.sdk.nodes import Linkable, Node, next_free
from dagwright.standard.operators import ScriptedOperator

_DAG_OPTIONS = frozenset(
    """schedule schedule_interval start_date end_date catchup default_args params tags description
    max_active_runs max_active_tasks""".split()
)
_GROUP_OPTIONS = frozenset(
    ("dag", "parent_group", "prefix_group_id", "default_args", "add_suffix_on_collision")
)
_BUILDS_NOTHING = re.compile(
    r"^(?:airflow|attrs?|pendulum|yaml)\.|\.(?:debug|info|warning|error|exception|critical)$"
)
"""Functions that are known to add no task to the Dag that is open, such as a notifier's or a logger's."""
_NOT_IN_ID = re.compile(r"[^\w-]+")


def _among(given: dict[str, Any], names: frozenset[str]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name in names and not isinstance(value, StandIn)}


def _not_seen(maker: str) -> str:
    return f"The sandbox does not have {maker}, so what is built here is drawn as one unseen part."


class OpaqueTask(ScriptedOperator):
    """It stands for any number of tasks."""

    def _inputs(self) -> dict[str, Any]:
        return {}

    def _assigned(self, name: str, value: Any) -> None:
        pass


def add_task(maker: str, dag: DAG, group: TaskGroup | None = None, name: str = "unseen") -> OpaqueTask:
    full_id = group.child_id(name) if group else name
    if full_id in dag.task_dict or full_id in dag.task_group_dict:
        name = next_free(name, full_id, dag.task_dict)
    task = OpaqueTask(task_id=name, dag=dag, task_group=group)
    vars(task).update(_opaque=maker, custom_operator_name=maker.rpartition(".")[2])
    return task


class _Opaque:
    _maker: str

    def _begin(self, dag: DAG, group: TaskGroup | None) -> None:
        StandIn.hides = self._maker
        sites.note("incomplete-graph", _not_seen(self._maker))
        vars(add_task(self._maker, dag, group))["_trace"] = vars(self)["_trace"]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn(f"{self._maker}.{name}")


class OpaqueGroup(_Opaque, TaskGroup):
    def __init__(self, group_id: Any = None, *_args: Any, **given: Any) -> None:
        TaskGroup.__init__(self, group_id or self._maker.rpartition(".")[2], **_among(given, _GROUP_OPTIONS))
        self._begin(self.dag, self)


class OpaqueDag(DAG, _Opaque):
    def __init__(self, dag_id: Any = None, *_args: Any, **given: Any) -> None:
        DAG.__init__(self, dag_id or self._maker.rpartition(".")[2], **_among(given, _DAG_OPTIONS))
        self._begin(self, None)
        declaring.registered.append(self)

    def __getattr__(self, name: str) -> Any:
        try:
            return DAG.__getattr__(self, name)
        except AttributeError:
            return _Opaque.__getattr__(self, name)


def made_by(maker: str, base: type) -> type:
    return type(maker.rpartition(".")[2], (base,), {"_maker": maker})


def loop_group(options: dict[str, Any]) -> TaskGroup:
    if target.version < (3, 4):
        raise AttributeError("Task loops come with Airflow 3.4, and the target is older")
    return made_by("Airflow's task loops", OpaqueGroup)(**options)


def class_for(maker: str) -> type | None:
    """The class that its name makes it out to be."""
    if re.search(r"\.(?=[A-Z])\w*TaskGroup$", maker):
        return made_by(maker, OpaqueGroup)
    is_dag = re.search(r"\.(?=[A-Z])\w*(?:Dag|DAG)$", maker) and not maker.startswith("airflow.models")
    return made_by(maker, OpaqueDag) if is_dag else None


@dataclass
class Call:
    """A call of a stand-in. Its result becomes a task once the code draws an edge to it."""

    maker: str
    name: str
    dag: DAG | None
    group: TaskGroup | None
    given: list[Linkable]
    trace: Trace
    tasks: dict[str, OpaqueTask] = field(default_factory=dict)
    """By the part of the result that was used, such as `.start`."""

    def task_for(self, part: str, dag: DAG) -> OpaqueTask:
        if part not in self.tasks:
            name = _NOT_IN_ID.sub("_", self.name + part).strip("_") or "unseen"
            task = self.tasks[part] = add_task(self.maker, self.dag or dag, self.group, name)
            vars(task)["_trace"] = self.trace or task._trace
            task.set_upstream(self.given)
        return self.tasks[part]


calls: dict[DAG | str | None, Call] = {}
"""The last that may have filled a Dag. With None, made one. By name, the stand-ins that are ends of edges uncalled."""


class StandInResult(StandIn):
    def __init__(self, source: StandIn, call: Call, part: str = "") -> None:
        super().__init__(source._stands_for)
        self._source, self._call, self._part = source, call, part

    def __getattr__(self, name: str) -> Any:
        if name in ("set_upstream", "set_downstream") and (node := node_for(self, None)):
            return getattr(node, name)
        found = getattr(self._source, name)
        return (
            StandInResult(found, self._call, f"{self._part}.{name}") if isinstance(found, StandIn) else found
        )

    def __getitem__(self, key: Any) -> StandIn:
        self._use()
        return StandInResult(
            self._source, self._call, f"{self._part}.{key if isinstance(key, (str, int)) else ''}"
        )


def result_of(callee: StandIn, args: tuple[Any, ...], kwargs: dict[str, Any], function: str | None) -> Any:
    """`function` names the user's own, which the callee decorates."""
    maker = callee._stands_for
    name = maker.rpartition(".")[2]
    named = (kwargs.get("dag"), kwargs.get("task_group"))
    dag, group = placement(*(each if isinstance(each, (DAG, TaskGroup)) else None for each in named))  # pyright: ignore[reportArgumentType]
    kind = class_for(maker)
    if not kind and dag and "group_id" in kwargs and "group" in name.lower():
        kind = made_by(maker, OpaqueGroup)
    if (
        not kind
        and not dag
        and "dag_id" in kwargs
        and re.search("(?:build|create|make|gen).*dag", name.lower())
    ):
        kind = made_by(maker, OpaqueDag)
    if kind and (dag or issubclass(kind, DAG)):
        return kind(*args, **kwargs)

    values = (*args, *kwargs.values())
    dags = [each for each in (dag, *values) if isinstance(each, DAG)]
    given = [each for each in values if isinstance(each, Linkable) and each is not group]
    has_globals = any(isinstance(each, dict) and "__builtins__" in each for each in values)
    is_function = name[:1].islower() and not is_setting(maker) and not _BUILDS_NOTHING.search(maker)
    if (
        given
        or has_globals
        or (dags and (is_function or function))
        or kwargs.keys() & {"dag", "dag_id", "group_id"}
    ):
        callee._decides(None)
    own_id = next((each for each in map(kwargs.get, ("task_id", "group_id")) if isinstance(each, str)), None)
    call = Call(maker, own_id or function or name, dag, group, given, sites.trace())
    if not is_setting(maker) and (is_function or "dag" in kwargs):
        calls.update(dict.fromkeys(dags, call))
    if has_globals or (re.search("dag", name, re.IGNORECASE) and not maker.startswith(("airflow.", "the "))):
        calls[None] = call
    return StandInResult(callee, call)


def node_for(end: StandIn, dag: DAG | None) -> Node | None:
    """The task for a stand-in that is an end of an edge, whose other end lies in `dag`."""
    maker = end._stands_for
    end._decides(None)
    call, part = (end._call, end._part) if isinstance(end, StandInResult) else (None, "")
    dag = (call and call.dag) or dag or placement(None, None)[0]
    if not dag:
        return None
    call = call or calls.setdefault(maker, Call(maker, maker.rpartition(".")[2], dag, None, [], []))
    return call.task_for(part, dag)


def fill_in(dags: list[DAG], file_id: str) -> list[DAG]:
    """A file with no Dag, or a Dag with no task, is not empty if an absent package was asked to fill it."""
    if not dags and (call := calls.get(None)):
        dags = [DAG(_NOT_IN_ID.sub("_", file_id))]
        dags[0]._trace = call.trace
        calls[dags[0]] = call
    for dag in dags:
        loop = StandIn.hides and Call(StandIn.hides, "", dag, None, [], dag._trace)
        if not dag.task_dict and (call := calls.get(dag) or loop):
            vars(add_task(call.maker, dag))["_trace"] = call.trace
            if call.trace:
                sites.notes["incomplete-graph", _not_seen(call.maker), call.trace[0]] = call.trace
    return dags
