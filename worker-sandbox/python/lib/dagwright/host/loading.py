"""Loads a Dag file, as far as that can be done without what the sandbox lacks."""

import re

from dagwright.host.environment import unset
from dagwright.host.errors import describe, user_entries
from dagwright.host.gaps import Gap, gap_behind
from dagwright.host.guard import guard
from dagwright.host.importer import importer, source_of
from dagwright.host.sites import sites
from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.sdk import airflow_2, opaque
from dagwright.sdk.dag import DAG, declaring

_MOST_GAPS = 25
_MAKES_DAG = re.compile(r"\bDAG\(|@dag\b")


def _found() -> list[DAG]:
    """As Airflow finds them: made in a `with` block or by `@dag`, or held by a global."""
    held = [value for value in vars(importer.module).values() if isinstance(value, DAG)]
    return list(dict.fromkeys(declaring.registered + held))


def _stop_short(entry: str, error: Exception, gap: Gap) -> None:
    trace = [sites.at(each.tb_frame.f_code, each.tb_lasti) for each in user_entries(error)]
    message = f"The file is not seen past this line, as the sandbox does not have {gap.cause}. Without it: {describe(error)}"
    sites.notes["incomplete-graph", message, trace[0]] = trace
    for dag in _found():
        vars(opaque.add_task(gap.cause, dag))["_trace"] = trace
    if _MAKES_DAG.search(source_of(entry) or ""):
        opaque.calls[None] = opaque.Call(gap.cause, "", None, None, [], trace)


def load(entry: str) -> list[DAG]:
    gaps: set[Gap] = set()
    unset.__init__()
    while True:
        declaring.__init__()
        sites.__init__(enabled=sites.enabled)
        StandIn.forget()
        opaque.calls.clear()
        try:
            importer.run_entry(entry, gaps)
        except Exception as error:
            gap = None if guard.halted else gap_behind(error)
            if not gap:
                if not guard.halted and unset.may_explain(error):
                    continue
                raise
            if gap not in gaps and len(gaps) < _MOST_GAPS:
                gaps.add(gap)
                continue
            _stop_short(entry, error, gap)
        if guard.halted:
            raise guard.halted
        dags = opaque.fill_in(_found(), entry.removesuffix(".py"))
        for dag in dags if target.is_airflow_2 else ():
            airflow_2.apply_defaults(dag)
        return dags
