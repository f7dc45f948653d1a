"""Stands for `_host`, which the sandbox supplies to the code that both engines share."""

import site
import sys
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from dagwright.own.channel import Channel

settings: dict[str, Any] = {}
"""What `own-python/process.ts` starts with, and `scratch`: a folder that goes when the process does."""

channel: Channel | None = None
"""Set in the process of a job."""

texts: dict[str, str | None] = {}
"""The project's files that the job has read, and so depends on."""
_sent_ahead: dict[str, str | None] = {}


def connect(start: dict[str, Any], scratch: str) -> None:
    settings.update(start, scratch=scratch)
    sys.modules["_host"] = sys.modules[__name__]


def root() -> str:
    return settings["root"]


def folder() -> str:
    return settings["folder"]


def installed() -> list[str]:
    places = (sys.prefix, sys.base_prefix, *site.getsitepackages(), settings["scratch"])
    return [f"{place}/" for place in places if place.startswith(root())]


def constant(name: str) -> str:
    return settings["constants"][name]


def zone_offset(zone: str, epoch_ms: float) -> float | None:
    offset = datetime.fromtimestamp(epoch_ms / 1000, UTC if zone == "UTC" else ZoneInfo(zone)).utcoffset()
    return None if offset is None else offset.total_seconds()


def attach(to_server: Channel | None, sent_ahead: dict[str, str | None] | None = None) -> None:
    global channel, _sent_ahead
    channel, _sent_ahead = to_server, sent_ahead or {}
    texts.clear()


def read(path: str) -> str | None:
    """A file's text as the host has it, saved or not."""
    if channel and path not in texts:
        if path in _sent_ahead:
            texts[path] = _sent_ahead[path]
        else:
            channel.send({"ask": path})
            texts[path] = channel.receive().get("text")
    return texts.get(path)


peek = read


def set_clock(_now: float) -> None:
    """The sandbox's clock is not in use."""
