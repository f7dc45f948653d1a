"""What a real Airflow has. `scripts/airflow/record_signatures.py` writes `signatures.json`."""

import json
import opcode
import sys
from collections.abc import Container
from typing import Any

import _host
from dagwright.host.refusals import did_you_mean, refuse
from dagwright.host.sites import user_frame
from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target

RECORD: dict[str, Any] = json.loads(_host.constant("signatures"))

_STANDARD = "airflow.providers.standard"

# What Airflow's source has gained since the recorded version: names by module, and arguments by class.
_NEWER = {
    "airflow.sdk": """AllowedKeyMapper AssetAccessControl AssetAndTimeSchedule AssetDeadline AssetOrTimeSchedule
        AssetTriggeredTimetable AsyncCallback BaseAsyncOperator BaseBranchOperator BaseDeadlineReference BaseXCom
        BranchMixIn CallbackMeta CallbackSource ChainMapper ChainRetryPolicy CronDataIntervalTimetable
        CronPartitionTimetable CronTriggerTimetable DayWindow DeadlineAlert DeadlineReference
        DeltaDataIntervalTimetable DeltaTriggerTimetable EventsTimetable ExceptionRetryPolicy ExternalClearTarget
        FanOutMapper FixedKeyMapper HourWindow IdentityMapper LoopDecision MinimumCount MonthWindow
        MultipleCronTriggerTimetable NEVER_EXPIRE PartitionMapper PartitionedAssetTimetable PartitionedAtRuntime
        ProductMapper QuarterWindow ResumableJobMixin RetryAction RetryDecision RetryPolicy RetryRule RollupMapper
        SecretCache SegmentWindow SkipMixin StartOfDayMapper StartOfHourMapper StartOfMonthMapper
        StartOfQuarterMapper StartOfWeekMapper StartOfYearMapper SyncCallback TaskInstance WaitForAll WeekWindow
        Window YearWindow conf configuration deadline_reference lineage macros observability result serde
        task_handler""",
    f"{_STANDARD}.operators": "connection on_demand",
    f"{_STANDARD}.sensors": "asset websocket",
    f"{_STANDARD}.triggers": "asset websocket",
    f"{_STANDARD}.triggers.file": "DirectoryFileDeleteTrigger",
    "BaseOperator": "depends_on_previous_tasks render_template_as_native_obj",
    "DAG": "allowed_run_types rerun_with_latest_version",
    "HITLOperator": "response_timeout",
    "TaskGroup": "doc_md",
    "TriggerDagRunOperator": "durable run_after",
}


def with_newer(recorded: str, *owners: str) -> frozenset[str]:
    return frozenset(" ".join([recorded, *(_NEWER.get(owner, "") for owner in owners)]).split())


_MODULES = {module: with_newer(names, module) for module, names in RECORD["modules"].items()}


_MEMBERS = {kind: frozenset(RECORD[kind]["has"].split()) for kind in ("dag", "group", "task")}


def unset_member(owner: Any, kind: str, name: str, options: Container[str]) -> Any:
    """An option that was not given has Airflow's default. Any other member that only Airflow has is a stand-in."""
    if name in options:
        default = RECORD[kind]["defaults"].get(name)
        # Code may add to a list, and expects that to last.
        return vars(owner).setdefault(name, default.copy()) if isinstance(default, (list, dict)) else default
    # There is no recording of Airflow 2, whose Dags have many more.
    if name in _MEMBERS[kind] or (kind == "dag" and target.is_airflow_2 and not name.startswith("_")):
        made = StandIn(f"{type(owner).__name__}.{name}")
        return made._decides(made)
    raise AttributeError(f"{type(owner).__name__!r} object has no attribute {name!r}")


def check_module(module: str) -> None:
    parent, _, name = module.rpartition(".")
    if parent.startswith(_STANDARD) and parent in _MODULES and name not in _MODULES[parent]:
        hint = did_you_mean(name, _MODULES[parent])
        refuse(ModuleNotFoundError(f"No module named {module!r}.{hint}", name=module))


def check_name(module: str, name: str) -> None:
    """A module that was not recorded has every name."""
    if module not in _MODULES or name in _MODULES[module] or name.startswith("_"):
        return
    frame = user_frame(sys._getframe())
    step = opcode.opname[frame.f_code.co_code[frame.f_lasti]] if frame else None
    # Python looks for a name as it starts on an import, and asks for it again in earnest.
    if step in ("IMPORT_NAME", "CALL_INTRINSIC_1"):
        return
    homes = [each for each, names in _MODULES.items() if name in names]
    hint = f" It is in {homes[0]}." if len(homes) == 1 else did_you_mean(name, _MODULES[module])
    if step != "IMPORT_FROM":
        raise AttributeError(f"{module} has no {name!r}.{hint}")
    refuse(ImportError(f"{module} has no {name!r}.{hint}"))
