"""What the host calls. What goes in and out is JSON text."""

import ast
import gc
import json
import random
import warnings
from typing import Any

from dagwright.host import process
from dagwright.host.errors import fault_of
from dagwright.host.guard import guard
from dagwright.host.importer import importer
from dagwright.host.loading import load
from dagwright.host.patches import patches
from dagwright.host.record import records
from dagwright.host.sites import given, sites
from dagwright.host.stand_ins import StandIn
from dagwright.host.syntax import tree_of
from dagwright.host.target import target
from dagwright.host.template_faults import template_faults
from dagwright.run import context
from dagwright.run.comm import Waiting, comm
from dagwright.run.logs import Log
from dagwright.run.runner import Runner, step
from dagwright.sdk import secrets
from dagwright.sdk.callables import forget_parameters
from dagwright.sdk.yaml import forget_constructors


def start(limits: str) -> None:
    process.limits.update(json.loads(limits))
    process.seal()
    warnings.simplefilter("ignore")
    importer.install()
    patches.undo()
    # All that exists now stays for good, and the collector need not look at it on each keystroke.
    gc.freeze()


def _begin(request: dict[str, Any]) -> Log:
    has_new_modules = patches.undo()
    sites.__init__(enabled="replies" not in request)
    comm.__init__(request.get("replies"))
    forget_parameters()
    forget_constructors()
    target.version = tuple(request["target"])
    importer.import_paths = request["importPaths"]
    context.current = {}
    secrets.revealed.clear()
    secrets.variables = dict(request.get("variables", {}))
    StandIn.in_task = False
    process.restart(request["now"], request["seed"], request["env"])
    # A Dag is full of cycles, which would pile up faster than the collector comes by itself.
    gc.collect()
    if has_new_modules:
        gc.freeze()
    guard.arm(request["tooLong"])
    return Log()


def parse(text: str) -> str:
    request = json.loads(text)
    _begin(request)
    undrawn = random.getstate()
    try:
        dags = load(request["entry"])
        faults = template_faults(dags, given.locate(request["entry"]))
        result = records(dags) | {"templateFaults": faults}
    except BaseException as error:
        guard.release()
        result = {"dags": [], "failures": [], "fault": fault_of(guard.halted or error)}
    notes = [
        {"code": code, "message": message, "trace": trace}
        for (code, message, _), trace in sites.notes.items()
    ]
    return json.dumps(result | {"notes": notes, "sites": sites.rows, "drew": random.getstate() != undrawn})


def run(text: str) -> str:
    """Runs a try from its start, until it ends or needs a reply that it has not been given."""
    request = json.loads(text)
    startup = request["startup"]
    runner = Runner(
        startup, _begin(request), request["entry"], renders_only=request.get("rendersOnly", False)
    )
    ti = startup["ti"]
    try:
        step(1)
        step(2)
        step(3, {name: ti[name] for name in ("dag_id", "task_id", "run_id", "try_number", "map_index")})
        dags = {dag.dag_id: dag for dag in load(request["entry"])}
        task = dags[ti["dag_id"]].task_dict.get(ti["task_id"]) if ti["dag_id"] in dags else None
        step(4, {"found": task is not None})
        terminal = runner.run(task) if task else runner.removed()
        if guard.halted:
            raise guard.halted
    except BaseException as thrown:
        error = guard.halted or thrown
        guard.arm(guard.too_long)
        terminal = None if isinstance(error, Waiting) else runner.abort(error)
    if terminal:
        comm.emit({"type": "frame", "frame": [0, terminal, None]})
        comm.emit({"type": "exit", "code": 0})
    return f"[{','.join(f'[{at},{output}]' for at, output in comm.outputs)}]"


def syntax(text: str) -> str:
    return json.dumps(tree_of(ast.parse(json.loads(text))))
