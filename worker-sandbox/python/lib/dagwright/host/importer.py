"""Finds what user code imports: our Airflow, then the standard library, the project, and at last a stand-in."""

import __future__

import ast
import os
import posixpath
import re
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from itertools import chain
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any

import _host
from dagwright.host.gaps import STAND_IN, Gap, bridged, make_stand_in
from dagwright.host.patches import patches
from dagwright.host.sites import ROOT, given, is_users, path_of, sites
from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.sdk import catalogue
from dagwright.sdk.signatures import check_module

_CATCHES_ABSENCE = re.compile(r"except\b.*\b(?:ImportError|ModuleNotFoundError)\b")
_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_FROM_HOME = re.compile(r"""["'](?:\./)?(dags|include|plugins)/""")
_PYTHONPATH = re.compile(r"""^[^#\n]*?\bPYTHONPATH["']?[ \t]*[:= ][ \t]*["']?([^\s"']+)""", re.MULTILINE)
_HOME = re.compile(r"^(?:.*/airflow|\$\{?\w+\}?|\.)/")
_SETTINGS_FILES = (".env", "Dockerfile", "docker-compose.yml", "docker-compose.yaml", "compose.yaml")
_compiled: dict[str, tuple[str, dict[tuple[int, frozenset[Gap]], CodeType]]] = {}


class VirtualModule(ModuleType):
    """A module of Airflow's or of an absent package. It has every name."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return catalogue.names_in(self.__name__) or StandIn(self.__name__)._decides([])
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return patches.lend(catalogue.find(self.__name__, name))

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing `airflow.decorators.task_group` must not hide the function of that name.
        if not isinstance(value, VirtualModule):
            super().__setattr__(name, value)


def source_of(path: str) -> str | None:
    text = _host.read(path)
    return text and text.removeprefix("\ufeff")


def _importing_frame() -> FrameType | None:
    frame = sys._getframe(2)
    while frame and "importlib" in frame.f_code.co_filename:
        frame = frame.f_back
    return frame if frame and is_users(frame.f_code) else None


def _expects_absence(frame: FrameType) -> bool:
    """Whether the import sits in a `try` that has a plan for when the package is not there."""
    text = source_of(path_of(frame.f_code)) or ""
    return bool(_CATCHES_ABSENCE.search(text)) and any(
        node.lineno <= frame.f_lineno < node.handlers[0].lineno
        and any(
            each.type and _CATCHES_ABSENCE.search(f"except {ast.unparse(each.type)}")
            for each in node.handlers
        )
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Try) and node.handlers
    )


def _means_another(frame: FrameType, name: str, folder: str) -> bool:
    """Whether a bare folder, such as `kafka/`, holds nothing that the file asks of it. An installed package would win."""
    text = source_of(path_of(frame.f_code)) or ""
    asked = re.findall(rf"(?<![\w.]){name}(?:\.|\s+import[\s(]+)(\w+)", text)
    return not any(
        _host.is_folder(base.removeprefix(ROOT)) or _host.read(given.path_to(f"{base}.py")) is not None
        for base in (f"{folder}/{each}" for each in set(asked))
    )


def _means_project(frame: FrameType, name: str) -> bool:
    """A repository that is cloned into the Dags folder imports itself by its name, which only its imports tell."""
    text = source_of(path_of(frame.f_code)) or ""
    if f" {name}." not in text:
        return False
    modules = re.findall(rf"^[ \t]*(?:from|import) +{name}\.([\w.]+)", text, re.MULTILINE)
    paths = [each.replace(".", "/") for each in modules]
    files = [path for path in paths if _host.peek(given.path_to(f"{ROOT}{path}.py")) is not None]
    # One name alone, such as `utils`, may be a coincidence.
    return any("/" in path for path in files) and all(
        path in files or _host.is_folder(path) for path in paths
    )


def _is_far(folder: str, frame: FrameType | None) -> bool:
    """Whether it is `plugins`, or a folder that is searched for the Dag file's sake and not the importing file's."""
    is_near = folder.endswith("/dags") or not frame or frame.f_code.co_filename.startswith(folder)
    return folder.endswith("/plugins") or not is_near


def _working_folder(entry: str) -> str:
    """The given folder, unless the file spells paths from Airflow's home, which lies above it."""
    home, dags, _ = given.location.rpartition("/dags/")
    spelled = dags and _FROM_HOME.search(source_of(entry) or "")
    return home if spelled and not os.path.exists(given.location + spelled[1]) else given.location


def on_pythonpath(folders: list[str]) -> Iterator[str]:
    """The folders that the project's settings put on PYTHONPATH. Any of `folders` may be what they call Airflow's home."""
    paths = [given.path_to(f"{folder.rstrip('/')}/{name}") for folder in folders for name in _SETTINGS_FILES]
    for text in filter(None, map(_host.peek, paths)):
        for entry in ":".join(_PYTHONPATH.findall(text)).split(":"):
            yield from (posixpath.join(folder, _HOME.sub("", entry)) for folder in folders)


def _pass_over_project(folder: str) -> Any:
    """Keeps Python's own finder out of the project, whose modules must be loaded afresh for each run."""
    if not f"{posixpath.normpath(posixpath.join(given.location, folder))}/".startswith(ROOT):
        raise ImportError
    return SimpleNamespace(find_spec=lambda *_: None)


class Importer:
    def __init__(self) -> None:
        self._above: list[str] = []
        self._folders: list[str] = []
        self._loaded: list[str] = []
        self._entry = ""
        self._gaps: set[Gap] = set()
        self.module = ModuleType("")
        self.texts: list[str] = []
        self.import_paths: list[str] = []

    def install(self) -> None:
        finder: Any = self
        # Our own packages are imported afresh in each run, and Python need not search its folders for them.
        first: Any = SimpleNamespace(find_spec=self._find_in_catalogue)
        sys.meta_path[:] = [first, *sys.meta_path, finder]
        sys.path_hooks.insert(0, _pass_over_project)

    def run_entry(self, entry: str, gaps: set[Gap]) -> None:
        """Runs a Dag file, and all that it imports from the project, afresh."""
        for name in self._loaded:
            sys.modules.pop(name, None)
        given.move_to(_host.folder())
        os.chdir(_working_folder(entry))
        parts = given.locate(entry).removeprefix(ROOT).split("/")[:-1]
        self._above = [ROOT + "/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
        self._folders = self._above + [f"{folder}/plugins" for folder in self._above]
        # Airflow searches its Dags folder, and not the Dag file's own.
        self._folders.sort(key=lambda folder: not folder.endswith("/dags"))
        self._folders += [ROOT + path for path in self.import_paths]
        self._entry, self._gaps = entry, gaps
        self.texts = []
        module = self.module = ModuleType(f"unusual_prefix_{posixpath.basename(entry).removesuffix('.py')}")
        self._loaded = [module.__name__]
        sys.modules[module.__name__] = module
        try:
            self._run(entry, module)
        finally:
            if unseen := _host.unseen():
                message = f"This looks for {unseen}. From outside the folder that is open, only what the code imports is served. Open the project's root."
                sites.notes["incomplete-graph", message, -1] = []

    def has_run(self, word: str) -> bool:
        """Whether any file of this run holds a word."""
        return any(word in text for text in self.texts)

    def _find_in_catalogue(self, name: str, *_where: object) -> ModuleSpec | None:
        return self.find_spec(name, None) if name.partition(".")[0] in catalogue.PACKAGES else None

    def find_spec(self, name: str, folders: list[str] | None, _target: object = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if top in catalogue.PACKAGES or (rest and isinstance(sys.modules.get(top), VirtualModule)):
            check_module(name)
            return self._spec(name, None, [])
        frame = None if rest else _importing_frame()
        for folder in folders or chain(self._folders, sys.path, on_pythonpath(self._above)):
            base = posixpath.normpath(posixpath.join(given.location, folder, name.rpartition(".")[2]))
            if not base.startswith(ROOT):
                continue
            for location, package in ((f"{base}/__init__.py", [base]), (f"{base}.py", None)):
                file = given.path_to(location)
                # `sales/sales.py` means its folder by `sales.tables`, and not itself.
                is_itself = not rest and file == self._entry and file.endswith(f"{name}/{name}.py")
                text = None if is_itself else _host.read(file)
                # Where Airflow searches last or not at all, a package with no code of its own is as good as bare.
                is_bare = package and text is not None and not _CODE.search(text) and _is_far(folder, frame)
                if text is not None and not (is_bare and frame and _means_another(frame, name, base)):
                    return self._spec(name, file, package)
            if _host.is_folder(base.removeprefix(ROOT)) and not (frame and _means_another(frame, name, base)):
                return self._spec(name, "", [base])
        if frame and _means_project(frame, name):
            # Its code opens its data files there too.
            _host.show_in_dags_folder(name)
            return self._spec(name, "", [ROOT.rstrip("/")])
        if frame and _expects_absence(frame):
            sites.note("absent-package", f"The sandbox does not have {name}, so the except clause runs.")
            return None
        if frame and name != "typing_extensions":
            sites.note("stand-in", f"The sandbox does not have {name}. A stand-in takes its place.")
        return frame and self._spec(name, None, [])

    def _spec(self, name: str, file: str | None, folders: list[str] | None) -> ModuleSpec:
        self._loaded.append(name)
        loader: Any = self
        spec = ModuleSpec(name, loader, loader_state=file)
        spec.submodule_search_locations = folders
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return VirtualModule(spec.name) if spec.loader_state is None else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__spec__ and module.__spec__.loader_state:
            self._run(module.__spec__.loader_state, module)

    def _run(self, path: str, module: ModuleType) -> None:
        text = source_of(path) or ""
        location = given.locate(path)
        gaps = frozenset(gap for gap in self._gaps if gap.location == location)
        if location not in _compiled or _compiled[location][0] != text:
            _compiled[location] = (text, {})
        codes = _compiled[location][1]
        # Code of Airflow 2's time may look for annotations in a class's body, where this Python no longer puts them.
        flags = __future__.annotations.compiler_flag if target.is_airflow_2 else 0
        if (flags, gaps) not in codes:
            codes[flags, gaps] = compile(bridged(text, gaps), location, "exec", flags, dont_inherit=True)
        if gaps:
            vars(module)[STAND_IN] = make_stand_in
        module.__file__ = location
        self.texts.append(text)
        exec(codes[flags, gaps], vars(module))


importer = Importer()
