"""A real Dag's schedule and assets, as the recorder knows them."""

from datetime import timedelta
from typing import Any

from dagwright.sdk import assets, timetables


def asset_of(theirs: Any) -> assets.AssetCondition | None:
    names = {kind.__name__.replace("Dataset", "Asset") for kind in type(theirs).__mro__}
    if names & {"AssetAll", "AssetAny"}:
        kind = assets.AssetAll if "AssetAll" in names else assets.AssetAny
        return kind(*filter(None, map(asset_of, theirs.objects)))
    if "AssetAlias" in names:
        return assets.AssetAlias(theirs.name)
    if "Asset" in names:
        return assets.Asset(
            getattr(theirs, "name", None), theirs.uri, watchers=getattr(theirs, "watchers", ())
        )
    if "AssetRef" in names:
        return assets.Asset.ref(name=getattr(theirs, "name", None), uri=getattr(theirs, "uri", None))
    return None


def _trigger_options(timetable: Any) -> dict[str, Any]:
    return {
        "timezone": timetable._timezone,
        "interval": timetable._interval,
        "run_immediately": getattr(timetable, "_run_immediately", False),
    }


def _schedule(timetable: Any) -> Any:
    """A timetable that the simulator does not have is given back as it is."""
    kind = type(timetable)
    match kind.__name__.replace("Dataset", "Asset") if kind.__module__.startswith("airflow.") else None:
        case "NullTimetable":
            return None
        case "OnceTimetable" | "ContinuousTimetable":
            return timetable.summary
        case "AssetTriggeredTimetable":
            return asset_of(getattr(timetable, "asset_condition", None) or timetable.dataset_condition)
        case "AssetOrTimeSchedule":
            condition = getattr(timetable, "asset_condition", None) or timetable.dataset_condition
            return timetables.AssetOrTimeSchedule(
                timetable=_schedule(timetable.timetable), assets=asset_of(condition)
            )
        case "CronTriggerTimetable":
            return timetables.CronTriggerTimetable(timetable._expression, **_trigger_options(timetable))
        case "MultipleCronTriggerTimetable":
            crons = [each._expression for each in timetable._timetables]
            options = _trigger_options(timetable._timetables[0])
            return timetables.MultipleCronTriggerTimetable(*crons, **options)
        case "DeltaTriggerTimetable":
            return timetables.DeltaTriggerTimetable(timetable._delta, interval=timetable._interval)
        case "CronDataIntervalTimetable":
            return timetables.CronDataIntervalTimetable(timetable._expression, timetable._timezone)
        case "DeltaDataIntervalTimetable":
            return timetables.DeltaDataIntervalTimetable(timetable._delta)
        case "EventsTimetable":
            return timetables.EventsTimetable(timetable.event_dates, timetable.restrict_to_events)
    return timetable


def schedule_of(dag: Any) -> Any:
    written = dag.schedule if hasattr(dag, "schedule") else dag.schedule_interval
    return written if isinstance(written, (str, timedelta)) else _schedule(dag.timetable)
