"""What the host may ask for. Each job has a process of its own."""

import os
import sys
from collections.abc import Callable
from typing import IO, Any

from dagwright.host.errors import fault_of
from dagwright.host.record import records
from dagwright.host.sites import sites
from dagwright.own import database, host, mirror, real, shortcuts, watch
from dagwright.own.chance import Chance
from dagwright.own.loading import Refusal, load, new_bag
from dagwright.own.planning import plan
from dagwright.own.rendering import render_runs
from dagwright.own.template_faults import template_faults

type Message = dict[str, Any]


def rehearse() -> None:
    """Makes and records a small Dag, and leaves no trace of it."""
    with real.DAG("rehearsal", auto_register=False) as dag:
        step = real.task(retries=1)(lambda given: given)
        first = step.override(task_id="first")(1)
        _ = [first] >> step.override(task_id="second")(first)
    dag.validate()
    records([dag], lambda dag: mirror.Mirror(dag).dag)
    watch.forget()


def warm_up() -> None:
    database.create()
    new_bag()
    # The first use of `@task` has Airflow look through all installed packages for providers.
    real.task(lambda: None)
    mirror.warm_up()
    watch.install()
    shortcuts.install()
    rehearse()


def _is_cycle(refusal: Refusal) -> bool:
    return refusal.dag is not None and "Cycle" in type(refusal.error).__name__


def _fault(refusal: Refusal) -> Message:
    fault = fault_of(refusal.error) if refusal.error else {"code": "load-error", "message": refusal.message}
    if type(refusal.error).__name__ == "AirflowTaskTimeout":
        limit = real.conf.getfloat("core", "dagbag_import_timeout")
        return fault | {
            "code": "limit",
            "message": f"Stopped here, at Airflow's import timeout of {limit:g} s.",
        }
    making = watch.makings.get(id(refusal.dag))
    return ({"site": making.trace[0]} if making and making.trace else {}) | fault


def parse(job: Message, crash: IO[str]) -> Message:
    """Gives a `FileRecord` of `core/python/records.ts`, and the files that were `read`."""
    sites.__init__(enabled=True)
    chance = Chance(job["now"], job["seed"])
    # An argument is recorded as it is written, and not as the text of the file that it names.
    real.DAG.resolve_template_files = lambda _: None
    pid = os.getpid()
    loaded = load(job, crash)
    if os.getpid() != pid:
        os._exit(0)
    # A Dag with a cycle is drawn, and the cycle is shown in it.
    dags = loaded.dags + [each.dag for each in loaded.refusals if _is_cycle(each)]
    order = {key: at for at, key in enumerate(watch.makings)}
    dags.sort(key=lambda dag: order.get(id(dag), 0))
    faults = [_fault(each) for each in loaded.refusals if not _is_cycle(each)]
    result = records(dags, lambda dag: mirror.Mirror(dag).dag)
    result |= {"notes": [], "drew": chance.drew, "clockWasRead": chance.clock_was_read}
    result["templateFaults"] = template_faults(dags)
    result["installed"] = sys.modules["airflow"].__version__
    # A timetable asks Airflow for the time.
    chance.is_for_packages = True
    by_id = {dag.dag_id: dag for dag in dags}
    for each in result["dags"]:
        try:
            if "timetable" in each["timing"]:
                each["timing"] |= plan(by_id[each["id"]], job["now"])
        except Exception as error:
            faults.append(_fault(Refusal(error, "", by_id[each["id"]])))
    return result | {"sites": sites.rows, "read": list(host.texts)} | ({"fault": faults[0]} if faults else {})


def render(job: Message, crash: IO[str]) -> list[list[Message]]:
    Chance(job["now"], job["seed"])
    return render_runs(load(job, crash).dags, job)


def live(job: Message, _crash: IO[str]) -> None:
    # Airflow 2 has no task runner to import.
    from dagwright.own.live.keeper import keep

    keep(job)


JOBS: dict[str, Callable[[Message, IO[str]], Any]] = {"parse": parse, "render": render, "live": live}
