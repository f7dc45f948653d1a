"""The sandbox cannot know a deployment's environment. A variable that a file needs as it loads is a stand-in."""

import os
import sys
from types import FrameType
from typing import Any

from dagwright.host.errors import message_of
from dagwright.host.refusals import may_be_caught
from dagwright.host.sites import is_users, sites
from dagwright.host.stand_ins import StandIn


def _is_loading_in(frame: FrameType | None) -> bool:
    if frame and frame.f_code is os.getenv.__code__:
        frame = frame.f_back
    return not StandIn.in_task and frame is not None and is_users(frame.f_code)


def _stand_in_for(name: str) -> StandIn:
    hint = "To give it a value, set it in .env."
    sites.note("stand-in", f"The environment variable {name} is not set here, and is a stand-in. {hint}")
    return StandIn(f"the environment variable {name}")


class Unset:
    """The variables that `getenv` found unset as this file loaded. None is a fine answer, until it causes an error."""

    def __init__(self) -> None:
        self.asked: list[str] = []
        self.needed: set[str] = set()

    def may_explain(self, error: Exception) -> bool:
        """If so, the latest of them is a stand-in when the file is loaded again."""
        suspects = [name for name in self.asked if name not in self.needed]
        if not suspects or "None" not in message_of(error):
            return False
        self.needed.add(suspects[-1])
        return True


unset = Unset()


class Environment(type(os.environ)):
    def __getitem__(self, key: str) -> Any:
        try:
            return super().__getitem__(key)
        except KeyError:
            if not _is_loading_in(sys._getframe(1)) or may_be_caught():
                raise
        return _stand_in_for(key)

    def get(self, key: str, default: Any = None) -> Any:
        value = super().get(key, default)
        if value is not None or not _is_loading_in(sys._getframe(1)):
            return value
        unset.asked.append(key)
        return _stand_in_for(key) if key in unset.needed else None
