"""An error that a stand-in causes is not the user's. The file runs again, with a stand-in for the expression that failed."""

import ast
import re
import traceback
from dataclasses import dataclass
from opcode import opmap
from types import TracebackType
from typing import Any, cast

import _host
from dagwright.host.errors import STAND_IN_CLASS, message_of, user_entries
from dagwright.host.sites import ROOT, is_users, path_of
from dagwright.host.stand_ins import StandIn

type Span = tuple[int | None, ...]
"""Line, end line, column and end column."""

STAND_IN = "__stand_in__"
"""The global by which rewritten code makes a stand-in."""

_OURS = __file__.removesuffix("host/gaps.py")


@dataclass(frozen=True)
class Gap:
    location: str
    span: Span
    cause: str
    """The name of what the sandbox does not have."""


def _stand_in_among(values: Any) -> str | None:
    flat = [item for each in values for item in (each if type(each) in (tuple, list) else [each])]
    return next((each._stands_for for each in flat if isinstance(each, StandIn)), None)


def _values_named_at(place: TracebackType) -> list[Any]:
    frame = place.tb_frame
    first, last, *_ = _span_at(place)
    lines = (_host.read(path_of(frame.f_code)) or "").splitlines()[(first or 1) - 1 : last]
    return [
        frame.f_locals.get(name, frame.f_globals.get(name)) for name in re.findall(r"\w+", " ".join(lines))
    ]


def _span_at(place: TracebackType) -> Span:
    return list(place.tb_frame.f_code.co_positions())[place.tb_lasti // 2]


def _is_under_if(place: TracebackType) -> bool:
    tree = ast.parse((_host.read(path_of(place.tb_frame.f_code)) or "").removeprefix("\ufeff"))
    tests = (node for node in ast.walk(tree) if isinstance(node, ast.If))
    return any(node.lineno <= place.tb_lineno <= (node.end_lineno or 0) for node in tests)


def _guess_before_raise(place: TracebackType) -> str | None:
    """A `raise` may be reached only because something above it, in its function or its file, was guessed at."""
    code = place.tb_frame.f_code
    if code.co_code[place.tb_lasti] != opmap["RAISE_VARARGS"]:
        return None
    if code.co_name == "<module>" and not _is_under_if(place):
        return None
    lines = range(place.tb_lineno, code.co_firstlineno - 1, -1)
    return next(filter(None, (StandIn.guesses.get((code.co_filename, line)) for line in lines)), None)


def _cause_of(error: Exception) -> str | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    last = max(at for at, frame in enumerate(frames) if is_users(frame.f_code))
    place, below = user_entries(error)[0], frames[last + 1 :]
    is_ours = bool(below) and below[0].f_code.co_filename.startswith(_OURS)
    text = message_of(error)
    if printed := StandIn.named_in(text):
        return printed
    if below and not is_ours and (given := _stand_in_among(below[0].f_locals.values())):
        return given
    if STAND_IN_CLASS.search(text):
        return _stand_in_among(_values_named_at(place)) or StandIn.latest
    # A built-in function may refuse a stand-in without naming its type.
    if isinstance(error, TypeError) and not below and (given := _stand_in_among(_values_named_at(place))):
        return given
    if not below and (guessed := _guess_before_raise(place)):
        return guessed
    if isinstance(error, AttributeError):
        owner: Any = below[-1].f_locals.get("self") if is_ours else error.obj
        owner = cast(Any, owner).__self__ if type(owner) is super else owner
        if isinstance(owner, StandIn):
            return owner._stands_for
        if absent := getattr(owner if isinstance(owner, type) else type(owner), "_absent_base", None):
            return absent
    # The machine that Airflow runs on may have it.
    path = f"{error.filename}" if isinstance(error, FileNotFoundError) else ""
    if path.startswith("/") and not path.startswith(ROOT):
        return f"the file {path}"
    kind = type(error).__name__
    guessed_here = StandIn.guesses.get((place.tb_frame.f_code.co_filename, place.tb_lineno))
    if guessed_here and (not is_ours or kind == "DuplicateTaskIdFound"):
        return guessed_here
    # A loop over a stand-in makes nothing, so what it would have made is missed further on.
    is_missed = (isinstance(error, (LookupError, UnboundLocalError)) and not below) or kind == "TaskNotFound"
    return StandIn.hides if is_missed else None


def gap_behind(error: Exception) -> Gap | None:
    entries = user_entries(error)
    cause = _cause_of(error) if entries and not isinstance(error, SyntaxError) else None
    if not cause:
        return None
    return Gap(entries[0].tb_frame.f_code.co_filename, _span_at(entries[0]), cause)


def make_stand_in(cause: str) -> StandIn:
    made = StandIn(cause)
    return made._decides(made)


def _span_of(node: ast.expr | ast.stmt) -> Span:
    return (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)


class Bridge(ast.NodeTransformer):
    def __init__(self, gaps: frozenset[Gap]) -> None:
        self._gaps = gaps
        self._may_return = False

    def _stand_in_for(self, node: ast.expr | ast.stmt) -> ast.expr | None:
        # Python places a method's call from the line of its name, so only the end is sure to be the node's.
        _, end_line, _, end_column = span = _span_of(node)
        start = (node.lineno, node.col_offset)
        method = node.func if isinstance(node, ast.Call) else node
        for gap in self._gaps:
            is_method = isinstance(method, ast.Attribute) and method.end_lineno == gap.span[0] != start[0]
            if gap.span == span or (is_method and gap.span[1::2] == (end_line, end_column)):
                made = ast.Call(ast.Name(STAND_IN, ast.Load()), [ast.Constant(gap.cause)], [])
                return ast.copy_location(made, node)
        return None

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        target = node.targets[0]
        if made := self._stand_in_for(target):
            if isinstance(target, (ast.Tuple, ast.List)):
                node.value = ast.Tuple([made] * len(target.elts), ast.Load())
            else:
                node.targets[0], node.value = ast.Name(f"{STAND_IN}value", ast.Store()), made
            return node
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        """A file that loads in Airflow does not get here."""
        made = self._stand_in_for(node)
        if not made:
            return self.generic_visit(node)
        return ast.copy_location(ast.Return(made) if self._may_return else ast.Expr(made), node)

    def _visit_scope(self, node: ast.AST) -> ast.AST:
        outer, self._may_return = self._may_return, isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self._may_return = outer
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = _visit_scope

    def visit(self, node: ast.AST) -> Any:
        is_read = isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        made = self._stand_in_for(node) if is_read and isinstance(node, ast.expr) else None
        return made or super().visit(node)


def bridged(text: str, gaps: frozenset[Gap]) -> Any:
    """What `compile` takes for a file with these gaps."""
    return ast.fix_missing_locations(Bridge(gaps).visit(ast.parse(text))) if gaps else text
