"""Undoes what a run did to the modules that all runs share. In Airflow, each file and each try has a process."""

import sys
from types import ModuleType
from typing import Any

from dagwright.host.sites import ROOT


class Patches:
    def __init__(self) -> None:
        self._modules: dict[str, Any] = {}
        self._callables: dict[ModuleType, dict[str, Any]] = {}
        self._classes: dict[type, dict[str, Any]] = {}
        self._recursion_limit = sys.getrecursionlimit()

    def lend[T](self, value: T) -> T:
        """Notes what one of our classes and its bases hold, before the user's code gets it."""
        for cls in value.__mro__[:-1] if isinstance(value, type) else ():
            if cls not in self._classes:
                self._classes[cls] = dict(vars(cls))
        return value

    def undo(self) -> bool:
        """New modules are kept as they are, if they are Python's or ours. Says if any are."""
        sys.setrecursionlimit(self._recursion_limit)
        for cls, members in self._classes.items():
            _restore(cls, members)
        self._classes.clear()
        known = len(self._modules)
        for name in sys.modules.keys() - self._modules.keys():
            module = sys.modules[name]
            members = vars(module) if isinstance(module, ModuleType) else {}
            if str(members.get("__file__")).startswith(ROOT):
                self._restore_imports_of(members)
            if known and not _is_shared(members):
                del sys.modules[name]
                continue
            self._modules[name] = module
            if members:
                self._callables.setdefault(
                    module, {key: each for key, each in members.items() if callable(each)}
                )
        sys.modules.update(self._modules)
        return len(self._modules) > known

    def _restore_imports_of(self, members: dict[str, Any]) -> None:
        """Looking at every module would slow each keystroke."""
        for each in members.values():
            if type(each) is ModuleType and each in self._callables:
                vars(each).update(self._callables[each])


def _restore(cls: type, members: dict[str, Any]) -> None:
    now = vars(cls)
    for name in now.keys() - members.keys():
        type.__delattr__(cls, name)
    for name, member in members.items():
        if name not in now or now[name] is not member:
            type.__setattr__(cls, name, member)


def _is_shared(members: dict[str, Any]) -> bool:
    """Whether Python found it outside the project. Ours for Airflow and for stand-ins have no origin."""
    spec = members.get("__spec__")
    return spec is not None and spec.origin is not None and not spec.origin.startswith(ROOT)


patches = Patches()
