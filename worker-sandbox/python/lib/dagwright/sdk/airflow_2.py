"""Where Airflow 2 differs from Airflow 3, as the source of 2.10 has it."""

from datetime import timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import _host
from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.sdk import pendulum
from dagwright.sdk.states import TriggerRule
from dagwright.sdk.timetables import CronDataIntervalTimetable, DeltaDataIntervalTimetable, timing_of

if TYPE_CHECKING:
    from dagwright.sdk.dag import DAG

_TRIGGER_RULES = {"dummy": "always", "none_failed_or_skipped": "none_failed_min_one_success"}
_DAYS = ("next", "prev", "yesterday", "tomorrow")
_NEW_KEYS = frozenset(_host.constant("context_keys").split())
_OLD_KEYS = (_NEW_KEYS - {"start_date", "task_reschedule_count", "triggering_asset_events"}).union(
    """execution_date next_execution_date prev_execution_date prev_execution_date_success conf
    triggering_dataset_events""".split()
    + [f"{day}_ds{ending}" for day in _DAYS for ending in ("", "_nodash")]
)


OldTriggerRule = StrEnum("TriggerRule", [*TriggerRule.__members__, *map(str.upper, _TRIGGER_RULES)])


def context_keys() -> frozenset[str]:
    """The parameters that the target fills from a task's context."""
    return _OLD_KEYS if target.is_airflow_2 else _NEW_KEYS


def apply_defaults(dag: DAG) -> None:
    """A Dag with a start date runs daily and catches up, unless it says otherwise. A run covers an interval."""
    given = vars(dag)
    if dag.start_date or "start_date" in dag.default_args:
        given.setdefault("schedule", timedelta(days=1))
        if dag.schedule is not None:
            given.setdefault("catchup", True)
    if isinstance(dag.schedule, timedelta):
        given["schedule"] = DeltaDataIntervalTimetable(dag.schedule)
    elif isinstance(dag.schedule, str) and dag.schedule not in ("@once", "@continuous"):
        given["schedule"] = CronDataIntervalTimetable(dag.schedule, dag.timezone)
    for task in dag.tasks:
        if isinstance(task.trigger_rule, str) and task.trigger_rule in _TRIGGER_RULES:
            vars(task)["trigger_rule"] = _TRIGGER_RULES[task.trigger_rule]


def _previous_date(dag: DAG, logical: Any) -> Any:
    timing = timing_of(dag.schedule) or {}
    if not timing.get("dataIntervals"):
        return None
    if "every" in timing:
        return logical - timedelta(seconds=timing["every"])
    tick = _host.previous_tick(timing["cron"], timing.get("timeZone", "UTC"), logical.timestamp() * 1000)
    return tick and pendulum.parse(tick)


def old_context(context: dict[str, Any]) -> dict[str, Any]:
    """The keys that Airflow 3 has dropped."""
    logical, run = context.get("logical_date"), context["dag_run"]
    if not target.is_airflow_2 or not logical:
        return {}
    is_triggered = not run.run_id.startswith(("scheduled__", "backfill__", "asset_triggered__"))
    has_next = (timing_of(context["dag"].schedule) or {}).keys() & {"dataIntervals", "timetable", "cadence"}
    dates = {
        "next": logical if is_triggered else context["data_interval_end"] if has_next else None,
        "prev": logical if is_triggered else _previous_date(context["dag"], logical),
        "yesterday": logical - timedelta(days=1),
        "tomorrow": logical + timedelta(days=1),
    }
    vars(run).update(execution_date=logical, external_trigger=is_triggered)
    vars(context["ti"]).update(execution_date=logical)
    return {
        "execution_date": logical,
        "next_execution_date": dates["next"],
        "prev_execution_date": dates["prev"],
        "prev_execution_date_success": StandIn("the history of runs"),
        "conf": StandIn("the configuration of Airflow"),
        "triggering_dataset_events": {
            asset.uri: events for asset, events in context["triggering_asset_events"].items()
        },
    } | {
        f"{day}_ds{ending}": date and date.strftime(pattern)
        for day, date in dates.items()
        for ending, pattern in (("", "%Y-%m-%d"), ("_nodash", "%Y%m%d"))
    }
