"""How a task's function is given its arguments and the context."""

import functools
import inspect
import sys
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any

from dagwright.host.process import finish
from dagwright.sdk.assets import Metadata
from dagwright.sdk.operator import BaseOperator
from dagwright.sdk.params import Context


class Parameters:
    """A function's parameters. `inspect.signature` would cost more than all else on a keystroke."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = inspect.unwrap(function) if hasattr(function, "__wrapped__") else function
        self.defaults: dict[str, Any] = {}
        if isinstance(self.function, FunctionType):
            code = self.function.__code__
            self.names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            self.positional = self.names[: code.co_argcount]
            if defaults := self.function.__defaults__:
                self.defaults.update(zip(self.positional[::-1], defaults[::-1], strict=False))
            self.defaults |= self.function.__kwdefaults__ or {}
            self.takes_more = bool(code.co_flags & inspect.CO_VARARGS)
            self.takes_any_name = bool(code.co_flags & inspect.CO_VARKEYWORDS)
            return
        try:
            each = inspect.signature(function).parameters.values()
        except ValueError:
            # Some builtins do not tell theirs.
            each = inspect.signature(lambda *_args: None).parameters.values()
        self.names = tuple(one.name for one in each if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD))
        self.positional = tuple(one.name for one in each if one.kind <= one.POSITIONAL_OR_KEYWORD)
        self.defaults.update((one.name, one.default) for one in each if one.default is not one.empty)
        self.takes_more = any(one.kind is one.VAR_POSITIONAL for one in each)
        self.takes_any_name = any(one.kind is one.VAR_KEYWORD for one in each)

    def by_name(self, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
        names = self.positional
        given = {
            names[at] if at < len(names) else f"args[{at - len(names)}]": value
            for at, value in enumerate(args)
        }
        return given | kwargs

    def check_call(self, args: Any, kwargs: dict[str, Any]) -> None:
        """An argument that is missing is left for the checks, so that its port can be drawn."""
        name = getattr(self.function, "__name__", "The task")
        given = self.positional[: len(args)]
        if len(args) > len(given) and not self.takes_more:
            raise TypeError(f"{name}() takes {len(given)} positional arguments, and is given {len(args)}")
        for key in kwargs:
            if key in given or not (key in self.names or self.takes_any_name):
                raise TypeError(
                    f"{name}() {'is given two values for' if key in given else 'has no parameter'} {key!r}"
                )


@functools.cache
def _parameters_of_function(function: FunctionType) -> Parameters:
    return Parameters(function)


def parameters_of(function: Callable[..., Any]) -> Parameters:
    return _parameters_of_function(function) if isinstance(function, FunctionType) else Parameters(function)


forget_parameters = _parameters_of_function.cache_clear


def isolated(task: Any) -> Callable[..., Any]:
    """Its function as another interpreter gets it: its text alone, with no name of its file."""
    function = inspect.unwrap(task.python_callable)
    names = {"__name__": "__main__", "sys": sys, "virtualenv_string_args": list(task.string_args or ())}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    alone = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
    alone.__kwdefaults__ = function.__kwdefaults__
    names[function.__name__] = alone
    return alone


class CallsFunction(BaseOperator):
    """An operator whose work is a `python_callable`."""

    template_fields = ("templates_dict", "op_args", "op_kwargs")
    python_callable: Callable[..., Any]
    op_args: Any
    op_kwargs: Any
    templates_dict: dict[str, Any] | None

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Any = None,
        op_kwargs: Any = None,
        templates_dict: dict[str, Any] | None = None,
        templates_exts: Any = None,
        show_return_value_in_logs: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not callable(python_callable):
            raise TypeError("python_callable must be a function. Give it without calling it")
        vars(self).update(
            python_callable=python_callable,
            op_args=op_args or (),
            op_kwargs=op_kwargs or {},
            templates_dict=templates_dict,
        )
        if templates_exts:
            vars(self)["template_ext"] = templates_exts

    def _inputs(self) -> dict[str, Any]:
        if "python_callable" not in vars(self):
            return super()._inputs()
        if isinstance(self.op_args, (list, tuple)) and isinstance(self.op_kwargs, dict):
            inputs = parameters_of(self.python_callable).by_name(self.op_args, self.op_kwargs)
        else:
            inputs = {"op_args": self.op_args, "op_kwargs": self.op_kwargs}
        for name in self.template_fields:
            if not name.startswith("op_") and (value := getattr(self, name, None)) is not None:
                inputs[name] = value
        return inputs | self._expansion.inputs if self._expansion else inputs

    def _function(self, /) -> Callable[..., Any]:
        return self.python_callable

    def _call(self, context: Context) -> Any:
        parameters = parameters_of(self.python_callable)
        context.update({**self.op_kwargs, "templates_dict": self.templates_dict})
        for name in parameters.positional[: len(self.op_args)]:
            if name in context:
                raise ValueError(
                    f"{name!r} is a key of the context or of op_kwargs, so it cannot be given by position"
                )
        wanted = {
            name: value
            for name, value in context.items()
            if parameters.takes_any_name or name in parameters.names
        }
        result = self._function()(*self.op_args, **wanted)
        if inspect.iscoroutine(result):
            return finish(result)
        while inspect.isgenerator(result):
            try:
                if isinstance(item := next(result), Metadata):
                    context["outlet_events"].take(item)
            except StopIteration as end:
                return end.value
        return result
