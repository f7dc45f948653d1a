"""The ids that a task's functions give to `xcom_pull`, or that a branch returns."""

import ast
import functools
from types import CodeType, FunctionType, ModuleType
from typing import Any

from dagwright.host.function_syntax import Functions
from dagwright.host.importer import importer
from dagwright.host.values import (
    COMPUTED,
    Call,
    Reading,
    Value,
    closure_of,
    items_of,
    member_of,
    users_function,
)
from dagwright.sdk.callables import CallsFunction, parameters_of
from dagwright.sdk.operator import BaseOperator

_METHODS = ("execute", "poke", "choose_branch", "pre_execute", "post_execute")
_CALLBACKS = tuple(f"on_{event}_callback" for event in ("execute", "failure", "retry", "skipped", "success"))


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if type(each) is CodeType))


def _named(values: list[Value]) -> list[dict[str, Any]]:
    return [
        {"name": each.value, "literal": each.literal, "variable": each.name, "through": each.through}
        for each in items_of(values)
        if type(each.value) is str
    ]


def _argument(call: Call, node: ast.Call, position: int, name: str) -> list[dict[str, Any]]:
    given = [each.value for each in node.keywords if each.arg == name] + node.args[position : position + 1]
    return _named(call.values(given[0])) if given else []


class Mentions:
    """Reads the tasks of one run."""

    def __init__(self) -> None:
        self._functions = Functions()
        self._is_needed = importer.has_run("xcom_pull")
        self._reaches: dict[tuple[FunctionType, type], bool] = {}
        self._methods = functools.cache(
            lambda kind: [name for name in _METHODS if users_function(getattr(kind, name, None))]
        )

    def of(self, task: BaseOperator) -> list[dict[str, Any]]:
        is_branch = task._branches_by == "task-ids"
        if not (self._is_needed or is_branch):
            return []
        own, kind = vars(task), type(task)
        bodies = {name: getattr(kind, name) for name in self._methods(kind)}
        bodies |= {name: value for name, value in task._arguments.items() if type(value) is FunctionType}
        bodies |= {name: own[name] for name in ("python_callable", *_CALLBACKS) if name in own}
        found: list[dict[str, Any]] = []
        for name, body in bodies.items():
            picks = is_branch and name in ("python_callable", "choose_branch")
            for function in filter(None, map(users_function, body if type(body) is list else [body])):
                if picks or self._reaches_pull(function, kind):
                    found += self._read(task, name, function, picks=picks)
        return found

    def _read(
        self, task: BaseOperator, name: str, function: FunctionType, *, picks: bool
    ) -> list[dict[str, Any]]:
        given: dict[str, Any] = {}
        if name in _METHODS:
            given = dict.fromkeys(function.__code__.co_varnames[:1], task)
        elif name == "python_callable" and isinstance(task, CallsFunction) and not task._expansion:
            given = parameters_of(function).defaults | task._inputs()
        reading = Reading(self._functions)
        fixed = {
            key: [Value(value)]
            for key, value in given.items()
            if type(value) in (str, int, bool, list, dict) or value is task
        }
        call = Call(function, fixed, reading)
        role = "other" if name in _CALLBACKS else "read"
        found = [each | {"role": role} for each in self._pulls(call, type(task))]
        if picks:
            found.append({"role": "pick", "tasks": _named(call.results())})
        return [each | {"mayBeUnused": reading.is_steered} for each in found]

    def _pulls(self, call: Call, kind: type) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for node in call.syntax.calls if call.syntax else []:
            if isinstance(node.func, ast.Attribute) and node.func.attr == "xcom_pull":
                # An operator's own `xcom_pull` takes the context first.
                first = int(isinstance(node.func.value, ast.Name) and node.func.value.id == "self")
                dags = _argument(call, node, first + 1, "dag_id")
                dag = dags[0] | ({"name": COMPUTED} if dags[1:] else {}) if dags else None
                found.append({"tasks": _argument(call, node, first, "task_ids"), "dag": dag})
                continue
            for callee in call.callees(node):
                function = users_function(callee)
                if function and self._reaches_pull(function, kind) and (inner := call.enter(callee, node)):
                    found += self._pulls(inner, kind)
        return found

    def _reaches_pull(self, function: FunctionType, kind: type) -> bool:
        """By names alone, which spares nearly every function from being parsed."""
        key = (function, kind)
        if key not in self._reaches:
            self._reaches[key] = False
            names = _names_in(function.__code__)
            named = [function.__globals__[name] for name in names if name in function.__globals__]
            named += closure_of(function).values()
            owners = [each for each in named if isinstance(each, (ModuleType, type))]
            owners += [kind] if "self" in function.__code__.co_varnames else []
            named += [
                member_of(owner, name)
                for owner in owners
                for name in names
                if name in vars(owner) or owner is kind
            ]
            self._reaches[key] = "xcom_pull" in names or any(
                self._reaches_pull(each, kind) for each in filter(None, map(users_function, named))
            )
        return self._reaches[key]
