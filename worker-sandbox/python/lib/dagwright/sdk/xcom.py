"""References to the results of tasks, and mapping over them."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from dagwright.host.refusals import refuse
from dagwright.host.stand_ins import StandIn
from dagwright.run.lazy import LazyXComSequence
from dagwright.sdk.exceptions import AirflowException
from dagwright.sdk.nodes import Linkable, Node
from dagwright.sdk.params import Context, DagParam, Deferred, references_in

if TYPE_CHECKING:
    from dagwright.sdk.operator import BaseOperator

RETURN_KEY = "return_value"
_NO_FILL: Any = object()


class XComArg(Deferred, Linkable):
    def __new__(cls, *_args: Any, **_kwargs: Any) -> Any:
        return object.__new__(PlainXComArg if cls is XComArg else cls)

    def _nodes(self) -> Sequence[Node]:
        return [reference.operator for reference in self._references()]

    def _length(self) -> Any:
        """How many items it will have, as a `MapLength` of `core/graph/graph.ts`."""
        raise NotImplementedError

    def map(self, function: Callable[[Any], Any]) -> XComArg:
        if hasattr(function, "expand_kwargs"):
            refuse(ValueError("map() takes a plain function, not a @task"), function)
        return _Combined([self], "min", lambda items: _Mapped(items, function))

    def zip(self, *others: XComArg, fillvalue: Any = _NO_FILL) -> XComArg:
        if fillvalue is _NO_FILL:
            return _Combined([self, *others], "min", lambda *lists: list(zip(*lists, strict=False)))
        return _Combined(
            [self, *others], "max", lambda *lists: list(itertools.zip_longest(*lists, fillvalue=fillvalue))
        )

    def concat(self, *others: XComArg) -> XComArg:
        return _Combined([self, *others], "sum", lambda *lists: list(itertools.chain(*lists)))


class PlainXComArg(XComArg):
    def __init__(self, operator: BaseOperator, key: str = RETURN_KEY) -> None:
        self.operator = operator
        self.key = key

    def __getitem__(self, key: str) -> PlainXComArg:
        if not isinstance(key, str):
            raise ValueError(f"A task's result is looked up by a string key, not by {type(key).__name__}")
        return PlainXComArg(self.operator, key)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(
            "A task's result does not exist until the run, so it cannot be looped over. Use .expand()"
        )

    def __str__(self) -> str:
        task = self.operator
        return f"{{{{ task_instance.xcom_pull(task_ids='{task.task_id}', dag_id='{task.dag_id}', key='{self.key}') }}}}"

    def __enter__(self) -> Any:
        return self.operator.__enter__()

    def __exit__(self, *error: object) -> None:
        self.operator.__exit__(*error)

    def as_setup(self) -> Self:
        self.operator.as_setup()
        return self

    def as_teardown(self, **options: Any) -> Self:
        self.operator.as_teardown(**options)
        return self

    def _references(self) -> Iterator[PlainXComArg]:
        yield self

    def _length(self) -> Any:
        if self.key != RETURN_KEY:
            raise ValueError(f"Only a task's whole result can be mapped over, not its key {self.key!r}")
        return {"task": self.operator.task_id}

    def resolve(self, context: Context) -> Any:
        source = self.operator
        found = context["ti"]._results_of(source, self.key)
        if context["ti"]._reads_all_of(source):
            return LazyXComSequence(found)
        if not found and self.key != RETURN_KEY and not source.multiple_outputs:
            raise AirflowException(f"Task {source.task_id!r} pushed no XCom {self.key!r}")
        return found[0] if found else None


class _Mapped(Sequence[Any]):
    """Lazy, so that a skip or an error in the function concerns one mapped instance only."""

    def __init__(self, items: Any, function: Callable[[Any], Any]) -> None:
        self._items = items
        self._function = function

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._function(self._items[index])


class _Combined(XComArg):
    def __init__(self, parts: list[XComArg], length: str, combine: Callable[..., Any]) -> None:
        self._parts = parts
        self._lengths = {"op": length, "of": [part._length() for part in parts]}
        self._combine = combine

    def _references(self) -> Iterator[PlainXComArg]:
        for part in self._parts:
            yield from part._references()

    def _length(self) -> Any:
        return self._lengths

    def resolve(self, context: Context) -> Any:
        return self._combine(*(part.resolve(context) for part in self._parts))


def _length_of(name: str, value: Any) -> Any:
    if isinstance(value, XComArg):
        return value._length()
    if isinstance(value, (Sequence, Mapping, StandIn)) and not isinstance(value, (str, bytes)):
        return len(value)
    kind = "a Dag's parameter" if isinstance(value, DagParam) else type(value).__name__
    raise ValueError(f"{name} maps over a list, a dict or a task's result, not {kind}")


class Expansion:
    """What `expand(**named)` or `expand_kwargs(rows)` was given."""

    def __init__(self, named: dict[str, Any] | None = None, rows: Any = None) -> None:
        if not named and rows is None:
            raise TypeError("expand() needs an argument to map over")
        if isinstance(rows, Mapping) or (
            isinstance(rows, Sequence) and not all(isinstance(row, (Mapping, XComArg)) for row in rows)
        ):
            refuse(TypeError("expand_kwargs() takes a list of dicts, or a task's result"), rows)
        self.is_rows = not named
        self.inputs = named or {"kwargs": rows}
        self.length = {
            "op": "product",
            "of": [_length_of(name, value) for name, value in self.inputs.items()],
        }

    def arguments_at(self, context: Context) -> dict[str, Any]:
        """The last argument varies fastest."""
        index = context["ti"].map_index
        chosen: dict[str, Any] = {}
        for name, source in reversed(self.inputs.items()):
            items = source.resolve(context) if isinstance(source, Deferred) else source
            index, at = divmod(index, len(items))
            chosen[name] = list(items.items())[at] if isinstance(items, Mapping) else items[at]
            if self.is_rows:
                row = chosen[name]
                chosen = dict(row.resolve(context) if isinstance(row, Deferred) else row)
                is_written = not isinstance(source, Deferred) and not isinstance(row, Deferred)
                return context["ti"]._render_arguments(chosen) if is_written else chosen
            if not isinstance(source, Deferred):
                chosen |= context["ti"]._render_arguments({name: chosen[name]})
        return chosen


class MappedArgument(Deferred):
    """What the function of a mapped task group is called with."""

    def __init__(self, expansion: Expansion, name: str) -> None:
        self._expansion = expansion
        self._name = name

    def __repr__(self) -> str:
        return f"each {self._name}"

    def _references(self) -> Iterator[PlainXComArg]:
        return (reference for _, reference in references_in(self._expansion.inputs, ""))

    def resolve(self, context: Context) -> Any:
        return self._expansion.arguments_at(context)[self._name]
