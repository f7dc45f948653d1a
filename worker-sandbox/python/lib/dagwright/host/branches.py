"""What a branch can choose, where that is certain without running it."""

import dis
import inspect
from types import FunctionType
from typing import Any

from dagwright.sdk.operator import BaseOperator
from dagwright.standard.operators import BaseBranchOperator, BranchPythonOperator

_SIDES = ("follow_task_ids_if_true", "follow_task_ids_if_false")
_NOT_PLAIN = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def _returned_constants(function: object) -> list[Any] | None:
    """The value of each `return`, or None if any is computed. A global string counts as a constant."""
    if not isinstance(function, FunctionType) or function.__code__.co_flags & _NOT_PLAIN:
        return None
    returned: list[Any] = []
    # The top of the stack, as far down as it holds constants.
    stack: list[Any] = []
    for step in dis.get_instructions(function):
        if step.is_jump_target:
            stack = []
        if step.opname == "LOAD_CONST":
            stack.append(step.argval)
        elif step.opname == "LOAD_GLOBAL" and isinstance(function.__globals__.get(step.argval), str):
            stack.append(function.__globals__[step.argval])
        elif step.opname in ("BUILD_LIST", "BUILD_TUPLE") and (start := len(stack) - step.argval) >= 0:
            stack[start:] = [stack[start:]]
        elif step.opname == "LIST_EXTEND" and len(stack) >= 2 and isinstance(stack[-1], tuple):
            stack[-2:] = [[*stack[-2], *stack[-1]]]
        elif step.opname == "RETURN_CONST":
            returned.append(step.argval)
        elif step.opname != "RETURN_VALUE":
            stack = []
        elif stack:
            returned.append(stack.pop())
        else:
            return None
    return returned


def _results(task: BaseOperator) -> list[Any] | None:
    kind = type(task)
    if all(side in task._arguments for side in _SIDES):
        return [task._arguments[side] for side in _SIDES]
    if not issubclass(kind, BaseBranchOperator) or kind.execute is not BaseBranchOperator.execute:
        return None
    if kind.choose_branch is BranchPythonOperator.choose_branch:
        return _returned_constants(vars(task).get("python_callable"))
    return _returned_constants(kind.choose_branch)


def choices_of(task: BaseOperator) -> list[list[str]] | None:
    """For each result, the ids of the tasks that it picks. A group stands for its roots."""
    choices: dict[tuple[str, ...], None] = {}
    for result in _results(task) or []:
        ids = result if isinstance(result, (list, tuple)) else [] if result is None else [result]
        nodes = [
            task.dag.task_dict.get(each) or task.dag.task_group_dict.get(each)
            if isinstance(each, str)
            else None
            for each in ids
        ]
        if None in nodes:
            return None
        choices[tuple(root.task_id for node in nodes if node for root in node.roots)] = None
    if len(choices) == 1:
        # One fixed result holds the place of a real choice, so the other sides are no fault.
        choices |= {(child.task_id,): None for child in task._downstream}
    return [list(each) for each in choices] or None
