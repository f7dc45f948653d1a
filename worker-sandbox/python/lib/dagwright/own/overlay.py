"""Shows a job the project as the host has it. Text that is not on the disk is kept in our own folder."""

import builtins
import io
import os
import posix
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from dagwright.host.importer import importer, source_of
from dagwright.host.sites import given, is_in_project
from dagwright.own import host

_open = io.open


def _in_project(path: Any) -> str | None:
    """The location in the project that a path leads to, through any links."""
    if not isinstance(path, (str, bytes, os.PathLike)):
        return None
    spelled = os.path.abspath(os.fsdecode(path))
    if is_in_project(spelled):
        return spelled
    return real if is_in_project(real := os.path.realpath(spelled)) else None


def compile_from_text() -> None:
    """The project's modules neither read nor leave a `__pycache__`."""
    get_code = SourceFileLoader.get_code

    def get_project_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if not (location := _in_project(loader.path)):
            return get_code(loader, name)
        text = source_of(given.path_to(location))
        importer.texts.append(text or "")
        return compile(
            loader.get_data(location) if text is None else text, location, "exec", dont_inherit=True
        )

    setattr(SourceFileLoader, "get_code", get_project_code)  # noqa: B010


class Overlay:
    def __init__(self) -> None:
        self._folder = f"{host.settings['scratch']}/unsaved"
        self._copies: dict[str, str | None] = {}
        self._new: dict[str, str] = {}

    def install(self, new_files: list[str]) -> None:
        builtins.open = io.open = self._open
        if not new_files:
            return
        self._folder = tempfile.mkdtemp(dir=host.settings["scratch"])
        for location in map(given.locate, new_files):
            self._copy_of(location)
            while not os.path.exists(location):
                self._new[location] = self._folder + location
                location = os.path.dirname(location)
        os.stat = posix.stat = self._redirected(os.stat)
        os.listdir = posix.listdir = self._with_new_names(self._redirected(os.listdir))

    def _copy_of(self, location: str) -> str | None:
        """None if the disk has the same."""
        if location not in self._copies:
            self._copies[location] = None
            if (text := host.read(given.path_to(location))) is None:
                return None
            with suppress(OSError), _open(location, "rb") as saved:
                if saved.read() == text.encode():
                    return None
            copy = self._copies[location] = self._folder + location
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            with _open(copy, "wb") as file:
                file.write(text.encode())
        return self._copies[location]

    def _open(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        location = _in_project(file)
        if location and set(mode) & set("wax+"):
            # What the code writes is what it reads back.
            self._copies[location] = None
        return _open((location and self._copy_of(location)) or file, mode, *args, **kwargs)

    def _redirected(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def redirected(path: Any = ".", **options: Any) -> Any:
            new = isinstance(path, (str, os.PathLike)) and self._new.get(os.path.abspath(path))
            return function(new or path, **options)

        return redirected

    def _with_new_names(self, listdir: Callable[..., list[str]]) -> Callable[..., list[str]]:
        def listed(path: Any = ".") -> list[str]:
            folder = isinstance(path, (str, os.PathLike)) and os.path.abspath(path)
            new = [os.path.basename(each) for each in self._new if os.path.dirname(each) == folder]
            return list(dict.fromkeys(listdir(path) + new))

        return listed
