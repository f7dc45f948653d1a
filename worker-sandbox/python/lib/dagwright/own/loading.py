"""Has Airflow's own `DagBag` load one file."""

import faulthandler
import importlib
import os
import signal
import sys
from dataclasses import dataclass, field
from typing import IO, Any

from dagwright.host.importer import on_pythonpath, source_of
from dagwright.host.sites import ROOT, given
from dagwright.own import database, home, real
from dagwright.own.overlay import Overlay

_GRACE_SECONDS = 2


@dataclass
class Refusal:
    error: BaseException | None
    message: str
    dag: Any
    """None if the file did not run to its end."""


@dataclass
class Loaded:
    dags: list[Any] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)


class _ImportErrors(dict[str, str]):
    """A `DagBag` keeps only the text of an error, and only the last. It writes each here while it handles it."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded

    def __setitem__(self, _file: str, message: str) -> None:
        self._loaded.refusals.append(Refusal(sys.exception(), message, sys._getframe(1).f_locals.get("dag")))


def _import_folders(location: str, import_paths: list[str]) -> list[str]:
    """Airflow searches its Dags folder, and none below it. Images add the project's root."""
    parts = location.removeprefix(ROOT).split("/")[:-1]
    above = [(ROOT + "/".join(parts[:depth])).rstrip("/") for depth in range(len(parts), -1, -1)]
    nearest = next((at for at, folder in enumerate(above) if folder.endswith("/dags")), 0)
    folders = above[nearest:]
    return [
        *folders,
        *(f"{folder}/plugins" for folder in folders),
        *on_pythonpath(folders),
        *(ROOT + path for path in import_paths),
    ]


def _report_crashes(crash: IO[str]) -> None:
    faulthandler.enable(crash, all_threads=False)
    # A `DagBag` handles this signal in Python, which turns a crash into an endless loop.
    handle = signal.signal
    signal.signal = lambda number, handler: None if number == signal.SIGSEGV else handle(number, handler)
    # For code that Airflow's own time-out cannot stop. A time-out of 0 means none to Airflow.
    limit = real.conf.getfloat("core", "dagbag_import_timeout")
    faulthandler.dump_traceback_later((limit if limit > 0 else 30) + _GRACE_SECONDS, exit=True, file=crash)


def new_bag() -> Any:
    return real.DagBag(dag_folder=home.dags_folder(), collect_dags=False)


def enter_project(location: str, import_paths: list[str]) -> None:
    """Lets the Dag file at `location` import and open what it would when deployed."""
    sys.path += [
        folder for folder in dict.fromkeys(_import_folders(location, import_paths)) if folder not in sys.path
    ]
    os.chdir(ROOT)


def load(job: dict[str, Any], crash: IO[str]) -> Loaded:
    location = given.locate(job["entry"])
    _report_crashes(crash)
    Overlay().install(job["newFiles"])
    # Airflow registers the plugins of its examples only along with them.
    if "airflow.example_dags" in (source_of(job["entry"]) or ""):
        os.environ["AIRFLOW__CORE__LOAD_EXAMPLES"] = "True"
        # Among the examples themselves, the project's plugins are copies that would take their names.
        settings: Any = importlib.import_module("airflow.settings")
        settings.PLUGINS_FOLDER = f"{home.location()}/no-plugins"
    enter_project(location, job.get("importPaths", []))
    loaded, bag = Loaded(), new_bag()
    bag.import_errors = _ImportErrors(loaded)
    with database.shared_with_sdk():
        found = bag.process_file(location, only_if_updated=False, safe_mode=False)
    # It lists a Dag twice that gains a task after its `with` block.
    loaded.dags = list({id(dag): dag for dag in found}.values())
    return loaded
