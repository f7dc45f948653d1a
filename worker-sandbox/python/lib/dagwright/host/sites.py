"""Says where in the project something happens."""

import inspect
import io
import posixpath
import sys
from types import CodeType, FrameType
from typing import Any

import _host

ROOT = _host.root()
_INSTALLED = tuple(_host.installed())

type Trace = list[int]


class GivenFolder:
    """The folder that the host's paths lead from. It lies at or below the project's root."""

    location = ROOT

    def move_to(self, location: str) -> None:
        self.location = location

    def locate(self, path: str) -> str:
        return posixpath.normpath(self.location + path)

    def path_to(self, location: str) -> str:
        if location.startswith(self.location):
            return location.removeprefix(self.location)
        return posixpath.relpath(location, self.location)


given = GivenFolder()


def is_in_project(location: str) -> bool:
    return location.startswith(ROOT) and not location.startswith(_INSTALLED)


def is_users(code: CodeType) -> bool:
    return is_in_project(code.co_filename)


def path_of(code: CodeType) -> str:
    return given.path_to(code.co_filename)


def user_frame(frame: FrameType | None) -> FrameType | None:
    while frame and not is_users(frame.f_code):
        frame = frame.f_back
    return frame


def _initialises(frame: FrameType, made: object) -> bool:
    code = frame.f_code
    return (
        code.co_name == "__init__"
        and code.co_argcount > 0
        and frame.f_locals.get(code.co_varnames[0]) is made
    )


class _Paths(dict[str, str | None]):
    """The host's path of each location of code, or None if it is not the project's."""

    def __missing__(self, location: str) -> str | None:
        return self.setdefault(location, given.path_to(location) if is_in_project(location) else None)


class Sites:
    """The expressions that reached the SDK in one run, each with how often it did."""

    def __init__(self, *, enabled: bool = False) -> None:
        self.enabled = enabled
        self.rows: list[list[Any]] = []
        """File, line, column, end line, end column, runs. Columns count UTF-8 bytes."""
        self.notes: dict[tuple[str, str, int], Trace] = {}
        self._indexes: dict[tuple[int, int], int] = {}
        self._codes: dict[int, tuple[CodeType, list[Any]]] = {}
        self._lines: dict[str, list[str]] = {}
        self._last_callee: dict[int, FrameType] = {}
        self._paths = _Paths()
        self._outermost: FrameType | None = None
        """The Dag file's own frame, once it is known that no call of the user's lies beyond it."""

    def trace(self, made: object = None) -> Trace:
        """The user's calls that are under way, innermost first. Those inside the `__init__` of `made` are left out."""
        trace: Trace = []
        if not self.enabled:
            return trace
        paths, callee, last = self._paths, sys._getframe(), None
        while frame := callee.f_back:
            if paths[frame.f_code.co_filename] and (trace or not _initialises(frame, made)):
                index = self.at(frame.f_code, frame.f_lasti)
                if self._last_callee.get(index) is not callee:
                    self._last_callee[index] = callee
                    self.rows[index][5] += 1
                trace.append(index)
                if frame is self._outermost:
                    return trace
                last = frame
            callee = frame
        # Unlike a generator, a module's code keeps the callers that it began with.
        if last and last.f_code.co_name == "<module>":
            self._outermost = last
        return trace

    def at(self, code: CodeType, instruction: int) -> int:
        key = (id(code), instruction)
        if key not in self._indexes:
            line, end_line, column, end_column = self._positions(code)[instruction // 2]
            line = line or code.co_firstlineno
            self._add(key, [self._paths[code.co_filename], line, column, end_line or line, end_column, 0])
        return self._indexes[key]

    def of_function(self, function: object) -> int | None:
        """The whole lines of a function of the project, from its first decorator on."""
        code = getattr(function, "__code__", None)
        if not isinstance(code, CodeType) or not (path := self._paths[code.co_filename]):
            return None
        key = (id(code), -1)
        if key not in self._indexes:
            self._add(key, [path, code.co_firstlineno, None, self._last_line(code), None, 0])
        return self._indexes[key]

    def note(self, code: str, message: str) -> None:
        """Reports a problem at the user's current line, once."""
        if trace := self.trace():
            self.notes[code, message, trace[0]] = trace

    def _last_line(self, code: CodeType) -> int:
        _, end_lines, _, end_columns = zip(*self._positions(code), strict=True)
        if any(end_columns):
            return max(filter(None, end_lines))
        # A body that is only a docstring has no instruction, so its end is read from the text.
        path, above = path_of(code), code.co_firstlineno - 1
        if path not in self._lines:
            self._lines[path] = io.StringIO(_host.read(path), newline=None).readlines()
        return above + len(inspect.getblock(self._lines[path][above:]))

    def _add(self, key: tuple[int, int], row: list[Any]) -> None:
        self._indexes[key] = len(self.rows)
        self.rows.append(row)

    def _positions(self, code: CodeType) -> list[Any]:
        # The code object is kept, so that its id is not given to another.
        if id(code) not in self._codes:
            self._codes[id(code)] = (code, list(code.co_positions()))
        return self._codes[id(code)][1]


sites = Sites()
