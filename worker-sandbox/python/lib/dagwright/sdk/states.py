"""Airflow's enumerations."""

from enum import IntEnum, StrEnum

TriggerRule = StrEnum(
    "TriggerRule",
    "ALL_SUCCESS ALL_FAILED ALL_DONE ALL_DONE_MIN_ONE_SUCCESS ALL_DONE_SETUP_SUCCESS ALL_SKIPPED ONE_SUCCESS ONE_FAILED ONE_DONE NONE_FAILED NONE_FAILED_MIN_ONE_SUCCESS NONE_SKIPPED ALWAYS",
)
WeightRule = StrEnum("WeightRule", "DOWNSTREAM UPSTREAM ABSOLUTE")
DagRunState = StrEnum("DagRunState", "QUEUED RUNNING SUCCESS FAILED")
DagRunType = StrEnum("DagRunType", "MANUAL SCHEDULED ASSET_TRIGGERED")
TaskInstanceState = StrEnum(
    "TaskInstanceState",
    "REMOVED SCHEDULED QUEUED RUNNING SUCCESS RESTARTING FAILED UP_FOR_RETRY UP_FOR_RESCHEDULE UPSTREAM_FAILED SKIPPED DEFERRED",
)
WeekDay = IntEnum("WeekDay", "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY")


def _states(names: str) -> frozenset[TaskInstanceState]:
    return frozenset(TaskInstanceState[name] for name in names.split())


_finished = _states("SUCCESS FAILED SKIPPED UPSTREAM_FAILED REMOVED")
State = type(
    "State",
    (),
    {
        **TaskInstanceState.__members__,
        "NONE": None,
        "task_states": (None, *TaskInstanceState),
        "dag_states": tuple(DagRunState),
        "finished": _finished,
        "unfinished": frozenset([None, *TaskInstanceState]) - _finished,
        "failed_states": _states("FAILED UPSTREAM_FAILED"),
        "success_states": _states("SUCCESS SKIPPED"),
    },
)
