"""The warm process. It imports Airflow once, and forks for each job, so that no job sees what another did."""

import ast
import faulthandler
import gc
import importlib
import json
import mmap
import os
import re
import select
import signal
import sys
from contextlib import suppress
from typing import Any, NoReturn

from dagwright.host.sites import given, is_in_project
from dagwright.host.syntax import tree_of
from dagwright.own import home, host
from dagwright.own.channel import Channel, HostChannel
from dagwright.own.overlay import compile_from_text
from dagwright.own.warmth import Warmth, claim_memory, file_of

type Message = dict[str, Any]

_PAUSE_SECONDS = 0.04
_FRAME = re.compile(r'File "(.*)", line (\d+)')


def _crash_file() -> str:
    return f"{host.settings['scratch']}/crash"


def _answer(job: Message) -> Message:
    from dagwright.own.jobs import JOBS

    with open(_crash_file(), "w") as crash:
        try:
            return {"result": JOBS[job["job"]](job, crash)}
        except Exception as error:
            return {"failed": f"{type(error).__name__}: {error}"}
        finally:
            faulthandler.cancel_dump_traceback_later()


def _work(channel: Channel) -> NoReturn:
    """The life of a job's process, which begins before its job is known."""
    from dagwright.own import database
    from dagwright.own.jobs import rehearse

    try:
        os.setpgid(0, 0)
        database.empty()
        # Nearly all that a Dag file makes is kept, so collecting is wasted.
        gc.set_threshold(100_000)
        known = set(sys.modules)
        # The first touch of each page of shared memory copies it. That is done while no one waits.
        if not select.select([channel], [], [], _PAUSE_SECONDS)[0]:
            with suppress(Exception):
                rehearse()
            claim_memory()
        job = channel.receive()
        host.attach(channel, job.get("texts"))
        home.set_environment(job["env"])
        env = dict(os.environ)
        answer = json.dumps(_answer(job), separators=(",", ":"))
        files = {name: file_of(sys.modules.get(name)) for name in list(sys.modules) if name not in known}
        imported = [name for name, file in files.items() if file and not is_in_project(file)]
        channel.send({"imported": imported if dict(os.environ) == env else []})
        # Our home stands for the project's root, and has another name in each process.
        ours, root = (json.dumps(each)[1:-1] for each in (home.location(), host.root()[:-1]))
        channel.write(answer.replace(ours, root).encode())
    finally:
        os._exit(0)


def _death(status: int) -> Message:
    """Why a job gave no answer, and where in the project it was."""
    with open(_crash_file(), errors="replace") as crash:
        report = crash.read()
    code = os.waitstatus_to_exitcode(status)
    how = f"with exit code {code}" if code >= 0 else f"by {signal.Signals(-code).name}"
    places = [
        {"file": given.path_to(file), "line": int(line)}
        for file, line in _FRAME.findall(report)
        if is_in_project(file)
    ]
    return {"died": {"how": None if report.startswith("Timeout") else how, **(places[0] if places else {})}}


def _attend(to_host: Channel, to_job: Channel, pid: int) -> tuple[bytes | None, list[str]]:
    """Passes on a job's questions, until it answers, ends or is cancelled."""
    imported: list[str] = []
    while True:
        while to_job.has_line():
            line = to_job.line()
            if line.startswith(b'{"imported"'):
                imported = json.loads(line)["imported"]
            elif line.startswith((b'{"ask"', b'{"tell"')):
                to_host.write(line)
            else:
                return line, imported
        while to_host.has_line():
            if (line := to_host.line()).startswith(b'{"cancel"'):
                return None, []
            with suppress(OSError):
                to_job.write(line)
        ready = select.select([to_host, to_job], [], [], 0.2)[0]
        if not all(each.fill() for each in ready):
            return None, []
        # A process that the job forked may hold its pipe open.
        if not ready and os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return None, []


def _fork(to_host: Channel, running: mmap.mmap) -> tuple[Channel, int]:
    down, up = os.pipe(), os.pipe()
    to_job, to_server = Channel(up[0], down[1]), Channel(down[0], up[1])
    open(_crash_file(), "w").close()
    pid = os.fork()
    if pid == 0:
        to_host.close()
        to_job.close()
        _work(to_server)
    running[:] = pid.to_bytes(8)
    to_server.close()
    with suppress(OSError):
        os.setpgid(pid, pid)
    return to_job, pid


def _run(job: Message, to_host: Channel, to_job: Channel, pid: int) -> list[str]:
    """Gives the installed modules that the job imported."""
    to_job.send(job)
    answer, imported = _attend(to_host, to_job, pid)
    if answer:
        to_host.write(answer)
    # With whatever it started.
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    to_job.close()
    if not answer:
        to_host.send(_death(status))
    return imported


def serve(requests: int, answers: int, running: mmap.mmap) -> None:
    """It ends when what it has imported is out of date, and the host starts another."""
    to_host = HostChannel(requests, answers)
    given.move_to(host.folder())
    home.prepare()
    compile_from_text()
    try:
        version = importlib.import_module("airflow").__version__
    except (ModuleNotFoundError, AttributeError) as error:
        if error.name not in ("airflow", "__version__"):
            raise
        to_host.send({"airflow": None})
        return
    from dagwright.own.jobs import warm_up

    warm_up()
    warmth = Warmth()
    to_host.send({"airflow": version})
    spare = _fork(to_host, running)
    while True:
        job = to_host.receive()
        if job.get("job") == "syntax":
            to_host.send({"result": tree_of(ast.parse(job["text"]))})
        elif job.get("job") == "check":
            if warmth.is_stale():
                return
            to_host.send({"result": None})
        elif "job" in job:
            if not warmth.suits(job["env"]):
                return
            imported = _run(job, to_host, *spare)
            running[:] = bytes(8)
            warmth.take(imported, job["env"])
            spare = _fork(to_host, running)
