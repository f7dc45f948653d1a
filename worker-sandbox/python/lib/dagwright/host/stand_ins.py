"""What takes the place of a package that the sandbox lacks. It never passes for the real thing."""

import functools
import re
import sys
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, ClassVar

from dagwright.host.guard import Halt, guard
from dagwright.host.sites import sites, user_frame


class StandInUsed(Halt):
    def __init__(self, name: str) -> None:
        super().__init__(f"This task uses {name}, which the sandbox does not have.")
        self.package = name.partition(".")[0]


def is_setting(name: str) -> bool:
    """Whether a stand-in is for a value of the deployment, such as "the Variable region", and not for code."""
    return name.startswith("the ")


class StandIn:
    """Anything may be done with it while a file loads. In a task's body, any use ends the try."""

    in_task: ClassVar[bool] = False
    printed: ClassVar[dict[str, str]] = {}
    """The names of those that may have become part of a string, each under its lower case."""
    latest: ClassVar[str] = ""
    """The name of the one that was last made."""
    guesses: ClassVar[dict[tuple[str, int], str]] = {}
    """The names of those whose value was guessed at as this file loaded, by file and line."""
    hides: ClassVar[str | None] = None
    """The name of the last one whose items or tasks are missing from this file."""
    on_call: ClassVar[Callable[[StandIn, tuple[Any, ...], dict[str, Any], str | None], Any]]
    """Lets the SDK see a call, which may build part of a Dag. The last argument names a function that it decorates."""
    as_node: ClassVar[Callable[[StandIn, Any], Any]]
    """Its task, when it is an end of an edge in the given Dag."""
    as_bases: ClassVar[Callable[[StandIn, tuple[Any, ...]], tuple[type, ...]]]

    @staticmethod
    def forget() -> None:
        StandIn.guesses, StandIn.hides = {}, None

    @staticmethod
    def named_in(text: str) -> str | None:
        """The name of one that a text was made from."""
        names = re.findall(r"<([^<>]+)>", text.lower()) if "<" in text else ()
        return next(filter(None, map(StandIn.printed.get, names)), None)

    def __init__(self, name: str) -> None:
        self._stands_for = StandIn.latest = name

    def __repr__(self) -> str:
        StandIn.printed[self._stands_for.lower()] = self._stands_for
        return f"<{self._stands_for}>"

    def _use(self) -> None:
        if StandIn.in_task:
            guard.halt(StandInUsed(self._stands_for))

    def _decides[T](self, guess: T) -> T:
        self._use()
        message = f"This depends on {self._stands_for}, which the sandbox does not have, so the graph may differ in Airflow."
        sites.note("incomplete-graph", message)
        if frame := user_frame(sys._getframe()):
            StandIn.guesses[frame.f_code.co_filename, frame.f_lineno] = self._stands_for
        return guess

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(self._stands_for if is_setting(self._stands_for) else f"{self._stands_for}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._use()
        if len(args) == 1 and not kwargs and isinstance(args[0], FunctionType):
            name = args[0].__name__
            return functools.wraps(args[0])(lambda *args, **kwargs: self._called(args, kwargs, name))
        return self._called(args, kwargs, None)

    def _called(self, args: tuple[Any, ...], kwargs: dict[str, Any], function: str | None) -> Any:
        self._use()
        return StandIn.on_call(self, args, kwargs, function)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return StandIn.as_bases(self, bases)

    def _derive(self, *_others: Any) -> StandIn:
        self._use()
        return self

    def _link(self, other: Any, method: str) -> Any:
        ends = other if isinstance(other, (list, tuple)) else [other]
        dag = next(
            (each._dag for each in ends if not isinstance(each, StandIn) and hasattr(each, "_dag")), None
        )
        node = None if isinstance(other, int) else StandIn.as_node(self, dag)
        return self._decides(self) if node is None else getattr(node, method)(other)

    def __rshift__(self, other: Any) -> Any:
        return self._link(other, "__rshift__")

    def __lshift__(self, other: Any) -> Any:
        return self._link(other, "__lshift__")

    def __rrshift__(self, other: Any) -> Any:
        return self._link(other, "__rrshift__")

    def __rlshift__(self, other: Any) -> Any:
        return self._link(other, "__rlshift__")

    def _compare(self, _other: Any) -> bool:
        return self._decides(False)

    __getitem__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = _derive
    __truediv__ = __rtruediv__ = __floordiv__ = __or__ = __ror__ = __and__ = __rand__ = __neg__ = _derive
    __setitem__ = _derive
    __lt__ = __le__ = __gt__ = __ge__ = __contains__ = _compare

    def __eq__(self, other: object) -> bool:
        return self is other or self._compare(other)

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> bool:
        return self._decides(True)

    def __iter__(self) -> Iterator[Any]:
        StandIn.hides = self._stands_for
        return self._decides(iter(()))

    def __len__(self) -> int:
        return self._decides(0)

    def __index__(self) -> int:
        return self._decides(0)

    def __float__(self) -> float:
        return self._decides(0.0)

    def __str__(self) -> str:
        self._use()
        return repr(self)

    def __format__(self, _spec: str) -> str:
        return str(self)

    def __fspath__(self) -> str:
        return self._decides(repr(self))

    def __enter__(self) -> StandIn:
        return self._derive()

    def __exit__(self, *_error: object) -> None:
        pass

    def __instancecheck__(self, _instance: object) -> bool:
        return self._decides(False)
