"""Makes the one interpreter look like a new process to each run, with a virtual clock and no way out."""

import asyncio
import dataclasses
import functools
import getpass
import os
import posix
import random
import socket
import subprocess
import sys
import tempfile
import time
import typing
import zoneinfo
from collections.abc import Callable
from types import CodeType
from typing import Any

import _host
from dagwright.host.environment import Environment
from dagwright.host.guard import PastLimit, guard
from dagwright.host.sites import ROOT
from dagwright.host.stand_ins import StandIn
from dagwright.sdk.zones import Timezone

_SCRATCH = "/tmp"
_PATH = list(sys.path)

limits: dict[str, int] = {}
"""`core/limits.ts`, as the host hands it over."""


class Clock:
    """Seconds since the epoch. Only sleeping and waiting for a reply move it."""

    def __init__(self, now: float = 0) -> None:
        self.sleeps = 0
        self.alarm: tuple[float, BaseException] | None = None
        self.move_to(now)

    def move_to(self, now: float) -> None:
        self.now = now
        _host.set_clock(now * 1000)

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.sleeps += 1
        if self.sleeps > limits["timers"]:
            guard.halt(PastLimit(f"Stopped here, past the limit of {limits['timers']:,} sleeps."))
        if self.alarm and self.now + seconds >= self.alarm[0]:
            (at, error), self.alarm = self.alarm, None
            self.move_to(at)
            raise error
        self.move_to(self.now + seconds)


clock = Clock()


def finish(awaitable: Any) -> Any:
    """Runs a coroutine that waits for nothing but time."""
    try:
        awaitable.send(None)
    except StopIteration as done:
        return done.value
    return StandIn("asyncio")()


async def _sleep(seconds: float, result: Any = None) -> Any:
    clock.sleep(max(0, seconds))
    return result


def _outside(name: str) -> Callable[..., Any]:
    return lambda *_args, **_kwargs: StandIn(name)()


@functools.lru_cache(1024)
def _compiled(source: str) -> CodeType:
    """A dataclass writes its methods as text, which is the same in each run that imports it."""
    return compile(source, "<string>", "exec")


def seal() -> None:
    replacements: list[tuple[Any, dict[str, Any]]] = [
        (time, {"sleep": clock.sleep, "monotonic": lambda: clock.now, "perf_counter": lambda: clock.now}),
        (asyncio, {"sleep": _sleep, "run": finish}),
        (dataclasses, {"exec": lambda source, *scopes: exec(_compiled(source), *scopes)}),
        (zoneinfo, {"ZoneInfo": Timezone}),
        (os, {"urandom": random.randbytes, "system": _outside("os.system"), "popen": _outside("os.popen")}),
        (os, {name: _outside(f"os.{name}") for name in ("_exit", "abort")}),
        (getpass, {"getuser": lambda: StandIn("the user's name")}),
        (os.environ, {"__class__": Environment}),
        (posix, {"system": _outside("os.system")}),
        (random, {"_urandom": random.randbytes}),
        (tempfile, {"_Random": lambda: random, "tempdir": _SCRATCH}),
        (subprocess, {name: _outside("subprocess") for name in ("run", "call", "check_output")}),
        (subprocess.Popen, {"__new__": _outside("subprocess")}),
        (
            socket,
            {name: _outside("socket") for name in ("getaddrinfo", "gethostbyname", "create_connection")},
        ),
        (socket.socket, {name: _outside("socket") for name in ("connect", "connect_ex", "bind", "sendto")}),
    ]
    for owner, members in replacements:
        for name, member in members.items():
            setattr(owner, name, member)


def restart(now_ms: float, seed: float, env: dict[str, str]) -> None:
    clock.__init__(now_ms / 1000)
    random.seed(seed)
    os.environ.clear()
    os.environ.update({"AIRFLOW_HOME": ROOT.rstrip("/"), "HOME": _SCRATCH, **env})
    sys.path[:] = _PATH
    # `Optional[Config]` is remembered, and with it the whole module of an earlier run.
    for forget in vars(typing)["_cleanups"]:
        forget()
    os.chdir(ROOT)
