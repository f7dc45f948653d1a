"""Renders template fields as Airflow's task runner does, and runs no task."""

import copy
import importlib
import json
import os
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from dagwright.host.errors import describe
from dagwright.host.record import to_json

type Message = dict[str, Any]


def _sdk(module: str) -> Any:
    return importlib.import_module(f"airflow.sdk.{module}")


class _Supervisor:
    """Answers from what a simulated run left behind."""

    def __init__(self, xcoms: dict[str, list[tuple[int, Message]]], scripted: list[str]) -> None:
        self._xcoms = xcoms
        self._scripted = scripted
        self.lacks: str | None = None
        """A scripted task that was asked for an XCom which the scenario does not give it."""

    def send(self, msg: Any) -> Any:
        comms, kind = _sdk("execution_time.comms"), type(msg).__name__
        if kind == "GetPrevSuccessfulDagRun":
            return comms.PrevSuccessfulDagRunResult()
        if not kind.startswith("GetXCom"):
            return comms.ErrorResponse()
        pushed = {at: xcoms[msg.key] for at, xcoms in self._xcoms.get(msg.task_id, []) if msg.key in xcoms}
        values = list(pushed.values())
        if not values and msg.task_id in self._scripted:
            self.lacks = msg.task_id
        match kind:
            case "GetXComCount":
                return comms.XComCountResponse(len=len(values))
            case "GetXComSequenceSlice":
                return comms.XComSequenceSliceResult(root=values[msg.start : msg.stop : msg.step])
            case "GetXComSequenceItem" if -len(values) <= msg.offset < len(values):
                return comms.XComSequenceIndexResult(root=values[msg.offset])
            case "GetXCom":
                value = pushed.get(-1 if msg.map_index is None else msg.map_index)
                return comms.XComResult(key=msg.key, value=value)
        return comms.ErrorResponse()


def _plain(value: Any, depth: int = 0) -> Any:
    """With Airflow's lazy lists read out."""
    if isinstance(value, (str, bytes)) or depth > 20:
        return value
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [_plain(item, depth + 1) for item in value]
    return str(value) if isinstance(value, os.PathLike) else value


def _instance(task: Any, startup: Message) -> Any:
    models, ids = _sdk("api.datamodels._generated"), startup["ti"]
    run = {"start_date": startup["start_date"], "state": "running"} | startup["ti_context"]["dag_run"]
    run = {name: value for name, value in run.items() if name in models.DagRun.model_fields}
    group = task.get_closest_mapped_task_group()
    in_step = {each.task_id: ids["map_index"] for each in group or ()}
    context = models.TIRunContext(
        dag_run=run | {"consumed_asset_events": []}, max_tries=startup["ti_context"]["max_tries"]
    )
    context = SimpleNamespace(**dict(context) | {"upstream_map_indexes": in_step})
    return _sdk("execution_time.task_runner").RuntimeTaskInstance.model_construct(
        **ids,
        task=copy.copy(task) if task.is_mapped else task.prepare_for_execution(),
        _ti_context_from_server=context,
        max_tries=context.max_tries,
        start_date=models.DagRun(**run | {"consumed_asset_events": []}).start_date,
    )


def _render(task: Any, startup: Message, supervisor: _Supervisor) -> Message:
    _sdk("execution_time.task_runner").SUPERVISOR_COMMS = supervisor
    try:
        instance = _instance(task, startup)
    except Exception as error:
        return {"unseen": f"Dagwright could not give this Airflow a task instance ({describe(error)})"}
    try:
        instance.render_templates()
        fields = {name: _plain(getattr(instance.task, name, None)) for name in instance.task.template_fields}
    except Exception as error:
        if supervisor.lacks:
            return {"unseen": f'they read an XCom of "{supervisor.lacks}", which is scripted and pushed none'}
        return {"fault": describe(error)}
    return {"rendered": _sdk("_shared.secrets_masker").redact(to_json(fields), max_depth=20)}


def render_runs(dags: list[Any], job: Message) -> list[list[Message]]:
    """For each start of each run, a `Rendering` of `core/python/render-request.ts`."""
    for name, connection in job["connections"].items():
        os.environ[f"AIRFLOW_CONN_{name.upper()}"] = json.dumps(connection)
    by_id = {dag.dag_id: dag for dag in dags}
    return [
        [
            _render(
                by_id[startup["ti"]["dag_id"]].task_dict[startup["ti"]["task_id"]],
                startup,
                _Supervisor(run["xcoms"], run["scripted"]),
            )
            for startup in run["starts"]
        ]
        for run in job["runs"]
    ]
