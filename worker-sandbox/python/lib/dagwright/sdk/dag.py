import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING, Any, Self

from dagwright.host.guard import PastLimit, guard
from dagwright.host.process import limits
from dagwright.host.refusals import refuse
from dagwright.host.sites import Trace, sites
from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.sdk import pendulum
from dagwright.sdk.exceptions import DuplicateTaskIdFound, TaskNotFound
from dagwright.sdk.nodes import Node, checked_id, next_free
from dagwright.sdk.option_rules import DAG_RULES, check_values
from dagwright.sdk.params import DagParam, ParamsDict, check_params, reject_unknown
from dagwright.sdk.signatures import RECORD, unset_member, with_newer
from dagwright.sdk.timetables import ContinuousTimetable, NullTimetable

if TYPE_CHECKING:
    from dagwright.sdk.group import TaskGroup
    from dagwright.sdk.operator import BaseOperator

_OPTIONS = with_newer(RECORD["dag"]["takes"], "DAG")
_PLAIN_OPTIONS = _OPTIONS - {"task_group"}


@dataclass
class Declarations:
    """What the file that is loading has open, and has finished."""

    dags: list[DAG] = field(default_factory=list)
    groups: list[TaskGroup] = field(default_factory=list)
    scopes: list[Any] = field(default_factory=list)
    registered: list[DAG] = field(default_factory=list)
    tasks: int = 0
    edges: int = 0


declaring = Declarations()


@dataclass
class Drawing:
    """One order edge as the code draws it, with the pairs of tasks that it joins."""

    start: Node
    end: Node
    label: str | None
    pairs: list[tuple[BaseOperator, BaseOperator]]
    trace: Trace


class _Tags(list[str]):
    """A set in Airflow 3, and a list in Airflow 2."""

    add, update = list.append, list.extend

    def append(self, tag: str) -> None:
        refuse(AttributeError("A Dag's tags are a set, so use add() or update()"), since_3=True)
        self.add(tag)

    def extend(self, tags: Any) -> None:
        for tag in tags:
            self.append(tag)


def _in_zone(moment: Any) -> Any:
    return moment.replace(tzinfo=UTC) if isinstance(moment, datetime) and not moment.tzinfo else moment


class DAG:
    schedule: Any = None
    start_date: Any = None
    end_date: Any = None
    doc_md: str | None = None
    catchup = fail_fast = False
    auto_register = True
    render_template_as_native_obj = False
    user_defined_macros: dict[str, Any] | None = None

    def __init__(
        self,
        dag_id: str,
        *by_position: Any,
        params: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        self.dag_id = checked_id(dag_id, "Dag id")
        if by_position:
            refuse(TypeError("DAG takes only its id by position"), since_3=True)
            options |= zip(("description", "schedule"), by_position, strict=False)
        check_values({"params": params, **options}, DAG_RULES)
        self.default_args = dict(options.pop("default_args", None) or {})
        options |= {name: _in_zone(options[name]) for name in ("start_date", "end_date") if name in options}
        if isinstance(options.get("tags"), (list, tuple, set)):
            options["tags"] = _Tags(options["tags"])
        for name in ("start_date", "end_date"):
            if isinstance(text := self.default_args.get(name), str) and "<" not in text:
                self.default_args[name] = pendulum.parse(text)
        self.params = ParamsDict({**(params or {}), **self.default_args.pop("params", {})})
        self.task_dict: dict[str, BaseOperator] = {}
        self.task_group_dict: dict[str, TaskGroup] = {}
        self._drawings: list[Drawing] = []
        self._trace = sites.trace()
        if "schedule_interval" in options or "timetable" in options:
            options["schedule"] = options.get("schedule_interval") or options.get("timetable")
        if isinstance(cron := options.get("schedule"), str) and (source := StandIn.named_in(cron)):
            options["schedule"] = StandIn(source)
        vars(self).update(reject_unknown("DAG", options, _OPTIONS))
        self._check_schedule()

    def _check_schedule(self) -> None:
        schedule = None if isinstance(self.schedule, NullTimetable) else self.schedule
        if schedule is not None and not (self.start_date or "start_date" in self.default_args):
            if target.is_airflow_2:
                refuse(ValueError("In Airflow 2, a Dag with a schedule needs a start_date"), schedule)
            elif self.catchup:
                refuse(ValueError("catchup=True needs a start_date"), schedule, self.catchup)
        is_continuous = isinstance(schedule, str) and schedule == "@continuous"
        if (is_continuous or isinstance(schedule, ContinuousTimetable)) and self.max_active_runs not in (
            0,
            1,
        ):
            refuse(ValueError("A @continuous Dag needs max_active_runs=1"), self.max_active_runs)
        check_params(self.params, schedule=schedule)

    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    def __getattr__(self, name: str) -> Any:
        if name == "tags":
            return vars(self).setdefault(name, _Tags())
        return self.dag_id if name == "dag_display_name" else unset_member(self, "dag", name, _PLAIN_OPTIONS)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "schedule":
            refuse(AttributeError("A Dag's schedule cannot be changed once it is made"), since_3=True)
        elif name in RECORD["dag"]["types"]:
            check_values({name: value}, DAG_RULES)
        object.__setattr__(self, name, value)

    def __enter__(self) -> Self:
        declaring.dags.append(self)
        return self

    def __exit__(self, *_error: object) -> None:
        declaring.dags.pop()
        if self.auto_register:
            declaring.registered.append(self)

    @property
    def timezone(self) -> tzinfo:
        return getattr(self.start_date or self.default_args.get("start_date"), "tzinfo", None) or UTC

    @property
    def tasks(self) -> list[BaseOperator]:
        return list(self.task_dict.values())

    @property
    def task_ids(self) -> list[str]:
        return list(self.task_dict)

    @property
    def roots(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task._upstream]

    @property
    def leaves(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task._downstream]

    @property
    def task(self) -> Any:
        from dagwright.sdk.decorators import Decorators

        return Decorators(dag=self)

    def has_task(self, task_id: str) -> bool:
        return task_id in self.task_dict

    def get_task(self, task_id: str) -> BaseOperator:
        if task_id not in self.task_dict:
            raise TaskNotFound(f"Dag {self.dag_id!r} has no task {task_id!r}")
        return self.task_dict[task_id]

    def param(self, name: str, default: Any = inspect.Parameter.empty) -> DagParam:
        if default is not inspect.Parameter.empty:
            self.params[name] = default
            check_params({name: default})
        return DagParam(name)

    def set_dependency(self, upstream_task_id: str, downstream_task_id: str) -> None:
        self.get_task(upstream_task_id).set_downstream(self.get_task(downstream_task_id))

    def add_task(self, task: BaseOperator) -> None:
        if task._dag is self:
            return
        if task._dag:
            raise RuntimeError(
                f"Task {task.task_id!r} is in Dag {task._dag.dag_id!r}, not in {self.dag_id!r}"
            )
        # Two ids that were guessed alike may differ in Airflow.
        if task.task_id in self.task_dict and vars(task).get("_is_id_guessed"):
            name = next_free(task._name, task.task_id, self.task_dict)
            full_id = task.task_id.removesuffix(task._name) + name
            vars(task).update(_name=name, task_id=full_id, node_id=full_id)
        self._claim(task.task_id)
        if self.fail_fast and task.trigger_rule not in ("all_success", "all_done_setup_success"):
            message = f"A Dag with fail_fast=True cannot have the trigger rule {task.trigger_rule}"
            refuse(ValueError(message), self.fail_fast, task.trigger_rule)
        self.task_dict[task.task_id] = task
        vars(task)["_dag"] = self
        declaring.tasks += 1
        if declaring.tasks > limits["tasks"]:
            guard.halt(PastLimit(f"Stopped here, past the limit of {limits['tasks']:,} tasks."))

    def add_tasks(self, tasks: list[BaseOperator]) -> None:
        for task in tasks:
            self.add_task(task)

    def _claim(self, node_id: str) -> None:
        if node_id in self.task_dict or node_id in self.task_group_dict:
            raise DuplicateTaskIdFound(f"The id {node_id!r} is used twice in Dag {self.dag_id!r}")

    def _link(self, before: BaseOperator, after: BaseOperator) -> None:
        self.add_task(before)
        self.add_task(after)
        before._downstream[after] = after._upstream[before] = None
        declaring.edges += 1
        if declaring.edges > limits["edges"]:
            guard.halt(PastLimit(f"Stopped here, past the limit of {limits['edges']:,} edges."))

    def _draw(
        self, start: Node, end: Node, before: list[BaseOperator], after: list[BaseOperator], label: str | None
    ) -> None:
        # A group may hold the tasks of another Dag.
        dag = (before[0]._dag if before else None) or self
        for one in before:
            for other in after:
                dag._link(one, other)
        pairs = [(one, other) for one in before for other in after]
        dag._drawings.append(Drawing(start, end, label, pairs, sites.trace()))


def dag(dag_id_or_func: Any = None, **options: Any) -> Any:
    def decorate(function: Callable[..., Any]) -> Callable[..., DAG]:
        dag_id = options.pop("dag_id", None if callable(dag_id_or_func) else dag_id_or_func or None)
        decorated_at = sites.trace()[:1]

        @functools.wraps(function)
        def factory(*args: Any, **kwargs: Any) -> DAG:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            with DAG(function.__name__ if dag_id is None else dag_id, **options) as made:
                made._trace = decorated_at + made._trace
                made.doc_md = made.doc_md or function.__doc__
                function(**{name: made.param(name, value) for name, value in bound.arguments.items()})
            return made

        return factory

    return decorate(dag_id_or_func) if callable(dag_id_or_func) else decorate
