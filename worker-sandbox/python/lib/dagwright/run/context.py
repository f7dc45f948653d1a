"""The context that a task's body is given."""

from collections import defaultdict
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from dagwright.host.stand_ins import StandIn
from dagwright.host.target import target
from dagwright.run.comm import Message, comm
from dagwright.run.lazy import Lazy
from dagwright.run.macros import Macros
from dagwright.run.serde import serialize
from dagwright.run.task_instance import TaskInstance
from dagwright.sdk import pendulum
from dagwright.sdk.assets import Asset, Metadata
from dagwright.sdk.params import Context, ParamsDict
from dagwright.sdk.secrets import Connection, Variable

current: Context = {}


def get_current_context() -> Context:
    if not current:
        raise RuntimeError("There is a context only while a task runs")
    return current


class _Lookup:
    def __init__(self, get: Callable[..., Any]) -> None:
        self.get = get

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.get(name)


class _OutletEvent:
    def __init__(self) -> None:
        self.extra: dict[str, Any] = {}
        self.added: list[tuple[Asset, dict[str, Any]]] = []

    def add(self, asset: Asset, extra: dict[str, Any] | None = None) -> None:
        self.added.append((asset, extra or {}))


class OutletEvents(defaultdict[Any, _OutletEvent]):
    def take(self, metadata: Metadata) -> None:
        self[metadata.asset].extra.update(metadata.extra)
        if metadata.alias:
            self[metadata.alias].add(metadata.asset, metadata.extra)

    def records(self) -> list[Message]:
        """As `AssetUpdate`s of `core/graph/assets.ts`."""
        own = [
            {**key._record(), "extra": event.extra} for key, event in self.items() if isinstance(key, Asset)
        ]
        added = [
            {**asset._record(), **key._record(), "extra": extra}
            for key, event in self.items()
            for asset, extra in event.added
        ]
        return serialize(own + added)


def _dates(logical: pendulum.DateTime) -> Context:
    stamp = logical.isoformat()
    return {
        "logical_date": logical,
        "ds": stamp[:10],
        "ds_nodash": stamp[:10].replace("-", ""),
        "ts": stamp,
        "ts_nodash": logical.strftime("%Y%m%dT%H%M%S"),
        "ts_nodash_with_tz": stamp.replace("-", "").replace(":", ""),
    }


def _moment(text: str | None) -> pendulum.DateTime | None:
    return pendulum.parse(text) if text else None


def _of_last_success(ti: TaskInstance, field: str) -> Lazy:
    return Lazy(lambda: _moment(comm.ask({"type": "GetPrevSuccessfulDagRun", "ti_id": ti.id})[field]))


def _dag_run(run: Message) -> SimpleNamespace:
    moments = (
        "logical_date",
        "data_interval_start",
        "data_interval_end",
        "run_after",
        "start_date",
        "end_date",
    )
    fields = {
        "state": "running",
        "clear_number": 0,
        "triggering_user_name": None,
        **run,
        "conf": run["conf"] or {},
    }
    fields |= {name: _moment(run.get(name)) for name in moments}
    if target.is_airflow_2 and not fields["logical_date"]:
        # There, every run has a date and an interval.
        fields |= dict.fromkeys(moments[:3], fields["run_after"])
    return SimpleNamespace(**fields)


def _dated(ti: TaskInstance, run: SimpleNamespace) -> Context:
    """What only a run with a logical date has."""
    context = _dates(run.logical_date)
    for name in ("data_interval_start", "data_interval_end"):
        context |= {name: getattr(run, name), f"prev_{name}_success": _of_last_success(ti, name)}
    return context


def context_for(ti: TaskInstance, details: Message) -> Context:
    run, dag_run = details["dag_run"], _dag_run(details["dag_run"])
    task, conf, logical = ti.task, dag_run.conf, dag_run.logical_date
    events: defaultdict[Asset, list[SimpleNamespace]] = defaultdict(list)
    for each in run.get("consumed_asset_events", ()):
        asset = Asset(each["name"], each["uri"])
        events[asset].append(SimpleNamespace(asset=asset, **each))
    return {
        "dag": task.dag,
        "task": task,
        "ti": ti,
        "task_instance": ti,
        "run_id": ti.run_id,
        "dag_run": dag_run,
        "params": ParamsDict({**task.dag.params, **task.params}).dump() | conf,
        "var": {
            "value": _Lookup(Variable.get),
            "json": _Lookup(lambda *args, **kwargs: Variable.get(*args, **kwargs, deserialize_json=True)),
        },
        "conn": _Lookup(Connection.get),
        "macros": Macros(),
        "inlets": task.inlets or [],
        "outlets": task.outlets,
        "outlet_events": OutletEvents(_OutletEvent),
        "inlet_events": StandIn("the history of asset events"),
        "triggering_asset_events": events,
        "map_index_template": task.map_index_template,
        "task_instance_key_str": f"{ti.dag_id}__{ti.task_id}__{logical.strftime('%Y%m%d') if logical else ti.run_id}",
        "test_mode": False,
        "task_reschedule_count": details.get("task_reschedule_count", 0),
        "prev_start_date_success": _of_last_success(ti, "start_date"),
        "prev_end_date_success": _of_last_success(ti, "end_date"),
        **(_dated(ti, dag_run) if logical else {}),
    }
