import functools
import inspect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

from dagwright.host.guard import PastLimit, guard
from dagwright.host.process import limits
from dagwright.host.refusals import refuse
from dagwright.host.sites import sites
from dagwright.host.stand_ins import StandIn
from dagwright.sdk.dag import DAG, declaring
from dagwright.sdk.exceptions import DuplicateTaskIdFound
from dagwright.sdk.nodes import Node, checked_id, next_free
from dagwright.sdk.option_rules import TEXT, Rule, check_values
from dagwright.sdk.params import references_in, reject_unknown
from dagwright.sdk.signatures import unset_member, with_newer
from dagwright.sdk.xcom import Expansion, MappedArgument

if TYPE_CHECKING:
    from dagwright.sdk.operator import BaseOperator

_LOOKS = with_newer("tooltip ui_color ui_fgcolor group_display_name", "TaskGroup")
_LOOK_RULES: dict[str, Rule] = dict.fromkeys(("tooltip", "ui_color", "ui_fgcolor"), TEXT)


def _opaque() -> Any:
    """That module builds on this one."""
    from dagwright.sdk import opaque

    return opaque


def placement(dag: DAG | None, group: TaskGroup | None) -> tuple[DAG | None, TaskGroup | None]:
    """Where a new task goes: what it names, else what is open. Airflow lets the group be another Dag's."""
    group = group or (declaring.groups[-1] if declaring.groups else None)
    return dag or (declaring.dags[-1] if declaring.dags else group and group._dag), group


class TaskGroup(Node):
    def __init__(
        self,
        group_id: str | None,
        *,
        prefix_group_id: bool = True,
        parent_group: TaskGroup | None = None,
        dag: DAG | None = None,
        default_args: dict[str, Any] | None = None,
        add_suffix_on_collision: bool = False,
        **looks: Any,
    ) -> None:
        vars(self).update(reject_unknown("TaskGroup", looks, _LOOKS))
        check_values(looks, _LOOK_RULES)
        open_dag, parent = placement(None, parent_group)
        dag = dag or (parent.dag if parent else open_dag)
        if not dag:
            raise RuntimeError("A TaskGroup can only be made inside a Dag")
        if parent and parent.dag is not dag:
            raise RuntimeError(f"A group of Dag {dag.dag_id!r} cannot be inside one of {parent.dag.dag_id!r}")
        name = "" if group_id is None else checked_id(group_id, "group id", 200)
        if "." in name:
            raise ValueError(f"The group id {name!r} may not hold a dot")
        prefix = parent.child_id("") if parent else ""
        may_differ = add_suffix_on_collision or name is not group_id
        taken = [*dag.task_group_dict, *dag.task_dict] if name and may_differ else []
        if prefix + name in taken:
            # Airflow looks for earlier endings without the parent's prefix.
            name = next_free(name, name if name is group_id else prefix + name, taken)
        self._name = name
        self.node_id = name and prefix + name
        self.group_id = self.node_id or None
        self._dag = dag
        self.dag: DAG = dag
        self.parent_group = self.task_group = parent
        self.prefix_group_id = prefix_group_id
        self.default_args: dict[str, Any] = {
            **(parent.default_args if parent else {}),
            **(default_args or {}),
        }
        self.children: dict[str, Any] = {}
        self._mapped_by: TaskGroup | None = parent and parent._mapped_by
        self._expansion: Expansion | None = None
        self._after: dict[BaseOperator, None] = {}
        self._depth: int = parent._depth + 1 if parent else 1
        self._trace = sites.trace(self)
        if self._depth > limits["groupDepth"]:
            guard.halt(PastLimit(f"Stopped here, past the limit of {limits['groupDepth']} nested groups."))
        if name:
            dag._claim(self.node_id)
            dag.task_group_dict[self.node_id] = self
        elif (holder := parent or open_dag) and vars(holder).setdefault("_idless_group", self) is not self:
            raise DuplicateTaskIdFound("Two task groups side by side cannot both have the id None")
        if parent:
            parent.children[self.node_id] = self

    def __getattr__(self, name: str) -> Any:
        return unset_member(self, "group", name, _LOOKS)

    def __enter__(self) -> Self:
        declaring.groups.append(self)
        return self

    def __exit__(self, *_error: object) -> None:
        declaring.groups.pop()
        if StandIn.hides and not self.children:
            _opaque().add_task(StandIn.hides, self.dag, self)

    def __iter__(self) -> Iterator[BaseOperator]:
        for child in self.children.values():
            yield from child if isinstance(child, TaskGroup) else [child]

    def __getitem__(self, label: str) -> Any:
        return self.children[self.child_id(label)]

    get_child_by_label = __getitem__

    def child_id(self, label: str) -> str:
        return f"{self.group_id}.{label}" if self.prefix_group_id and self.group_id else label

    @property
    def roots(self) -> list[BaseOperator]:
        members = dict.fromkeys(self)
        return [task for task in members if members.keys().isdisjoint(task._upstream)]

    @property
    def leaves(self) -> list[BaseOperator]:
        """What follows a group does not wait for its teardowns, but for the work that they end."""
        members = dict.fromkeys(self)
        ends = [task for task in members if members.keys().isdisjoint(task._downstream)]
        for end in ends:
            for task in end._upstream if end.is_teardown else ():
                goes_on = any(each in members and not each.is_teardown for each in task._downstream)
                if (
                    task in members
                    and task not in ends
                    and (task.is_teardown or not (task.is_setup or goes_on))
                ):
                    ends.append(task)
        return [task for task in ends if not task.is_teardown]

    def get_roots(self) -> list[BaseOperator]:
        return self.roots

    def get_leaves(self) -> list[BaseOperator]:
        return self.leaves

    def _exits(self) -> list[BaseOperator]:
        """An empty group is stepped over."""
        if own := self.leaves or list(self._after):
            return own
        return self.parent_group._exits() if self.parent_group else _leaves_of(self.dag)

    def _follows(self, tasks: list[BaseOperator]) -> None:
        self._after.update(dict.fromkeys(tasks))


def _leaves_of(dag: DAG) -> list[BaseOperator]:
    whole = object.__new__(TaskGroup)
    whole.children = dag.task_dict
    return whole.leaves


class GroupFactory:
    def __init__(self, function: Callable[..., Any], options: dict[str, Any], fixed: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self._options: dict[str, Any] = {"add_suffix_on_collision": True, **options}
        if options.get("group_id") is None:
            self._options["group_id"] = function.__name__
        self._fixed = fixed

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with TaskGroup(**self._options) as group:
            result = self.function(*args, **kwargs)
        return group if result is None else result

    def override(self, **options: Any) -> GroupFactory:
        return GroupFactory(self.function, self._options | options, self._fixed)

    def partial(self, **fixed: Any) -> GroupFactory:
        return GroupFactory(self.function, self._options, self._fixed | fixed)

    def expand(self, **named: Any) -> Any:
        return self._expand(Expansion(named), list(named))

    def expand_kwargs(self, rows: Any) -> Any:
        parameters = inspect.signature(self.function).parameters
        if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters.values()):
            refuse(TypeError("expand_kwargs() cannot map a group whose function takes *args or **kwargs"))
        names = [name for name in parameters if name not in self._fixed]
        return self._expand(Expansion(rows=rows), names)

    def loop(self, **_options: Any) -> TaskGroup:
        return _opaque().loop_group(self._options)

    def _expand(self, expansion: Expansion, names: list[str]) -> Any:
        with TaskGroup(**self._options) as group:
            if group._mapped_by:
                item = StandIn("mapping inside a mapped group")
                given = dict.fromkeys(names, item._decides(item))
            else:
                group._mapped_by, group._expansion = group, expansion
                given = {name: MappedArgument(expansion, name) for name in names}
            result = self.function(**self._fixed, **given)
            for _, source in references_in(expansion.inputs, ""):
                source.set_downstream([root for root in group.roots if source.operator not in root._upstream])
        return group if result is None else result


def task_group(python_callable: Any = None, **options: Any) -> Any:
    if callable(python_callable):
        return GroupFactory(python_callable, options, {})
    named = {"group_id": python_callable} if python_callable else {}
    return lambda function: GroupFactory(function, named | options, {})
