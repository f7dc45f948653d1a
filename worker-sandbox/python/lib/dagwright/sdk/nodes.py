"""What can be an end of an edge, and the ways to draw one."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from dagwright.host.refusals import refuse
from dagwright.host.stand_ins import StandIn

if TYPE_CHECKING:
    from dagwright.sdk.dag import DAG
    from dagwright.sdk.group import TaskGroup
    from dagwright.sdk.operator import BaseOperator

_ID = re.compile(r"[\w.-]+")


def checked_id(given: Any, what: str, longest: int = 250) -> str:
    """An id that comes from a stand-in is kept, under that name, and the graph is flagged.

    Any other is given back itself. Two from stand-ins may differ in Airflow, so the caller tells them apart.
    """
    text = repr(given) if isinstance(given, StandIn) else given
    if not isinstance(text, str):
        raise TypeError(f"A {what} must be a string, not {type(given).__name__}")
    if source := StandIn.named_in(text):
        return StandIn(source)._decides(re.sub(r"[^\w-]+", "_", text))
    if len(text) > longest:
        raise ValueError(f"A {what} has at most {longest} characters, and this one has {len(text)}")
    if not _ID.fullmatch(text):
        raise ValueError(f"The {what} {text!r} may hold only letters, digits, dashes, dots and underscores")
    return text


def next_free(name: str, full_id: str, taken: Iterable[str]) -> str:
    """The name with the next `__N` ending that no id has."""
    stem = re.sub(r"__\d+$", "", full_id) + "__"
    used = (int(rest) for each in taken if each.startswith(stem) and (rest := each[len(stem) :]).isdecimal())
    return f"{re.sub(r'__\d+$', '', name)}__{max(used, default=0) + 1}"


def _linkables(given: Any, dag: DAG | None) -> list[Linkable]:
    items: list[Any] = list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    for at, item in enumerate(items):
        if isinstance(item, StandIn):
            items[at] = StandIn.as_node(item, dag)
        elif not isinstance(item, Linkable):
            hint = f" Call it first: {item.__name__}()." if hasattr(item, "__wrapped__") else ""
            raise TypeError(f"An edge joins tasks or task groups, and this is a {type(item).__name__}.{hint}")
    return [item for item in items if isinstance(item, Linkable)]


class Linkable:
    _dag: DAG | None = None

    def _nodes(self) -> Sequence[Node]:
        """The tasks or groups that it stands for."""
        raise NotImplementedError

    def _relate(self, others: list[Linkable], *, upstream: bool, label: str | None) -> None:
        for node in self._nodes():
            node._relate(others, upstream=upstream, label=label)

    def set_upstream(self, task_or_task_list: Any, edge_modifier: EdgeModifier | None = None) -> None:
        self._relate(
            _linkables(task_or_task_list, self._dag),
            upstream=True,
            label=edge_modifier and edge_modifier.label,
        )

    def set_downstream(self, task_or_task_list: Any, edge_modifier: EdgeModifier | None = None) -> None:
        self._relate(
            _linkables(task_or_task_list, self._dag),
            upstream=False,
            label=edge_modifier and edge_modifier.label,
        )

    def __rshift__[T](self, other: T) -> T:
        self.set_downstream(other)
        return other

    def __lshift__[T](self, other: T) -> T:
        self.set_upstream(other)
        return other

    def __rrshift__(self, other: Any) -> Self:
        self.set_upstream(other)
        return self

    def __rlshift__(self, other: Any) -> Self:
        self.set_downstream(other)
        return self


class Node(Linkable):
    """A task or a task group. A group's edges are expanded as they are drawn: later members do not count."""

    node_id: str
    task_group: TaskGroup | None = None

    @property
    def roots(self) -> list[BaseOperator]:
        raise NotImplementedError

    @property
    def leaves(self) -> list[BaseOperator]:
        raise NotImplementedError

    def _exits(self) -> list[BaseOperator]:
        """What `self >> other` starts from."""
        return self.leaves

    def _follows(self, tasks: list[BaseOperator]) -> None:
        """Told of the tasks that an edge into it starts from."""

    def _nodes(self) -> Sequence[Node]:
        return [self]

    def _relate(self, others: list[Linkable], *, upstream: bool, label: str | None) -> None:
        own = self.roots if upstream else self._exits()
        for other in others:
            if isinstance(other, EdgeModifier):
                other._relate(list(own), upstream=not upstream, label=None)
                continue
            for node in other._nodes():
                dag = self._dag or node._dag
                if not dag:
                    raise ValueError(
                        f"{self.node_id!r} and {node.node_id!r} are in no Dag, so no edge can join them"
                    )
                if not upstream:
                    node._follows(own)
                    dag._draw(self, node, own, node.roots, label)
                    continue
                if node.leaves == [node]:
                    self._follows(node.leaves)
                dag._draw(node, self, node.leaves, own, label)


class EdgeModifier(Linkable):
    def __init__(self, label: str | None = None) -> None:
        if label is not None and not isinstance(label, str):
            refuse(TypeError("A Label takes text"), label)
        self.label = label
        self._sides: dict[bool, list[Linkable]] = {True: [], False: []}

    def _relate(self, others: list[Linkable], *, upstream: bool, label: str | None) -> None:
        if any(isinstance(other, EdgeModifier) for other in others):
            raise TypeError("A Label goes between tasks or task groups, not next to another Label")
        self._sides[upstream] += others
        ends = [node for side in self._sides.values() for each in side for node in each._nodes()]
        if all(self._sides.values()) and len({id(node.task_group) for node in ends}) > 1:
            # Airflow moves a labelled edge that crosses a group's border to the group itself.
            for side in self._sides.values():
                side[:] = [(each.task_group or each) if isinstance(each, Node) else each for each in side]
        for each in self._sides[not upstream]:
            each._relate(others, upstream=upstream, label=self.label)


def Label(label: str) -> EdgeModifier:
    return EdgeModifier(label)


def chain(*tasks: Any) -> None:
    for before, after in pairwise(tasks):
        if isinstance(before, (Linkable, StandIn)) or isinstance(after, (Linkable, StandIn)):
            _ = before >> after
        elif len(before) != len(after):
            raise ValueError(
                f"chain() pairs lists of one length, and these have {len(before)} and {len(after)} items"
            )
        else:
            for one, other in zip(before, after, strict=True):
                _ = one >> other


def cross_downstream(from_tasks: Sequence[Any], to_tasks: Any) -> None:
    for task in from_tasks:
        _ = task >> to_tasks


def chain_linear(*elements: Any) -> None:
    if len(elements) < 2 or any(isinstance(each, EdgeModifier) for each in elements):
        raise ValueError("chain_linear() takes two or more tasks or lists of tasks, and no Label")
    for before, after in pairwise(elements):
        cross_downstream([before] if isinstance(before, Linkable) else before, after)
