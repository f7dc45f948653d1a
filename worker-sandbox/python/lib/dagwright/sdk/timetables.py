"""Airflow's own timetables. Each only tells its settings: `core/simulator/schedule` works out the runs."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from dagwright.host.refusals import refuse
from dagwright.host.stand_ins import StandIn
from dagwright.sdk import pendulum
from dagwright.sdk.assets import AssetAll, AssetCondition

type Timing = dict[str, Any]
"""The `timing` of `core/python/records.ts`."""


def zone_name(zone: Any) -> str:
    """A zone with no name of its own is its offset, such as `+09:00`."""
    zone = pendulum.timezone(zone) or UTC
    if isinstance(key := getattr(zone, "key", None), str):
        return key
    offset = zone.utcoffset(None) if isinstance(zone, tzinfo) else None
    return datetime(2000, 1, 1, tzinfo=zone).isoformat()[19:25] if offset else "UTC"


class _Timetable:
    def __init__(self, *lengths: Any, **timing: Any) -> None:
        # A `relativedelta` has no fixed length, and a subclass may choose its own runs.
        is_simulated = (
            type(self).__module__ == __name__
            and all(isinstance(each, timedelta) for each in lengths)
            and not StandIn.named_in(repr(timing))
        )
        self._timing = timing if is_simulated else {"timetable": type(self).__name__}


def _check_step(delta: Any) -> None:
    if isinstance(delta, (int, float, str)) or (isinstance(delta, timedelta) and delta <= timedelta()):
        refuse(ValueError("A timetable's step must be a timedelta above zero"), delta)


def _seconds(length: Any) -> float | None:
    return length.total_seconds() if isinstance(length, timedelta) else None


def _cadence(interval: Any, run_immediately: Any = False, **more: Any) -> Timing:
    if _seconds(interval):
        more["interval"] = _seconds(interval)
    if run_immediately is not False:
        more["runImmediately"] = run_immediately is True or _seconds(run_immediately) or 0
    return {"cadence": more} if more else {}


class CronTriggerTimetable(_Timetable):
    def __init__(
        self, cron: str, *, timezone: Any, interval: Any = timedelta(), run_immediately: Any = False
    ) -> None:
        super().__init__(
            interval, cron=cron, timeZone=zone_name(timezone), **_cadence(interval, run_immediately)
        )


class MultipleCronTriggerTimetable(_Timetable):
    def __init__(
        self, *crons: str, timezone: Any, interval: Any = timedelta(), run_immediately: Any = False
    ) -> None:
        if not crons:
            raise ValueError("MultipleCronTriggerTimetable needs at least one cron expression")
        cadence = _cadence(interval, run_immediately, crons=[str(cron) for cron in crons])
        super().__init__(interval, timeZone=zone_name(timezone), **cadence)


class DeltaTriggerTimetable(_Timetable):
    def __init__(self, delta: Any, *, interval: Any = timedelta()) -> None:
        _check_step(delta)
        super().__init__(delta, interval, every=_seconds(delta), **_cadence(interval))


class CronDataIntervalTimetable(_Timetable):
    def __init__(self, cron: str, timezone: Any) -> None:
        super().__init__(cron=cron, timeZone=zone_name(timezone), dataIntervals=True)


class DeltaDataIntervalTimetable(_Timetable):
    def __init__(self, delta: Any) -> None:
        _check_step(delta)
        super().__init__(delta, every=_seconds(delta), dataIntervals=True)


class EventsTimetable(_Timetable):
    def __init__(
        self,
        event_dates: Iterable[datetime],
        restrict_to_events: bool = False,
        presorted: bool = False,
        description: str | None = None,
    ) -> None:
        events = [each.astimezone(UTC).isoformat() for each in sorted(event_dates)]
        super().__init__(cadence={"events": events, "restrictToEvents": bool(restrict_to_events)})


class NullTimetable(_Timetable):
    pass


class OnceTimetable(_Timetable):
    def __init__(self) -> None:
        super().__init__(cron="@once")


class ContinuousTimetable(_Timetable):
    def __init__(self) -> None:
        super().__init__(cron="@continuous")


class AssetOrTimeSchedule:
    def __init__(self, *, timetable: Any, assets: Any) -> None:
        if isinstance(timetable, (str, timedelta)):
            refuse(
                TypeError("AssetOrTimeSchedule takes a timetable, such as CronTriggerTimetable"), timetable
            )
        self.timetable = timetable
        self.assets = assets


def timing_of(schedule: Any) -> Timing | None:
    """None for a timetable that is not one of these."""
    if isinstance(schedule, (list, tuple, set)):
        return timing_of(AssetAll(*schedule)) if schedule else {}
    if isinstance(schedule, AssetCondition):
        return {"assets": schedule._record()}
    if isinstance(schedule, _Timetable):
        return vars(schedule).get("_timing")
    if isinstance(schedule, str):
        return {"cron": schedule}
    if isinstance(schedule, timedelta):
        return {"every": schedule.total_seconds()}
    return {} if schedule is None else None
