"""What the warm process has imported, and whether that still holds."""

import gc
import importlib
import os
import sys
import sysconfig
from contextlib import suppress

from dagwright.host.sites import ROOT, is_in_project
from dagwright.own import home, host


class Warmth:
    """The installed packages that jobs have imported. They are imported here too, for the jobs to come."""

    def __init__(self) -> None:
        self._times: dict[str, int | None] = {}
        self._env: dict[str, str] | None = None
        # Looking at each of Airflow's own files would slow every keystroke, and only an install changes them.
        places = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
        places += (f"{host.settings['scratch']}/library/",)
        self._installed = {
            file for file in map(file_of, list(sys.modules.values())) if file and file.startswith(places)
        }
        self._remember()

    def is_stale(self) -> bool:
        return any(_time_of(path) != time for path, time in self._times.items())

    def suits(self, env: dict[str, str]) -> bool:
        """A package may have read the environment as it was imported."""
        return self._env in (None, env)

    def take(self, names: list[str], env: dict[str, str]) -> None:
        if not names:
            return
        self._env = env
        home.set_environment(env)
        for name in names:
            with suppress(Exception):
                importlib.import_module(name)
        self._remember()

    def _remember(self) -> None:
        # A folder of packages changes when one is installed or removed.
        folders = [path for path in sys.path if path.endswith("-packages")]
        for path in filter(None, [*folders, *map(file_of, list(sys.modules.values()))]):
            if path not in self._times and path not in self._installed:
                self._times[path] = _time_of(path)
        # Airflow's settings or a package may have imported some of the project. A job reads those afresh.
        for name, module in list(sys.modules.items()):
            if is_in_project(file_of(module) or ""):
                del sys.modules[name]
        for folder in list(sys.path_importer_cache):
            if f"{folder}/".startswith(ROOT):
                del sys.path_importer_cache[folder]
        # The collector would make each job copy the memory that it shares with this process.
        gc.freeze()


_pins: list[bytes] = []


def claim_memory() -> None:
    """Has the system hand over some megabytes now, which it would else do page by page as a job fills them."""
    blocks = [b"." * size for size in (*range(16, 480, 16), 8_000) for _ in range(500)]
    # Memory that is wholly free would be handed back.
    _pins.extend(blocks[::-500])


def file_of(module: object) -> str | None:
    with suppress(Exception):
        # Past `__getattribute__`, with which a lazy module would load itself.
        return object.__getattribute__(module, "__dict__").get("__file__")


def _time_of(path: str) -> int | None:
    with suppress(OSError):
        return os.stat(path).st_mtime_ns
