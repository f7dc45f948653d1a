"""Reports what Airflow would raise as a file loads, and reads on, so that one run finds every mistake."""

import ast
import functools
import sys
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import _host
from dagwright.host.errors import describe
from dagwright.host.sites import path_of, sites, user_frame
from dagwright.host.stand_ins import StandIn


@functools.lru_cache(8)
def _guarded_lines(text: str) -> list[range]:
    return [
        range(node.lineno, (node.body[-1].end_lineno or node.lineno) + 1)
        for node in ast.walk(ast.parse(text.removeprefix("\ufeff")))
        if (isinstance(node, ast.Try) and node.handlers)
        or (isinstance(node, ast.With) and "suppress(" in ast.unparse(node.items[0]))
    ]


def may_be_caught() -> bool:
    frame = sys._getframe()
    while frame := user_frame(frame.f_back):
        if any(frame.f_lineno in lines for lines in _guarded_lines(_host.read(path_of(frame.f_code)) or "")):
            return True
    return False


def _is_unknown(value: Any, depth: int = 0) -> bool:
    """Whether it is a stand-in, holds one, or may have been made from one."""
    if isinstance(value, StandIn):
        return True
    if isinstance(value, str):
        return bool(StandIn.named_in(value))
    if isinstance(value, (Mapping, list, tuple, set)) and value:
        items = value.values() if isinstance(value, Mapping) else value
        return depth < 20 and any(_is_unknown(item, depth + 1) for item in items)
    if type(value).__module__ in ("builtins", "datetime"):
        # As a number or a list, a stand-in is zero or empty. A try takes no notes, and its file has been judged.
        has_guessed = not sites.enabled or any(code == "incomplete-graph" for code, _, _ in sites.notes)
        return value is not None and not value and has_guessed
    # An object of the user's own class may have a base that we lack.
    return not type(value).__module__.startswith("dagwright.")


def refuse(error: Exception, *values: Any, since_3: bool = False) -> None:
    """`values` are those that the verdict rests on. Code that may catch the error is given it.

    With `since_3`, Airflow 2 lets it pass.
    """
    if any(_is_unknown(value) for value in values):
        return
    if StandIn.in_task or may_be_caught():
        raise error
    sites.note("refused-since-3" if since_3 else "refused", describe(error))


@functools.lru_cache(64)
def did_you_mean(name: str, known: frozenset[str]) -> str:
    spellings = {each.lower(): each for each in sorted(known, reverse=True)}
    return "".join(
        f" Did you mean {spellings[each]!r}?" for each in get_close_matches(name.lower(), spellings, 1)
    )
